//! Coarsening, similarity, embedding and classification.

use std::path::PathBuf;
use std::sync::Arc;

use graphmate::classify::{Classifier, TrainedClassifier};
use graphmate::graph as library;
use graphmate::io::{Content, FileReport, limits};
use graphmate::jobs::{self, EmbedMethod, Labeling};
use graphmate::similarity::{Similarity, SimilarityOptions};
use pyo3::prelude::*;

use crate::alignment::saved;
use crate::graph::{Graph, HasGraphs};
use crate::output::{Packed, apart, output, told, with_advice};
use crate::request::{Places, Request};
use crate::worker::Worker;

/// Pairs above a threshold come one by one, and this many are a step between two looks for Ctrl-C.
const PAIRS_A_STEP: usize = 1 << 16;

/// The graph, the coarse graph, each node's supernode, and the summary.
#[pyfunction]
pub(crate) fn coarsen(
    py: Python<'_>,
    request: Request<'_>,
    graph: Places,
    method: String,
    eigenvalues: Option<usize>,
) -> PyResult<(Graph, Graph, Packed, String)> {
    request.run(py, move |job| {
        let method = jobs::tuned_coarsener(method.parse()?, &job.parameters)?;
        let (graph, files) = (job.reader.graph(graph.graph)?, job.reader.reports());
        let (coarsening, summary) = jobs::coarsen(&graph, &method, eigenvalues, job.watch)?;
        let (supernodes, summary) =
            (Packed::numbers(coarsening.node_map().iter().copied()), told(&summary, &files));
        Ok((
            Graph::new(graph, files.clone()),
            Graph::new(coarsening.graph().clone(), files),
            supernodes,
            summary,
        ))
    })
}

/// `graphmate._request.Scoring`: which pairs to score, and by what.
#[derive(FromPyObject)]
pub(crate) struct Scoring {
    index: String,
    base: Option<f64>,
    pairs: Option<PathBuf>,
    top_k: Option<usize>,
    has_threshold: bool,
}

/// The graph, the pairs as two uint32 each, their scores as float64, and the summary.
#[pyfunction]
pub(crate) fn similarity(
    py: Python<'_>,
    request: Request<'_>,
    graph: Places,
    scoring: Scoring,
) -> PyResult<(Graph, Packed, Packed, String)> {
    request.run(py, move |job| {
        let index = jobs::similarity_index(scoring.index.parse()?, scoring.base)?;
        let (options, graph) =
            (job.parameters.apply(&SimilarityOptions::default())?, job.reader.graph(graph.graph)?);
        let similarity = Similarity::with_options(&graph, &index, options)?;
        let mut scored: Vec<((u32, u32), f64)> = Vec::new();
        if let Some(path) = scoring.pairs {
            let pairs = job.reader.node_pairs(path, &graph)?;
            scored.extend(pairs.iter().copied().zip(similarity.pairs(&pairs)?));
        } else if scoring.has_threshold {
            for pair in similarity.all_pairs() {
                if scored.len().is_multiple_of(PAIRS_A_STEP) {
                    library::Progress::new("scoring", pair.source as usize, graph.node_count())
                        .report(job.watch)?;
                }
                scored.push(((pair.source, pair.target), pair.score));
            }
        } else {
            let top_k = scoring.top_k.unwrap_or(jobs::DEFAULT_TOP_K);
            limits::check_top_k(top_k, [graph.node_count(); 2])?;
            scored.extend(
                similarity.top_k_with(top_k, job.watch)?.entries().map(|(a, (b, score))| ((a, b), score)),
            );
        }
        let files = job.reader.reports();
        let summary = told(&jobs::describe_similarity(&graph, &index, scored.len()), &files);
        let pairs = Packed::numbers(scored.iter().flat_map(|&((a, b), _)| [a, b]));
        drop(similarity);
        Ok((Graph::new(graph, files), pairs, Packed::doubles(scored.iter().map(|pair| pair.1)), summary))
    })
}

