//! Tables that come as cells, so that nothing need be known of separators, quotes or encodings.

use std::fmt::Write;

use graphmate_graph::{Fields, Value};

/// Past this, a float no longer holds every whole number.
pub(crate) const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

#[derive(Debug)]
pub(crate) enum Grid {
    /// A workbook's sheet, in which the header is still to be found.
    #[cfg_attr(not(feature = "excel"), expect(dead_code))]
    Sheet { name: String, width: usize, rows: Vec<SheetRow>, notes: Vec<String> },
    /// Typed columns. Their names are the first row, if they have a header.
    Typed { format: &'static str, fields: Fields, has_header: bool },
}

/// A row's number from 1, and the `(column, text)` of its cells that are not empty, in order.
pub(crate) type SheetRow = (u64, Vec<(usize, String)>);

impl Grid {
    /// The number of rows and of columns.
    pub(crate) fn size(&self) -> (usize, usize) {
        match self {
            Self::Sheet { rows, width, .. } => (rows.len(), *width),
            Self::Typed { fields, has_header, .. } => {
                (fields.node_count() + usize::from(*has_header), fields.columns().len())
            }
        }
    }

    /// What a message calls a row.
    pub(crate) fn line(&self, row: usize) -> u64 {
        match self {
            Self::Sheet { rows, .. } => rows[row].0,
            Self::Typed { has_header, .. } => row as u64 + u64::from(!has_header),
        }
    }

    /// Adds a cell's text to `text`.
    pub(crate) fn spell(&self, row: usize, column: usize, text: &mut String) {
        match self {
            Self::Sheet { rows, .. } => {
                let cells = &rows[row].1;
                text.extend(cells.binary_search_by_key(&column, |cell| cell.0).map(|at| &*cells[at].1));
            }
            Self::Typed { fields, has_header, .. } => {
                let field = &fields.columns()[column];
                match row.checked_sub(usize::from(*has_header)).map(|row| field.first(row as u32)) {
                    None => text.push_str(field.name()),
                    Some(None) => {}
                    Some(Some(Value::Number(number))) => spell_float(number, EXACT_FLOATS, text),
                    Some(Some(value)) => write!(text, "{value}").expect("a string takes any text"),
                }
            }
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
