//! The one table reader behind edge lists, anchors, truth, priors, features and labels.

mod columns;
pub(crate) mod dictionary;
mod header;
mod layout;
mod number;
mod overlap;
mod parallel;
mod plain_rows;
mod sample;
mod split;
pub(crate) mod vocabulary;
mod writer;

use std::path::Path;

pub(crate) use header::{Subject, stem};
use layout::Layout;
pub(crate) use number::{
    Notation, amount, is_error_cell, is_missing, is_missing_word, is_whole, looks_numeric, says_directed,
};
use number::{as_whole, is_rounded};
pub(crate) use overlap::{LOOK_AHEAD_ROWS, Overlap};
use sample::{Ahead, SampleRow, is_comment};
use split::Cells;
pub use split::Separator;
pub(crate) use split::is_dictionary;
pub(crate) use vocabulary::is_index;
pub use writer::TableWriter;

use crate::error::{Result, excerpt, listed, printable};
use crate::limits::MAX_LINE_BYTES;
use crate::report::display_name;
use crate::source::{Grid, Text, count_line_ends};
use crate::{Cause, FileError, FileReport, Hint, ReadOptions};

/// A file of rows. [`advance`](Self::advance) moves to the next row, which the other methods describe.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) text: Text,
    cells: Cells,
    pub(crate) line: u64,
    pub(crate) separator: Separator,
    pub(crate) header: Option<Vec<String>>,
    /// The header as it was written, to know it again where files were joined.
    header_text: String,
    /// Whether a row that starts with `#tag` is data.
    has_tags: bool,
    pub(crate) notation: Notation,
    /// The columns whose whole numbers are written as floats.
    floats: Vec<usize>,
    /// Whether a name may be a number that has lost digits.
    may_be_rounded: bool,
    /// The next row, if it is a grid.
    next_row: usize,
    /// The first rows of data.
    pub(crate) sample: Vec<SampleRow>,
    /// The most cells that a row may have.
    pub(crate) width: usize,
    /// The one column of a grid that is read from its rows, if the others are taken whole.
    pub(crate) only: Option<usize>,
    /// What has been found out so far.
    pub(crate) report: FileReport,
    comments: usize,
}

impl Table {
    /// A table without a title or a header, whose format has its own separator.
    pub(crate) fn headless(text: Text, options: &ReadOptions, separator: Separator) -> Result<Self> {
        Self::new(text, &ReadOptions { separator: Some(separator), ..options.clone() }, None)
    }

    /// A table that starts where the text stands. Without a `subject` it has no title or header.
    pub(crate) fn new(mut text: Text, options: &ReadOptions, subject: Option<Subject<'_>>) -> Result<Self> {
        let Layout { separator, title, header, data, has_tags } = Layout::of(&mut text, options, subject)?;
        let (skipped, grid) =
            (header.as_ref().or(title.last()).map_or(0, |row| row.span.end), text.origin.grid.clone());
        let mut table = Self { separator, has_tags, next_row: skipped, width: usize::MAX, ..Self::default() };
        table.report.notes.extend(grid.iter().flat_map(|grid| grid.notes.clone()));
        if let Some(first) = title.first() {
            let more = if title.len() > 1 { format!(" ({} rows)", title.len()) } else { String::new() };
            table.report.note_list("title skipped", printable(first.cells.join(" ").trim()) + &more);
        }
        if let Some(SampleRow { mut cells, span, .. }) = header {
            if grid.as_ref().is_none_or(|grid| grid.has_header.is_none()) {
                table.report.note_list("header", listed(cells.iter().filter(|name| !name.is_empty())));
            }
            table.header_text = if grid.is_some() { cells.join(", ") } else { text.rest()[span].into() };
            if subject.is_some_and(|subject| header::lacks_corner(&cells, &table.header_text, &data, subject))
            {
                cells.insert(0, String::new());
            }
            // Between blanks, cells past the header are more likely to be the words of a name.
            let narrowest =
                data.iter().map(|row| row.cells.len()).min().filter(|_| separator != Separator::Space);
            (table.width, table.header) = (cells.len().max(narrowest.unwrap_or(0)), Some(cells));
        } else if grid.is_none() && !has_tags && separator != Separator::Space {
            table.report.notes.extend(row_like_comment(text.rest(), separator, &data));
        }
        if grid.is_none() {
            text.line += count_line_ends(&text.rest().as_bytes()[..skipped]);
            text.position += skipped;
        }
        (table.notation, table.sample, table.text) = (Notation::of(&data, separator), data, text);
        if subject.is_some() {
            table.find_floats();
        }
        Ok(table)
    }

    /// Finds the columns whose whole numbers are written as floats, and whether any may have lost digits.
    fn find_floats(&mut self) {
        let are_floats = |&at: &usize| self.sampled(at).all(|cell| as_whole(cell).is_some());
        let width = self.widths().next().unwrap_or(0);
        self.floats = (0..width).filter(are_floats).collect();
        for SampleRow { cells, .. } in &mut self.sample {
            self.floats.iter().for_each(|&at| cells[at] = as_whole(&cells[at]).unwrap_or_default());
        }
        let shows_rounding = self.sample.iter().flat_map(|row| &row.cells).any(|cell| is_rounded(cell));
        self.may_be_rounded = shows_rounding || self.grid().is_some() || !self.floats.is_empty();
    }

