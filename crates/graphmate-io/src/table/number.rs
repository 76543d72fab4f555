//! Numbers as people and spreadsheets write them.

use std::str::FromStr;

use graphmate_graph::means_missing;

use super::sample::SampleRow;
use super::split::Separator;
use crate::source::EXACT_FLOATS;

/// How a table writes its numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Notation {
    separator: Separator,
    pub(super) has_decimal_commas: bool,
}

impl Notation {
    /// That of programs.
    pub(crate) const PLAIN: Self = Self { separator: Separator::Tab, has_decimal_commas: false };

    /// It has decimal commas if some of the rows' numbers have one, and none clearly has a decimal point.
    pub(super) fn of(rows: &[SampleRow], separator: Separator) -> Self {
        let (cells, notation) = (rows.iter().flat_map(|row| &row.cells), Self { separator, ..Self::PLAIN });
        let mut numbers = cells.filter(|cell| notation.parse::<f32>(cell).is_some());
        let has_decimal_commas = numbers.clone().any(|cell| cell.contains(','))
            && numbers.all(|cell| !cell.contains('.') || could_be_thousands(cell, '.'));
        Self { separator, has_decimal_commas }
    }

    /// The number in a cell, which may be NaN or infinite. A mark that may part the thousands gives none:
    /// `1,234` is a number only between semicolons, and `1.234` is none among decimal commas.
    #[inline]
    pub(crate) fn parse<N: FromStr + From<u8>>(self, cell: &str) -> Option<N> {
        if let [digit @ b'0'..=b'9'] = cell.as_bytes() {
            return Some(N::from(digit - b'0'));
        }
        if self.has_decimal_commas && could_be_thousands(cell, '.') {
            return None;
        }
        cell.parse().ok().or_else(|| {
            let (whole, fraction) = cell.split_once(',')?;
            let is_decimal = self.separator == Separator::Semicolon || !could_be_thousands(cell, ',');
            format!("{whole}.{fraction}").parse().ok().filter(|_| is_decimal)
        })
    }
}

fn could_be_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(whole, fraction)| {
        fraction.len() == 3 && is_whole(fraction) && whole.len() <= 3 && !whole.starts_with('0')
    })
}

const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];

/// Whether a cell was meant as a number, even one that [`Notation::parse`] refuses, such as `$1,200.50`.
pub(crate) fn looks_numeric(cell: &str) -> bool {
    let is_decoration = |c: char| CURRENCIES.contains(&c) || ",%\u{a0}\u{202f}".contains(c);
    cell.replace(is_decoration, "").replace('−', "-").parse::<f64>().is_ok()
}

/// An amount such as `-$1,200.50`, with these marks between the thousands and before the fraction.
pub(crate) fn amount(cell: &str, [thousands, point]: [char; 2]) -> Option<f64> {
    let bare = cell.replace(CURRENCIES, "").replace('−', "-");
    let (sign, digits) = bare.trim().strip_prefix('-').map_or(("", bare.trim()), |digits| ("-", digits));
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, "0"));
    let groups: Vec<&str> = whole.split([thousands, '\u{a0}', '\u{202f}']).collect();
    let are_thousands = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    let is_sound = groups.iter().chain([&fraction]).all(|digits| is_whole(digits))
        && (groups.len() == 1 || (are_thousands && !whole.starts_with('0')));
    format!("{sign}{}.{fraction}", groups.concat()).parse().ok().filter(|_| is_sound)
}

/// The digits of a whole number that was written as a long float, as `numpy.savetxt` writes it.
pub(super) fn as_whole(cell: &str) -> Option<String> {
    let decimals = cell.split_once('.')?.1.bytes().take_while(u8::is_ascii_digit).count();
    let number =
        cell.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && number.abs() < EXACT_FLOATS)?;
    let digits = number.to_string();
    (decimals >= 6 && digits.len() <= decimals + 1).then_some(digits)
}

/// Whether a cell is a long number that has lost its last digits, as `1.23457E+17` has.
pub(super) fn is_rounded(cell: &str) -> bool {
    cell.contains('+')
        && cell.contains(['e', 'E'])
        && cell.parse::<f64>().is_ok_and(|number| number.abs() >= 1e11)
}

/// Whether a cell is what a spreadsheet shows for a formula that failed.
pub(crate) fn is_error_cell(cell: &str) -> bool {
    cell.starts_with('#') && ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"].contains(&cell)
}

/// Whether a cell among words says that there is no value. A few marks are classes as often, as `-` is beside `+`.
pub(crate) fn is_missing_word(cell: &str) -> bool {
    (means_missing(cell) || is_error_cell(cell)) && !matches!(cell, "-" | "none" | "unknown" | "Unknown")
}

/// The same among numbers, where `Null` can be no name.
pub(crate) fn is_missing(cell: &str) -> bool {
    !cell.starts_with(|first: char| first.is_ascii_digit()) && means_missing(&cell.to_ascii_lowercase())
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
