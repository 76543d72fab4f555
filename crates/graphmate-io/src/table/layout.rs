//! Works out from a table's first rows how it is separated and where its data starts.

use super::header::{self, Subject};
use super::number::looks_numeric;
use super::sample::{FEWEST_SAMPLE_ROWS, SampleRow, is_at_cell_limit, sample, shows_tags};
use super::split::{Separator, is_dictionary};
use super::vocabulary::{self, TIME_NAMES, TYPE_NAMES, VALUE_NAMES, find_column};
use crate::ReadOptions;
use crate::error::Result;
use crate::limits::MAX_LINE_BYTES;
use crate::source::Text;

/// A table's first rows, by their part.
pub(super) struct Layout {
    pub(super) separator: Separator,
    pub(super) title: Vec<SampleRow>,
    pub(super) header: Option<SampleRow>,
    pub(super) data: Vec<SampleRow>,
    /// Whether a row that starts with `#tag` is data.
    pub(super) has_tags: bool,
}

impl Layout {
    /// Looks at the first rows without consuming them. A `subject` of `None` has no header.
    pub(super) fn of(text: &mut Text, options: &ReadOptions, subject: Option<Subject<'_>>) -> Result<Self> {
        while sample(text.rest(), Separator::Tab, false).len() < FEWEST_SAMPLE_ROWS
            && text.block.len() < MAX_LINE_BYTES
            && text.extend()?
        {}
        let (is_sheet, text) = (text.origin.sheet.is_some(), text.rest());
        let has_tags = subject.is_some() && shows_tags(text);
        let separator = if is_sheet { Some(Separator::Tab) } else { options.separator };
        let separator = separator.unwrap_or_else(|| choose_separator(text, has_tags));
        let mut title = sample(text, separator, has_tags);
        let found = subject.and_then(|subject| header::find(&title, subject));
        let title_rows = (0..title.len()).take_while(|&at| header::is_title(&title[at..])).count();
        let commented = || subject.and_then(|subject| commented_header(text, separator, &title, subject));
        let header_at = match options.header {
            Some(true) if subject.is_some() && commented().is_none() => {
                found.or(title.iter().position(|row| row.cells.len() > 1))
            }
            Some(_) => None,
            None => found,
        };
        let Some(header_at) = header_at else {
            if let Some(header) = commented().filter(|_| options.header != Some(false)) {
                return Ok(Self {
                    separator,
                    title: Vec::new(),
                    header: Some(header),
                    data: title,
                    has_tags,
                });
            }
            let data =
                title.split_off(if matches!(subject, Some(Subject::Pairs(_))) { title_rows } else { 0 });
            return Ok(Self { separator, title, header: None, data, has_tags });
        };
        title.truncate(header_at + 1);
        let header = title.pop();
        let start = header.as_ref().map_or(0, |row| row.span.end);
        let has_tags = has_tags || separator != Separator::Space;
        Ok(Self { separator, title, header, data: sample(&text[start..], separator, has_tags), has_tags })
    }
}

/// A header that is written as the last comment above the data, as STRING, BioGRID and NumPy do.
fn commented_header(
    text: &str,
    separator: Separator,
    data: &[SampleRow],
    subject: Subject<'_>,
) -> Option<SampleRow> {
    let above = text[..data.first()?.span.start].trim_end();
    // BLAST lists its columns a line or two earlier, with commas between them.
    if let Some(fields) = above.lines().rev().find_map(|line| line.strip_prefix("# Fields: ")) {
        let cells = fields.split(',').map(|name| name.trim().into()).collect();
        return Some(SampleRow { cells, after_blank: false, span: above.len()..above.len() });
    }
    let start = above.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let mut header = sample(above[start..].strip_prefix('#')?, separator, false).pop()?;
    header.span = start..above.len();
    let (names, rows) = (&header.cells, [std::slice::from_ref(&header), data].concat());
    let width = data.iter().map(|row| row.cells.len()).max()?;
    // It is worth having only if it says more than that the first two columns are the ends.
    let is_useful = match subject {
        Subject::Pairs(wanted) => {
            !wanted.is_empty()
                || vocabulary::end_columns(names) != [Some(0), Some(1)]
                || [VALUE_NAMES, TYPE_NAMES, TIME_NAMES]
                    .iter()
                    .any(|usual| find_column(names, usual).is_some())
        }
        Subject::Nodes(_) => separator != Separator::Space,
    };
    // Between tabs, the last columns may be empty in all of the first rows.
    let fits = names.len() == width || (names.len() > width && separator == Separator::Tab);
    (is_useful && fits && header::has_usual_names(&rows, subject)).then_some(header)
}

