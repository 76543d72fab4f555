//! Graphs together with what other files say about their nodes.

mod files;
mod unjoined;

pub use files::GraphFiles;
use graphmate_graph::{Attributes, Field, Fields, Graph, Storage, Text};
use graphmate_problem::{InputKind, Inputs};
use rayon::prelude::*;
use unjoined::Unjoined;

use crate::error::{Result, listed};
use crate::features::{self, FeatureFile, Prose};
use crate::{Cause, FileReport, Reader};

/// More columns of numbers than this, without a header, are a matrix rather than a place or a few measures.
const MOST_NAMELESS_COLUMNS: usize = 3;

/// Every input but typed columns, which few methods take.
pub(crate) fn all_but_fields() -> Inputs {
    Inputs::of(&Vec::from_iter(InputKind::ALL.iter().copied().filter(|&input| input != InputKind::Fields)))
}

impl Reader {
    /// Reads any number of graphs at the same time, each with its nodes' features, text and kinds.
    ///
    /// All the features get the same columns, matched by name, and the same categories, matched by value.
    /// A feature column of mostly distinct text becomes text.
    pub fn graphs(&self, files: &[GraphFiles]) -> Result<Vec<(Graph, Attributes<'static>)>> {
        self.graphs_for(files, all_but_fields())
    }

    /// As [`graphs`](Self::graphs), for a method with these inputs. With [`InputKind::Fields`], every table
    /// and attribute gives typed columns, and only a matrix gives features. A table of records always does.
    pub fn graphs_for(
        &self,
        files: &[GraphFiles],
        inputs: Inputs,
    ) -> Result<Vec<(Graph, Attributes<'static>)>> {
        self.attributed(files, inputs, Prose::SetApart)
    }

    pub(crate) fn attributed(
        &self,
        files: &[GraphFiles],
        inputs: Inputs,
        prose: Prose,
    ) -> Result<Vec<(Graph, Attributes<'static>)>> {
        let sides: Vec<_> = files.par_iter().map(|files| Unjoined::read(files, &self.options)).collect();
        let mut sides = sides.into_iter().collect::<Result<Vec<_>>>()?;
        adopt_own_kinds(&mut sides, inputs.uses(InputKind::Kinds));
        let as_fields = inputs.uses(InputKind::Fields) || files.iter().any(|files| files.table.is_some());
        let keeps_text = as_fields || inputs.uses(InputKind::Text);
        for Unjoined { literals, report, .. } in &mut sides {
            report.iter_mut().for_each(|report| keep_unasked(literals, keeps_text, report));
            report.take().into_iter().for_each(|report| self.record(report));
        }

        let is_encoded = !as_fields || sides.iter().any(|side| side.features.as_ref().is_some_and(is_matrix));
        let has_features = Vec::from_iter(sides.iter().map(|side| side.features.is_some()));
        let encoded =
            sides.iter_mut().filter_map(|side| Some((side.features.take_if(|_| is_encoded)?, &side.graph)));
        let mut joined = features::join(encoded.collect(), prose)?.into_iter();
        let finish = |((side, has_features), files): ((Unjoined, bool), &GraphFiles)| {
            let Unjoined { graph, table, features, text, literals, kinds, kinds_report, .. } = side;
            let (mut attributes, mut unasked, mut columns) = (Attributes::default(), literals, Vec::new());
            if let Some((features, mut text, mut report)) = has_features.then(|| joined.next()).flatten() {
                keep_unasked(&mut text, keeps_text, &mut report);
                unasked.append(&mut text);
                attributes.features = features.map(Into::into);
                self.record(report);
            }
            let features =
                if let Some(FeatureFile::Table(records)) = features { Some(records) } else { None };
            for records in [table, features, text].into_iter().flatten() {
                columns.extend(records.in_graph(&graph)?);
                self.record(records.into_report());
            }
            kinds_report.into_iter().for_each(|report| self.record(report));
            attributes.kinds = kinds.map(Into::into);
            columns.append(&mut unasked);
            let (nodes, fault) = (graph.node_count(), |error| Cause::Graph(error).in_file(files.main()));
            if as_fields && !columns.is_empty() {
                attributes.fields = Some(Fields::new(nodes, columns).map_err(fault)?.into());
            } else if !columns.is_empty() {
                let pieces = columns.iter().flat_map(|column| {
                    column.entries().map(|(node, value)| (node, column.name(), value.to_string()))
                });
                attributes.text = Some(Text::new(nodes, pieces).map_err(fault)?.into());
            }
            Ok((graph, attributes))
        };
        sides.into_iter().zip(has_features).zip(files).map(finish).collect()
    }
}

/// Gives ontologies their own kinds, unless others were given. Where those cannot be compared, one graph
/// keeps them: that rules out no match, and still says which links are between classes.
fn adopt_own_kinds(sides: &mut [Unjoined], are_usable: bool) {
    if sides.iter().any(|side| side.kinds.is_some()) {
        return;
    }
    let all_have = |kind| {
        sides.iter().all(|side| side.own_kinds.as_ref().is_some_and(|own| own.names().find(kind).is_some()))
    };
    let first = sides.first().and_then(|side| side.own_kinds.as_ref());
    let are_compared = are_usable && first.is_some_and(|kinds| kinds.names().iter().any(all_have));
    let keepers = if are_compared { sides.len() } else { usize::from(sides.len() == 2) };
    let owners = sides.iter_mut().filter(|side| side.own_kinds.is_some());
    owners.take(keepers).for_each(|side| side.kinds = side.own_kinds.take());
}

fn is_matrix(file: &FeatureFile) -> bool {
    let FeatureFile::Table(table) = file else { return true };
    let holds_numbers = |column: &Field| matches!(column.storage(), Storage::Whole | Storage::Number);
    !table.has_header
        && table.columns.len() > MOST_NAMELESS_COLUMNS
        && table.columns.iter().all(holds_numbers)
}

/// Drops the text that a file brought along, unless there is a use for it, and says so.
fn keep_unasked(text: &mut Vec<Field>, is_kept: bool, report: &mut FileReport) {
    // Of an RDF predicate, the last part says enough.
    let names = listed(text.iter().filter_map(|column| column.name().rsplit(['/', '#']).next()));
    let fate = if is_kept { "taken as text" } else { "text left out, since the method does not use text" };
    report.notes.extend((!text.is_empty()).then(|| format!("{fate}: {names}")));
    text.retain(|_| is_kept);
}
