//! Network aligners. State a [`Problem`], hand it to an [`Aligner`], and read the
//! [`Alignment`](graphmate_graph::Alignment).

#[cfg(feature = "anchored")]
pub mod anchored;
#[cfg(feature = "landmark")]
pub mod landmark;
#[cfg(feature = "trained")]
pub mod trained;

pub use graphmate_belief::{Belief, ColumnModel, Learned, Register};
pub use graphmate_problem::{
    AlignError, Aligner, Answer, BadRule, FieldRule, InputKind, Inputs, Naming, Need, Problem, Renumbered,
    Treatment,
};
