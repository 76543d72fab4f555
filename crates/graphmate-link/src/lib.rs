//! Columns as evidence: links the rows of two tables, and learns what each agreement is worth.
//!
//! graphmate's default aligner uses this crate for all that is known of the nodes in columns. [`Linker`] links two
//! tables alone, [`ColumnEvidence`] speaks beside edges, and a [`Register`] looks rows up with a [`ColumnModel`]
//! that one of those has learned. [`Lessons`] is the regression that they learn with.

// The way of two tables: `plan` pairs their columns, `target` prepares and indexes them, `learn` weighs the levels
// of the `kinds`, `revision` mends the plan, `scoring` scores all rows, and `matching` decides.
mod balance;
mod cells;
mod column;
mod evidence;
mod index;
mod items;
mod kinds;
mod known;
mod learn;
mod linker;
mod matching;
mod memo;
mod model;
mod pairs;
mod plan;
mod register;
mod regression;
mod revision;
mod scoring;
mod spelling;
mod target;
pub mod vectors;

pub use evidence::ColumnEvidence;
pub use learn::shares::falling_ratios;
pub use linker::Linker;
pub use model::ColumnModel;
pub use register::Register;
pub use regression::{Lessons, sigmoid};
pub use spelling::number;
