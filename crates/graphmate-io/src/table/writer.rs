use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use super::Separator;
use super::split::{is_formula, spans_rows};
use crate::error::excerpt;

const FLUSH_BYTES: usize = 64 << 10;

/// Writes the rows of a table so that they read back the same. [`Output::write_table`](crate::Output::write_table) makes one.
pub struct TableWriter<'a> {
    sink: &'a mut dyn Write,
    separator: Separator,
    first_column: String,
    pending: String,
    is_row_open: bool,
    /// A cell that would not read back.
    unwritable: Option<String>,
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(sink: &'a mut dyn Write, separator: Separator, header: &[&str]) -> io::Result<Self> {
        let (first_column, pending) = (String::new(), String::new());
        let mut table = Self { sink, separator, first_column, pending, is_row_open: false, unwritable: None };
        if header.is_empty() {
            return Ok(table);
        }
        for name in header {
            table.text(name);
        }
        table.first_column = header.first().copied().unwrap_or_default().into();
        table.end_row()?;
        Ok(table)
    }

    /// Adds a name or other text. In CSV, text that a spreadsheet would run as a formula gets an
    /// apostrophe before it, which the reader takes off again.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let separator = self.separator.byte();
        let is_guarded = self.separator == Separator::Comma && is_formula(text);
        let needs_quotes = is_guarded
            || text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == separator)
            || text.starts_with(['#', '%', ' ', '{', '`', '\u{feff}'])
            || text.ends_with(' ')
            // The reader skips a row that repeats the header.
            || (text == self.first_column && !text.is_empty());
        self.start_cell();
        if needs_quotes {
            if self.separator == Separator::Tab && spans_rows(text) {
                self.unwritable = Some(excerpt(text));
            }
            self.pending.push_str(if is_guarded { "\"'" } else { "\"" });
            self.pending.push_str(&text.replace('"', "\"\""));
            self.pending.push('"');
        } else {
            self.pending.push_str(text);
        }
        self
    }

    /// Adds text that is only there for people to read. It is put on one line, and no spreadsheet runs it
    /// as a formula, whatever the separator.
    pub fn prose(&mut self, text: &str) -> &mut Self {
        let line = text.replace(char::is_control, " ");
        let is_unguarded = self.separator != Separator::Comma && is_formula(&line);
        self.text(&if is_unguarded { format!("'{line}") } else { line })
    }

    /// Adds a number. A float is written with the fewest digits that read back the same.
    pub fn number(&mut self, number: impl Display) -> &mut Self {
        self.start_cell();
        write!(self.pending, "{number}").expect("a string takes any text");
        self
    }

    /// As [`number`](Self::number), but several times as fast, and with an exponent where that is shorter.
    pub fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        for &number in numbers {
            self.start_cell();
            self.pending.push_str(buffer.format(number).trim_end_matches(".0"));
        }
        self
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        if let Some(text) = self.unwritable.take() {
            return Err(io::Error::other(format!(
                "{text:?} holds a tab and a line break, which only .csv can keep"
            )));
        }
        self.pending.push('\n');
        self.is_row_open = false;
        if self.pending.len() >= FLUSH_BYTES { self.flush() } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.sink.write_all(self.pending.as_bytes())?;
        self.pending.clear();
        Ok(())
    }

    fn start_cell(&mut self) {
        if std::mem::replace(&mut self.is_row_open, true) {
            self.pending.push(self.separator.byte().into());
        }
    }
}
