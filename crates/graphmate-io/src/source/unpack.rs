//! Compressed streams, and the bound on how far they may grow.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use flate2::read::MultiGzDecoder;

use crate::Cause;
use crate::limits::{FREELY_UNPACKED_BYTES, MAX_ABBREVIATION, MAX_EXPANSION, within};

pub(crate) type Bytes = Box<dyn Read + Send>;

type Decoder = fn(Bytes) -> io::Result<Bytes>;
type Count = io::Result<usize>;

/// What unpacks bytes that start like this, if they are compressed.
pub(super) fn decoder_for(start: &[u8]) -> Result<Option<Decoder>, Cause> {
    let is_bzip2 =
        matches!(start, [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] | [b'B', b'Z', b'h', _, 0x17, b'r', ..]);
    let is_xz = start.starts_with(b"\xfd7zXZ");
    let is_zstd = matches!(start, [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]);
    Ok(Some(match () {
        () if start.starts_with(b"\x1f\x8b") => |bytes| named("gzip", MultiGzDecoder::new(bytes)),
        () if !(is_bzip2 || is_xz || is_zstd) => return Ok(None),
        #[cfg(not(feature = "compression"))]
        () => {
            return Err(Cause::NotBuilt {
                found: "compressed with bzip2, xz or zstd",
                feature: "compression",
            });
        }
        #[cfg(feature = "compression")]
        () if is_bzip2 => |bytes| named("bzip2", bzip2::read::MultiBzDecoder::new(bytes)),
        #[cfg(feature = "compression")]
        () if is_xz => |bytes| {
            let kibibytes = (crate::limits::MAX_WINDOW_BYTES >> 10) as u32;
            named("xz", lzma_rust2::XzReader::new_mem_limit(io::BufReader::new(bytes), true, kibibytes))
        },
        #[cfg(feature = "compression")]
        () => |bytes| {
            let mut decoder = zstd::Decoder::new(bytes)?;
            decoder.window_log_max(crate::limits::MAX_WINDOW_BYTES.ilog2())?;
            named("zstd", decoder)
        },
    }))
}

/// A decoder whose errors name its format.
fn named(format: &'static str, decoder: impl Read + Send + 'static) -> io::Result<Bytes> {
    let name = move |error: io::Error| match Cause::from(error) {
        Cause::Read(error) if error.raw_os_error().is_some() => error,
        Cause::Read(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Cause::malformed(format, "the file is cut off").into()
        }
        Cause::Read(error) => Cause::malformed(format, error).into(),
        cause => cause.into(),
    };
    Ok(Box::new(Watched(decoder, move |read: Count| read.map_err(name))))
}

/// How many bytes a file may stand for. It grows with the bytes that the file itself has yielded. A clone shares
/// that count, and spends on its own.
#[derive(Clone, Default)]
pub(crate) struct Allowance {
    earned: Arc<AtomicU64>,
    spent: u64,
    /// Whether it is for prefixes and entities, rather than for compression.
    is_for_abbreviations: bool,
}

impl Allowance {
    #[cfg(feature = "rdf")]
    pub(crate) fn for_abbreviations() -> Self {
        Self { is_for_abbreviations: true, ..Self::default() }
    }

    pub(crate) fn earned_by(&self, file: Bytes) -> Bytes {
        let earned = self.earned.clone();
        Box::new(Watched(file, move |read: Count| {
            read.inspect(|&count| _ = earned.fetch_add(count as u64, Relaxed))
        }))
    }

    pub(super) fn spent_by<'a>(&self, unpacked: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
        let mut own = self.clone();
        Box::new(Watched(unpacked, move |read: Count| {
            read.and_then(|count| Ok(own.spend(count).map(|()| count)?))
        }))
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), Cause> {
        self.spent = self.spent.saturating_add(bytes as u64);
        let most = |ratio: usize| FREELY_UNPACKED_BYTES + ratio * self.earned.load(Relaxed) as usize;
        match self.is_for_abbreviations {
            true => {
                within("bytes that its prefixes and entities stand for", self.spent, most(MAX_ABBREVIATION))
                    .map(drop)
            }
            false if self.spent > most(MAX_EXPANSION) as u64 => Err(Cause::Expansion),
            false => Ok(()),
        }
    }
}

/// A reader whose every result passes through a function.
struct Watched<R, F>(R, F);

impl<R: Read, F: FnMut(Count) -> Count> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> Count {
        self.1(self.0.read(buffer))
    }
}
