//! Tables of the nodes' text and of their kinds.

use std::path::Path;

use graphmate_graph::GraphBuilder;

use super::words::Words;
use super::{NodeValues, add_new};
use crate::error::{Result, listed};
use crate::table::{Subject, Table, is_index, is_missing_word};
use crate::{Cause, FileReport, ReadOptions, Separator, counted, lookalike};

/// Reads a node and its text, with any number of columns or rows a node. New nodes join the graph.
pub(crate) fn read_text(
    path: &Path,
    options: &ReadOptions,
    graph: &mut GraphBuilder,
) -> Result<(NodeValues, FileReport)> {
    let is_node = |name: &str| graph.contains(name);
    let mut table = Table::open(path, options, Subject::Nodes(&is_node))?;
    let node_column = table.name_column(&is_node);
    let header = table.header.clone().unwrap_or_default();
    // Between blanks, the words after the node are one piece of text.
    let is_one_piece = table.separator == Separator::Space && header.len() <= 2 && node_column == 0;
    if is_one_piece {
        table.width = usize::MAX;
    }
    let mut values = NodeValues::default();
    while table.advance()? {
        let node = table.required(node_column, "node")?;
        values.nodes.intern(node);
        let field = |at: usize| header.get(at).map_or("text", String::as_str);
        if is_one_piece && table.len() > 2 {
            let words: Vec<&str> = (1..table.len()).map(|at| table.cell(at)).collect();
            values.add(node, field(1), &words.join(" "));
            continue;
        }
        for at in (0..table.len()).filter(|&at| at != node_column && !is_index(field(at))) {
            if !is_missing_word(table.cell(at)) {
                values.add(node, field(at), table.cell(at));
            }
        }
    }
    if values.is_empty() {
        return Err(Cause::Empty("text beside the nodes' names").in_file(path));
    }
    let mut report = table.report("text table");
    let (pieces, nodes) = (counted(values.iter().count(), "piece"), counted(values.nodes.len(), "node"));
    report.content = format!("{pieces} of text on {nodes}");
    add_new(&values.nodes, graph, path, &mut report)?;
    Ok((values, report))
}

/// Reads a node and its kind a row. New nodes join the graph.
pub(crate) fn read_kinds(
    path: &Path,
    options: &ReadOptions,
    graph: &mut GraphBuilder,
) -> Result<(NodeValues, FileReport)> {
    let names = ["kind", "type", "nodetype", "class", "category", "side", "label"];
    let Words { nodes, words, rows, mut report } =
        Words::read(path, options, &|name| graph.contains(name), &names)?;
    add_new(&nodes, graph, path, &mut report)?;
    let mut values = NodeValues::default();
    for (node, (word, _)) in nodes.iter().zip(rows) {
        word.into_iter().for_each(|word| values.add(node, "kind", words.get(word)));
    }
    report.notes.extend(lookalike::note(&words, "kind"));
    let (count, kinds) = (counted(values.nodes.len(), "node"), counted(words.len(), "kind"));
    report.content = format!("{count} of {kinds}: {}", listed(words.iter()));
    Ok((values, report))
}
