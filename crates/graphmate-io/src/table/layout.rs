//! Works out from a table's first rows how it is separated and where its data starts.

use super::header::{self, Subject};
use super::number::looks_numeric;
use super::sample::{Ahead, FEWEST_SAMPLE_ROWS, SampleRow, is_at_cell_limit, shows_tags};
use super::split::{Separator, is_dictionary};
use super::vocabulary::{self, TIME_NAMES, TYPE_NAMES, VALUE_NAMES, find_column};
use crate::ReadOptions;
use crate::error::Result;
use crate::limits::MAX_LINE_BYTES;
use crate::source::{Grid, Text};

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
        let (grid, is_delimited) =
            (text.origin.grid.as_deref(), ["csv", "tsv"].contains(&&*text.origin.extension()));
        let text = text.rest();
        let has_tags = subject.is_some() && shows_tags(text);
        let separator = grid.map(|_| Separator::Tab).or(options.separator).unwrap_or_else(|| {
            let found = choose_separator(text, has_tags);
            let is_one_word =
                || sample(text, found, has_tags).first().is_some_and(|row| row.cells.len() == 1);
            // Records may have a single column, whose blanks separate nothing.
            let has_one_column = matches!(subject, Some(Subject::Records(_))) && found == Separator::Space;
            if has_one_column && (is_delimited || is_one_word()) { Separator::Tab } else { found }
        });
        let rows_from = |start: usize, has_tags: bool| match grid {
            Some(grid) => Ahead::Grid(grid, start).sample(),
            None => sample(&text[start..], separator, has_tags),
        };
        let mut layout =
            Self { separator, title: Vec::new(), header: None, data: rows_from(0, has_tags), has_tags };
        let (Some(subject), rows) = (subject, &mut layout.data) else { return Ok(layout) };
        if let Some(Grid { fields, has_header: Some(has_header), .. }) = grid {
            let cells = fields.columns().iter().map(|field| field.name().into()).collect();
            let header = has_header.then_some(SampleRow { cells, after_blank: false, span: 0..1 });
            return Ok(Self { header, data: rows_from(usize::from(*has_header), false), ..layout });
        }
        let commented = Some(text).filter(|_| grid.is_none() && options.header != Some(false));
        let commented = commented.and_then(|text| commented_header(text, separator, rows, subject));
        let header_at = match options.header {
            Some(true) if commented.is_none() => {
                let first =
                    rows.iter().position(|row| row.cells.len() > 1).or((!rows.is_empty()).then_some(0));
                header::find(rows, subject).or(first)
            }
            Some(_) => None,
            None => header::find(rows, subject),
        };
        if let Some(at) = header_at {
            layout.title = rows.drain(..at).collect();
            let header = rows.swap_remove(0);
            layout.has_tags |= separator != Separator::Space;
            (layout.data, layout.header) = (rows_from(header.span.end, layout.has_tags), Some(header));
        } else if commented.is_some() {
            layout.header = commented;
        } else if matches!(subject, Subject::Pairs(_)) {
            let title_rows = (0..rows.len()).take_while(|&at| header::is_title(&rows[at..])).count();
            layout.title = rows.drain(..title_rows).collect();
        }
        Ok(layout)
    }
}

fn sample(text: &str, separator: Separator, has_tags: bool) -> Vec<SampleRow> {
    Ahead::Text(text, separator, has_tags).sample()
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
        Subject::Groups(..) => vocabulary::names_members(names),
        Subject::Nodes(_) | Subject::Records(_) => separator != Separator::Space,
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
