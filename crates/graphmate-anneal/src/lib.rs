//! Matchings that fit best, found by simulated annealing: [`Anneal`] for two graphs, and
//! [`QuadraticAssignment`] for two dense matrices.

mod aligner;
mod dense;
mod quadratic;
mod rules;
mod scores;
mod search;
mod settings;
mod solve;
mod task;

pub use quadratic::{Assignment, QuadraticAssignment, QuadraticError};
pub use settings::{Anneal, Objective};
