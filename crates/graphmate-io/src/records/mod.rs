//! What tables and graph files say of the nodes, as typed columns.

mod spelled;
mod table;
mod values;

use std::path::{Path, PathBuf};

use graphmate_graph::{Field, Graph, GraphBuilder, GraphError, Names, Rows, Storage, Value};
use rayon::prelude::*;
pub(crate) use table::Purpose;
pub(crate) use values::NodeValues;

use crate::error::{Result, excerpt, listed};
use crate::table::{Notation, is_missing, looks_numeric};
use crate::{Cause, FileError, FileReport, counted};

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
        merged.map_err(|error| Cause::Graph(error).in_file(&self.path))
    }

    /// An error if two rows of one node differ.
    pub(crate) fn check_agreement(&self, what: &'static str) -> Result<()> {
        let mut firsts = vec![None; self.nodes.len()];
        for (row, &(node, line)) in (0..).zip(&self.rows) {
            let &mut (first, first_line) = firsts[node as usize].get_or_insert((row, line));
            if first != row && self.columns.iter().any(|column| column.values(first).ne(column.values(row))) {
                let name = excerpt(self.nodes.get(node));
                return Err(Cause::Conflict { name, what, first_line }.at(&self.path, line));
            }
        }
        Ok(())
    }

    /// For each column that is text although its first values are mostly numbers, the first that is none.
    pub(crate) fn spoilt_numbers(&self) -> impl Iterator<Item = FileError> {
        let columns = self.columns.iter().zip(&self.are_categories);
        columns.filter(|column| !column.1 && column.0.storage() == Storage::Text).filter_map(|(column, _)| {
            let cells = column.entries().filter_map(|(row, value)| match value {
                Value::Text(cell) if !is_missing(cell) => Some((row, cell)),
                _ => None,
            });
            let lead: i32 =
                cells.clone().take(100).map(|cell| if looks_numeric(cell.1) { 1 } else { -1 }).sum();
            let is_number = |cell: &str| Notation::PLAIN.parse(cell).is_some_and(f32::is_finite);
            let (row, value) = cells.take_while(|_| lead >= 0).find(|cell| !is_number(cell.1))?;
            let error = Cause::BadFeature { value: excerpt(value), column: excerpt(column.name()) };
            Some(FileError {
                line: Some(self.rows[row as usize].1).filter(|&line| line > 0),
                ..error.in_file(&self.path)
            })
        })
    }

    /// The report on a table that is handed over as it is.
    pub(crate) fn into_report(self) -> FileReport {
        let spoilt = self.spoilt_numbers().filter_map(|error| match *error.cause {
            Cause::BadFeature { value, column } => Some(format!("{column} (which holds {value:?})")),
            _ => None,
        });
        let spoilt = listed(spoilt);
        let (mut report, rows) = (self.report, self.rows.len());
        report.content = format!("{}, {}", counted(rows, "row"), counted(self.columns.len(), "column"));
        report.note_count(rows - self.nodes.len(), "row", "joined with an earlier one of the same id");
        report.notes.extend((!spoilt.is_empty()).then(|| format!("taken as text, not as numbers: {spoilt}")));
        report
    }

    pub(crate) fn added_to(mut self, graph: &mut GraphBuilder) -> Result<Self> {
        add_new(&self.nodes, graph, &self.path, &mut self.report).map(|()| self)
    }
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
