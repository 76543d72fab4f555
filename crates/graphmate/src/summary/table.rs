//! Rows about an alignment, for a file or for a data frame.

use graphmate_graph::{Graph, Side};
use graphmate_io::{FileError, Output, for_spreadsheet};

/// One value in a [`Table`].
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// A node of one of the two graphs, which a file gives by its name.
    Node(Side, u32),
    /// A name or a fixed word, which is kept exactly.
    Word(String),
    /// Text for people to read.
    Text(String),
    /// A whole number.
    Count(usize),
    /// A score, a share or a weight of evidence.
    Number(f32),
    /// Nothing is known, or there is no such thing.
    Empty,
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// Named columns, and rows that are made as they are iterated over.
///
/// ```
/// use graphmate::prelude::*;
///
/// let (source, target) = (generate::path(5)?, generate::path(3)?);
/// let assessment = Assessment::run(&Belief::default(), Problem::new(source, target), &Silent)?;
/// let unmatched = assessment.unmatched();
/// assert_eq!(unmatched.columns()[..2], ["graph", "node"]);
/// assert!(unmatched.count() >= 2);
/// assessment.explained(None).write(&graphmate::io::Output::stdout())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table<'a> {
    graphs: [&'a Graph; 2],
    columns: Vec<String>,
    rows: Box<dyn Iterator<Item = Vec<Cell>> + 'a>,
    /// Whether the names must come back unchanged from a spreadsheet.
    is_for_spreadsheets: bool,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        graphs: [&'a Graph; 2],
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl Iterator<Item = Vec<Cell>> + 'a,
    ) -> Self {
        Self {
            graphs,
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Box::new(rows),
            is_for_spreadsheets: false,
        }
    }

    pub(crate) fn for_spreadsheets(self) -> Self {
        Self { is_for_spreadsheets: true, ..self }
    }

    /// The names of the columns. Each row has a cell for each.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Writes the rows under a header.
    pub fn write(self, output: &Output) -> Result<(), FileError> {
        let Self { graphs, columns, mut rows, is_for_spreadsheets } = self;
        output.write_table(&columns.iter().map(String::as_str).collect::<Vec<_>>(), |table| {
            rows.try_for_each(|row| {
                for cell in row {
                    match cell {
                        Cell::Node(side, node) if is_for_spreadsheets => {
                            table.text(&for_spreadsheet(&graphs[side].name(node)))
                        }
                        Cell::Node(side, node) => table.text(&graphs[side].name(node)),
                        Cell::Word(word) => table.text(&word),
                        Cell::Text(text) => table.prose(&text),
                        Cell::Count(count) => table.number(count),
                        Cell::Number(number) => table.floats(&[number]),
                        Cell::Empty => table.text(""),
                    };
                }
                table.end_row()
            })
        })
    }
}

impl Iterator for Table<'_> {
    type Item = Vec<Cell>;

    fn next(&mut self) -> Option<Vec<Cell>> {
        self.rows.next()
    }
}

impl std::fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Table").field("columns", &self.columns).finish_non_exhaustive()
    }
}
