//! Aligning two graphs or tables, and comparing the aligners.

use std::path::PathBuf;
use std::sync::Arc;

use graphmate::align::Aligner;
use graphmate::graph::{self as library, Cardinality, Match};
use graphmate::io::{Content, Output, ProblemFiles};
use graphmate::jobs::{AlignJob, declare_truth, load_model, score_annotations};
use graphmate::methods::AlignMethod;
use graphmate::summary::{Assessment, Cell, Table, evaluate};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::call::{Call, parse};
use crate::cells::objects_of;
use crate::errors::Result;
use crate::graph::{Graph, HasGraphs};
use crate::output::{Origin, Packed};
use crate::stored::{Pickled, StoredAssessment, pickled, unpickled};

/// The columns of a table, by name.
type Columns = Vec<(String, Vec<Py<PyAny>>)>;

impl HasGraphs for Assessment<'static> {
    fn graph(&self, at: usize) -> &library::Graph {
        self.problem().graphs()[at]
    }
}

#[pyclass(frozen, module = "graphmate._core")]
pub(crate) struct Alignment {
    pub(crate) assessment: Arc<Assessment<'static>>,
    pub(crate) origin: Origin,
}

impl Alignment {
    fn apart<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Assessment<'static>, &Origin) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let assessment = self.assessment.clone();
        self.origin.apart(py, move |origin| work(&assessment, origin))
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
        "questions" => assessment.questions(top_k.unwrap_or(assessment.questions_wanted())),
        "relations" => assessment.relations(),
        _ => assessment.explained(top_k),
    }
}

#[pymethods]
impl Alignment {
    #[new]
    fn unpickle(version: &str, stored: &[u8]) -> PyResult<Self> {
        unpickled(version, stored, |(stored, origin): (StoredAssessment, _)| {
            Ok(Self { assessment: stored.restore()?.into(), origin })
        })
    }

    fn __getnewargs__(&self) -> PyResult<Pickled> {
        pickled(&(StoredAssessment::of(&self.assessment), &self.origin))
    }

    fn graphs(&self) -> [Graph; 2] {
        [0, 1].map(|at| Graph { owner: self.assessment.clone(), at, origin: self.origin.clone() })
    }

    fn verdict(&self) -> String {
        serde_json::json!(self.assessment.verdict()).as_str().unwrap_or_default().into()
    }

    /// The matching or, with `top_k`, each source node's best candidates.
    fn pairs(&self, call: Call<'_>) -> PyResult<(Packed, Packed, Packed)> {
        let alignment = self.assessment.alignment();
        Ok(match call.count("top_k")? {
            None => packed(alignment.matches()),
            Some(top_k) => packed((0..alignment.source_count() as u32).flat_map(|source| {
                let best = alignment.candidates(source).iter().take(top_k);
                best.map(move |&(target, score)| Match { source, target, score })
            })),
        })
    }

    fn candidates(&self, source: u32) -> Vec<(u32, f32)> {
        self.assessment.alignment().candidates(source).to_vec()
    }

    fn summary(&self, py: Python<'_>) -> PyResult<String> {
        self.apart(py, |assessment, origin| Ok(origin.told(assessment.summary())))
    }

    fn evaluate(&self, call: Call<'_>) -> PyResult<String> {
        let (truth, is_complete) = (call.path("truth")?, call.switch("complete_truth")?);
        let (terms, assessment) =
            ([call.path("source_terms")?, call.path("target_terms")?], self.assessment.clone());
        if terms[0].is_some() != terms[1].is_some() {
            return Err(PyTypeError::new_err("source_terms and target_terms need each other"));
        }
        call.like(&self.origin).run(move |job| {
            let (problem, alignment) = (assessment.problem(), assessment.alignment());
            let graphs @ [source, target] = problem.graphs();
            let read =
                |path| declare_truth(job.reader.truth(path, source, target)?.into(), is_complete, path);
            let truth =
                truth.as_deref().map(read).transpose()?.map(|truth| truth.without_anchors(problem.anchors()));
            let mut summary = evaluate(alignment, Some(graphs), truth.as_ref())?;
            if let [Some(of_source), Some(of_target)] = &terms {
                summary.add_annotations(&score_annotations(
                    &job.reader,
                    [of_source, of_target],
                    graphs,
                    alignment,
                )?);
            }
            Ok(job.origin().told(summary))
        })
    }

    /// The common subgraph, if an edge is conserved.
    fn conserved(&self, py: Python<'_>) -> PyResult<Option<Graph>> {
        self.apart(py, |assessment, origin| {
            Ok(assessment.conserved().map(|common| Graph::new(common, origin)))
        })
    }

    fn merged(&self, py: Python<'_>) -> PyResult<Graph> {
        self.apart(py, |assessment, origin| Ok(Graph::new(assessment.merged()?, origin)))
    }

