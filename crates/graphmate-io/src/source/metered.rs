//! Feeds a parser, counting lines and bounding what one tag, text or object can take.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use crate::Cause;
use crate::limits::MAX_LINE_BYTES;

pub(crate) struct Metered<R> {
    bytes: BufReader<R>,
    pub(crate) line: u64,
    /// The bytes that the parser has taken since this was last set to 0.
    pub(crate) taken: Rc<Cell<usize>>,
}

impl<R: Read> Metered<R> {
    pub(crate) fn new(bytes: R) -> Self {
        Self { bytes: BufReader::with_capacity(64 << 10, bytes), line: 1, taken: Rc::default() }
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: Read> BufRead for Metered<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.taken.get() > MAX_LINE_BYTES { Err(Cause::LongLine.into()) } else { self.bytes.fill_buf() }
    }

    fn consume(&mut self, count: usize) {
        self.line += self.bytes.buffer().iter().take(count).filter(|&&byte| byte == b'\n').count() as u64;
        self.taken.set(self.taken.get() + count);
        self.bytes.consume(count);
    }
}
