//! A short way through rows that are just two whole numbers, as most very large edge lists are.

use super::Table;

impl Table {
    /// Moves past the rows of the current block that come next and are two whole numbers and nothing
    /// else, and gives each to `take`. It stops before any other row, which is left to
    /// [`advance`](Self::advance).
    #[inline]
    pub(crate) fn take_numbered_pairs(&mut self, mut take: impl FnMut(&str, &str)) {
        // Such a header may come again where files were joined.
        if self.header_text.starts_with(|first: char| first.is_ascii_digit()) {
            return;
        }
        let (between, text) = (self.separator.byte(), &mut self.text);
        let (block, mut at, mut rows) = (text.block.as_str(), text.position, 0);
        while let Some(row) = block.as_bytes()[at..].first_chunk::<24>() {
            let first = digits(row, 0);
            let second = first + 1 + digits(row, first + 1);
            let end = second + usize::from(row[second] == b'\r');
            if first == 0 || second == first + 1 || row[first] != between || row[end] != b'\n' {
                break;
            }
            take(&block[at..at + first], &block[at + first + 1..at + second]);
            (at, rows) = (at + end + 1, rows + 1);
        }
        text.position = at;
        text.line += rows;
    }
}

/// How many of the eight bytes from `start` are digits before any other.
#[inline(always)]
fn digits(row: &[u8; 24], start: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let word = u64::from_le_bytes(std::array::from_fn(|at| row[start + at]));
    let values = word ^ (ONES * u64::from(b'0'));
    // A carry comes only from a byte that is no digit, and only the first of those counts.
    ((values | values.wrapping_add(ONES * 6)) & (ONES * 0xf0)).trailing_zeros() as usize / 8
}
