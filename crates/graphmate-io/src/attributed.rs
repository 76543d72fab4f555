//! Graphs together with what other files say about their nodes.

use std::path::{Path, PathBuf};

use graphmate_graph::{Attributes, Features, Graph, Kinds, Text};
use rayon::prelude::*;

use crate::error::{Result, listed};
use crate::features::{self, FeatureFile, TextColumns};
use crate::graph::GraphFile;
use crate::nodes::{NodeValues, read_kinds, read_text};
use crate::{Cause, FileReport, ReadOptions, Reader};

/// The files of one graph. A node that only the features, the text or the kinds name has no edges.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GraphFiles {
    /// The edges, in any format.
    pub graph: PathBuf,
    /// The nodes' features: a table, svmlight or `.npy`.
    pub features: Option<PathBuf>,
    /// A node and its text, with any number of columns or rows a node.
    pub text: Option<PathBuf>,
    /// A node and its kind a row.
    pub kinds: Option<PathBuf>,
}

impl GraphFiles {
    /// A graph alone.
    pub fn new(graph: impl Into<PathBuf>) -> Self {
        Self { graph: graph.into(), ..Self::default() }
    }
}

/// A graph and what was read of its nodes.
pub(crate) struct Attributed {
    pub(crate) graph: Graph,
    pub(crate) features: Option<Features>,
    pub(crate) text: Option<Text>,
    pub(crate) kinds: Option<Kinds>,
}

impl Attributed {
    pub(crate) fn into_parts(self) -> (Graph, Attributes<'static>) {
        let mut attributes = Attributes::default();
        attributes.features = self.features.map(Into::into);
        attributes.text = self.text.map(Into::into);
        attributes.kinds = self.kinds.map(Into::into);
        (self.graph, attributes)
    }
}

/// One graph's files, read but not yet matched with the other graphs'.
struct Unjoined {
    graph: Graph,
    report: FileReport,
    features: Option<FeatureFile>,
    text: Option<(NodeValues, FileReport)>,
    kinds: Option<(NodeValues, FileReport)>,
}

impl Unjoined {
    fn read(files: &GraphFiles, options: &ReadOptions) -> Result<Self> {
        let mut file = GraphFile::read(&files.graph, options)?;
        // Records with text need no edges at all.
        if files.text.is_none() {
            file.check_not_empty()?;
        }
        let builder = &mut file.builder;
        let text = files.text.as_ref().map(|path| read_text(path, options, builder)).transpose()?;
        let features = files.features.as_ref().map(|path| FeatureFile::read(path, options, builder));
        let features = features.transpose()?;
        let kinds = files.kinds.as_ref().map(|path| read_kinds(path, options, builder)).transpose()?;
        let (graph, report) = file.build()?;
        Ok(Self { graph, report, features, text, kinds })
    }
}

impl Reader {
    /// Reads any number of graphs at the same time, each with its nodes' features, text and kinds.
    ///
    /// All the features get the same columns, matched by name, and the same categories, matched by value.
    /// A feature column of mostly distinct text becomes text.
    pub fn graphs(&self, files: &[GraphFiles]) -> Result<Vec<(Graph, Attributes<'static>)>> {
        Ok(self.attributed(files, TextColumns::Text)?.into_iter().map(Attributed::into_parts).collect())
    }

    pub(crate) fn attributed(&self, files: &[GraphFiles], unasked: TextColumns) -> Result<Vec<Attributed>> {
        let sides: Vec<_> = files.par_iter().map(|files| Unjoined::read(files, &self.options)).collect();
        let mut sides = sides.into_iter().collect::<Result<Vec<_>>>()?;
        sides.iter().for_each(|side| self.record(side.report.clone()));

        let has_features: Vec<bool> = sides.iter().map(|side| side.features.is_some()).collect();
        let feature_files = sides.iter_mut().filter_map(|side| Some((side.features.take()?, &side.graph)));
        let mut joined = features::join(feature_files.collect(), unasked)?.into_iter();
        let finish = |((side, has_features), files): ((Unjoined, bool), &GraphFiles)| {
            let Unjoined { graph, text, kinds, .. } = side;
            let (mut features, mut pieces) = (None, Vec::new());
            if let Some(mut file) = has_features.then(|| joined.next()).flatten() {
                pieces.extend(keep_unasked(file.text, unasked, &mut file.report));
                features = file.features;
                self.record(file.report);
            }
            let [text, kinds] = [text, kinds].map(|file| {
                file.map(|(values, report)| {
                    self.record(report);
                    values
                })
            });
            let pieces: Vec<NodeValues> = text.into_iter().chain(pieces).collect();
            let (text, kinds) = in_graph(&graph, &pieces, kinds.as_ref(), &files.graph)?;
            Ok(Attributed { graph, features, text, kinds })
        };
        sides.into_iter().zip(has_features).zip(files).map(finish).collect()
    }
}

/// Text that a file brought along, if there is some and a use for it.
fn keep_unasked(text: NodeValues, unasked: TextColumns, report: &mut FileReport) -> Option<NodeValues> {
    if text.is_empty() {
        return None;
    }
    let fields = listed(text.fields.iter());
    report.notes.push(match unasked {
        TextColumns::Text => format!("taken as text: {fields}"),
        _ => format!("text left out, since it has no use here: {fields}"),
    });
    (unasked == TextColumns::Text).then_some(text)
}

fn in_graph(
    graph: &Graph,
    text: &[NodeValues],
    kinds: Option<&NodeValues>,
    path: &Path,
) -> Result<(Option<Text>, Option<Kinds>)> {
    let (nodes, fault) = (graph.node_count(), |error| Cause::Graph(error).in_file(path));
    let pieces = text.iter().flat_map(|values| values.in_graph(graph));
    let text = (!text.is_empty()).then(|| Text::new(nodes, pieces)).transpose().map_err(fault)?;
    let kinds = kinds.map(|kinds| Kinds::new(nodes, kinds.in_graph(graph).map(|kind| (kind.0, kind.2))));
    Ok((text, kinds.transpose().map_err(fault)?))
}
