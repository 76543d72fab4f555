//! Numbers as people and spreadsheets write them.

use std::str::FromStr;

use super::{SampleRow, Separator, Table};

impl Table {
    /// The number in a cell, as [`parse_number`] reads it. Where other numbers have decimal commas, `1.234`
    /// is none, since its point may part the thousands.
    #[inline]
    pub(crate) fn number<N: FromStr + From<u8>>(&self, cell: &str) -> Option<N> {
        if self.has_decimal_commas && could_be_thousands(cell, '.') {
            return None;
        }
        parse_number(cell, self.separator)
    }
}

/// Whether some of the rows' numbers have a decimal comma, and none clearly has a decimal point.
pub(super) fn shows_decimal_commas(rows: &[SampleRow], separator: Separator) -> bool {
    let cells = rows.iter().flat_map(|row| &row.cells);
    let mut numbers = cells.filter(|cell| parse_number::<f32>(cell, separator).is_some());
    numbers.clone().any(|cell| cell.contains(','))
        && numbers.all(|cell| !cell.contains('.') || could_be_thousands(cell, '.'))
}

fn could_be_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(whole, fraction)| {
        fraction.len() == 3 && is_whole(fraction) && whole.len() <= 3 && !whole.starts_with('0')
    })
}

/// The number in a cell, which may be NaN or infinite. A decimal comma is taken unless it could be a
/// thousands comma: `1,234` is a number only between semicolons, where spreadsheets use decimal commas.
#[inline]
pub(crate) fn parse_number<N: FromStr + From<u8>>(cell: &str, separator: Separator) -> Option<N> {
    if let [digit @ b'0'..=b'9'] = cell.as_bytes() {
        return Some(N::from(digit - b'0'));
    }
    cell.parse().ok().or_else(|| {
        let (whole, fraction) = cell.split_once(',')?;
        if could_be_thousands(cell, ',') && separator != Separator::Semicolon {
            return None;
        }
        format!("{whole}.{fraction}").parse().ok()
    })
}

/// Whether a cell was meant as a number, even one that [`parse_number`] refuses, such as `$1,200.50`.
pub(crate) fn looks_numeric(cell: &str) -> bool {
    let is_decoration = |c: char| ",%$€£¥\u{a0}\u{202f}".contains(c);
    cell.replace(is_decoration, "").replace('−', "-").parse::<f64>().is_ok()
}

/// Whether a cell in a column of numbers says that there is no value.
pub(crate) fn is_missing(cell: &str) -> bool {
    ["", "na", "n/a", "#n/a", "<na>", "null", "none", "?", "-"]
        .iter()
        .any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// Whether a cell in a column of words says that there is no value, as R, pandas and spreadsheets write it.
/// Case counts, since `none` and `Na` are words, and so is `-` beside `+`.
pub(crate) fn is_missing_word(cell: &str) -> bool {
    ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "?", "\\N"].contains(&cell)
}

/// Whether a cell is a whole number in plain digits.
pub(crate) fn is_whole(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a word such as Gephi's `Directed` or `Undirected` gives an edge a direction.
pub(crate) fn says_directed(word: &str) -> Option<bool> {
    ["directed", "undirected", "mutual"]
        .iter()
        .position(|known| word.eq_ignore_ascii_case(known))
        .map(|at| at == 0)
}
