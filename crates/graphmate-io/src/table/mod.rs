//! The one table reader behind edge lists, anchors, truth, priors, features and labels.

mod header;
mod layout;
mod number;
mod parallel;
mod split;
mod writer;

use std::path::Path;

use header::node_column;
pub(crate) use header::{Subject, find_column, is_index};
use layout::{Layout, SampleRow, is_comment};
pub(crate) use number::{is_missing, is_missing_word, looks_numeric, parse_number};
pub use split::Separator;
pub(crate) use split::is_dictionary;
use split::{Cells, Fault};
pub use writer::TableWriter;

use crate::error::{Result, excerpt, listed, printable};
use crate::limits::MAX_LINE_BYTES;
use crate::source::{Source, Text, count_line_ends};
use crate::{Cause, FileError, FileReport, ReadOptions};

/// A file of rows. [`advance`](Self::advance) moves to the next row, which the other methods describe.
pub(crate) struct Table {
    text: Text,
    cells: Cells,
    line: u64,
    pub(crate) separator: Separator,
    pub(crate) header: Option<Vec<String>>,
    /// The header as it was written, to know it again where files were joined.
    header_text: String,
    /// Whether a row that starts with `#tag` is data.
    has_tags: bool,
    /// The first rows of data.
    pub(crate) sample: Vec<SampleRow>,
    /// The most cells that a row may have.
    pub(crate) width: usize,
    notes: Vec<String>,
    comments: usize,
}

impl Table {
    pub(crate) fn open(path: &Path, options: &ReadOptions, subject: Subject<'_>) -> Result<Self> {
        Self::new(Source::open(path)?.into_text(options)?, options, Some(subject))
    }

    /// A table that starts where the text stands. Without a `subject` it has no title or header.
    pub(crate) fn new(mut text: Text, options: &ReadOptions, subject: Option<Subject<'_>>) -> Result<Self> {
        let Layout { separator, title, header, data } = Layout::of(&mut text, options, subject)?;
        let written = |row: &SampleRow| &text.rest()[row.span.clone()];
        let mut notes = Vec::new();
        if let Some(first) = title.first() {
            let more = if title.len() > 1 { format!(" ({} rows)", title.len()) } else { String::new() };
            notes.push(format!("title skipped: {}{more}", printable(first.cells.join(" ").trim())));
        }
        let header_text = header.as_ref().map_or("", written).to_owned();
        let skipped = header.as_ref().or(title.last()).map_or(0, |row| row.span.end);
        text.line += count_line_ends(&text.rest().as_bytes()[..skipped]);
        text.position += skipped;

        let has_tags = header.is_some() && !header_text.starts_with(['#', '%']);
        let mut header = header.map(|row| row.cells);
        if let Some(names) = &mut header {
            notes.push(format!("header: {}", listed(names.iter().filter(|name| !name.is_empty()))));
            // R's write.table leaves the column of row names out of the header.
            let is_short = !data.is_empty() && data.iter().all(|row| row.cells.len() == names.len() + 1);
            let counts_rows = data.iter().all(|row| row.cell(0).parse::<u64>().is_ok());
            let has_row_names = match subject {
                Some(Subject::Pairs) => header_text.starts_with('"') && counts_rows,
                _ => node_column(names).is_none() || (header_text.starts_with('"') && counts_rows),
            };
            if is_short && has_row_names {
                names.insert(0, String::new());
            }
        }
        let widest = |names: &Vec<String>| {
            let narrowest = data.iter().map(|row| row.cells.len()).min().unwrap_or(0);
            // Between blanks, cells past the header are more likely to be the words of a name.
            if separator == Separator::Space { names.len() } else { names.len().max(narrowest) }
        };
        let width = header.as_ref().map_or(usize::MAX, widest);
        let cells = Cells::default();
        Ok(Self {
            text,
            cells,
            line: 0,
            separator,
            header,
            header_text,
            has_tags,
            sample: data,
            width,
            notes,
            comments: 0,
        })
    }

