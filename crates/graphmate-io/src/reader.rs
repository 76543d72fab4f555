use std::path::Path;
use std::sync::{Mutex, PoisonError};

use graphmate_graph::{Features, Graph, Part};
use graphmate_problem::Inputs;

use crate::error::Result;
use crate::features::Prose;
use crate::{FileReport, GraphFiles, ReadOptions};

/// Reads every kind of input, and keeps a report on each file. The path `-` is standard input.
///
/// Nodes are numbered by name, so the order of a file's lines changes nothing.
#[derive(Debug, Default)]
pub struct Reader {
    pub(crate) options: ReadOptions,
    reports: Mutex<Vec<FileReport>>,
}

/// The two graphs of an alignment problem: the source, then the target.
#[derive(Debug, Clone, PartialEq)]
pub struct GraphPair {
    /// The graphs.
    pub graphs: [Graph; 2],
    /// Their features, which have the same columns.
    pub features: Option<[Features; 2]>,
}

/// Reads a graph in any format, with the default options.
pub fn read_graph(path: impl AsRef<Path>) -> Result<Graph> {
    Reader::default().graph(path)
}

impl Reader {
    /// A reader with other options than the default.
    pub fn new(options: ReadOptions) -> Self {
        Self { options, reports: Mutex::default() }
    }

    /// What each file read so far held, in the order of reading.
    pub fn reports(&self) -> Vec<FileReport> {
        self.reports.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn record(&self, report: FileReport) {
        self.reports.lock().unwrap_or_else(PoisonError::into_inner).push(report);
    }

    pub(crate) fn recorded<T>(&self, (read, report): (T, FileReport)) -> T {
        self.record(report);
        read
    }

    /// Reads a graph in any [`Format`](crate::Format). [`graphs`](Self::graphs) reads its nodes' attributes too.
    pub fn graph(&self, path: impl AsRef<Path>) -> Result<Graph> {
        Ok(self.graph_and_any_features(path.as_ref(), None)?.0)
    }

    /// Reads a graph and its features: a table, svmlight, `.npy`, or the node attributes of a graph file. A
    /// node that only the features name becomes an isolated node. Every column of text is taken as categories.
    pub fn graph_with_features(
        &self,
        graph: impl AsRef<Path>,
        features: impl AsRef<Path>,
    ) -> Result<(Graph, Features)> {
        let (graph, features) = self.graph_and_any_features(graph.as_ref(), Some(features.as_ref()))?;
        Ok((graph, features.expect("a path was given")))
    }

    /// Reads a graph with the features of a file or, without one, those of the node attributes that the
    /// options name. Every column of text is taken as categories.
    pub fn graph_and_any_features(
        &self,
        graph: &Path,
        features: Option<&Path>,
    ) -> Result<(Graph, Option<Features>)> {
        self.with_features([(graph, features)]).map(|[side]| side)
    }

    /// Reads a source and a target graph at the same time, with their features if there are any.
    /// Feature columns are matched by name, and every column of text is taken as categories.
    /// [`problem`](Self::problem) reads these and all else that an aligner can use.
    pub fn pair<P: AsRef<Path>>(&self, graphs: [P; 2], features: Option<[P; 2]>) -> Result<GraphPair> {
        let paths =
            |side: usize| (graphs[side].as_ref(), features.as_ref().map(|paths| paths[side].as_ref()));
        let [source, target] = self.with_features([paths(0), paths(1)])?;
        let features = source.1.zip(target.1).map(Into::into);
        Ok(GraphPair { graphs: [source.0, target.0], features })
    }

    fn with_features<const N: usize>(
        &self,
        paths: [(&Path, Option<&Path>); N],
    ) -> Result<[(Graph, Option<Features>); N]> {
        let files = paths.map(|(graph, features)| GraphFiles {
            features: features.map(Into::into),
            ..GraphFiles::new(graph)
        });
        let sides = self.attributed(&files, Inputs::default(), Prose::Categories)?.into_iter();
        let owned = |features: Part<'_, Features>| (*features).clone();
        let mut sides = sides.map(|(graph, attributes)| (graph, attributes.features.map(owned)));
        Ok(files.map(|_| sides.next().expect("there is one result a graph")))
    }
}