    /// Moves to the next row that is not blank or a comment. It returns false at the end of the file.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        while self.take_row()? {
            let found = self.len();
            if found > self.width {
                let row = excerpt(self.written());
                return Err(self.fault(Cause::LongRow { row, found, expected: self.width }));
            }
            if found > 0 && (self.header.is_none() || self.written() != self.header_text) {
                for &at in &self.floats {
                    as_whole(self.cell(at)).iter().for_each(|digits| self.cells.replace(at, digits));
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn take_row(&mut self) -> Result<bool> {
        while self.text.position < self.text.block.len() || self.text.extend()? {
            let text = &mut self.text;
            self.line = text.line;
            let rest = &text.block.as_bytes()[text.position..];
            // Joined files keep their byte-order marks.
            if rest.starts_with("\u{feff}".as_bytes()) {
                text.position += '\u{feff}'.len_utf8();
                continue;
            }
            if is_comment(rest, self.separator, self.has_tags) {
                text.skip_line();
                self.comments += 1;
                continue;
            }
            match self.cells.split(&text.block, text.position, self.separator) {
                Ok(next) => text.position = next,
                Err(Cause::OpenQuote) if text.rest().len() <= MAX_LINE_BYTES && text.extend()? => continue,
                Err(cause) => return Err(self.fault(cause)),
            }
            text.line += 1 + self.cells.inner_lines;
            return Ok(true);
        }
        let Some(grid) = self.text.origin.grid.as_ref().filter(|grid| self.next_row < grid.rows()) else {
            return Ok(false);
        };
        self.cells.fill(grid, self.next_row, self.only);
        (self.line, self.next_row) = (grid.line(self.next_row), self.next_row + 1);
        Ok(true)
    }

    fn ahead(&self) -> Ahead<'_> {
        match self.grid() {
            Some(grid) => Ahead::Grid(grid, self.next_row),
            None => Ahead::Text(self.text.rest(), self.separator, self.has_tags),
        }
    }

    /// The cells, unless they are split from text.
    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.text.origin.grid.as_deref()
    }

    /// The row as it was written.
    #[inline]
    pub(crate) fn written(&self) -> &str {
        self.cells.written(&self.text.block)
    }

    /// The number of cells, up to the last that is not empty.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether the row reaches a column, be its cell empty or not.
    pub(crate) fn reaches(&self, column: usize) -> bool {
        column < self.cells.width()
    }

    /// A cell, which is empty past the end of the row.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(&self.text.block, column)
    }

    /// A cell that must not be empty.
    #[inline]
    pub(crate) fn required(&self, column: usize, what: &str) -> Result<&str> {
        match self.cell(column) {
            "" => Err(self.short_row(what)),
            cell => Ok(cell),
        }
    }

    /// A cell that names a node.
    #[inline]
    pub(crate) fn node(&self, column: usize, what: &'static str) -> Result<&str> {
        match self.required(column, what)? {
            name if self.may_be_rounded && is_rounded(name) => {
                Err(self.fault(Cause::RoundedName(excerpt(name))))
            }
            name if is_error_cell(name) => Err(self.bad_value(what, name, "a name")),
            name => Ok(name),
        }
    }

    /// A cell that holds a finite number.
    pub(crate) fn finite(&self, column: usize, what: &'static str) -> Result<f32> {
        let cell = self.required(column, what)?;
        let number = self.notation.parse(cell).filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| self.bad_value(what, cell, "a finite number"))
    }

    /// The two names of a row of pairs.
    #[inline]
    pub(crate) fn ends(&self, columns: [usize; 2]) -> Result<[&str; 2]> {
        Ok([self.node(columns[0], "source")?, self.node(columns[1], "target")?])
    }

    #[cold]
    pub(crate) fn short_row(&self, missing: &str) -> FileError {
        let error = self.fault(Cause::ShortRow { row: excerpt(self.written()), missing: missing.into() });
        if self.separator == Separator::Tab
            && self.grid().is_none()
            && self.len() == 1
            && self.cell(0).contains(' ')
        {
            return error.with_hint(Hint::value("if spaces separate names too", "separator", "space"));
        }
        error
    }

    #[cold]
    pub(crate) fn bad_value(&self, what: &'static str, value: &str, expected: &'static str) -> FileError {
        self.fault(Cause::bad_value(what, value, expected))
    }

    /// An error about the whole table.
    pub(crate) fn unclear(&self, problem: impl Into<String>) -> FileError {
        Cause::Unclear(problem.into()).in_file(self.path())
    }

    /// An error at this row.
    #[cold]
    pub(crate) fn fault(&self, cause: Cause) -> FileError {
        cause.at(self.path(), self.line)
    }

    pub(crate) fn path(&self) -> &Path {
        self.text.path()
    }

    /// Whether the sample holds every row. Ask before the first row is read.
    pub(crate) fn is_all_sampled(&self) -> bool {
        let mut rows = 0;
        let ended = self.ahead().visit(|_, _, _| {
            rows += 1;
            rows <= self.sample.len()
        });
        self.text.is_all_here() && ended.is_ok() && rows == self.sample.len()
    }

    /// The start of a report on this file, with what the table skipped.
    pub(crate) fn report(&self, format: &str) -> FileReport {
        let layout = self
            .grid()
            .map_or_else(|| format!("{} separated", self.separator.name()), |grid| grid.format.clone());
        let (file, format) = (display_name(self.path()), format!("{format}, {layout}"));
        let mut report = FileReport { file, format, ..self.report.clone() };
        report.note_count(self.comments, "comment line", "skipped");
        report
    }
}

/// A note on a line such as `#rust,ada` below the first row, which is a comment or a row with a hashtag.
fn row_like_comment(text: &str, separator: Separator, data: &[SampleRow]) -> Option<String> {
    let (first, last) = (data.first()?, data.last()?);
    let mut lines = text[first.span.start..last.span.end].lines();
    let line = lines.find(|line| line.starts_with('#') && !is_comment(line.as_bytes(), separator, true))?;
    Some(format!(
        "{:?} is taken as a comment: if it is data, add a header or quote the name",
        printable(line)
    ))
}
