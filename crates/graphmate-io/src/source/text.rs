//! From bytes to whole lines of text.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::origin::Origin;
use super::unpack::Bytes;
use crate::Cause;
use crate::error::Result;
use crate::limits::MAX_LINE_BYTES;

const BLOCK_BYTES: usize = 256 << 10;

/// A window of whole lines that moves through a file.
#[derive(Default)]
pub(crate) struct Text {
    pub(crate) origin: Origin,
    /// The number of the line at `position`.
    pub(crate) line: u64,
    pub(crate) block: String,
    /// Where the unread part of the block starts.
    pub(crate) position: usize,
    /// The unfinished line after the block.
    tail: Vec<u8>,
    /// It is dropped at the end of the file.
    bytes: Option<Bytes>,
    /// What the bytes were decoded from, unless that is UTF-8.
    encoding: Option<&'static Encoding>,
}

impl Text {
    pub(super) fn new(origin: Origin, bytes: Bytes, encoding: &'static Encoding) -> Result<Self> {
        let encoding = (encoding != UTF_8).then_some(encoding);
        let mut text = Self { origin, line: 1, bytes: Some(bytes), encoding, ..Self::default() };
        text.extend()?;
        Ok(text)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.origin.path
    }

    /// The unread part of the window.
    pub(crate) fn rest(&self) -> &str {
        &self.block[self.position..]
    }

    /// Whether the window reaches the end of the file.
    pub(crate) fn is_all_here(&self) -> bool {
        self.bytes.is_none()
    }

    /// The unread part of the window as a text of its own, which this one moves past.
    pub(crate) fn detach_block(&mut self) -> Self {
        let (line, lines) = (self.line, count_line_ends(self.rest().as_bytes()));
        self.line += lines;
        let (block, position) = (std::mem::take(&mut self.block), std::mem::take(&mut self.position));
        Self { origin: self.origin.clone(), line, block, position, ..Self::default() }
    }

    /// The next line that is not blank, trimmed, with its number.
    pub(crate) fn next_filled_line(&mut self) -> Result<Option<(u64, &str)>> {
        while self.position < self.block.len() || self.extend()? {
            let line = self.skip_line();
            if !self.block[line.clone()].trim_ascii().is_empty() {
                return Ok(Some((self.line - 1, self.block[line].trim_ascii())));
            }
        }
        Ok(None)
    }

    /// Moves past a line of the block, and returns where it lies.
    pub(crate) fn skip_line(&mut self) -> Range<usize> {
        let line = self.position..line_end(self.block.as_bytes(), self.position);
        self.position = line.end + line_end_length(&self.block.as_bytes()[line.end..]);
        self.line += 1;
        line
    }

    /// Drops what was read and adds at least one line. It returns false at the end of the file.
    pub(crate) fn extend(&mut self) -> Result<bool> {
        self.block.drain(..std::mem::take(&mut self.position));
        let fault = |text: &Self, cause: Cause, good: usize| {
            let lines = count_line_ends(text.block.as_bytes()) + count_line_ends(&text.tail[..good]);
            cause.at(text.path(), text.line + lines)
        };
        let end = loop {
            let Some(bytes) = &mut self.bytes else { break self.tail.len() };
            let searched = self.tail.len().saturating_sub(1);
            self.tail.reserve(BLOCK_BYTES);
            match bytes.take(BLOCK_BYTES as u64).read_to_end(&mut self.tail) {
                Ok(BLOCK_BYTES) => {}
                Ok(_) => self.bytes = None,
                Err(error) => return Err(fault(self, Cause::from(error), self.tail.len())),
            }
            // A last CR may be half of a CRLF, so the last byte waits for the next block.
            let fresh = &self.tail[searched..self.tail.len().saturating_sub(1)];
            let first_end = memchr::memchr2(b'\n', b'\r', fresh).unwrap_or(fresh.len());
            if searched + first_end > MAX_LINE_BYTES {
                return Err(fault(self, Cause::LongLine, 0));
            }
            if let Some(last) = memchr::memrchr2(b'\n', b'\r', fresh).filter(|_| self.bytes.is_some()) {
                break searched + last + line_end_length(&self.tail[searched + last..]);
            }
        };
        let not_text = Cause::Encoding(self.encoding.unwrap_or(UTF_8).name());
        let lines = match str::from_utf8(&self.tail[..end]) {
            Ok(lines) => lines,
            Err(error) => return Err(fault(self, not_text, error.valid_up_to())),
        };
        if self.encoding.is_some()
            && let Some(replaced) = lines.find(char::REPLACEMENT_CHARACTER)
        {
            return Err(fault(self, not_text, replaced));
        }
        self.block.push_str(lines);
        self.tail.drain(..end);
        Ok(end > 0)
    }
}

pub(crate) fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |length| from + length)
}

/// How many bytes the line end at the start of `bytes` takes: LF, CRLF, CR, or none at the end of a file.
#[inline]
pub(crate) fn line_end_length(bytes: &[u8]) -> usize {
    if bytes.starts_with(b"\r\n") { 2 } else { bytes.len().min(1) }
}

pub(crate) fn count_line_ends(bytes: &[u8]) -> u64 {
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()) as u64
}
