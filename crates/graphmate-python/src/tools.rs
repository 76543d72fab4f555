//! Coarsening, similarity, embedding and classification.

use std::sync::Arc;

use graphmate::classify::{Classifier, TrainedClassifier};
use graphmate::graph as library;
use graphmate::io::{Content, limits};
use graphmate::jobs::{self, EmbedMethod, Labeling};
use graphmate::similarity::{Similarity, SimilarityOptions};
use pyo3::prelude::*;

use crate::call::{Call, parse};
use crate::graph::{Graph, HasGraphs};
use crate::output::{Origin, Packed};

/// Pairs above a threshold come one by one, and this many are a step between two looks for Ctrl-C.
const PAIRS_A_STEP: usize = 1 << 16;

/// A keyword that names a method, and that Python always gives.
fn method<T: std::str::FromStr<Err: ToString>>(call: &Call<'_>, name: &str) -> PyResult<T> {
    call.parsed(name)?.map_or_else(|| parse(""), Ok)
}

/// The graph, the coarse graph, each node's supernode, and the summary.
#[pyfunction]
pub(crate) fn coarsen(call: Call<'_>) -> PyResult<(Graph, Graph, Packed, String)> {
    let (path, method) = (call.side()?.files()?.graph, method(&call, "method")?);
    let (eigenvalues, parameters) = (call.count("eigenvalues")?, call.parameters()?);
    call.run(move |job| {
        let method = jobs::tuned_coarsener(method, &parameters)?;
        let (graph, origin) = (job.reader.graph(path)?, job.origin());
        let (coarsening, summary) = jobs::coarsen(&graph, &method, eigenvalues, job.watch)?;
        let supernodes = Packed::numbers(coarsening.node_map().iter().copied());
        let coarse = Graph::new(coarsening.graph().clone(), &origin);
        Ok((Graph::new(graph, &origin), coarse, supernodes, origin.told(summary)))
    })
}

/// The graph, the pairs as two uint32 each, their scores as float64, and the summary.
#[pyfunction]
pub(crate) fn similarity(call: Call<'_>) -> PyResult<(Graph, Packed, Packed, String)> {
    let (path, index, base) = (call.side()?.files()?.graph, method(&call, "index")?, call.finite("base")?);
    let (listed, top_k, lists_all) = (call.path("pairs")?, call.count("top_k")?, call.switch("lists_all")?);
    let parameters = call.parameters()?;
    call.run(move |job| {
        let index = jobs::similarity_index(index, base)?;
        let (options, graph) = (parameters.apply(&SimilarityOptions::default())?, job.reader.graph(path)?);
        let similarity = Similarity::with_options(&graph, &index, options)?;
        let mut scored: Vec<((u32, u32), f64)> = Vec::new();
        if let Some(path) = listed {
            let pairs = job.reader.node_pairs(path, &graph)?;
            scored.extend(pairs.iter().copied().zip(similarity.pairs(&pairs)?));
        } else if lists_all {
            for pair in similarity.all_pairs() {
                if scored.len().is_multiple_of(PAIRS_A_STEP) {
                    library::Progress::new("scoring", pair.source as usize, graph.node_count())
                        .report(job.watch)?;
                }
                scored.push(((pair.source, pair.target), pair.score));
            }
        } else {
            let top_k = top_k.unwrap_or(jobs::DEFAULT_TOP_K);
            limits::check_top_k(top_k, [graph.node_count(); 2])?;
            scored.extend(
                similarity.top_k_with(top_k, job.watch)?.entries().map(|(a, (b, score))| ((a, b), score)),
            );
        }
        let origin = job.origin();
        let summary = origin.told(jobs::describe_similarity(&graph, &index, scored.len()));
        let pairs = Packed::numbers(scored.iter().flat_map(|&((a, b), _)| [a, b]));
        drop(similarity);
        Ok((Graph::new(graph, &origin), pairs, Packed::doubles(scored.iter().map(|pair| pair.1)), summary))
    })
}

