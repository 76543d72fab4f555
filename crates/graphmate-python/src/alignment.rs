//! Aligning two graphs, and comparing the aligners.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use graphmate::align::Aligner;
use graphmate::graph::{self as library, Match};
use graphmate::io::{Content, FileReport, Output, ProblemFiles};
use graphmate::jobs::{AlignJob, JobError, load_model};
use graphmate::methods::AlignMethod;
use graphmate::metrics::{AnnotationScores, ConservedEdges, Truth};
use graphmate::summary::{Assessment, Cell, Table, evaluate};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::{Failure, Result};
use crate::graph::{Graph, HasGraphs};
use crate::output::{Packed, apart, output, told, with_advice};
use crate::request::{Places, Request, naming};
use crate::worker::Worker;

/// `graphmate._request.Pair`: where a problem's inputs are.
#[derive(FromPyObject)]
pub(crate) struct Pair {
    source: Places,
    target: Places,
    anchors: Option<PathBuf>,
    forbid: Option<PathBuf>,
    prior: Option<PathBuf>,
    truth: Option<PathBuf>,
    complete_truth: bool,
    naming: String,
}

impl Pair {
    fn job(self) -> Result<AlignJob> {
        let files = ProblemFiles {
            graphs: [self.source.files()?, self.target.files()?],
            anchors: self.anchors,
            forbidden: self.forbid,
            prior: self.prior,
            truth: self.truth,
            naming: naming(&self.naming),
            ..Default::default()
        };
        Ok(AlignJob { files, complete_truth: self.complete_truth, ..AlignJob::default() })
    }
}

pub(crate) const EMPTY_TRUTH: &str =
    "the truth is empty; if the graphs have no node in common, pass complete_truth=True";

fn declared(truth: Truth, is_complete: bool) -> Result<Truth> {
    let truth = if is_complete { truth.complete() } else { truth };
    if truth.can_judge() { Ok(truth) } else { Err(EMPTY_TRUTH.into()) }
}

struct Outcome {
    assessment: Assessment<'static>,
    files: Vec<FileReport>,
}

impl HasGraphs for Outcome {
    fn graph(&self, at: usize) -> &library::Graph {
        self.assessment.problem().graphs()[at]
    }

    fn files(&self) -> &[FileReport] {
        &self.files
    }
}

#[pyclass(frozen, module = "graphmate._core")]
pub(crate) struct Alignment(Arc<Outcome>);

impl Alignment {
    fn assessment(&self) -> &Assessment<'static> {
        &self.0.assessment
    }
}

/// The sources, the targets and the scores.
fn packed(pairs: impl Iterator<Item = Match> + Clone) -> (Packed, Packed, Packed) {
    let (sources, targets) = (pairs.clone().map(|pair| pair.source), pairs.clone().map(|pair| pair.target));
    (Packed::numbers(sources), Packed::numbers(targets), Packed::floats(pairs.map(|pair| pair.score)))
}

fn table<'a>(assessment: &'a Assessment<'_>, name: &str, top_k: Option<usize>) -> Table<'a> {
    match name {
        "unmatched" => assessment.unmatched(),
        "relations" => assessment.relations(),
        _ => assessment.explained(top_k),
    }
}

#[pymethods]
impl Alignment {
    fn graphs(&self) -> (Graph, Graph) {
        [0, 1].map(|at| Graph { owner: self.0.clone(), at }).into()
    }

    fn verdict(&self) -> String {
        serde_json::json!(self.assessment().verdict()).as_str().unwrap_or_default().into()
    }

    /// The matching or, with `top_k`, each source node's best candidates.
    fn pairs(&self, py: Python<'_>, top_k: Option<usize>) -> (Packed, Packed, Packed) {
        let alignment = self.assessment().alignment();
        py.detach(|| match top_k {
            None => packed(alignment.matches()),
            Some(top_k) => packed((0..alignment.source_count() as u32).flat_map(|source| {
                let best = alignment.candidates(source).iter().take(top_k);
                best.map(move |&(target, score)| Match { source, target, score })
            })),
        })
    }

    fn candidates(&self, source: u32) -> Vec<(u32, f32)> {
        self.assessment().alignment().candidates(source).to_vec()
    }

    fn summary(&self, py: Python<'_>, worker: Worker<'_>) -> PyResult<String> {
        let outcome = self.0.clone();
        apart(py, &worker, move || Ok(told(&outcome.assessment.summary(), &outcome.files)))
    }

    fn evaluate(
        &self,
        py: Python<'_>,
        request: Request<'_>,
        truth: Option<PathBuf>,
        complete_truth: bool,
        terms: Option<[PathBuf; 2]>,
    ) -> PyResult<String> {
        let outcome = self.0.clone();
        request.run(py, move |job| {
            let (problem, alignment) = (outcome.assessment.problem(), outcome.assessment.alignment());
            let [source, target] = problem.graphs();
            let truth =
                truth.map(|path| declared(job.reader.truth(path, source, target)?.into(), complete_truth));
            let truth = truth.transpose()?.map(|truth| truth.without_anchors(problem.anchors()));
            let mut summary = evaluate(alignment, Some([source, target]), truth.as_ref())?;
            if let Some([of_source, of_target]) = terms {
                let mut terms = library::Names::default();
                let of_source = job.reader.annotations(of_source, source, &mut terms)?;
                let of_target = job.reader.annotations(of_target, target, &mut terms)?;
                summary.add_annotations(&AnnotationScores::new(alignment, &of_source, &of_target));
            }
            Ok(told(&summary, &job.reader.reports()))
        })
    }

