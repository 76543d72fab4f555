//! Graphs: reading, writing and noisy copies.

use std::path::PathBuf;
use std::sync::Arc;

use graphmate::graph::{self as library, Noise};
use graphmate::io::{Content, EdgeColumns, FileReport};
use graphmate::jobs::describe_graph;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::{Result, advice, exception};
use crate::held::{Column, named_columns};
use crate::output::{Packed, apart, output, told};
use crate::request::{Places, Reading, Request};
use crate::worker::Worker;

/// A result that has graphs in it.
pub(crate) trait HasGraphs: Send + Sync {
    fn graph(&self, at: usize) -> &library::Graph;

    /// The reports on the files that they came from.
    fn files(&self) -> &[FileReport];
}

impl HasGraphs for (library::Graph, Vec<FileReport>) {
    fn graph(&self, _: usize) -> &library::Graph {
        &self.0
    }

    fn files(&self) -> &[FileReport] {
        &self.1
    }
}

/// One of a result's graphs, which is shared rather than copied.
#[pyclass(frozen, module = "graphmate._core")]
pub(crate) struct Graph {
    pub(crate) owner: Arc<dyn HasGraphs>,
    pub(crate) at: usize,
}

impl Graph {
    pub(crate) fn new(graph: library::Graph, files: Vec<FileReport>) -> Self {
        Self { owner: Arc::new((graph, files)), at: 0 }
    }

    fn get(&self) -> &library::Graph {
        self.owner.graph(self.at)
    }
}

#[pymethods]
impl Graph {
    /// The numbers of nodes and of edges, and whether those have directions and weights.
    fn shape(&self) -> (usize, usize, bool, bool) {
        let graph = self.get();
        (graph.node_count(), graph.typed_edge_count(), graph.is_directed(), graph.is_weighted())
    }

    /// Each node's name.
    fn names(&self) -> Vec<std::borrow::Cow<'_, str>> {
        self.get().nodes().map(|node| self.get().name(node)).collect()
    }

    /// The same as int64, if each is a whole number.
    fn numbers(&self) -> Option<Packed> {
        let numbers: Option<Vec<i64>> =
            self.get().nodes().map(|node| self.get().name(node).parse().ok()).collect();
        numbers.map(Packed::wholes)
    }

    /// The number of the node of a name.
    fn find(&self, name: &str) -> Option<u32> {
        self.get().find(name)
    }

    /// Each edge's ends, type and whether it has a direction, as four uint32; its weight; and the types' names.
    fn edges(&self, py: Python<'_>) -> (Packed, Packed, Option<Vec<&str>>) {
        py.detach(|| {
            let edges = self.get().typed_edges();
            let numbers =
                edges.clone().flat_map(|edge| [edge.from, edge.to, edge.relation, edge.directed.into()]);
            let types = self.get().relations().map(|names| names.iter().collect());
            (Packed::numbers(numbers), Packed::floats(edges.map(|edge| edge.weight)), types)
        })
    }

    fn summary(&self, py: Python<'_>, worker: Worker<'_>) -> PyResult<String> {
        let (owner, at) = (self.owner.clone(), self.at);
        apart(py, &worker, move || {
            Ok(told(&describe_graph(owner.graph(at), &Default::default()), owner.files()))
        })
    }

    fn write(&self, py: Python<'_>, worker: Worker<'_>, path: PathBuf) -> PyResult<()> {
        let (owner, at) = (self.owner.clone(), self.at);
        apart(py, &worker, move || {
            Ok(output(&path, Content::Graph, owner.files())?.write_graph(owner.graph(at))?)
        })
    }
}

#[pyfunction]
pub(crate) fn read_graph(py: Python<'_>, request: Request<'_>, graph: Places) -> PyResult<Graph> {
    request.run(py, |job| Ok(Graph::new(job.reader.graph(graph.graph)?, job.reader.reports())))
}

/// What the columns of a table of edges are for, as JSON. A matrix has none.
#[pyfunction]
pub(crate) fn edge_columns(
    first_rows: Vec<(String, Column)>,
    has_header: bool,
    name: PathBuf,
    reading: Reading,
) -> PyResult<String> {
    let judge = || -> Result<String> {
        let found = EdgeColumns::of(&named_columns(first_rows), has_header, &name, &reading.options()?)?;
        let remarks =
            found.iter().flat_map(|found| found.notes.iter().cloned().chain(found.hints.iter().map(advice)));
        Ok(json!({ "remarks": Vec::from_iter(remarks), "columns": found }).to_string())
    };
    judge().map_err(|failure| exception(failure, &[name]))
}

/// The graph, its copy, and the true pairs as two uint32 each.
#[pyfunction]
pub(crate) fn perturb(
    py: Python<'_>,
    request: Request<'_>,
    graph: Places,
) -> PyResult<(Graph, Graph, Packed)> {
    request.run(py, |job| {
        let noise = job.parameters.apply(&Noise::default())?;
        let (graph, files) = (job.reader.graph(graph.graph)?, job.reader.reports());
        let copy = noise.apply(&graph)?;
        let truth = Packed::numbers(copy.truth.iter().flat_map(|&(a, b)| [a, b]));
        Ok((Graph::new(graph, files.clone()), Graph::new(copy.graph, files), truth))
    })
}
