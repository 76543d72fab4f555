//! Folders of benchmark data.

use std::fs;
use std::path::{Path, PathBuf};

use graphmate::graph::Split;
use graphmate::io::{NodeLabels, ProblemFiles, ReadOptions, Reader};
use graphmate::prelude::*;
use graphmate_problem::{InputKind, Inputs, Problem};

use crate::Result;

/// The named folders in `root`, or all of them by name if `names` is empty.
pub fn folders(root: &Path, names: &[String]) -> Result<Vec<PathBuf>> {
    if !names.is_empty() {
        return Ok(names.iter().map(|name| root.join(name)).collect());
    }
    let entries = fs::read_dir(root).map_err(|error| format!("{}: {error}", root.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.is_dir());
    paths.sort();
    Ok(paths)
}

fn folder_name(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Two graphs and their true correspondence.
#[derive(Debug, Clone)]
pub struct Pair {
    /// The folder's name.
    pub name: String,
    /// The graphs, and all that an aligner may be told of them.
    pub whole: Problem<'static>,
    /// All true pairs: the key for a run without anchors.
    pub truth: Truth,
    /// The true pairs that are not anchors: the key for a run with them.
    pub test: Truth,
}

impl Pair {
    /// Reads a [folder](ProblemFiles::in_folder) that has a truth and perhaps a `test.tsv`.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(
            folder,
            ReadOptions::default(),
            Inputs::of(InputKind::ALL).using(InputKind::Fields, false),
        )
    }

    /// As [`load`](Self::load), with options such as `directed`, and for a method with these inputs.
    pub fn load_with(folder: impl AsRef<Path>, options: ReadOptions, inputs: Inputs) -> Result<Self> {
        let (folder, reader) = (folder.as_ref(), Reader::new(options));
        let (whole, truth) = reader.problem_for(&ProblemFiles::in_folder(folder)?, inputs)?;
        let truth = truth.ok_or_else(|| format!("{} has no truth file", folder.display()))?;
        let mut pair = Self::new(&folder_name(folder), whole, truth);
        let ([source, target], test) = (pair.whole.graphs(), folder.join("test.tsv"));
        if test.exists() {
            pair.test =
                Truth::from(reader.truth(test, source, target)?).without_anchors(pair.whole.anchors());
        }
        Ok(pair)
    }

    /// A problem and its truth.
    pub fn new(name: &str, whole: Problem<'static>, truth: Truth) -> Self {
        Self { name: name.into(), test: truth.clone().without_anchors(whole.anchors()), whole, truth }
    }

    /// A generated pair: the graph and a noisy copy. Every fifth true pair is an anchor.
    pub fn noisy(name: &str, graph: Graph, noise: Noise) -> Result<Self> {
        let copy = noise.apply(&graph)?;
        let anchors: Vec<_> = copy.truth.iter().copied().step_by(5).collect();
        Ok(Self::new(name, Problem::new(graph, copy.graph).with_anchors(&anchors)?, Truth::new(copy.truth)))
    }

    /// The problem with the chosen `inputs`, as far as the pair has them, and the key to score it by.
    pub fn problem(&self, inputs: Inputs) -> (Problem<'static>, &Truth) {
        (
            self.whole.limited_to(inputs),
            if inputs.uses(InputKind::Anchors) { &self.test } else { &self.truth },
        )
    }
}

/// One graph whose nodes have features and classes.
#[derive(Debug, Clone)]
pub struct LabeledGraph {
    /// The folder's name.
    pub name: String,
    /// The graph.
    pub graph: Graph,
    /// Its features.
    pub features: Features,
    /// Its nodes' classes.
    pub labels: NodeLabels,
    /// The public split.
    pub split: Option<Split>,
}

impl LabeledGraph {
    /// Reads `graph.edges`, `features.svm.gz`, `labels.tsv` and, if it is there, `split.tsv`.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let (folder, reader) = (folder.as_ref(), Reader::default());
        let (graph, features) =
            reader.graph_with_features(folder.join("graph.edges"), folder.join("features.svm.gz"))?;
        let labels = reader.labels(folder.join("labels.tsv"), &graph)?;
        let split = folder.join("split.tsv");
        let split = split.exists().then(|| reader.split(split, &graph)).transpose()?;
        Ok(Self { name: folder_name(folder), graph, features, labels, split })
    }

    /// Each `(node, label)`.
    pub fn labeled_nodes(&self) -> impl Iterator<Item = (u32, &str)> {
        self.labels.iter()
    }
}
