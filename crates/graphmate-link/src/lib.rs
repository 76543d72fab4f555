//! Columns as evidence: links the rows of two tables, and learns what each agreement is worth.

mod regression;

pub use regression::{Lessons, sigmoid};
