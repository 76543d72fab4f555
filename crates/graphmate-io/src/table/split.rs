//! Splits one row into cells.
//!
//! Quoting follows RFC 4180. A general CSV parser will not do here: cells lose the spaces around them
//! only where they are not quoted, runs of blanks can be the separator, and a comment can hold a quote.

use std::ops::Range;

use crate::Cause;
use crate::limits::MAX_ROW_CELLS;
use crate::source::{Grid, count_line_ends, line_end, line_end_length};

/// What stands between the cells of a table.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Separator {
    /// One tab.
    #[default]
    Tab = b'\t',
    /// One comma.
    Comma = b',',
    /// One semicolon.
    Semicolon = b';',
    /// Any run of spaces and tabs.
    Space = b' ',
}

impl Separator {
    pub(crate) fn byte(self) -> u8 {
        self as u8
    }

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

/// The cells of the latest row, as places in its text.
#[derive(Debug, Default)]
pub(super) struct Cells {
    /// Each cell's range, and whether that lies in `unescaped` rather than in the text.
    spans: Vec<(Range<usize>, bool)>,
    unescaped: String,
    /// The row in the text, without its line end.
    pub(super) row: Range<usize>,
    /// Line ends inside quotes.
    pub(super) inner_lines: u64,
}

impl Cells {
    /// The number of cells, up to the last that is not empty.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.spans.iter().rposition(|span| !span.0.is_empty()).map_or(0, |last| last + 1)
    }

    /// The number of cells, empty ones included.
    pub(super) fn width(&self) -> usize {
        self.spans.len()
    }

    /// A cell, which is empty past the end of the row.
    #[inline]
    pub(super) fn get<'a>(&'a self, text: &'a str, index: usize) -> &'a str {
        match self.spans.get(index) {
            Some((span, false)) => &text[span.clone()],
            Some((span, true)) => &self.unescaped[span.clone()],
            None => "",
        }
    }

    /// The row as it was written or, if it is a grid's, with commas between its cells.
    #[inline]
    pub(super) fn written<'a>(&'a self, text: &'a str) -> &'a str {
        if self.row.is_empty() {
            self.unescaped.trim_end_matches([',', ' '])
        } else {
            &text[self.row.clone()]
        }
    }

    /// Takes a row of a grid. If `only` one column is wanted, the others just show whether they have a value.
    pub(super) fn fill(&mut self, grid: &Grid, row: usize, only: Option<usize>) {
        self.spans.clear();
        self.unescaped.clear();
        self.row = row..row;
        for column in 0..grid.fields.columns().len() {
            let start = self.unescaped.len();
            grid.spell(row, column, only.is_none_or(|only| only == column), &mut self.unescaped);
            self.spans.push((start..self.unescaped.len(), true));
            self.unescaped.push_str(", ");
        }
    }

    /// Puts other text in the place of a cell.
    pub(super) fn replace(&mut self, index: usize, cell: &str) {
        self.unescaped.push_str(cell);
        self.spans[index] = (self.unescaped.len() - cell.len()..self.unescaped.len(), true);
    }

    /// Splits the row at `start`, and returns where the next one starts.
    #[inline]
    pub(super) fn split(&mut self, text: &str, start: usize, separator: Separator) -> Result<usize, Cause> {
        let (bytes, between) = (text.as_bytes(), separator.byte());
        let on_blanks = separator == Separator::Space;
        let is_padding = |byte: u8| byte == b' ' || (byte == b'\t' && separator != Separator::Tab);
        self.spans.clear();
        self.unescaped.clear();
        self.inner_lines = 0;
        let mut at = start;
        loop {
            while bytes.get(at).is_some_and(|&byte| is_padding(byte)) {
                at += 1;
            }
            match bytes.get(at) {
                None | Some(b'\n' | b'\r') if on_blanks => break,
                Some(b'#') if on_blanks && self.spans.len() >= 2 => at = line_end(bytes, at),
                Some(b'"') if self.take_quoted(text, &mut at, separator)? => {}
                Some(b'{') if self.spans.len() == 2 && is_dictionary(&bytes[at..]) => {
                    let end = line_end(bytes, at);
                    self.spans.push((at..end, false));
                    at = end;
                }
                _ => {
                    let first = at;
                    at = cell_end(bytes, at, between)?;
                    let mut end = at;
                    while end > first && is_padding(bytes[end - 1]) {
                        end -= 1;
                    }
                    self.spans.push((first..end, false));
                }
            }
            match bytes.get(at) {
                None | Some(b'\n' | b'\r') => break,
                _ if self.spans.len() >= MAX_ROW_CELLS => return Err(Cause::WideRow),
                _ => at += 1,
            }
        }
        self.row = start..at;
        Ok(at + line_end_length(&bytes[at..]))
    }

