//! A table that is prepared once and looked up many times.

use std::sync::Arc;

use graphmate::align::Belief;
use graphmate::graph as library;
use graphmate::jobs::PreparedRegister;
use pyo3::prelude::*;

use crate::alignment::Alignment;
use crate::call::Call;
use crate::graph::{Graph, HasGraphs};
use crate::held::Columns;
use crate::output::Origin;
use crate::stored::{Pickled, StoredFields, StoredGraph, pickled, unpickled};

impl HasGraphs for PreparedRegister {
    fn graph(&self, _: usize) -> &library::Graph {
        self.parts().0
    }
}

#[pyclass(frozen, module = "graphmate._core")]
pub(crate) struct Register {
    prepared: Arc<PreparedRegister>,
    origin: Origin,
}

#[pymethods]
impl Register {
    /// The index is not stored, but made again.
    #[new]
    fn unpickle(py: Python<'_>, version: &str, stored: &[u8]) -> PyResult<Self> {
        let (ids, table, model, origin) = unpickled(
            version,
            stored,
            |(ids, table, model, origin): (StoredGraph, StoredFields, _, Origin)| {
                Ok((ids.restore()?, table.restore()?, model, origin))
            },
        )?;
        let prepared = origin.apart(py, move |_| Ok(PreparedRegister::new(ids, table, model)?))?;
        Ok(Self { prepared: prepared.into(), origin })
    }

    fn __getnewargs__(&self) -> PyResult<Pickled> {
        let (ids, table, model) = self.prepared.parts();
        pickled(&(StoredGraph::of(ids), StoredFields::of(table), model, &self.origin))
    }

    fn graph(&self) -> Graph {
        Graph { owner: self.prepared.clone(), at: 0, origin: self.origin.clone() }
    }

    fn link(&self, call: Call<'_>) -> PyResult<Alignment> {
        let (rows, min_score) = (call.side()?.files()?.table.unwrap_or_default(), call.min_score()?);
        let top_k = call.count("top_k")?.unwrap_or(0).max(Belief::default().top_k);
        let (prepared, of_register) = (self.prepared.clone(), self.origin.files.clone());
        call.run(move |job| {
            let assessment = prepared.link(rows, top_k, &job.reader)?.with_min_score(min_score);
            let mut origin = job.origin();
            origin.files.extend(of_register);
            Ok(Alignment { assessment: assessment.into(), origin })
        })
    }

    /// The candidates of a table's first row. One row is not worth more than one thread.
    fn look_up(&self, py: Python<'_>, row: Columns, top_k: usize) -> PyResult<Vec<(u32, f32)>> {
        let prepared = self.prepared.clone();
        Origin::new(Vec::new(), 1).apart(py, move |_| {
            Ok(prepared.register().look_up(&row.into_table()?.fields, top_k)?.candidates(0).to_vec())
        })
    }
}

#[pyfunction]
pub(crate) fn prepare(call: Call<'_>) -> PyResult<Register> {
    let (table, model) =
        (call.side()?.files()?.table.unwrap_or_default(), call.path("model")?.unwrap_or_default());
    call.run(move |job| {
        let prepared = PreparedRegister::open(table, model, &job.reader)?;
        Ok(Register { prepared: prepared.into(), origin: job.origin() })
    })
}
