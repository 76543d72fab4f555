//! The quadratic assignment problem.

use graphmate::anneal::QuadraticAssignment;
use pyo3::prelude::*;

use crate::errors::exception;
use crate::held::Array;
use crate::worker::Worker;

/// `graphmate._quadratic.Settings`.
#[derive(FromPyObject)]
pub(crate) struct Settings {
    maximize: bool,
    fixed: Vec<(u32, u32)>,
    start: Vec<(u32, u32)>,
    effort: f32,
    seed: u64,
}

/// The permutation, its value, and the number of sweeps.
#[pyfunction]
pub(crate) fn quadratic_assignment(
    py: Python<'_>,
    worker: Worker<'_>,
    a: Array<f64>,
    b: Array<f64>,
    settings: Settings,
) -> PyResult<(Vec<u32>, f64, usize)> {
    let Settings { maximize, fixed, start, effort, seed } = settings;
    let method = QuadraticAssignment { maximize, fixed, start, effort, seed };
    let found = worker.run(py, move |watch| method.solve_with(&a.0, &b.0, watch))?;
    let found = found.map_err(|error| exception(error.into(), &[]))?;
    Ok((found.permutation, found.value, found.sweeps))
}
