//! Prefixes and entities let a small file spell long names, so they are held to a multiple of its size.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Cause;
use crate::limits::{FREELY_UNPACKED_BYTES, MAX_ABBREVIATION, within};

/// A clone shares the counts.
#[derive(Clone, Default)]
pub(super) struct Budget {
    read: Arc<AtomicU64>,
    spent: Arc<AtomicU64>,
}

impl Budget {
    pub(super) fn earned_by(&self, file: Box<dyn Read + Send>) -> Box<dyn Read + Send> {
        Box::new(Counted(file, self.read.clone()))
    }

    pub(super) fn spend(&self, bytes: usize) -> Result<(), Cause> {
        let spent = self.spent.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        let most = FREELY_UNPACKED_BYTES + MAX_ABBREVIATION * self.read.load(Relaxed) as usize;
        within("bytes that its prefixes and entities stand for", spent, most).map(drop)
    }
}

struct Counted(Box<dyn Read + Send>, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Relaxed))
    }
}
