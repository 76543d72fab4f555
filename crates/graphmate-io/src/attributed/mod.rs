//! Graphs together with what other files say about their nodes.

mod unjoined;

use std::path::{Path, PathBuf};

use graphmate_graph::{Attributes, Features, Graph, Kinds, Text};
use rayon::prelude::*;
use unjoined::Unjoined;

use crate::error::{Result, listed};
use crate::features::{self, TextColumns};
use crate::nodes::NodeValues;
use crate::{Cause, Columns, FileReport, Reader};

/// The files of one graph. A node that only the features, the text or the kinds name has no edges.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GraphFiles {
    /// The edges, in any format.
    pub graph: PathBuf,
    /// The nodes' features: a table, svmlight, `.npy`, or a graph file whose nodes have attributes.
    pub features: Option<PathBuf>,
    /// A node and its text, with any number of columns or rows a node.
    pub text: Option<PathBuf>,
    /// A node and its kind a row.
    pub kinds: Option<PathBuf>,
    /// This graph's columns, if they are not those of the reader's options.
    pub columns: Option<Columns>,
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
    /// Those that an ontology brought along.
    pub(crate) own_kinds: Option<Kinds>,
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

impl Reader {
    /// Reads any number of graphs at the same time, each with its nodes' features, text and kinds.
    ///
    /// All the features get the same columns, matched by name, and the same categories, matched by value.
    /// A feature column of mostly distinct text becomes text.
    pub fn graphs(&self, files: &[GraphFiles]) -> Result<Vec<(Graph, Attributes<'static>)>> {
        let mut sides = self.attributed(files, TextColumns::Text)?;
        adopt_own_kinds(&mut sides, true);
        Ok(sides.into_iter().map(Attributed::into_parts).collect())
    }

    pub(crate) fn attributed(&self, files: &[GraphFiles], unasked: TextColumns) -> Result<Vec<Attributed>> {
        let sides: Vec<_> = files.par_iter().map(|files| Unjoined::read(files, &self.options)).collect();
        let mut sides = sides.into_iter().collect::<Result<Vec<_>>>()?;
        for side in &mut sides {
            side.text.extend(keep_unasked(std::mem::take(&mut side.literals), unasked, &mut side.report));
            self.record(side.report.clone());
        }

        let has_features: Vec<bool> = sides.iter().map(|side| side.features.is_some()).collect();
        let feature_files = sides.iter_mut().filter_map(|side| Some((side.features.take()?, &side.graph)));
        let mut joined = features::join(feature_files.collect(), unasked)?.into_iter();
        let finish = |((side, has_features), files): ((Unjoined, bool), &GraphFiles)| {
            let Unjoined { graph, mut text, kinds, own_kinds, further_reports, .. } = side;
            let mut features = None;
            if let Some(mut file) = has_features.then(|| joined.next()).flatten() {
                text.extend(keep_unasked(file.text, unasked, &mut file.report));
                features = file.features;
                self.record(file.report);
            }
            further_reports.into_iter().for_each(|report| self.record(report));
            let (text, kinds) = in_graph(&graph, &text, kinds.as_ref(), &files.graph)?;
            let own_kinds = in_graph(&graph, &[], own_kinds.as_ref(), &files.graph)?.1;
            Ok(Attributed { graph, features, text, kinds, own_kinds })
        };
        sides.into_iter().zip(has_features).zip(files).map(finish).collect()
    }
}

/// Gives ontologies their own kinds, unless others were given. Where those cannot be compared, one graph
/// keeps them: that rules out no match, and still says which links are between classes.
pub(crate) fn adopt_own_kinds(sides: &mut [Attributed], are_usable: bool) {
    if sides.iter().any(|side| side.kinds.is_some()) {
        return;
    }
    let are_compared = are_usable && sides.iter().all(|side| side.own_kinds.is_some());
    let keepers = if are_compared { sides.len() } else { usize::from(sides.len() == 2) };
    let owners = sides.iter_mut().filter(|side| side.own_kinds.is_some());
    owners.take(keepers).for_each(|side| side.kinds = side.own_kinds.take());
}

/// Text that a file brought along, if there is some and a use for it.
fn keep_unasked(text: NodeValues, unasked: TextColumns, report: &mut FileReport) -> Option<NodeValues> {
    if text.is_empty() {
        return None;
    }
    // Of an RDF predicate, the last part says enough.
    let fields = listed(text.fields.iter().map(|field| field.rsplit(['/', '#']).next().unwrap_or(field)));
    report.notes.push(match unasked {
        TextColumns::Text => format!("taken as text: {fields}"),
        _ => format!("text left out, since the method does not use text: {fields}"),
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
