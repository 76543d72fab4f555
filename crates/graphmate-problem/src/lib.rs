//! What all of graphmate's aligners share. State a [`Problem`], hand it to an [`Aligner`], and read the
//! [`Alignment`](graphmate_graph::Alignment).

mod aligner;
mod answer;
mod error;
mod inputs;
mod problem;
mod renumber;
mod rule;

pub use aligner::Aligner;
pub use answer::Answer;
pub use error::AlignError;
pub use inputs::{InputKind, Inputs, Need};
pub use problem::{Naming, Problem};
pub use renumber::Renumbered;
pub use rule::{BadRule, FieldRule, Treatment};
