//! What files say about single nodes in words: text, kinds, labels and splits.

mod annotations;
mod labels;
mod text;
mod values;
mod words;

use std::path::Path;

use graphmate_graph::{GraphBuilder, Names};
pub use labels::Labels;
pub(crate) use text::{read_kinds, read_text};
pub(crate) use values::NodeValues;

use crate::error::{Result, excerpt, listed};
use crate::{Cause, FileReport};

/// Adds to a graph the nodes that only a file about its nodes names. Some of the names must be known.
pub(crate) fn add_new(
    names: &Names,
    graph: &mut GraphBuilder,
    path: &Path,
    report: &mut FileReport,
) -> Result<()> {
    if names.is_empty() {
        return Err(Cause::Empty("rows").in_file(path));
    }
    let new: Vec<&str> = names.iter().filter(|name| !graph.contains(name)).collect();
    if new.len() == names.len() && graph.node_count() > 0 {
        let (example, hint) = (excerpt(names.get(0)), ": each row must start with its node's name");
        return Err(Cause::NoNameInCommon { example, graph: "graph", hint }.in_file(path));
    }
    new.iter().for_each(|name| graph.add_node(name));
    report.note_count(new.len(), "isolated node", &format!("added to the graph: {}", listed(&new)));
    Ok(())
}
