//! A short way through rows of two whole numbers and perhaps a weight, as most very large edge lists are.

use super::Table;

/// Room for two names of eight digits and a float at full length.
const WINDOW: usize = 48;

impl Table {
    /// Moves past the rows of the current block that come next and are two whole numbers, perhaps with one
    /// more number, and gives each to `take`. It stops before any other row, which is left to
    /// [`advance`](Self::advance).
    #[inline]
    pub(crate) fn take_numbered_rows(&mut self, mut take: impl FnMut(&str, &str, Option<f32>)) {
        // Such a header may come again where files were joined.
        if self.header_text.starts_with(|first: char| first.is_ascii_digit()) {
            return;
        }
        let may_have_third = self.width > 2 && !self.notation.has_decimal_commas;
        let (between, text) = (self.separator.byte(), &mut self.text);
        let (block, mut at, mut rows) = (text.block.as_str(), text.position, 0);
        while let Some(row) = block.as_bytes()[at..].first_chunk::<WINDOW>() {
            let first = digits(row, 0);
            let second = first + 1 + digits(row, first + 1);
            if first == 0 || second == first + 1 || row[first] != between {
                break;
            }
            let (mut end, mut third) = (second, None);
            if row[second] == between && may_have_third {
                let length = row[second + 1..WINDOW - 1].iter().position(|&byte| byte <= b'\r');
                let cell = length.map_or("", |length| &block[at + second + 1..][..length]);
                let Some(number) = cell.parse().ok().filter(|number: &f32| number.is_finite()) else { break };
                (end, third) = (second + 1 + cell.len(), Some(number));
            }
            end += usize::from(row[end] == b'\r');
            if row[end] != b'\n' {
                break;
            }
            take(&block[at..at + first], &block[at + first + 1..at + second], third);
            (at, rows) = (at + end + 1, rows + 1);
        }
        text.position = at;
        text.line += rows;
    }
}

/// How many of the eight bytes from `start` are digits before any other.
#[inline(always)]
fn digits(row: &[u8; WINDOW], start: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let word = u64::from_le_bytes(std::array::from_fn(|at| row[start + at]));
    let values = word ^ (ONES * u64::from(b'0'));
    // A carry comes only from a byte that is no digit, and only the first of those counts.
    ((values | values.wrapping_add(ONES * 6)) & (ONES * 0xf0)).trailing_zeros() as usize / 8
}
