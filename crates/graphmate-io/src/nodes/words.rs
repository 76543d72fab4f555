//! Tables with a node and one word a row.

use std::path::Path;

use graphmate_graph::{Graph, GraphBuilder, GraphError, Kinds, Names};

use crate::error::{Result, excerpt, listed};
use crate::records::add_new;
use crate::table::{Subject, Table, is_missing_word};
use crate::{Cause, FileReport, ReadOptions, Role, Separator, counted, lookalike};

/// The rows of such a table.
pub(crate) struct Words {
    pub(super) nodes: Names,
    /// The distinct words.
    pub(super) words: Names,
    /// For each of the `nodes`, its word if it has one, and its line.
    pub(super) rows: Vec<(Option<u32>, u64)>,
    pub(super) report: FileReport,
}

/// Reads a node and its kind a row. New nodes join the graph.
pub(crate) fn read_kinds(
    path: &Path,
    options: &ReadOptions,
    graph: &mut GraphBuilder,
) -> Result<(Words, FileReport)> {
    let names = ["kind", "type", "nodetype", "class", "category", "side", "label"];
    let kinds = Words::read(path, options, &|name| graph.contains(name), &names)?;
    let mut report = kinds.report.clone();
    add_new(&kinds.nodes, graph, path, &mut report)?;
    report.notes.extend(lookalike::note(&kinds.words, "kind"));
    let count = counted(kinds.rows.iter().filter(|row| row.0.is_some()).count(), "node");
    report.content =
        format!("{count} of {}: {}", counted(kinds.words.len(), "kind"), listed(kinds.words.iter()));
    Ok((kinds, report))
}

impl Words {
    pub(crate) fn in_graph(&self, graph: &Graph) -> Result<Kinds, GraphError> {
        let rows = self.nodes.iter().zip(&self.rows);
        Kinds::new(
            graph.node_count(),
            rows.filter_map(|(node, row)| Some((graph.find(node)?, self.words.get(row.0?)))),
        )
    }

    /// Reads the column with one of the usual `names`, or else the one after the nodes.
    pub(super) fn read(
        path: &Path,
        options: &ReadOptions,
        is_node: &dyn Fn(&str) -> bool,
        names: &[&str],
    ) -> Result<Self> {
        let mut table = Table::open(path, options, Subject::Nodes(is_node))?;
        let node_column = table.name_column(is_node);
        let word_column = table.column_beside(node_column, names);
        table.assign([(Some(node_column), Role::Id), (Some(word_column), Role::Value)]);
        if table.header.is_none() && table.separator == Separator::Space {
            table.width = table.sample.iter().map(|row| row.cells.len()).min().unwrap_or(0).max(2);
        }

        let (mut nodes, mut words, mut rows) = (Names::default(), Names::default(), Vec::new());
        let mut marked_missing = 0;
        while table.advance()? {
            let (name, word) = (table.node(node_column, "node")?, table.cell(word_column));
            if !table.reaches(word_column) {
                return Err(table.short_row(names[0]));
            }
            marked_missing += usize::from(!word.is_empty() && is_missing_word(word));
            let row = ((!is_missing_word(word)).then(|| words.intern(word)), table.line());
            match (rows.get_mut(nodes.intern(name) as usize), row.0) {
                (None, _) => rows.push(row),
                (Some(&mut (Some(first), first_line)), Some(word)) if first != word => {
                    let (name, what) = (excerpt(name), "given two values");
                    return Err(table.fault(Cause::Conflict { name, what, first_line }));
                }
                (Some(earlier @ (None, _)), _) => *earlier = row,
                _ => {}
            }
        }
        if words.is_empty() {
            return Err(Cause::Empty("values").in_file(path));
        }
        let mut report = table.report("table");
        report.note_count(marked_missing, "value", "such as NA taken as missing");
        Ok(Self { nodes, words, rows, report })
    }
}
