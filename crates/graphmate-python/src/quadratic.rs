//! The quadratic assignment problem.

use graphmate::anneal::QuadraticAssignment;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::Call;
use crate::held::Array;

/// The permutation, its value, and the number of sweeps.
#[pyfunction]
pub(crate) fn quadratic_assignment(call: Call<'_>) -> PyResult<(Vec<u32>, f64, usize)> {
    let matrix =
        |name| Ok::<_, PyErr>(call.get::<Array<f64>>(name, "a matrix")?.map_or(Vec::new(), |array| array.0));
    let (a, b) = (matrix("a")?, matrix("b")?);
    call.count("maxiter")?;
    if let Some(tolerance) = call.finite("tol")?.filter(|&tolerance| tolerance <= 0.0) {
        return Err(PyValueError::new_err(format!("tol must be above 0, not {tolerance}")));
    }
    let method = QuadraticAssignment {
        maximize: call.switch("maximize")?,
        fixed: call.get("fixed", "pairs")?.unwrap_or_default(),
        start: call.get("start", "pairs")?.unwrap_or_default(),
        effort: call.finite("effort")?.unwrap_or(1.0) as f32,
        seed: call.seed.unwrap_or(0),
    };
    call.run(move |job| {
        let found = method.solve_with(&a, &b, job.watch)?;
        Ok((found.permutation, found.value, found.sweeps))
    })
}
