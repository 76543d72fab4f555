//! Aligning three or more graphs.

use std::path::PathBuf;
use std::sync::Arc;

use graphmate::graph as library;
use graphmate::io::Content;
use graphmate::jobs::{Gathered, ManyJob, declare_true_groups};
use graphmate::many::merged_graph;
use graphmate::summary::evaluate_groups;
use pyo3::prelude::*;

use crate::call::Call;
use crate::errors::Result;
use crate::graph::{Graph, HasGraphs};
use crate::output::{Origin, Packed};
use crate::stored::{Pickled, StoredGraph, StoredGroups, pickled, unpickled};

impl HasGraphs for Gathered {
    fn graph(&self, at: usize) -> &library::Graph {
        &self.graphs[at]
    }
}

#[pyclass(frozen, module = "graphmate._core")]
pub(crate) struct Groups {
    found: Arc<Gathered>,
    origin: Origin,
}

#[pymethods]
impl Groups {
    #[new]
    fn unpickle(version: &str, stored: &[u8]) -> PyResult<Self> {
        type Stored<S> = (Vec<StoredGraph>, Option<StoredGroups>, StoredGroups, S, Origin);
        unpickled(version, stored, |(graphs, anchors, groups, summary, origin): Stored<_>| {
            let graphs = graphs.into_iter().map(StoredGraph::restore).collect::<Result<_>>()?;
            let (anchors, groups) = (anchors.map(StoredGroups::restore).transpose()?, groups.restore()?);
            Ok(Self { found: Gathered { graphs, anchors, groups, summary }.into(), origin })
        })
    }

    fn __getnewargs__(&self) -> PyResult<Pickled> {
        let Gathered { graphs, anchors, groups, summary } = &*self.found;
        let graphs = Vec::from_iter(graphs.iter().map(StoredGraph::of));
        pickled(&(
            graphs,
            anchors.as_ref().map(StoredGroups::of),
            StoredGroups::of(groups),
            summary,
            &self.origin,
        ))
    }

    fn graphs(&self) -> Vec<Graph> {
        let graph = |at| Graph { owner: self.found.clone(), at, origin: self.origin.clone() };
        (0..self.found.graphs.len()).map(graph).collect()
    }

    fn summary(&self) -> String {
        self.origin.told(self.found.summary.clone())
    }

    /// Each member's group, graph and node as three uint32, and its score.
    fn members(&self) -> (Packed, Packed) {
        let members = (0..)
            .zip(self.found.groups.iter())
            .flat_map(|(group, members)| members.iter().map(move |member| (group, member)));
        let numbers = members.clone().flat_map(|(group, member)| [group, member.graph, member.node]);
        (Packed::numbers(numbers), Packed::floats(members.map(|(_, member)| member.score)))
    }

    fn merged(&self, py: Python<'_>) -> PyResult<Graph> {
        let found = self.found.clone();
        self.origin.apart(py, move |origin| {
            Ok(Graph::new(merged_graph(&found.groups, &Vec::from_iter(&found.graphs))?, origin))
        })
    }

    fn evaluate(&self, call: Call<'_>) -> PyResult<String> {
        let (path, is_complete, found) =
            (call.path("truth")?, call.switch("complete_truth")?, self.found.clone());
        call.like(&self.origin).run(move |job| {
            let path = path.ok_or("evaluate needs a truth")?;
            let groups = job.reader.true_groups(&path, &Vec::from_iter(&found.graphs))?;
            let truth = declare_true_groups(groups, found.anchors.as_ref(), is_complete, &path)?;
            Ok(job.origin().told(evaluate_groups(&found.groups, Some(&truth))))
        })
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let found = self.found.clone();
        self.origin.apart(py, move |origin| {
            Ok(origin
                .output(&path, Content::Table)?
                .write_groups(&found.groups, &Vec::from_iter(&found.graphs))?)
        })
    }
}

#[pyfunction]
pub(crate) fn align_many(call: Call<'_>) -> PyResult<Groups> {
    let own = ManyJob {
        graphs: call.sides()?.iter().map(|side| side.files()).collect::<PyResult<_>>()?,
        naming: call.naming()?,
        anchors: call.path("anchors")?,
        truth: call.path("truth")?,
        complete_truth: call.switch("complete_truth")?,
        min_score: call.min_score()?,
        method: Default::default(),
    };
    let parameters = call.parameters()?;
    call.run(move |job| {
        let found =
            ManyJob { method: parameters.apply(&own.method)?, ..own }.run_with(&job.reader, job.watch)?;
        Ok(Groups { found: found.into(), origin: job.origin() })
    })
}
