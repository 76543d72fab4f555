//! Columns as they were written, and the types that they turn out to have.

use graphmate_graph::{Field, GraphError};

use crate::table::{Notation, amount, is_error_cell, is_missing, is_missing_word, is_whole};

/// A column's cells that are not blank, each with its row.
#[derive(Debug, Clone, Default)]
pub(crate) struct Spelled {
    text: String,
    ends: Vec<usize>,
    rows: Vec<u32>,
}

impl Spelled {
    #[inline]
    pub(crate) fn push(&mut self, row: u32, cell: &str) {
        let cell = cell.trim();
        if !cell.is_empty() {
            self.text.push_str(cell);
            self.ends.push(self.text.len());
            self.rows.push(row);
        }
    }

    pub(crate) fn last_row(&self) -> Option<u32> {
        self.rows.last().copied()
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (u32, &str)> + Clone {
        let (cells, mut start) = (self.rows.iter().zip(&self.ends), 0);
        cells.map(move |(&row, &end)| (row, &self.text[std::mem::replace(&mut start, end)..end]))
    }

    /// The column as whole numbers or as numbers, if all its values are such in a `notation`, and else as text.
    pub(super) fn typed(
        &self,
        name: &str,
        rows: usize,
        notation: Option<Notation>,
    ) -> Result<Field, GraphError> {
        if let Some(notation) = notation {
            if let Some(wholes) = self.parsed(|cell| cell.parse().ok()) {
                return Field::wholes(name, rows, wholes);
            }
            // Amounts count only if they do not read otherwise in another country.
            let amounts =
                || match [[',', '.'], ['.', ',']].map(|marks| self.parsed(|cell| amount(cell, marks))) {
                    [Some(one), Some(other)] => (one == other).then_some(one),
                    [one, other] => one.or(other),
                };
            let plain = self.parsed(|cell| notation.parse(cell).filter(|number: &f64| number.is_finite()));
            if let Some(numbers) = plain.or_else(amounts) {
                return Field::numbers(name, rows, numbers);
            }
        }
        // Among codes of two capitals, NA is Namibia or North America.
        let is_like_na = |cell: &str| cell.len() == 2 && cell.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_na = self.iter().all(|cell| is_like_na(cell.1))
            && self.iter().map(|cell| cell.1).collect::<graphmate_graph::Names>().len() > 2;
        Field::text(name, rows, self.iter().filter(|cell| has_na || !is_missing_word(cell.1)))
    }

    /// The values, if there are some and all that are not missing parse. None may be a code.
    fn parsed<T>(&self, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<(u32, T)>> {
        // A leading zero or plus is part of a code, and so are more digits than a number keeps.
        let is_code = |cell: &str| {
            let is_marked = || cell.len() > 1 && cell.starts_with(['0', '+']);
            is_whole(cell.trim_start_matches('+'))
                && (is_marked() || cell.len() > 18 && cell.parse::<i64>().is_err())
        };
        let mut values = Vec::with_capacity(self.rows.len());
        for (row, cell) in self.iter() {
            match parse(cell) {
                Some(value) if !is_code(cell) => values.push((row, value)),
                None if is_missing(cell) || is_error_cell(cell) => {}
                _ => return None,
            }
        }
        (!values.is_empty()).then_some(values)
    }
}
