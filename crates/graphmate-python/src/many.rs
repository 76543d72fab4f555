//! Aligning three or more graphs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use graphmate::graph as library;
use graphmate::io::{Content, FileReport, Reader};
use graphmate::many::{Many, ManyProblem, merged_graph};
use graphmate::metrics::GroupTruth;
use graphmate::summary::{evaluate_groups, summarize_many};
use pyo3::prelude::*;

use crate::alignment::EMPTY_TRUTH;
use crate::errors::Result;
use crate::graph::{Graph, HasGraphs};
use crate::output::{Packed, apart, output, told};
use crate::request::{Places, Request, naming};
use crate::worker::Worker;

/// `graphmate._request.Several`: where the inputs are.
#[derive(FromPyObject)]
pub(crate) struct Several {
    graphs: Vec<Places>,
    anchors: Option<PathBuf>,
    truth: Option<PathBuf>,
    complete_truth: bool,
    naming: String,
    min_score: Option<f32>,
}

struct Outcome {
    problem: ManyProblem<'static>,
    groups: library::Groups,
    files: Vec<FileReport>,
}

impl HasGraphs for Outcome {
    fn graph(&self, at: usize) -> &library::Graph {
        self.problem.graphs()[at]
    }

    fn files(&self) -> &[FileReport] {
        &self.files
    }
}

fn read_truth(
    reader: &Reader,
    path: &Path,
    problem: &ManyProblem<'_>,
    is_complete: bool,
) -> Result<GroupTruth> {
    let groups = reader.true_groups(path, &problem.graphs())?;
    if groups.is_empty() && !is_complete {
        return Err(EMPTY_TRUTH.into());
    }
    let truth = problem.anchors().into_iter().fold(GroupTruth::new(groups), GroupTruth::without_anchors);
    Ok(if is_complete { truth.complete() } else { truth })
}

#[pyclass(frozen, module = "graphmate._core")]
pub(crate) struct Groups(Arc<Outcome>);

#[pymethods]
impl Groups {
    fn graphs(&self) -> Vec<Graph> {
        (0..self.0.problem.sizes().len()).map(|at| Graph { owner: self.0.clone(), at }).collect()
    }

    /// Each member's group, graph and node as three uint32, and its score.
    fn members(&self) -> (Packed, Packed) {
        let members = (0..)
            .zip(self.0.groups.iter())
            .flat_map(|(group, members)| members.iter().map(move |member| (group, member)));
        let numbers = members.clone().flat_map(|(group, member)| [group, member.graph, member.node]);
        (Packed::numbers(numbers), Packed::floats(members.map(|(_, member)| member.score)))
    }

    fn merged(&self, py: Python<'_>, worker: Worker<'_>) -> PyResult<Graph> {
        let outcome = self.0.clone();
        apart(py, &worker, move || {
            Ok(Graph::new(merged_graph(&outcome.groups, &outcome.problem.graphs())?, outcome.files.clone()))
        })
    }

    fn evaluate(
        &self,
        py: Python<'_>,
        request: Request<'_>,
        truth: PathBuf,
        complete_truth: bool,
    ) -> PyResult<String> {
        let outcome = self.0.clone();
        request.run(py, move |job| {
            let truth = read_truth(&job.reader, &truth, &outcome.problem, complete_truth)?;
            Ok(told(&evaluate_groups(&outcome.groups, Some(&truth)), &job.reader.reports()))
        })
    }

    fn write(&self, py: Python<'_>, worker: Worker<'_>, path: PathBuf) -> PyResult<()> {
        let outcome = self.0.clone();
        apart(py, &worker, move || {
            Ok(output(&path, Content::Table, &outcome.files)?
                .write_groups(&outcome.groups, &outcome.problem.graphs())?)
        })
    }
}

/// The groups and their summary.
#[pyfunction]
pub(crate) fn align_many(
    py: Python<'_>,
    request: Request<'_>,
    inputs: Several,
) -> PyResult<(Groups, String)> {
    request.run(py, move |job| {
        let (method, reader) = (job.parameters.apply(&Many::default())?, job.reader);
        let places = inputs.graphs.into_iter().map(Places::files).collect::<Result<Vec<_>>>()?;
        let (graphs, attributes): (Vec<_>, Vec<_>) = reader.graphs(&places)?.into_iter().unzip();
        let mut problem =
            ManyProblem::new(graphs)?.with_attributes(attributes)?.with_naming(naming(&inputs.naming));
        if let Some(path) = inputs.anchors {
            let anchors = reader.known_groups(path, &problem.graphs())?;
            problem = problem.with_anchors(&anchors)?;
        }
        let truth = inputs
            .truth
            .map(|path| read_truth(&reader, &path, &problem, inputs.complete_truth))
            .transpose()?;
        let files = reader.reports();
        drop(reader);

        let mut found = method.align_with(&problem, job.watch)?;
        if let Some(min_score) = inputs.min_score {
            found.groups = found.groups.with_min_score(min_score);
        }
        let labels = Vec::from_iter(places.iter().map(|files| files.graph.display().to_string()));
        let summary = told(&summarize_many(&found, &labels, truth.as_ref()), &files);
        Ok((Groups(Arc::new(Outcome { problem, groups: found.groups, files })), summary))
    })
}