    /// The common subgraph, if an edge is conserved.
    fn conserved(&self, py: Python<'_>, worker: Worker<'_>) -> PyResult<Option<Graph>> {
        let outcome = self.0.clone();
        apart(py, &worker, move || {
            let edges =
                ConservedEdges::new(outcome.assessment.alignment(), outcome.graph(0), outcome.graph(1))?;
            Ok(edges.subgraph().map(|common| Graph::new(common, outcome.files.clone())))
        })
    }

    /// The page, which is also written to `path` if that is given.
    fn report(&self, py: Python<'_>, worker: Worker<'_>, path: Option<PathBuf>) -> PyResult<String> {
        let outcome = self.0.clone();
        apart(py, &worker, move || {
            let page =
                graphmate::report::alignment(&outcome.assessment, &with_advice(outcome.files.clone()))?;
            saved(page, path.as_deref(), &outcome.files)
        })
    }

    /// The columns of the table `explained`, `unmatched` or `relations`. A node is `(side, number)`.
    fn table(
        &self,
        py: Python<'_>,
        worker: Worker<'_>,
        name: String,
        top_k: Option<usize>,
    ) -> PyResult<Vec<(String, Vec<Py<PyAny>>)>> {
        let outcome = self.0.clone();
        let (names, rows): (Vec<String>, Vec<Vec<Cell>>) = apart(py, &worker, move || {
            let table = table(&outcome.assessment, &name, top_k);
            Ok((table.columns().to_vec(), table.collect()))
        })?;
        let mut columns =
            Vec::from_iter(names.into_iter().map(|name| (name, Vec::with_capacity(rows.len()))));
        for row in rows {
            py.check_signals()?;
            for (cell, column) in row.into_iter().zip(&mut columns) {
                column.1.push(match cell {
                    Cell::Node(side, node) => (side as usize, node).into_py_any(py)?,
                    Cell::Word(text) | Cell::Text(text) => text.into_py_any(py)?,
                    Cell::Count(count) => count.into_py_any(py)?,
                    Cell::Number(number) => number.into_py_any(py)?,
                    Cell::Empty => py.None(),
                });
            }
        }
        Ok(columns)
    }

    fn write(
        &self,
        py: Python<'_>,
        worker: Worker<'_>,
        path: PathBuf,
        top_k: Option<usize>,
        explain: bool,
    ) -> PyResult<()> {
        let outcome = self.0.clone();
        apart(py, &worker, move || {
            let (assessment, output) = (&outcome.assessment, output(&path, Content::Table, &outcome.files)?);
            let (alignment, [source, target]) = (assessment.alignment(), assessment.problem().graphs());
            Ok(match top_k {
                top_k if explain => assessment.explained(top_k).write(&output),
                Some(top_k) => output.write_candidates(alignment, source, target, top_k),
                None => output.write_matches(alignment, source, target),
            }?)
        })
    }
}

/// A page, after it was written to `path` if that is given.
pub(crate) fn saved(page: String, path: Option<&Path>, files: &[FileReport]) -> Result<String> {
    if let Some(path) = path {
        output(path, Content::Page, files)?.write(|sink| sink.write_all(page.as_bytes()))?;
    }
    Ok(page)
}

/// `graphmate._request.Choice`: which aligner to run, and what to keep.
#[derive(FromPyObject)]
pub(crate) struct Choice {
    method: String,
    top_k: Option<usize>,
    min_score: Option<f32>,
    save_model: Option<PathBuf>,
    load_model: Option<PathBuf>,
}

#[pyfunction]
pub(crate) fn align(py: Python<'_>, request: Request<'_>, pair: Pair, choice: Choice) -> PyResult<Alignment> {
    request.run(py, move |job| {
        let method = match &choice.load_model {
            Some(path) => load_model(path).map_err(cause)?,
            None => choice.method.parse()?,
        };
        let (method, own) = (method.with_parameters(&job.parameters)?, pair.job()?);
        let inputs = Vec::from_iter(own.paths().map(PathBuf::as_path));
        let save_model = choice.save_model.map(|path| Output::new(path, &inputs)).transpose()?;
        save_model.iter().try_for_each(|file| file.check(Content::Model))?;
        let own = AlignJob { method, top_k: choice.top_k, min_score: choice.min_score, save_model, ..own };
        let assessment = own.run_with(&job.reader, job.watch).map_err(cause)?;
        Ok(Alignment(Arc::new(Outcome { assessment, files: job.reader.reports() })))
    })
}

/// The summary, whose figures hold a row for each method.
#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    request: Request<'_>,
    pair: Pair,
    methods: Vec<String>,
) -> PyResult<String> {
    request.run(py, move |job| {
        let tuned = |name: &String| -> Result<_> {
            Ok(name.parse::<AlignMethod>()?.with_parameters(&job.parameters)?.ranking_at_least(10))
        };
        let methods = methods.iter().map(tuned).collect::<Result<Vec<_>>>()?;
        let comparison = pair.job()?.compare(methods, &job.reader, job.watch).map_err(cause)?;
        Ok(told(&comparison.summary(), &job.reader.reports()))
    })
}

/// Each aligner's name, and a line about it.
#[pyfunction]
pub(crate) fn methods() -> Vec<(String, &'static str)> {
    AlignMethod::catalog().into_iter().map(|(method, about)| (method.name().into(), about)).collect()
}

fn cause(error: JobError) -> Failure {
    match error {
        JobError::File(error) => error.into(),
        JobError::Model { cause, .. } => cause.into(),
        error => error.into(),
    }
}
