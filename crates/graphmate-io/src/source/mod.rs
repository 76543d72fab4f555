//! From a path to the bytes that it holds, however they are packed.

mod archive;
#[cfg(feature = "parquet")]
mod columnar;
mod foreign;
mod grid;
mod metered;
mod origin;
mod text;
mod unpack;
#[cfg(feature = "excel")]
mod workbook;
pub(crate) mod xml;

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "parquet")]
pub(crate) use columnar::write_parquet;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
pub(crate) use foreign::{NUMPY_MAGIC, ZIP_MAGIC};
pub(crate) use grid::{EXACT_FLOATS, Grid};
pub(crate) use metered::Metered;
pub(crate) use origin::{Origin, PACKED, extension, stem};
pub(crate) use text::{Text, count_line_ends, line_end, line_end_length};
pub(crate) use unpack::{Allowance, Bytes};

use crate::error::{Locate, Result};
use crate::limits::{MAX_PACKINGS, within};
use crate::{Cause, HeldInput, HeldTable, Hint, ReadOptions};

const PEEK_BYTES: u64 = 8 << 10;

/// Which of a workbook's sheets to read.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "excel"), expect(dead_code))]
pub(crate) enum Sheets<'a> {
    /// The first of these that is there, or else the only one.
    Usual(&'a [&'a str]),
    Chosen(&'a str),
}

/// What workbooks call the sheet that describes the nodes.
pub(crate) const NODE_SHEETS: Sheets<'_> = Sheets::Usual(&["nodes", "vertices"]);

/// A file's bytes, unpacked. The only archive that stays one is NumPy's.
pub(crate) struct Source {
    pub(crate) origin: Origin,
    /// The first few bytes, which `bytes` still yields.
    start: Vec<u8>,
    pub(crate) bytes: Bytes,
}

impl Source {
    /// Opens a file, or the table in memory that stands in for it.
    pub(crate) fn open(path: &Path, options: &ReadOptions, sheets: Sheets<'_>) -> Result<Self> {
        match options.held.get(path) {
            Some(HeldInput::Fields(HeldTable { fields, has_header, .. })) => {
                let (format, fields, has_header) = ("in memory".into(), fields.clone(), Some(*has_header));
                Ok(Self::of_grid(Origin::new(path), Grid { format, fields, has_header, notes: Vec::new() }))
            }
            Some(_) => Err(Cause::Unclear("it is not a table".into()).in_file(path)),
            None => Self::unpacked(path, sheets).in_file(path),
        }
    }

    /// As [`open`](Self::open), for a file whose sheet the options may choose.
    pub(crate) fn chosen(path: &Path, options: &ReadOptions, usual: &[&str]) -> Result<Self> {
        let sheets = options.sheet.as_deref().map_or(Sheets::Usual(usual), Sheets::Chosen);
        Self::open(path, options, sheets).map_err(|error| match &*error.cause {
            Cause::SeveralSheets(_) => error.with_hint(Hint::value("to choose one", "sheet", "NAME")),
            _ => error,
        })
    }

    /// Bytes that are not packed, as if they stood in a file.
    pub(crate) fn of_bytes(origin: Origin, bytes: Vec<u8>) -> Self {
        let start = bytes[..bytes.len().min(PEEK_BYTES as usize)].to_vec();
        Self { origin, start, bytes: Box::new(Cursor::new(bytes)) }
    }

    fn of_grid(origin: Origin, grid: Grid) -> Self {
        Self::of_bytes(Origin { grid: Some(Arc::new(grid)), ..origin }, Vec::new())
    }

    fn unpacked(path: &Path, sheets: Sheets<'_>) -> Result<Self, Cause> {
        let bytes: Bytes =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let allowance = Allowance::default();
        let mut source = Self::peek(Origin::new(path), allowance.earned_by(bytes))?;
        for packings in 1.. {
            let Self { origin, start, bytes } = source;
            source = if start.starts_with(ZIP_MAGIC) {
                match archive::open(origin, bytes, &allowance, sheets)? {
                    ControlFlow::Continue(member) => member,
                    ControlFlow::Break(source) => return Ok(source),
                }
            } else if foreign::is_columnar(&start) {
                #[cfg(feature = "parquet")]
                return Ok(Self::of_grid(origin, columnar::read(archive::hold(bytes)?, allowance)?));
                #[cfg(not(feature = "parquet"))]
                return Err(Cause::NotBuilt { found: "Parquet or Arrow", feature: "parquet" });
            } else if let Some(decoder) = unpack::decoder_for(&start)? {
                Self::peek(origin, allowance.spent_by(decoder(bytes)?))?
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
            Some(cause) if self.origin.grid.is_none() => Err(cause.in_file(self.path())),
            _ => Ok(()),
        }
    }

    /// The bytes as UTF-8, and the encoding that they had: that of their mark, or else the one named.
    pub(crate) fn decode(self, label: Option<&str>) -> Result<(Bytes, &'static Encoding)> {
        self.check_is_text()?;
        let named = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| Cause::UnknownEncoding(label.into()).in_file(self.path()))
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
        let origin = self.origin.clone();
        let (bytes, encoding) = self.decode(options.encoding.as_deref())?;
        Text::new(origin, bytes, encoding)
    }
}
