//! Feature formats, and the matching of two files' columns.

mod attributes;
mod held;
mod join;
mod npy;
mod svmlight;
mod tabular;
mod write;

use std::path::{Path, PathBuf};

use graphmate_graph::{GraphBuilder, Names, Rows};
pub(crate) use join::{TextColumns, join};

use crate::error::{Result, excerpt};
use crate::nodes::NodeValues;
use crate::source::Source;
use crate::table::Table;
use crate::{Cause, FileReport, ReadOptions, nodes, numpy};

/// What a column of a table holds.
#[derive(Debug, Clone)]
enum Kind {
    /// No value so far.
    Undecided,
    Numbers,
    Categories(Names),
}

impl Kind {
    fn categories(&self) -> Option<&Names> {
        match self {
            Self::Categories(categories) => Some(categories),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
struct Column {
    /// The header's name for it or, without a header, its number from 1.
    name: String,
    kind: Kind,
    /// Whether the options say that it holds categories.
    is_categorical: bool,
}

enum Columns {
    Table {
        columns: Vec<Column>,
        has_header: bool,
    },
    /// Columns known by number only, as far as a row uses them.
    Indexed {
        first: u32,
        end: u32,
    },
}

/// A stored cell. A cell that is not stored is the number 0.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Value {
    #[default]
    Unknown,
    Number(f32),
    /// The number of a name in the column's categories.
    Category(u32),
}

/// One row of `(column, value)` for each distinct name.
#[derive(Default)]
struct FeatureRows {
    names: Names,
    cells: Rows<(u32, Value)>,
    lines: Vec<u64>,
}

impl FeatureRows {
    /// Adds the table's current row. A row may be repeated, but not contradicted.
    fn add(&mut self, table: &Table, name: &str, cells: &[(u32, Value)]) -> Result<()> {
        let row = self.names.intern(name) as usize;
        if row == self.lines.len() {
            self.cells.push(cells.iter().copied());
            self.lines.push(table.line());
        } else if self.cells.row(row) != cells {
            let (name, first_line) = (excerpt(name), self.lines[row]);
            return Err(table.fault(Cause::Conflict { name, what: "given different features", first_line }));
        }
        Ok(())
    }
}

/// A feature file whose columns are not yet matched with the other graph's.
pub(crate) struct FeatureFile {
    path: PathBuf,
    rows: FeatureRows,
    columns: Columns,
    report: FileReport,
}

impl FeatureFile {
    /// Reads the file, and adds to the graph the nodes that only the file names.
    pub(crate) fn read(source: Source, options: &ReadOptions, graph: &mut GraphBuilder) -> Result<Self> {
        let path = &source.path().to_owned();
        let file = if source.starts_with(numpy::MAGIC) {
            npy::read(source, graph).map_err(|cause| cause.in_file(path))?
        } else {
            match source.into_text(options)? {
                text if svmlight::is_svmlight(&text) => svmlight::read(text, options)?,
                text => tabular::read(text, options, graph)?,
            }
        };
        file.added_to(graph)
    }

    /// As [`read`](Self::read), for node attributes from the graph file at `path`.
    pub(crate) fn of_attributes(
        values: &NodeValues,
        path: &Path,
        options: &ReadOptions,
        graph: &mut GraphBuilder,
    ) -> Result<Self> {
        attributes::features(values, path, options).map_err(|cause| cause.in_file(path))?.added_to(graph)
    }

    fn added_to(mut self, graph: &mut GraphBuilder) -> Result<Self> {
        nodes::add_new(&self.rows.names, graph, &self.path, &mut self.report)?;
        Ok(self)
    }

    /// How many cells of each column of a table hold a category.
    fn filled(&self, width: usize) -> Vec<usize> {
        let mut counts = vec![0; width];
        let categories = self.rows.cells.items().iter().filter(|cell| matches!(cell.1, Value::Category(_)));
        categories.for_each(|cell| counts[cell.0 as usize] += 1);
        counts
    }
}
