//! Numbers as people and spreadsheets write them.

use std::str::FromStr;

use super::Separator;

/// The number in a cell, which may be NaN or infinite. A decimal comma is taken unless it could be a
/// thousands comma: `1,234` is a number only between semicolons, where spreadsheets use decimal commas.
#[inline]
pub(crate) fn parse_number<N: FromStr + From<u8>>(cell: &str, separator: Separator) -> Option<N> {
    if let [digit @ b'0'..=b'9'] = cell.as_bytes() {
        return Some(N::from(digit - b'0'));
    }
    cell.parse().ok().or_else(|| {
        let (whole, fraction) = cell.split_once(',')?;
        let digits = whole.trim_start_matches(['-', '+']);
        let could_be_thousands = fraction.len() == 3 && digits.len() <= 3 && !digits.starts_with('0');
        if could_be_thousands && separator != Separator::Semicolon {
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