    /// Takes the quoted cell at `at`, unless more text follows its closing quote: `"Big" Al` is plain.
    #[cold]
    fn take_quoted(&mut self, text: &str, at: &mut usize, separator: Separator) -> Result<bool, Cause> {
        let (bytes, first) = (text.as_bytes(), *at + 1);
        // Many programs write tabs and never quote, so a quote that would swallow rows is part of the text.
        let is_stray = |end: usize| separator == Separator::Tab && spans_rows(&text[first..end]);
        let (mut end, mut doubled) = (first, false);
        loop {
            let quote = memchr::memchr(b'"', &bytes[end..]);
            end = quote.map_or(bytes.len(), |length| end + length);
            if quote.is_none() {
                return if is_stray(end) { Ok(false) } else { Err(Cause::OpenQuote) };
            }
            if bytes.get(end + 1) != Some(&b'"') {
                break;
            }
            (end, doubled) = (end + 2, true);
        }
        let mut after = end + 1;
        while separator != Separator::Space && bytes.get(after) == Some(&b' ') {
            after += 1;
        }
        if bytes.get(after).is_some_and(|&byte| !ends_cell(byte, separator.byte())) || is_stray(end) {
            return Ok(false);
        }
        let inside = &text[first..end];
        self.inner_lines += count_line_ends(inside.as_bytes());
        let guarded = separator == Separator::Comma && inside.starts_with('\'') && is_formula(inside);
        let first = first + usize::from(guarded);
        if doubled {
            let start = self.unescaped.len();
            self.unescaped.push_str(&text[first..end].replace("\"\"", "\""));
            self.spans.push((start..self.unescaped.len(), true));
        } else {
            self.spans.push((first..end, false));
        }
        *at = after;
        Ok(true)
    }
}

/// Whether text holds both a tab and a line break, as rows of a tab-separated table do.
pub(crate) fn spans_rows(text: &str) -> bool {
    text.contains('\t') && text.contains(['\n', '\r'])
}

/// Whether a spreadsheet would run the text, after any apostrophes that already guard it.
pub(super) fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_negative_number = text.strip_prefix('-').is_some_and(|rest| rest.parse::<u64>().is_ok());
    text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) && !is_negative_number
}

/// NetworkX writes an edge's attributes as a Python dictionary, which holds separators.
pub(crate) fn is_dictionary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"{'") || bytes.starts_with(b"{}")
}

#[inline]
fn ends_cell(byte: u8, between: u8) -> bool {
    byte == between || byte == b'\n' || byte == b'\r' || (byte == b'\t' && between == b' ')
}

/// Where the unquoted cell at `at` ends. It tests eight bytes at a time, so that most cells cost no loop.
#[inline]
fn cell_end(bytes: &[u8], mut at: usize, between: u8) -> Result<usize, Cause> {
    const ONES: u64 = u64::MAX / 255;
    // The top bit of each byte under the bound. Only the lowest such bit is exact, and only it is used.
    let under = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word & (ONES * 0x80);
    loop {
        if let Some(word) = bytes[at..].first_chunk() {
            let word = u64::from_le_bytes(*word);
            let found = under(word, u64::from(b'\r') + 1) | under(word ^ (ONES * u64::from(between)), 1);
            at += found.trailing_zeros() as usize / 8;
            if found == 0 {
                continue;
            }
        }
        match bytes.get(at) {
            Some(0) => return Err(Cause::Binary),
            Some(&byte) if !ends_cell(byte, between) => at += 1,
            _ => return Ok(at),
        }
    }
}