/// The graph, its nodes' vectors, and the summary.
#[pyfunction]
pub(crate) fn embed(call: Call<'_>) -> PyResult<(Graph, Packed, String)> {
    let (files, method) = (call.side()?.files()?, method::<EmbedMethod>(&call, "method")?);
    let (anchors, parameters) = (call.several::<String>("anchors")?.unwrap_or_default(), call.parameters()?);
    call.run(move |job| {
        let method = method.with_parameters(&parameters)?;
        let (graph, features) = job.reader.graph_and_any_features(&files.graph, files.features.as_deref())?;
        let find =
            |name: &String| graph.find(name).ok_or_else(|| format!("anchors: there is no node {name:?}"));
        let anchors = anchors.iter().map(find).collect::<Result<Vec<u32>, _>>()?;
        let (vectors, summary) = method.embed(&graph, features.as_ref(), &anchors, job.watch)?;
        let origin = job.origin();
        Ok((Graph::new(graph, &origin), Packed::floats(vectors.into_values()), origin.told(summary)))
    })
}

impl HasGraphs for jobs::Classification {
    fn graph(&self, _: usize) -> &library::Graph {
        self.outcome().graph
    }
}

#[pyclass(frozen, module = "graphmate._core")]
pub(crate) struct Classification {
    found: Arc<jobs::Classification>,
    origin: Origin,
}

#[pymethods]
impl Classification {
    fn graph(&self) -> Graph {
        Graph { owner: self.found.clone(), at: 0, origin: self.origin.clone() }
    }

    /// The classes' names, each node's class, and its probability of each.
    fn prediction(&self) -> (Vec<&str>, Packed, Packed) {
        let outcome = self.found.outcome();
        let (prediction, classes) = (outcome.prediction, outcome.prediction.classes());
        let of_node = outcome.graph.nodes().filter_map(|node| classes.find(prediction.label(node)));
        (
            classes.iter().collect(),
            Packed::numbers(of_node),
            Packed::floats(prediction.probabilities().values().iter().copied()),
        )
    }

    fn summary(&self) -> String {
        self.origin.told(self.found.summary().clone())
    }

    fn report(&self, py: Python<'_>) -> PyResult<String> {
        let found = self.found.clone();
        self.origin.apart(py, move |origin| {
            Ok(graphmate::report::classification(&found.outcome(), found.summary(), &origin.files)?)
        })
    }
}

#[pyfunction]
pub(crate) fn classify(call: Call<'_>) -> PyResult<Classification> {
    let (side, saved, loaded) = (call.side()?, call.path("save_model")?, call.path("load_model")?);
    let (files, labels, split) = (side.files()?, side.path("labels")?, side.path("split")?);
    let parameters = call.parameters()?;
    call.run(move |job| {
        let (classifier, reader) = (parameters.apply(&Classifier::default())?, &job.reader);
        let loaded = loaded.map(TrainedClassifier::load).transpose()?;
        let (graph, features) = reader.graph_and_any_features(&files.graph, files.features.as_deref())?;
        let labels = labels.map(|path| reader.labels(path, &graph)).transpose()?;
        let split = split.map(|path| reader.split(path, &graph)).transpose()?;
        let labeling =
            Labeling { graph, features: features.ok_or("classify needs features")?, labels, split };
        let origin = job.origin();
        let model_file = saved.map(|path| origin.output(&path, Content::Model)).transpose()?;
        let found = match loaded {
            Some(model) => labeling.apply(&model)?,
            None => labeling.train(&classifier, job.watch)?,
        };
        if let Some((file, fit)) = model_file.zip(found.outcome().fit) {
            let bytes = fit.model.to_file()?.to_bytes();
            file.write(|sink| sink.write_all(&bytes))?;
        }
        Ok(Classification { found: found.into(), origin })
    })
}
