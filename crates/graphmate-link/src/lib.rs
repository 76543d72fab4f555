//! Columns as evidence: links the rows of two tables, and learns what each agreement is worth.
//!
//! graphmate's default aligner uses this crate for all that is known of the nodes in columns. [`Linker`] links two
//! tables alone, [`ColumnEvidence`] speaks beside edges, and a [`Register`] looks rows up with a [`ColumnModel`]
//! that one of those has learned. [`Lessons`] is the regression that they learn with.

// The way of two tables: `plan` pairs their columns, `target` prepares and indexes them, `learn` weighs the levels
// of the `kinds`, `scoring` scores all rows, and `matching` decides.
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
mod model;
mod pairing;
mod pairs;
mod plan;
mod register;
mod regression;
mod scoring;
mod spelling;
mod target;

pub use evidence::ColumnEvidence;
pub use kinds::number;
pub use learn::shares::falling_ratios;
pub use linker::Linker;
pub use model::ColumnModel;
pub use register::Register;
pub use regression::{Lessons, sigmoid};
