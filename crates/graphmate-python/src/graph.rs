//! Graphs: reading, writing and noisy copies.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use graphmate::graph::{self as library, Noise};
use graphmate::io::{Content, Plan, Role};
use graphmate::jobs::describe_graph;
use pyo3::prelude::*;

use crate::call::Call;
use crate::output::{Origin, Packed};
use crate::stored::{Pickled, StoredGraph, pickled, unpickled};

/// A result that has graphs in it.
pub(crate) trait HasGraphs: Send + Sync {
    fn graph(&self, at: usize) -> &library::Graph;
}

impl HasGraphs for library::Graph {
    fn graph(&self, _: usize) -> &library::Graph {
        self
    }
}

/// One of a result's graphs, which is shared rather than copied.
#[pyclass(frozen, module = "graphmate._core")]
#[derive(Clone)]
pub(crate) struct Graph {
    pub(crate) owner: Arc<dyn HasGraphs>,
    pub(crate) at: usize,
    pub(crate) origin: Origin,
}

impl Graph {
    pub(crate) fn new(graph: library::Graph, origin: &Origin) -> Self {
        Self { owner: Arc::new(graph), at: 0, origin: origin.clone() }
    }

    pub(crate) fn get(&self) -> &library::Graph {
        self.owner.graph(self.at)
    }
}

#[pymethods]
impl Graph {
    #[new]
    fn unpickle(version: &str, stored: &[u8]) -> PyResult<Self> {
        unpickled(version, stored, |(graph, origin): (StoredGraph, _)| {
            Ok(Self::new(graph.restore()?, &origin))
        })
    }

    fn __getnewargs__(&self) -> PyResult<Pickled> {
        pickled(&(StoredGraph::of(self.get()), &self.origin))
    }

    /// The numbers of nodes and of edges, and whether those have directions and weights.
    fn shape(&self) -> (usize, usize, bool, bool) {
        let graph = self.get();
        (graph.node_count(), graph.typed_edge_count(), graph.is_directed(), graph.is_weighted())
    }

    /// Each node's name.
    fn names(&self) -> Vec<Cow<'_, str>> {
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

    /// For each table that was read, its columns that held nodes.
    fn node_columns(&self) -> HashMap<&str, Vec<usize>> {
        let of = |plan: &Plan| {
            [Role::Source, Role::Target, Role::Id].iter().filter_map(|&role| plan.column(role)).collect()
        };
        self.origin.files.iter().filter_map(|file| Some((&*file.file, of(file.plan.as_ref()?)))).collect()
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

    fn summary(&self, py: Python<'_>) -> PyResult<String> {
        let graph = self.clone();
        self.origin.apart(py, move |origin| Ok(origin.told(describe_graph(graph.get(), &Default::default()))))
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let graph = self.clone();
        self.origin
            .apart(py, move |origin| Ok(origin.output(&path, Content::Graph)?.write_graph(graph.get())?))
    }

    /// Writes a page about the result that the graph is of.
    fn write_page(&self, py: Python<'_>, page: String, path: PathBuf) -> PyResult<()> {
        self.origin.apart(py, move |origin| {
            Ok(origin.output(&path, Content::Page)?.write(|sink| sink.write_all(page.as_bytes()))?)
        })
    }
}

#[pyfunction]
pub(crate) fn read_graph(call: Call<'_>) -> PyResult<Graph> {
    let path = call.side()?.files()?.graph;
    call.run(|job| Ok(Graph::new(job.reader.graph(path)?, &job.origin())))
}

/// The graph, its copy, and the true pairs as two uint32 each.
#[pyfunction]
pub(crate) fn perturb(call: Call<'_>) -> PyResult<(Graph, Graph, Packed)> {
    let (path, parameters) = (call.side()?.files()?.graph, call.parameters()?);
    call.run(move |job| {
        let noise = parameters.apply(&Noise::default())?;
        let (graph, origin) = (job.reader.graph(path)?, job.origin());
        let copy = noise.apply(&graph)?;
        let truth = Packed::numbers(copy.truth.iter().flat_map(|&(a, b)| [a, b]));
        Ok((Graph::new(graph, &origin), Graph::new(copy.graph, &origin), truth))
    })
}