/// How well a separator splits the first rows.
struct Trial {
    separator: Separator,
    rows: Vec<SampleRow>,
    split_rows: usize,
}

impl Trial {
    fn new(text: &str, separator: Separator, has_tags: bool) -> Self {
        let rows = sample(text, separator, has_tags);
        // A separator that occurs only inside a NetworkX dictionary does not count.
        let is_split = |row: &&SampleRow| {
            let has_empty_end = text[row.span.clone()].ends_with(char::from(separator.byte()));
            (row.cells.len() >= 2 || has_empty_end) && !row.cell(0).contains(" {'")
        };
        let has_pairs = rows.iter().any(|row| row.cells.len() >= 2);
        Self { separator, split_rows: if has_pairs { rows.iter().filter(is_split).count() } else { 0 }, rows }
    }

    /// Whether runs of blanks, which give these `words`, explain the rows better.
    fn loses_to_blanks(&self, words: &[SampleRow]) -> bool {
        let width = words.first().map_or(0, |row| row.cells.len());
        let is_even = width >= 2 && words.iter().all(|row| row.cells.len() == width);
        let has_decimal_comma = |row: &SampleRow| looks_numeric(row.cell(2)) && !row.cell(0).contains(',');
        match self.separator {
            _ if self.split_rows == 0 => true,
            // Tabs and spaces may be mixed, from row to row or between numbers.
            Separator::Tab if is_even => {
                let all_numbers = words.iter().flat_map(|row| &row.cells).all(|cell| looks_numeric(cell));
                self.split_rows < self.rows.len() || (all_numbers && self.rows[0].cells.len() < width)
            }
            Separator::Comma if is_even && words.iter().all(has_decimal_comma) => true,
            // A few names may hold a separator. A long title above a header is no sign of that.
            _ => {
                let is_header = |row: &SampleRow| {
                    header::is_source_and_target(&row.cells) || vocabulary::node_column(&row.cells).is_some()
                };
                let has_header = self.rows.iter().any(|row| row.cells.len() >= 2 && is_header(row));
                let has_dictionary = words.iter().any(|row| is_dictionary(row.cell(2).as_bytes()));
                2 * self.split_rows < self.rows.len() + usize::from(has_dictionary) && !has_header
            }
        }
    }
}

/// The separator that gives a usual header or else splits the most rows, the earlier among equals.
fn choose_separator(text: &str, has_tags: bool) -> Separator {
    let trials = [Separator::Tab, Separator::Semicolon, Separator::Comma]
        .map(|separator| Trial::new(text, separator, has_tags));
    let has_header =
        |trial: &&Trial| trial.rows.first().is_some_and(|row| header::is_source_and_target(&row.cells));
    // A wide table gives fewer sample rows under the separator that parts it into the most cells.
    let is_whole = |trial: &Trial| trial.split_rows == trial.rows.len() && is_at_cell_limit(&trial.rows);
    let is_better =
        |next: &Trial, best: &Trial| !is_whole(best) && (next.split_rows > best.split_rows || is_whole(next));
    let best = trials.iter().fold(&trials[0], |best, next| if is_better(next, best) { next } else { best });
    match trials.iter().find(has_header) {
        Some(trial) => trial.separator,
        None if best.loses_to_blanks(&sample(text, Separator::Space, has_tags)) => Separator::Space,
        None => best.separator,
    }
}
