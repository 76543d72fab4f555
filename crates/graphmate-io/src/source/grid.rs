//! Tables that come as cells, so that nothing need be known of separators, quotes or encodings.

use std::fmt::Write;

use graphmate_graph::{Fields, Value};

/// Past this, a float no longer holds every whole number.
pub(crate) const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

#[derive(Debug)]
pub(crate) struct Grid {
    pub(crate) format: String,
    pub(crate) fields: Fields,
    /// Whether the columns' names are the first row. A workbook's sheet has text in which that is still to be found.
    pub(crate) has_header: Option<bool>,
    pub(crate) notes: Vec<String>,
}

impl Grid {
    pub(crate) fn rows(&self) -> usize {
        self.fields.node_count() + usize::from(self.has_header == Some(true))
    }

    /// What a message calls a row. Those of the `fields` count from 1.
    pub(crate) fn line(&self, row: usize) -> u64 {
        row as u64 + u64::from(self.has_header != Some(true))
    }

    /// Adds a cell's text to `text` or, unless it is wanted `in_full`, a mark for it.
    pub(crate) fn spell(&self, row: usize, column: usize, in_full: bool, text: &mut String) {
        let field = &self.fields.columns()[column];
        match self.line(row).checked_sub(1).map(|row| field.first(row as u32)) {
            None => text.push_str(field.name()),
            Some(None) => {}
            Some(Some(_)) if !in_full => text.push('…'),
            Some(Some(Value::Number(number))) => spell_float(number, EXACT_FLOATS, text),
            Some(Some(value)) => write!(text, "{value}").expect("a string takes any text"),
        }
    }
}

/// A whole number is a name without a decimal point, unless it is too large to be `exact`. Then it has an
/// exponent, by which it is refused as a name. An e-value keeps its exponent too.
pub(crate) fn spell_float(number: f64, exact: f64, text: &mut String) {
    match number.abs() {
        size if size >= exact => write!(text, "{}", format!("{number:e}").replace('e', "e+")),
        size if size > 0.0 && size < 1e-4 => write!(text, "{number:e}"),
        _ => write!(text, "{number}"),
    }
    .expect("a string takes any text");
}