/// The graph, its nodes' vectors, and the summary.
#[pyfunction]
pub(crate) fn embed(
    py: Python<'_>,
    request: Request<'_>,
    graph: Places,
    method: String,
    anchors: Vec<String>,
) -> PyResult<(Graph, Packed, String)> {
    request.run(py, move |job| {
        let method = method.parse::<EmbedMethod>()?.with_parameters(&job.parameters)?;
        let (graph, features) = job.reader.graph_and_any_features(&graph.graph, graph.features.as_deref())?;
        let find =
            |name: &String| graph.find(name).ok_or_else(|| format!("anchors: there is no node {name:?}"));
        let anchors = anchors.iter().map(find).collect::<Result<Vec<u32>, _>>()?;
        let (vectors, summary) = method.embed(&graph, features.as_ref(), &anchors, job.watch)?;
        let files = job.reader.reports();
        let summary = told(&summary, &files);
        Ok((Graph::new(graph, files), Packed::floats(vectors.into_values()), summary))
    })
}

struct Labeled {
    classification: jobs::Classification,
    files: Vec<FileReport>,
}

impl HasGraphs for Labeled {
    fn graph(&self, _: usize) -> &library::Graph {
        self.classification.outcome().graph
    }

    fn files(&self) -> &[FileReport] {
        &self.files
    }
}

#[pyclass(frozen, module = "graphmate._core")]
pub(crate) struct Classification(Arc<Labeled>);

#[pymethods]
impl Classification {
    fn graph(&self) -> Graph {
        Graph { owner: self.0.clone(), at: 0 }
    }

    /// The classes' names, each node's class, and its probability of each.
    fn prediction(&self) -> (Vec<&str>, Packed, Packed) {
        let outcome = self.0.classification.outcome();
        let (prediction, classes) = (outcome.prediction, outcome.prediction.classes());
        let of_node = outcome.graph.nodes().filter_map(|node| classes.find(prediction.label(node)));
        (
            classes.iter().collect(),
            Packed::numbers(of_node),
            Packed::floats(prediction.probabilities().values().iter().copied()),
        )
    }

    fn summary(&self) -> String {
        told(self.0.classification.summary(), &self.0.files)
    }

    /// The page, which is also written to `path` if that is given.
    fn report(&self, py: Python<'_>, worker: Worker<'_>, path: Option<PathBuf>) -> PyResult<String> {
        let labeled = self.0.clone();
        apart(py, &worker, move || {
            let Labeled { classification, files } = &*labeled;
            let page = graphmate::report::classification(
                &classification.outcome(),
                classification.summary(),
                &with_advice(files.clone()),
            )?;
            saved(page, path.as_deref(), files)
        })
    }
}

/// `graphmate._request.Teaching`: what to learn from, or which model to apply.
#[derive(FromPyObject)]
pub(crate) struct Teaching {
    labels: Option<PathBuf>,
    split: Option<PathBuf>,
    save_model: Option<PathBuf>,
    load_model: Option<PathBuf>,
}

#[pyfunction]
pub(crate) fn classify(
    py: Python<'_>,
    request: Request<'_>,
    graph: Places,
    teaching: Teaching,
) -> PyResult<Classification> {
    request.run(py, move |job| {
        let (classifier, reader) = (job.parameters.apply(&Classifier::default())?, job.reader);
        let loaded = teaching.load_model.map(TrainedClassifier::load).transpose()?;
        let (graph, features) = reader.graph_and_any_features(&graph.graph, graph.features.as_deref())?;
        let labels = teaching.labels.map(|path| reader.labels(path, &graph)).transpose()?;
        let split = teaching.split.map(|path| reader.split(path, &graph)).transpose()?;
        let (labeling, files) = (
            Labeling { graph, features: features.ok_or("classify needs features")?, labels, split },
            reader.reports(),
        );
        let model_file = teaching.save_model.map(|path| output(&path, Content::Model, &files)).transpose()?;
        let classification = match loaded {
            Some(model) => labeling.apply(&model)?,
            None => labeling.train(&classifier, job.watch)?,
        };
        if let Some((file, fit)) = model_file.zip(classification.outcome().fit) {
            let bytes = fit.model.to_file()?.to_bytes();
            file.write(|sink| sink.write_all(&bytes))?;
        }
        Ok(Classification(Arc::new(Labeled { classification, files })))
    })
}
