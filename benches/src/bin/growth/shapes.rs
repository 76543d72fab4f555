//! Graphs that stress different parts of a method.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use graphmate::io::Output;
use graphmate::linalg::random::hash;
use graphmate::prelude::*;
use graphmate_benches::{Pair, Result};
use tempfile::TempDir;

/// The number of feature columns of [`Shape::Wide`], and of the other shapes.
const COLUMNS: (u64, u64) = (50_000, 200);
const WORDS_PER_NODE: u64 = 20;
const CLASSES: u64 = 5;
/// The same number at any size, since several methods take time for each anchor.
const ANCHORS: usize = 100;
/// A classifier trains for exactly this long, so that the sizes do the same work.
pub(crate) const EPOCHS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Shape {
    /// A square grid.
    Grid,
    /// A random graph of average degree 50.
    Dense,
    /// A power-law graph of average degree 10.
    Hubs,
    /// The first nodes of a web graph.
    Crawl,
    /// Random trees of 20 nodes.
    Components,
    /// A random graph of average degree 4, with 50,000 sparse features.
    Wide,
}

/// A graph and a copy that lacks 5% of the edges, with all that a job may ask for.
pub(crate) struct Case {
    /// Only [`Shape::Wide`] has features here.
    pub(crate) pair: Pair,
    /// The source's features, for the classifiers.
    pub(crate) words: Features,
    pub(crate) labels: Vec<(u32, u64)>,
    /// The same as files, for the program and Python.
    pub(crate) folder: TempDir,
}

impl Case {
    pub(crate) fn new(shape: Shape, nodes: usize, crawl: Option<&Path>) -> Result<Self> {
        let graph = match shape {
            Shape::Grid => generate::grid(nodes.isqrt(), nodes.isqrt())?,
            Shape::Dense => generate::erdos_renyi(nodes, 50.0, 1)?,
            Shape::Hubs => generate::power_law(nodes, 1)?,
            Shape::Crawl => read_graph(crawl.ok_or("the shape crawl needs --crawl")?)?
                .subgraph(&Vec::from_iter(0..nodes as u32))?,
            Shape::Components => {
                let tree = |seed| Ok(generate::random_tree(20, seed)?);
                let trees = (0..nodes as u64 / 20).map(tree).collect::<Result<Vec<_>>>()?;
                generate::disjoint_union(&Vec::from_iter(&trees))?
            }
            Shape::Wide => generate::erdos_renyi(nodes, 4.0, 1)?,
        };
        let columns = if shape == Shape::Wide { COLUMNS.0 } else { COLUMNS.1 };
        let words =
            Features::sparse(SparseMatrix::build(graph.node_count(), columns as usize, |node, row| {
                row.extend((0..WORDS_PER_NODE).map(|word| ((hash(node as u64, word) % columns) as u32, 1.0)));
            }))?;
        let labels = graph.nodes().step_by(10).map(|node| (node, hash(0, node.into()) % CLASSES)).collect();
        let mut pair = Pair::noisy("", graph, Noise { remove_edges: 0.05, ..Noise::default() })?;
        let anchors = pair.whole.anchors();
        let anchors: Vec<_> = anchors.iter().copied().step_by(anchors.len().div_ceil(ANCHORS)).collect();
        pair.whole = pair.whole.with_anchors(&anchors)?;
        if shape == Shape::Wide {
            let mut original = vec![0; words.node_count()];
            pair.truth.pairs().iter().for_each(|&(source, target)| original[target as usize] = source);
            pair.whole = pair.whole.with_features(words.clone(), words.select(&original))?;
        }
        let case = Self { pair, words, labels, folder: tempfile::tempdir()? };
        case.write().map(|()| case)
    }

    pub(crate) fn source(&self) -> &Graph {
        self.pair.whole.graphs()[0]
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn output(&self, name: &str) -> Result<Output> {
        Ok(Output::new(self.path(name), &[])?)
    }

    fn write(&self) -> Result {
        let ([source, target], folder) = (self.pair.whole.graphs(), self.folder.path());
        self.output("source.edges")?.write_graph(source)?;
        self.output("target.edges")?.write_graph(target)?;
        write_words(&folder.join("source.svm"), source, &self.words)?;
        if let Some([_, words]) = self.pair.whole.features() {
            write_words(&folder.join("target.svm"), target, words)?;
        }
        let pair = |&(a, b): &(u32, u32)| format!("{}\t{}\n", source.name(a), target.name(b));
        fs::write(folder.join("anchors.tsv"), String::from_iter(self.pair.whole.anchors().iter().map(pair)))?;
        fs::write(folder.join("truth.tsv"), String::from_iter(self.pair.truth.pairs().iter().map(pair)))?;
        let label = |&(node, class): &(u32, u64)| format!("{}\t{class}\n", source.name(node));
        fs::write(folder.join("labels.tsv"), self.labels.iter().map(label).collect::<String>())?;
        Ok(fs::write(folder.join("epochs.toml"), format!("epochs = {EPOCHS}"))?)
    }
}

fn write_words(path: &Path, graph: &Graph, words: &Features) -> Result {
    let (words, mut text) = (words.to_sparse(), Vec::new());
    for node in graph.nodes() {
        write!(text, "{}", graph.name(node))?;
        words.row(node as usize).iter().try_for_each(|(col, value)| write!(text, " {}:{value}", col + 1))?;
        writeln!(text)?;
    }
    Ok(fs::write(path, text)?)
}
