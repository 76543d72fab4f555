//! From a path to the bytes that it holds, however they are packed.

mod archive;
mod foreign;
mod origin;
mod text;
mod unpack;
#[cfg(feature = "excel")]
mod workbook;

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use archive::Archive;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
pub(crate) use origin::{Origin, PACKED, extension, stem};
pub(crate) use text::{Text, count_line_ends, line_end, line_end_length};
pub(crate) use unpack::Allowance;
use unpack::Bytes;

use crate::error::Result;
use crate::limits::{MAX_PACKINGS, within};
use crate::{Cause, ReadOptions};

const PEEK_BYTES: u64 = 8 << 10;
pub(crate) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// A file's bytes, unpacked. The only archive that stays one is NumPy's.
pub(crate) struct Source {
    pub(crate) origin: Origin,
    /// The first few bytes, which `bytes` still yields.
    start: Vec<u8>,
    pub(crate) bytes: Bytes,
}

impl Source {
    /// Of a workbook with several sheets, it takes the first of the `sheets` that is there.
    pub(crate) fn open(path: &Path, sheets: &[&str]) -> Result<Self> {
        let open = || {
            let bytes: Bytes =
                if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            Self::unpacked(Origin::new(path), bytes, sheets)
        };
        open().map_err(|cause| cause.in_file(path))
    }

    /// Bytes that are not packed, as if they stood in a file.
    pub(crate) fn of_bytes(origin: Origin, bytes: Vec<u8>) -> Self {
        let start = bytes[..bytes.len().min(PEEK_BYTES as usize)].to_vec();
        Self { origin, start, bytes: Box::new(Cursor::new(bytes)) }
    }

    fn unpacked(origin: Origin, bytes: Bytes, sheets: &[&str]) -> Result<Self, Cause> {
        let allowance = Allowance::default();
        let mut source = Self::peek(origin, allowance.earned_by(bytes))?;
        for packings in 1.. {
            let Self { mut origin, start, bytes } = source;
            source = if start.starts_with(ZIP_MAGIC) {
                match Archive::open(bytes, &allowance, sheets)? {
                    Archive::Arrays(bytes) => return Ok(Self::of_bytes(origin, bytes)),
                    Archive::Sheet { name, table } => {
                        return Ok(Self::of_bytes(Origin { sheet: Some(name), ..origin }, table));
                    }
                    Archive::Member { name, bytes } => {
                        origin.name = name.into();
                        Self::of_bytes(origin, bytes)
                    }
                }
            } else if let Some(decoder) = unpack::decoder_for(&start)? {
                Self::peek(origin, allowance.spent_by(decoder(bytes)))?
            } else {
                return Ok(Self { origin, start, bytes });
            };
            within("layers of packing", packings, MAX_PACKINGS)?;
        }
        unreachable!("the layers are limited")
    }

    fn peek(origin: Origin, mut bytes: Bytes) -> io::Result<Self> {
        let mut start = Vec::new();
        bytes.by_ref().take(PEEK_BYTES).read_to_end(&mut start)?;
        Ok(Self { origin, bytes: Box::new(Cursor::new(start.clone()).chain(bytes)), start })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.origin.path
    }

    pub(crate) fn starts_with(&self, magic: &[u8]) -> bool {
        self.start.starts_with(magic)
    }

    /// The ASCII at the start, which is the same in UTF-8 and UTF-16.
    pub(crate) fn ascii_start(&self) -> String {
        let is_text = |byte: &&u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        self.start.iter().filter(is_text).copied().map(char::from).collect()
    }

    /// An error that names the format, if it is a binary one that we do not read.
    pub(crate) fn check_is_text(&self) -> Result<()> {
        match foreign::binary_format(&self.start, &self.origin.extension()) {
            Some(cause) => Err(cause.in_file(self.path())),
            None => Ok(()),
        }
    }

    /// The bytes as UTF-8, and the encoding that they had: that of their mark, or else the one named.
    pub(crate) fn decode(self, label: Option<&str>) -> Result<(Bytes, &'static Encoding)> {
        self.check_is_text()?;
        let named = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| Cause::UnknownEncoding(label.into()).in_file(self.path()))
        };
        let named = label.map(named).transpose()?.filter(|_| self.origin.sheet.is_none());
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
        let origin = self.origin.clone();
        let (bytes, encoding) = self.decode(options.encoding.as_deref())?;
        Text::new(origin, bytes, encoding)
    }
}
