//! What tables and graph files say of the nodes, as typed columns.

mod spelled;
mod table;
mod values;

use std::path::{Path, PathBuf};

use graphmate_graph::{Field, Graph, GraphBuilder, GraphError, Names, Rows, Value};
use rayon::prelude::*;
pub(crate) use values::NodeValues;

use crate::error::{Locate, Result, excerpt, listed};
use crate::table::{Notation, is_missing, looks_numeric};
use crate::{Cause, FileReport, counted};

/// A table of nodes, whose rows are still in the file's order.
pub(crate) struct Records {
    pub(crate) path: PathBuf,
    /// The distinct ids.
    pub(crate) nodes: Names,
    /// Each row's number among the `nodes`, and its line, or 0.
    rows: Vec<(u32, u64)>,
    pub(crate) columns: Vec<Field>,
    /// Whether the options say of each column that it holds categories.
    pub(crate) are_categories: Vec<bool>,
    pub(crate) has_header: bool,
    pub(crate) report: FileReport,
}

impl Records {
    /// The columns by the graph's nodes. A node with several rows has the distinct values of them all.
    pub(crate) fn in_graph(&self, graph: &Graph) -> Result<Vec<Field>> {
        let row_nodes = Vec::from_par_iter(self.rows.par_iter().map(|row| graph.find(self.nodes.get(row.0))));
        let rows = (0u32..).zip(&row_nodes).filter_map(|(row, &node)| Some((node?, row)));
        let rows = Rows::group(graph.node_count(), rows);
        if self.rows.len() == self.nodes.len() {
            let rows = Vec::from_iter(rows.iter().map(|rows| rows.first().copied().unwrap_or(u32::MAX)));
            return Ok(self.columns.par_iter().map(|column| column.select(&rows)).collect());
        }
        let merge = |column: &Field| {
            let mut values = Vec::new();
            for (node, rows) in (0..).zip(rows.iter()) {
                let (all, mut seen) = (rows.iter().flat_map(|&row| column.values(row)), Names::default());
                let mut is_new = |value: &Value<'_>| seen.len() as u32 == seen.intern(&value.to_string());
                values
                    .extend(all.filter(|value| rows.len() == 1 || is_new(value)).map(|value| (node, value)));
            }
            Field::from_values(column.name(), graph.node_count(), values)
        };
        let merged: Result<_, GraphError> = self.columns.par_iter().map(merge).collect();
        merged.in_file(&self.path)
    }

    /// Each `(node, text, line)` of the first column.
    pub(crate) fn words(&self) -> impl Iterator<Item = (&str, &str, u64)> {
        let place = |row: u32| self.rows[row as usize];
        texts(&self.columns[0]).map(move |(row, word)| (self.nodes.get(place(row).0), word, place(row).1))
    }

    /// An error if two rows of one node have different values in a column.
    pub(crate) fn check_agreement(&self, what: &'static str) -> Result<()> {
        for column in self.columns.iter().filter(|_| self.rows.len() > self.nodes.len()) {
            let mut firsts = vec![None; self.nodes.len()];
            for (row, &(node, line)) in (0..).zip(&self.rows).filter(|row| column.first(row.0).is_some()) {
                let &mut (first, first_line) = firsts[node as usize].get_or_insert((row, line));
                if column.values(first).ne(column.values(row)) {
                    let name = excerpt(self.nodes.get(node));
                    return Err(Cause::Conflict { name, what, first_line }.at(&self.path, line));
                }
            }
        }
        Ok(())
    }

    /// The `(column, value, line)` that makes text of each column whose first values are mostly numbers.
    pub(crate) fn spoilt_numbers(&self) -> impl Iterator<Item = (String, String, u64)> {
        self.columns.iter().zip(&self.are_categories).filter(|column| !column.1).filter_map(|(column, _)| {
            let cells = texts(column).filter(|cell| !is_missing(cell.1));
            let lead: i32 =
                cells.clone().take(100).map(|cell| 2 * i32::from(looks_numeric(cell.1)) - 1).sum();
            let is_number = |cell: &str| Notation::PLAIN.parse(cell).is_some_and(f32::is_finite);
            let (row, value) = cells.take_while(|_| lead >= 0).find(|cell| !is_number(cell.1))?;
            Some((excerpt(column.name()), excerpt(value), self.rows[row as usize].1))
        })
    }

    /// The report on a table that is handed over as it is.
    pub(crate) fn into_report(self) -> FileReport {
        let spoilt =
            listed(self.spoilt_numbers().map(|(column, value, _)| format!("{column} (for {value:?})")));
        let (mut report, rows) = (self.report, self.rows.len());
        report.content = format!("{}, {}", counted(rows, "row"), counted(self.columns.len(), "column"));
        report.note_count(rows - self.nodes.len(), "row", "joined with an earlier one of the same id");
        report.note_list("taken as text, not as numbers", spoilt);
        report
    }

    pub(crate) fn added_to(mut self, graph: &mut GraphBuilder) -> Result<Self> {
        add_new(&self.nodes, graph, &self.path, &mut self.report).map(|()| self)
    }
}

/// Each `(row, value)` of a column of text. Any other has none.
fn texts(column: &Field) -> impl Iterator<Item = (u32, &str)> + Clone {
    column
        .entries()
        .map_while(|(row, value)| if let Value::Text(text) = value { Some((row, text)) } else { None })
}

/// Adds to a graph the nodes that only a file about its nodes names. Some of the names must be known.
pub(crate) fn add_new(
    names: &Names,
    graph: &mut GraphBuilder,
    path: &Path,
    report: &mut FileReport,
) -> Result<()> {
    let new: Vec<&str> = names.iter().filter(|name| !graph.contains(name)).collect();
    match (names.len(), graph.node_count()) {
        (0, _) => return Err(Cause::Empty("rows").in_file(path)),
        (_, 0) => {}
        (count, _) if count == new.len() => {
            let (example, hint) = (excerpt(names.get(0)), ": each row must start with its node's name");
            return Err(Cause::NoNameInCommon { example, graph: "graph", hint }.in_file(path));
        }
        _ => report.note_count(new.len(), "isolated node", &format!("added to the graph: {}", listed(&new))),
    }
    new.iter().for_each(|name| graph.add_node(name));
    Ok(())
}
