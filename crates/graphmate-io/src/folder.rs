//! An alignment problem kept as a folder of files with fixed names.

use std::fs;
use std::path::{Path, PathBuf};

use graphmate_graph::{Features, Graph, Side};

use crate::error::Result;
use crate::source::stem;
use crate::{Cause, GraphFiles, GraphPair, ProblemFiles, Reader, TruePairs};

impl ProblemFiles {
    /// The files of a folder: `source.*` and `target.*`, for either of them `.features.*`, `.text.*` and
    /// `.kinds.*`, and `anchors.*`, `forbidden.*`, `prior.*` and `truth.*`. Anchors with an unknown name
    /// are skipped.
    pub fn in_folder(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let entries =
            fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<PathBuf> = entries.map_err(|error| Cause::Read(error).in_file(folder))?;
        files.sort();
        let find = |name: &str| files.iter().find(|path| stem(path) == name).cloned();
        let [source, target] = Side::BOTH.map(|side| {
            let [features, text, kinds] =
                ["features", "text", "kinds"].map(|part| find(&format!("{side}.{part}")));
            Some(GraphFiles { graph: find(&side.to_string())?, features, text, kinds, ..Default::default() })
        });
        let graphs =
            source.zip(target).ok_or_else(|| Cause::Empty("source and target graph").in_file(folder))?;
        let [anchors, forbidden, prior, truth] = ["anchors", "forbidden", "prior", "truth"].map(find);
        Ok(Self {
            graphs: graphs.into(),
            anchors,
            skips_unknown_anchors: true,
            forbidden,
            prior,
            truth,
            ..Self::default()
        })
    }
}

/// A folder's graphs, features, anchors and truth, as parts from which to state problems of one's own.
#[derive(Debug, Clone, PartialEq)]
pub struct PairFolder {
    /// The source and the target graph.
    pub graphs: [Graph; 2],
    /// Their features.
    pub features: Option<[Features; 2]>,
    /// The anchors whose names the graphs have. It is empty if there is no such file.
    pub anchors: Vec<(u32, u32)>,
    /// All pairs that are known.
    pub truth: Option<TruePairs>,
}

impl Reader {
    /// Reads parts of a [folder](ProblemFiles::in_folder). [`problem`](Self::problem) reads all of it.
    pub fn folder(&self, folder: impl AsRef<Path>) -> Result<PairFolder> {
        let ProblemFiles { graphs: [source, target], anchors, truth, .. } = ProblemFiles::in_folder(folder)?;
        let features = source.features.zip(target.features).map(Into::into);
        let GraphPair { graphs, features } = self.pair([source.graph, target.graph], features)?;
        let anchors = anchors
            .map(|path| self.anchors_of(&path, graphs.each_ref(), Default::default(), true))
            .transpose()?;
        let truth = truth.map(|path| self.truth(path, &graphs[0], &graphs[1])).transpose()?;
        Ok(PairFolder { graphs, features, anchors: anchors.unwrap_or_default(), truth })
    }
}
