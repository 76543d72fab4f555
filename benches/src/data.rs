//! Folders of benchmark data.

use std::fs;
use std::path::{Path, PathBuf};

use graphmate::io::{Labels, PairFolder, Reader, Split};
use graphmate::prelude::*;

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
    /// The source and the target graph.
    pub graphs: [Graph; 2],
    /// Their features.
    pub features: Option<[Features; 2]>,
    /// The pairs that an aligner may be told.
    pub anchors: Vec<(u32, u32)>,
    /// Similarities from outside the graphs.
    pub prior: Option<SparseMatrix>,
    /// All true pairs: the key for a run without anchors.
    pub truth: Truth,
    /// The true pairs that are not anchors: the key for a run with them.
    pub test: Truth,
}

impl Pair {
    /// Reads `source.*`, `target.*` and `truth.*` and, if they are there, `source.features.*`,
    /// `target.features.*`, `anchors.*`, `test.*` and `prior.*`.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let PairFolder { graphs, features, anchors, prior, truth, test } =
            Reader::default().folder(folder)?;
        let key = |read: graphmate::io::Truth| Truth::new(read.pairs).with_unknown(read.unknown);
        let truth = truth.map(key).ok_or_else(|| format!("{} has no truth file", folder.display()))?;
        let test = test.map_or_else(|| truth.clone(), key).without_anchors(&anchors);
        Ok(Self { name: folder_name(folder), graphs, features, anchors, prior, truth, test })
    }

    /// A generated pair: the graph and a noisy copy. Every fifth true pair is an anchor.
    pub fn noisy(name: &str, graph: Graph, noise: Noise) -> Result<Self> {
        let copy = noise.apply(&graph)?;
        let anchors: Vec<_> = copy.truth.iter().copied().step_by(5).collect();
        let truth = Truth::new(copy.truth);
        let test = truth.clone().without_anchors(&anchors);
        Ok(Self {
            name: name.into(),
            graphs: [graph, copy.graph],
            features: None,
            anchors,
            prior: None,
            truth,
            test,
        })
    }

    /// The problem with the chosen `inputs`, as far as the pair has them, and the key to score it by.
    #[cfg(feature = "align")]
    pub fn problem(&self, inputs: graphmate::align::Inputs) -> Result<(Problem<'_>, &Truth)> {
        let mut problem = Problem::new(&self.graphs[0], &self.graphs[1]).with_anchors(&self.anchors)?;
        if let Some([source, target]) = &self.features {
            problem = problem.with_features(source, target)?;
        }
        let problem = self.prior.iter().try_fold(problem, Problem::with_prior)?.limited_to(inputs);
        Ok((problem, if inputs.uses(graphmate::align::Input::Anchors) { &self.test } else { &self.truth }))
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
    pub labels: Labels,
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
        let label = |node: u32| Some((node, self.labels.classes.get(self.labels.of_node[node as usize]?)));
        self.graph.nodes().filter_map(label)
    }
}
