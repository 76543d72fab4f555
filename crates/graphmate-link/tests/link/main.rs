//! Linking generated tables, whose truth is known.

mod kinds;
mod models;
mod notations;
mod people;
mod rules;
mod trust;

use graphmate_graph::{Alignment, Field, Fields, Silent};
use graphmate_link::{ColumnModel, Linker};
use graphmate_metrics::Truth;
use graphmate_problem::{AlignError, Problem};

fn table<S: AsRef<str>>(names: &[&str], rows: &[Vec<S>]) -> Fields {
    let column = |(at, name): (usize, &&str)| {
        Field::text(*name, rows.len(), (0..).zip(rows.iter().map(|row| &row[at]))).unwrap()
    };
    Fields::new(rows.len(), names.iter().enumerate().map(column).collect()).unwrap()
}

fn try_link(
    problem: &Problem<'_>,
    model: Option<&ColumnModel>,
) -> Result<(Alignment, ColumnModel), AlignError> {
    Linker { top_k: 10, seed: 0 }.link(problem, problem.fields().unwrap(), model, &Silent)
}

fn link(problem: &Problem<'_>) -> Alignment {
    try_link(problem, None).unwrap().0
}

/// Of the links above one half.
fn f1(links: &Alignment, truth: &[(u32, u32)]) -> f64 {
    Truth::new(truth.to_vec()).complete().matching(&links.clone().with_min_score(0.5)).f1
}

/// How many of the links above 0.9 are right, and how many wrong.
fn confident(links: &Alignment, truth: &[(u32, u32)]) -> [usize; 2] {
    let confident = || links.matches().filter(|found| found.score > 0.9);
    let right = confident().filter(|found| truth.contains(&(found.source, found.target))).count();
    [right, confident().count() - right]
}