    /// Moves to the next row that is not blank or a comment. It returns false at the end of the file.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        loop {
            if self.text.position == self.text.block.len() && !self.text.extend()? {
                return Ok(false);
            }
            let text = &mut self.text;
            self.line = text.line;
            let bytes = text.block.as_bytes();
            // Joined files keep their byte-order marks.
            if bytes[text.position..].starts_with("\u{feff}".as_bytes()) {
                text.position += '\u{feff}'.len_utf8();
                continue;
            }
            if is_comment(&bytes[text.position..], self.separator, self.has_tags) {
                text.skip_line();
                self.comments += 1;
                continue;
            }
            match self.cells.split(&text.block, text.position, self.separator) {
                Ok(next) => text.position = next,
                Err(Fault::OpenQuote) if text.rest().len() <= MAX_LINE_BYTES && text.extend()? => continue,
                Err(Fault::OpenQuote) => return Err(self.fault(Cause::OpenQuote)),
                Err(Fault::TooManyCells) => return Err(self.fault(Cause::WideRow)),
                Err(Fault::Nul) => return Err(self.fault(Cause::Binary)),
            }
            text.line += 1 + self.cells.inner_lines;
            let found = self.len();
            if found > self.width {
                let row = excerpt(self.written());
                return Err(self.fault(Cause::LongRow { row, found, expected: self.width }));
            }
            if found > 0 && (self.header.is_none() || self.written() != self.header_text) {
                return Ok(true);
            }
        }
    }

    /// The row as it was written.
    #[inline]
    pub(crate) fn written(&self) -> &str {
        &self.text.block[self.cells.row.clone()]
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

    /// The two names of a row of pairs.
    #[inline]
    pub(crate) fn ends(&self, columns: [usize; 2]) -> Result<[&str; 2]> {
        Ok([self.required(columns[0], "source")?, self.required(columns[1], "target")?])
    }

    #[cold]
    pub(crate) fn short_row(&self, missing: &str) -> FileError {
        self.fault(Cause::ShortRow { row: excerpt(self.written()), missing: missing.into() })
    }

    #[cold]
    pub(crate) fn bad_value(&self, what: &'static str, value: &str, expected: &'static str) -> FileError {
        self.fault(Cause::BadValue { what, value: excerpt(value), expected })
    }

    /// An error at this row.
    #[cold]
    pub(crate) fn fault(&self, cause: Cause) -> FileError {
        cause.at(self.path(), self.line)
    }

    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    pub(crate) fn path(&self) -> &Path {
        &self.text.path
    }

    /// The source and the target column: those so named, or else the first two after any row index.
    pub(crate) fn end_columns(&self) -> Result<[usize; 2]> {
        let Some(header) = &self.header else { return Ok([0, 1]) };
        let first = usize::from(is_index(&header[0]) && header.len() > 2);
        let lacks = |found: usize, missing| {
            Err(Cause::MissingColumn { found: excerpt(&header[found]), missing }.in_file(self.path()))
        };
        match header::end_columns(header) {
            [Some(source), Some(target)] => Ok([source, target]),
            [None, Some(target)] if target == first => lacks(target, "source"),
            [Some(source), None] if self.value_column() == Some(first + 1) => lacks(source, "target"),
            _ => Ok([first, first + 1]),
        }
    }

    /// Whether the header has usual names for both ends.
    pub(crate) fn names_ends(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header::end_columns(header).iter().all(Option::is_some))
    }

    /// The column of node names: the first, unless the header names another that holds as many nodes.
    pub(crate) fn name_column(&self, is_node: &dyn Fn(&str) -> bool) -> usize {
        let nodes = |at: usize| self.sample.iter().filter(|row| is_node(row.cell(at))).count();
        let Some(header) = &self.header else { return 0 };
        match node_column(header) {
            Some(named) if nodes(named) >= nodes(0) => named,
            // Row numbers can pass for the names of numbered nodes.
            Some(named) if is_index(&header[0]) && nodes(named) > 0 => named,
            None if is_index(&header[0]) && nodes(0) == 0 && nodes(1) > 0 => 1,
            _ => 0,
        }
    }

    /// The column that the header names as a weight or a score.
    pub(crate) fn value_column(&self) -> Option<usize> {
        find_column(self.header.as_ref()?, header::VALUE_NAMES)
    }

    /// Whether any of the first rows has a number in a column.
    pub(crate) fn has_numbers(&self, column: usize) -> bool {
        self.sample.iter().any(|row| looks_numeric(row.cell(column)))
    }

    /// Refuses rows of pairs that are longer than is usual in a table without a header, where they have
    /// most likely split a name or a number, or list a node's neighbours.
    pub(crate) fn limit_width(&mut self) {
        let always_allowed = match self.separator {
            // KONECT has a weight and perhaps a time. Longer rows are an adjacency list.
            Separator::Space if self.has_numbers(2) => 4,
            Separator::Space | Separator::Comma => 3,
            Separator::Tab | Separator::Semicolon => return,
        };
        if self.header.is_none() {
            let mut widths: Vec<usize> = self.sample.iter().map(|row| row.cells.len()).collect();
            widths.sort_unstable();
            self.width =
                widths.get(widths.len().saturating_sub(1) / 2).map_or(0, |&usual| usual).max(always_allowed);
        }
    }

    /// Notes the columns that hold something but are not among those used.
    pub(crate) fn note_unused(&mut self, used: &[usize]) {
        let width = self.sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let name = |at: usize| match self.header.as_ref().and_then(|header| header.get(at)) {
            Some(name) if !name.is_empty() => name.clone(),
            _ => format!("column {}", at + 1),
        };
        let unused = listed((0..width).filter(|at| !used.contains(at)).map(name));
        if !unused.is_empty() {
            self.notes.push(format!("not used: {unused}"));
        }
    }

    /// The start of a report on this file, with what the table skipped.
    pub(crate) fn report(&self, format: &str) -> FileReport {
        let mut report =
            FileReport::new(self.path(), format!("{format}, {} separated", self.separator.name()));
        report.notes.clone_from(&self.notes);
        report.note_count(self.comments, "comment line", "skipped");
        report
    }
}
