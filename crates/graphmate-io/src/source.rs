//! From a path to bytes, and from bytes to whole lines of text.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::error::Result;
use crate::limits::MAX_LINE_BYTES;
use crate::{Cause, ReadOptions};

const PEEK_BYTES: u64 = 256;
const BLOCK_BYTES: usize = 256 << 10;

/// A file's bytes, unzipped if they were gzipped.
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    /// The first few bytes, which `bytes` still yields.
    start: Vec<u8>,
    pub(crate) bytes: Box<dyn Read + Send>,
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let open = || {
            let bytes: Box<dyn Read + Send> =
                if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            let source = Self::peek(path, bytes)?;
            if source.starts_with(b"\x1f\x8b") {
                return Self::peek(path, Box::new(MultiGzDecoder::new(source.bytes)));
            }
            Ok(source)
        };
        open().map_err(|error| read_fault(error).in_file(path))
    }

    fn peek(path: &Path, mut bytes: Box<dyn Read + Send>) -> io::Result<Self> {
        let mut start = Vec::new();
        bytes.by_ref().take(PEEK_BYTES).read_to_end(&mut start)?;
        Ok(Self { path: path.into(), bytes: Box::new(Cursor::new(start.clone()).chain(bytes)), start })
    }

    pub(crate) fn starts_with(&self, magic: &[u8]) -> bool {
        self.start.starts_with(magic)
    }

    /// The printable ASCII at the start, which is the same in UTF-8 and UTF-16.
    pub(crate) fn ascii_start(&self) -> String {
        self.start.iter().filter(|byte| byte.is_ascii_graphic()).copied().map(char::from).collect()
    }

    /// The bytes as UTF-8, and the encoding that they had: that of their mark, or else the one named.
    pub(crate) fn decode(self, label: Option<&str>) -> Result<(Box<dyn Read + Send>, &'static Encoding)> {
        if let Some((found, advice)) = self.binary_format() {
            return Err(Cause::WrongFormat { found, advice }.in_file(&self.path));
        }
        let named = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| Cause::UnknownEncoding(label.into()).in_file(&self.path))
        };
        let named = label.map(named).transpose()?;
        let encoding = Encoding::for_bom(&self.start).map(|mark| mark.0).or(named).unwrap_or(UTF_8);
        // UTF-8 passes through unchanged, so that a bad byte is reported rather than replaced.
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding).filter(|&encoding| encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(self.bytes);
        Ok((Box::new(decoded), encoding))
    }

    pub(crate) fn into_text(self, options: &ReadOptions) -> Result<Text> {
        let path = self.path.clone();
        let (bytes, encoding) = self.decode(options.encoding.as_deref())?;
        let (block, tail) = (String::new(), Vec::new());
        let mut text = Text { path, line: 1, block, position: 0, tail, bytes: Some(bytes), encoding };
        text.extend()?;
        Ok(text)
    }

    fn binary_format(&self) -> Option<(&'static str, &'static str)> {
        const UNPACK: &str = "unpack it first, or compress it with gzip";
        match self.start[..] {
            [b'P', b'K', 3, 4, ..] => {
                Some(("a zip archive or an Excel workbook", "unpack it, or save it as CSV"))
            }
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(("an Excel workbook", "save it as CSV")),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(("a NumPy array", "only features may be .npy")),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Some(("compressed with bzip2", UNPACK)),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(("compressed with xz", UNPACK)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(("compressed with zstd", UNPACK)),
            _ => None,
        }
    }
}

fn read_fault(error: io::Error) -> Cause {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            Cause::Malformed { format: "gzip", problem: "the file is cut off".into() }
        }
        _ => Cause::Read(error),
    }
}

/// The file's name in lower case and without a last `.gz`, as its stem and its extension.
fn name_parts(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem.into(), extension.into())
}

pub(crate) fn stem(path: &Path) -> String {
    name_parts(path).0
}

pub(crate) fn extension(path: &Path) -> String {
    name_parts(path).1
}

/// A window of whole lines that moves through a file.
pub(crate) struct Text {
    pub(crate) path: PathBuf,
    /// The number of the line at `position`.
    pub(crate) line: u64,
    pub(crate) block: String,
    /// Where the unread part of the block starts.
    pub(crate) position: usize,
    /// The unfinished line after the block.
    tail: Vec<u8>,
    /// It is dropped at the end of the file.
    bytes: Option<Box<dyn Read + Send>>,
    encoding: &'static Encoding,
}

impl Text {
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
        let (path, encoding) = (self.path.clone(), self.encoding);
        Self { path, line, block, position, tail: Vec::new(), bytes: None, encoding }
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
            cause.at(&text.path, text.line + lines)
        };
        let end = loop {
            let Some(bytes) = &mut self.bytes else { break self.tail.len() };
            let searched = self.tail.len().saturating_sub(1);
            self.tail.reserve(BLOCK_BYTES);
            match bytes.take(BLOCK_BYTES as u64).read_to_end(&mut self.tail) {
                Ok(BLOCK_BYTES) => {}
                Ok(_) => self.bytes = None,
                Err(error) => return Err(fault(self, read_fault(error), self.tail.len())),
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
        let not_text = Cause::Encoding(self.encoding.name());
        let lines = match str::from_utf8(&self.tail[..end]) {
            Ok(lines) => lines,
            Err(error) => return Err(fault(self, not_text, error.valid_up_to())),
        };
        if self.encoding != UTF_8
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
