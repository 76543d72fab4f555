//! A look at a table's first rows.

use super::split::{Cells, Separator};
use crate::Cause;
use crate::source::{Grid, line_end, line_end_length};

const SAMPLE_ROWS: usize = 100;
/// Wide tables give fewer sample rows, so that looking costs little.
const SAMPLE_CELLS: usize = 20_000;
pub(super) const FEWEST_SAMPLE_ROWS: usize = 4;

/// One of a table's first rows.
#[derive(Debug, Clone, Default)]
pub(crate) struct SampleRow {
    /// The cells up to the last that is not empty.
    pub(crate) cells: Vec<String>,
    pub(super) after_blank: bool,
    /// Where the row starts and ends in the text, or its number and the next in a grid.
    pub(super) span: std::ops::Range<usize>,
}

impl SampleRow {
    pub(crate) fn cell(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", String::as_str)
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// Whether a line is a comment. In a table that `has_tags`, `#tag` followed by more cells is a name.
#[inline]
pub(super) fn is_comment(line: &[u8], separator: Separator, has_tags: bool) -> bool {
    if !matches!(line.first(), Some(b'#' | b'%' | b'`' | b' ' | b'\t')) {
        return false;
    }
    let line = &line[..line_end(line, 0)];
    // A leading tab may stand for an empty cell.
    let indent = line.iter().take_while(|&&byte| byte == b' ' || (byte == b'\t' && !has_tags)).count();
    match &line[indent..] {
        [b'#' | b'%', rest @ ..] if has_tags => {
            let last = rest.iter().rposition(|&byte| byte != separator.byte()).unwrap_or(0);
            rest.starts_with(b" ") || !rest[..last].contains(&separator.byte())
        }
        [b'#' | b'%', ..] => true,
        line => line.starts_with(b"```") && !line.contains(&separator.byte()),
    }
}

/// Rows that lie ahead, to be looked at without moving past them.
#[derive(Clone, Copy)]
pub(super) enum Ahead<'a> {
    /// With its separator, and whether a row that starts with `#tag` is data.
    Text(&'a str, Separator, bool),
    /// From a row on.
    Grid(&'a Grid, usize),
}

impl Ahead<'_> {
    /// The first rows that are neither blank nor comments.
    pub(super) fn sample(self) -> Vec<SampleRow> {
        let (mut rows, mut cell_count) = (Vec::new(), 0);
        let ended = self.visit(|cells, text, after_blank| {
            let row: Vec<String> = (0..cells.len()).map(|at| cells.get(text, at).into()).collect();
            let span = cells.row.start..cells.row.end + usize::from(matches!(self, Self::Grid(..)));
            cell_count += row.len();
            rows.push(SampleRow { cells: row, after_blank, span });
            rows.len() < SAMPLE_ROWS && (cell_count < SAMPLE_CELLS || rows.len() < FEWEST_SAMPLE_ROWS)
        });
        // One full row stands for one that is too wide, so that this separator is chosen and the fault reported.
        if matches!(ended, Err(Cause::WideRow)) && rows.is_empty() {
            rows.push(SampleRow { cells: vec!["0".into(); 2], ..SampleRow::default() });
        }
        rows
    }

    /// Shows `visit` each row that is neither blank nor a comment, the text that it lies in, and whether a
    /// blank row precedes it, for as long as it returns true.
    pub(super) fn visit(self, mut visit: impl FnMut(&Cells, &str, bool) -> bool) -> Result<(), Cause> {
        let (mut cells, mut after_blank) = (Cells::default(), false);
        let (text, mut at, end) = match self {
            Self::Text(text, ..) => (text, 0, text.len()),
            Self::Grid(grid, first) => ("", first, grid.rows()),
        };
        while at < end {
            match self {
                Self::Text(_, separator, has_tags)
                    if is_comment(&text.as_bytes()[at..], separator, has_tags) =>
                {
                    let end = line_end(text.as_bytes(), at);
                    at = end + line_end_length(&text.as_bytes()[end..]);
                    continue;
                }
                Self::Text(_, separator, _) => at = cells.split(text, at, separator)?,
                Self::Grid(grid, _) => {
                    cells.fill(grid, at, None);
                    at += 1;
                }
            }
            if cells.len() > 0 && !visit(&cells, text, after_blank) {
                break;
            }
            after_blank = cells.len() == 0;
        }
        Ok(())
    }
}

/// Whether a sample ends because its rows are wide.
pub(super) fn is_at_cell_limit(rows: &[SampleRow]) -> bool {
    rows.iter().map(|row| row.cells.len()).sum::<usize>() >= SAMPLE_CELLS
}

/// Whether names start with `#`, as hashtags do. That shows where one stands second in a row.
pub(super) fn shows_tags(text: &str) -> bool {
    let is_tag =
        |cell: &str| cell.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let weigh = |line: &str| {
        let separator = ['\t', ';', ','].into_iter().find(|&mark| line.contains(mark)).unwrap_or(' ');
        match line.split(separator).take(4).collect::<Vec<_>>()[..] {
            // One line such as `#nodes #edges` is still a comment.
            [first, second] | [first, second, _] if is_tag(second) && is_tag(first) => 1,
            [first, second] | [first, second, _] if is_tag(second) && !first.starts_with(['#', '%']) => 2,
            _ => 0,
        }
    };
    text.split(['\n', '\r']).take(2 * SAMPLE_ROWS).map(weigh).sum::<usize>() >= 2
}