    fn report(&self, py: Python<'_>) -> PyResult<String> {
        self.apart(py, |assessment, origin| Ok(graphmate::report::alignment(assessment, &origin.files)?))
    }

    /// The columns of the table `explained`, `unmatched`, `questions` or `relations`. A node is `(side, number)`.
    fn table(&self, py: Python<'_>, name: String, call: Call<'_>) -> PyResult<Columns> {
        let top_k = call.count("top_k")?.or(call.count("ask")?);
        let (names, rows): (Vec<String>, Vec<Vec<Cell>>) = self.apart(py, move |assessment, _| {
            let table = table(assessment, &name, top_k);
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

    /// The columns of the joined table that follow the source, the target and the score.
    fn joined(&self, py: Python<'_>) -> PyResult<Columns> {
        let joined = self.apart(py, |assessment, _| Ok(assessment.joined()))?;
        joined.columns()[3..].iter().map(|field| Ok((field.name().into(), objects_of(py, field)?))).collect()
    }

    fn write_joined(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.apart(py, move |assessment, origin| {
            Ok(origin.output(&path, Content::Fields)?.write_fields(&assessment.joined())?)
        })
    }

    fn write_questions(&self, py: Python<'_>, path: PathBuf, call: Call<'_>) -> PyResult<()> {
        let count = call.count("ask")?;
        self.apart(py, move |assessment, origin| {
            Ok(table(assessment, "questions", count).write(&origin.output(&path, Content::Table)?)?)
        })
    }

    fn write(&self, py: Python<'_>, path: PathBuf, call: Call<'_>) -> PyResult<()> {
        let (top_k, explains) = (call.count("top_k")?, call.switch("explain")?);
        self.apart(py, move |assessment, origin| {
            Ok(assessment.write(
                &origin.output(&path, Assessment::content(top_k, explains))?,
                top_k,
                explains,
            )?)
        })
    }
}

/// The job of the call's inputs, with the default method.
fn job_of(call: &Call<'_>) -> PyResult<AlignJob> {
    let graphs = call.sides()?.iter().map(|side| side.files()).collect::<PyResult<Vec<_>>>()?;
    let mut files = ProblemFiles {
        graphs: graphs.try_into().map_err(|_| PyTypeError::new_err("there must be two graphs"))?,
        anchors: call.path("anchors")?,
        forbidden: call.path("forbid")?,
        prior: call.path("prior")?,
        truth: call.path("truth")?,
        naming: call.naming()?,
        cardinality: if call.switch("many_to_one")? { Cardinality::ManyToOne } else { Cardinality::OneToOne },
        field_rules: call.several("field")?.unwrap_or_default(),
        ..Default::default()
    };
    files.graphs[1].columns = call.spelled("target_columns")?.as_deref().map(parse).transpose()?;
    let answers = call.get("answers", "a list of paths")?.unwrap_or_default();
    Ok(AlignJob { files, answers, complete_truth: call.switch("complete_truth")?, ..AlignJob::default() })
}

#[pyfunction]
pub(crate) fn align(call: Call<'_>) -> PyResult<Alignment> {
    let own = AlignJob { top_k: call.count("top_k")?, min_score: call.min_score()?, ..job_of(&call)? };
    let (method, saved) =
        (call.parsed::<AlignMethod>("method")?.unwrap_or_default(), call.path("save_model")?);
    let (loaded, parameters) = (call.path("load_model")?, call.parameters()?);
    if loaded.is_some() && (saved.is_some() || method.name() != AlignMethod::default().name()) {
        return Err(PyValueError::new_err("load_model excludes method and save_model"));
    }
    call.run(move |job| {
        let method = loaded.as_deref().map_or(Ok(method), load_model)?.with_parameters(&parameters)?;
        let inputs = Vec::from_iter(own.paths().map(PathBuf::as_path));
        let save_model = saved.map(|path| Output::new(path, &inputs)).transpose()?;
        save_model.iter().try_for_each(|file| file.check(Content::Model))?;
        let assessment = AlignJob { method, save_model, ..own }.run_with(&job.reader, job.watch)?;
        Ok(Alignment { assessment: assessment.into(), origin: job.origin() })
    })
}

/// The summary, whose figures hold a row for each method.
#[pyfunction]
pub(crate) fn compare(call: Call<'_>) -> PyResult<String> {
    let (own, seed) = (job_of(&call)?, call.seed);
    let methods = call.several("methods")?.unwrap_or_else(AlignMethod::all);
    if methods.is_empty() {
        return Err(PyValueError::new_err("methods is empty"));
    }
    call.run(move |job| {
        let comparison = own.compare(methods, seed, &job.reader, job.watch)?;
        Ok(job.origin().told(comparison.summary()))
    })
}

/// Each aligner's name, and a line about it.
#[pyfunction]
pub(crate) fn methods() -> Vec<(String, &'static str)> {
    AlignMethod::catalog().into_iter().map(|(method, about)| (method.name().into(), about)).collect()
}
