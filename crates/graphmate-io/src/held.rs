//! Inputs that are in memory, and stand in for files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use graphmate_graph::{Names, SparseMatrix};

use crate::error::Result;
use crate::source::{Origin, Source, Text};
use crate::{Cause, ReadOptions, Separator, TableWriter};

/// Inputs in memory, each under a name that a [`Reader`](crate::Reader) then takes for that of a file. They
/// follow the same rules as files, and the two can be mixed.
///
/// ```
/// use graphmate_io::{Held, HeldColumn, HeldEdges, HeldInput, ProblemFiles, ReadOptions, Reader};
///
/// let path = |names: [&str; 3]| {
///     HeldInput::Edges(HeldEdges { nodes: names.iter().collect(), ends: vec![(0, 1), (1, 2)], ..Default::default() })
/// };
/// let column = |name: &str, node: &str| (name.into(), HeldColumn::Words(vec![node.into()]));
/// let anchors = HeldInput::Table(vec![column("source", "a"), column("target", "z")]);
/// let held = Held::new([("old", path(["a", "b", "c"])), ("new", path(["x", "y", "z"])), ("known", anchors)]);
///
/// let files = ProblemFiles { anchors: Some("known".into()), ..ProblemFiles::new("old", "new") };
/// let (problem, _) = Reader::new(ReadOptions { held, ..Default::default() }).problem(&files)?;
/// assert_eq!(problem.anchors(), [(0, 2)]);
/// # Ok::<(), graphmate_io::FileError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Held(Option<Arc<HashMap<PathBuf, HeldInput>>>);

/// One input in memory.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum HeldInput {
    /// A graph.
    Edges(HeldEdges),
    /// An adjacency matrix, or features with a row a node.
    Matrix(HeldMatrix),
    /// Named columns of one length, for any table but one of edges. An error's line is the row, from 1.
    Table(Vec<(String, HeldColumn)>),
}

/// A graph as lists.
#[derive(Debug, Clone, Default)]
pub struct HeldEdges {
    /// The nodes.
    pub nodes: Names,
    /// Each edge's ends, as numbers among the `nodes`.
    pub ends: Vec<(u32, u32)>,
    /// Each edge's weight, or nothing.
    pub weights: Vec<f32>,
    /// The types' names and each edge's number among them. A number past the last name is no type.
    pub types: Option<(Names, Vec<u32>)>,
    /// Whether each edge has a direction. One value holds for all, and none leaves it to the options.
    pub directed: Vec<bool>,
}

/// A matrix, whose rows and columns go by their numbers from 0 unless they have names.
#[derive(Debug, Clone)]
pub struct HeldMatrix {
    /// The values. Among features, NaN is an unknown one.
    pub values: SparseMatrix,
    /// The names of the rows and of the columns.
    pub names: [Option<Names>; 2],
}

/// A column of a table.
#[derive(Debug, Clone)]
pub enum HeldColumn {
    /// Whole numbers.
    Whole(Vec<i64>),
    /// Any numbers. NaN is an empty cell.
    Numbers(Vec<f64>),
    /// Text.
    Words(Vec<String>),
}

impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl Eq for Held {}

impl Held {
    /// These inputs, by their names.
    pub fn new(inputs: impl IntoIterator<Item = (impl Into<PathBuf>, HeldInput)>) -> Self {
        Self(Some(Arc::new(inputs.into_iter().map(|(name, input)| (name.into(), input)).collect())))
    }

    /// The input of a name.
    pub fn get(&self, name: &Path) -> Option<&HeldInput> {
        self.0.as_ref()?.get(name)
    }
}

impl HeldColumn {
    fn len(&self) -> usize {
        match self {
            Self::Whole(cells) => cells.len(),
            Self::Numbers(cells) => cells.len(),
            Self::Words(cells) => cells.len(),
        }
    }
}

impl HeldInput {
    /// A table as text for the one table reader, and the options under which it reads back as it is.
    pub(crate) fn to_text(&self, name: &Path, options: &ReadOptions) -> Result<(Text, ReadOptions)> {
        let Self::Table(columns) = self else { return Err(not_a("table", name)) };
        as_text(columns, true, name, options)
    }
}

pub(crate) fn not_a(what: &str, name: &Path) -> crate::FileError {
    Cause::Unclear(format!("it is not a {what}")).in_file(name)
}

pub(crate) fn as_text(
    columns: &[(String, HeldColumn)],
    has_header: bool,
    name: &Path,
    options: &ReadOptions,
) -> Result<(Text, ReadOptions)> {
    let rows = columns.first().map_or(0, |column| column.1.len());
    if columns.iter().any(|column| column.1.len() != rows) {
        return Err(Cause::Unclear("its columns differ in length".into()).in_file(name));
    }
    let header = Vec::from_iter(columns.iter().filter(|_| has_header).map(|column| &*column.0));
    let mut bytes = Vec::new();
    let written = TableWriter::new(&mut bytes, Separator::Comma, &header).and_then(|mut table| {
        for row in 0..rows {
            for (_, column) in columns {
                match column {
                    HeldColumn::Whole(cells) => table.number(cells[row]),
                    HeldColumn::Numbers(cells) if cells[row].is_nan() => table.text(""),
                    HeldColumn::Numbers(cells) => table.number(cells[row]),
                    HeldColumn::Words(cells) => table.text(&cells[row]),
                };
            }
            table.end_row()?;
        }
        table.flush()
    });
    written.map_err(|error| Cause::Read(error).in_file(name))?;
    let (header, separator) = (Some(has_header), Some(Separator::Comma));
    let options = ReadOptions { header, separator, encoding: None, ..options.clone() };
    let mut text =
        Source::of_bytes(Origin { is_held: true, ..Origin::new(name) }, bytes).into_text(&options)?;
    text.line -= u64::from(has_header);
    Ok((text, options))
}
