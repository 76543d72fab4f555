//! Compressed streams, and the bound on how far they may grow.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use flate2::read::MultiGzDecoder;

use crate::Cause;
use crate::limits::{FREELY_UNPACKED_BYTES, MAX_EXPANSION};

pub(crate) type Bytes = Box<dyn Read + Send>;

type Decoder = fn(Bytes) -> io::Result<Bytes>;

/// What unpacks bytes that start like this, if they are compressed.
pub(super) fn decoder_for(start: &[u8]) -> Result<Option<Decoder>, Cause> {
    let is_bzip2 =
        matches!(start, [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] | [b'B', b'Z', b'h', _, 0x17, b'r', ..]);
    let is_xz = start.starts_with(b"\xfd7zXZ");
    let is_zstd = matches!(start, [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]);
    Ok(Some(match () {
        () if start.starts_with(b"\x1f\x8b") => |bytes| Named::boxed("gzip", MultiGzDecoder::new(bytes)),
        () if !(is_bzip2 || is_xz || is_zstd) => return Ok(None),
        #[cfg(not(feature = "compression"))]
        () => {
            return Err(Cause::NotBuilt {
                found: "compressed with bzip2, xz or zstd",
                feature: "compression",
            });
        }
        #[cfg(feature = "compression")]
        () if is_bzip2 => |bytes| Named::boxed("bzip2", bzip2::read::MultiBzDecoder::new(bytes)),
        #[cfg(feature = "compression")]
        () if is_xz => |bytes| {
            let kibibytes = (crate::limits::MAX_WINDOW_BYTES >> 10) as u32;
            Named::boxed(
                "xz",
                lzma_rust2::XzReader::new_mem_limit(io::BufReader::new(bytes), true, kibibytes),
            )
        },
        #[cfg(feature = "compression")]
        () => |bytes| {
            let mut decoder = zstd::Decoder::new(bytes)?;
            decoder.window_log_max(crate::limits::MAX_WINDOW_BYTES.ilog2())?;
            Named::boxed("zstd", decoder)
        },
    }))
}

/// A decoder whose errors name its format.
struct Named<R>(&'static str, R);

impl<R: Read + Send + 'static> Named<R> {
    fn boxed(format: &'static str, decoder: R) -> io::Result<Bytes> {
        Ok(Box::new(Self(format, decoder)))
    }
}

impl<R: Read> Read for Named<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| match Cause::from(error) {
            Cause::Read(error) if error.raw_os_error().is_some() => error,
            Cause::Read(error) => {
                let is_cut = error.kind() == io::ErrorKind::UnexpectedEof;
                let problem = if is_cut { "the file is cut off".into() } else { error.to_string() };
                Cause::Malformed { format: self.0, problem }.into()
            }
            cause => cause.into(),
        })
    }
}

/// How many bytes a file may unpack to. It grows with the bytes that the file itself has yielded.
#[derive(Clone, Default)]
pub(crate) struct Allowance(Arc<AtomicU64>);

impl Allowance {
    pub(super) fn earned_by(&self, file: Bytes) -> Bytes {
        let packed = self.0.clone();
        Box::new(Watched(file, move |count| {
            packed.fetch_add(count, Relaxed);
            Ok(())
        }))
    }

    pub(super) fn spent_by<'a>(&self, unpacked: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
        let (allowance, mut total) = (self.clone(), 0);
        Box::new(Watched(unpacked, move |count| {
            total += count;
            Ok(allowance.check(total)?)
        }))
    }

    pub(crate) fn check(&self, unpacked: u64) -> Result<(), Cause> {
        let limit = FREELY_UNPACKED_BYTES as u64 + MAX_EXPANSION as u64 * self.0.load(Relaxed);
        if unpacked <= limit { Ok(()) } else { Err(Cause::Expansion) }
    }
}

/// A reader that tells a function how many bytes each read gave.
struct Watched<R, F>(R, F);

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1(count as u64).map(|()| count)
    }
}
