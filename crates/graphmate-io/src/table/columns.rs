//! Which of a table's columns holds what.

use graphmate_graph::Names;

use super::number::looks_numeric;
use super::vocabulary::{self, VALUE_NAMES, find_column, is_index, plain};
use super::{Separator, Table};
use crate::Cause;
use crate::error::{Result, excerpt, listed};

impl Table {
    /// The number of columns, as far as the header and the first rows show.
    pub(crate) fn column_count(&self) -> usize {
        self.widths().chain(self.header.as_ref().map(Vec::len)).max().unwrap_or(0)
    }

    /// The header and the sample.
    pub(crate) fn first_rows(&self) -> Vec<&[String]> {
        self.header.iter().chain(self.sample.iter().map(|row| &row.cells)).map(Vec::as_slice).collect()
    }

    /// How many cells each of the first rows has.
    pub(crate) fn widths(&self) -> impl Iterator<Item = usize> {
        self.sample.iter().map(|row| row.cells.len())
    }

    /// The header's name for a column, or nothing.
    pub(crate) fn name_of(&self, column: usize) -> &str {
        self.header.as_ref().and_then(|header| header.get(column)).map_or("", String::as_str)
    }

    /// What a message calls a column.
    pub(crate) fn label_of(&self, column: usize) -> String {
        match self.name_of(column) {
            "" => format!("column {}", column + 1),
            name => name.into(),
        }
    }

    /// How an option would choose a column: by its name if that will do, and else by its number.
    pub(crate) fn spell(&self, column: usize) -> String {
        let name = self.name_of(column);
        let will_do = self.chosen(name).is_ok_and(|found| found == column) && !name.contains([',', '=']);
        if will_do && name.len() <= 40 { name.into() } else { (column + 1).to_string() }
    }

    /// The column that an option chooses, by its number from 1 or by its name.
    pub(crate) fn chosen(&self, choice: &str) -> Result<usize> {
        let (count, header) = (self.column_count(), self.header.as_deref().unwrap_or_default());
        let found = match choice.parse::<usize>() {
            Ok(number) => (1..=count).contains(&number).then(|| number - 1),
            Err(_) if choice.is_empty() => None,
            Err(_) => header.iter().position(|name| name == choice).or(self.named(&[&plain(choice)])),
        };
        found.ok_or_else(|| {
            let first_row = self.sample.first().map_or(&[][..], |row| &row.cells);
            let known = match header {
                [] => format!("it has {count}, and its first row is {}", listed(first_row)),
                _ => format!("its {count} columns are {}", listed(header)),
            };
            Cause::NoSuchColumn { wanted: excerpt(choice), known }.in_file(self.path())
        })
    }

    /// The cells of a column in the first rows.
    pub(crate) fn sampled(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().map(move |row| row.cell(column))
    }

    /// How many different cells a column has in the first rows.
    pub(crate) fn distinct(&self, column: usize) -> usize {
        self.sampled(column).collect::<Names>().len()
    }

    /// The source and the target column: those so named, or else the first two after any row index.
    pub(crate) fn end_columns(&self) -> Result<[usize; 2]> {
        let Some(header) = &self.header else { return Ok([0, 1]) };
        let first = usize::from(is_index(&header[0]) && header.len() > 2);
        let lacks = |found: usize, missing| {
            Err(Cause::MissingColumn { found: excerpt(&header[found]), missing }.in_file(self.path()))
        };
        match vocabulary::end_columns(header) {
            [Some(source), Some(target)] => Ok([source, target]),
            [None, Some(target)] if target == first => lacks(target, "source"),
            [Some(source), None] if self.value_column() == Some(first + 1) => lacks(source, "target"),
            _ => Ok([first, first + 1]),
        }
    }

    /// Whether the header has usual names for both ends.
    pub(crate) fn names_ends(&self) -> bool {
        self.header.as_ref().is_some_and(|header| vocabulary::end_columns(header).iter().all(Option::is_some))
    }

    /// Whether the names of three columns from this one on only count them, as R's `V1 V2 V3` and polars'
    /// `column_0 column_1 column_2` do.
    pub(crate) fn counts_columns_from(&self, first: usize) -> bool {
        let stem = self.name_of(first).trim_end_matches(['0', '1']);
        let is_named = |at: usize, number: usize| self.name_of(first + at) == format!("{stem}{number}");
        [0, 1].into_iter().any(|start| (0..3).all(|at| is_named(at, start + at)))
    }

    /// The column that has the earliest of some plain names.
    pub(crate) fn named(&self, names: &[&str]) -> Option<usize> {
        find_column(self.header.as_ref()?, names)
    }

    /// The column that the header names as a weight or a score.
    pub(crate) fn value_column(&self) -> Option<usize> {
        self.named(VALUE_NAMES)
    }

    /// Whether any of the first rows has a number in a column.
    pub(crate) fn has_numbers(&self, column: usize) -> bool {
        self.sample.iter().any(|row| looks_numeric(row.cell(column)))
    }

    /// Refuses rows of pairs that are longer than is usual in a table without a header, where they have
    /// most likely split a name or a number, or list a node's neighbours.
    pub(crate) fn limit_width(&mut self) {
        let always_allowed = match self.separator {
            // KONECT has a weight and perhaps a time. Longer rows are an adjacency list.
            Separator::Space if self.has_numbers(2) => 4,
            Separator::Space | Separator::Comma => 3,
            Separator::Tab | Separator::Semicolon => return,
        };
        if self.header.is_none() {
            let mut widths: Vec<usize> = self.widths().collect();
            widths.sort_unstable();
            self.width =
                widths.get(widths.len().saturating_sub(1) / 2).map_or(0, |&usual| usual).max(always_allowed);
        }
    }
}
