//! Short ways through the rows that most very large edge lists are made of.

use graphmate_graph::{Field, Value};

use super::Table;
use crate::source::Grid;

/// Room for two names of eight digits and a float at full length.
const WINDOW: usize = 48;

impl Table {
    /// Moves past the plain rows that come next, and gives each one's ends and finite weight to `take`. It stops
    /// before any other row, which is left to [`advance`](Self::advance).
    #[inline]
    pub(crate) fn take_plain_rows(
        &mut self,
        ends: [usize; 2],
        weights: Option<usize>,
        mut take: impl FnMut([Value<'_>; 2], Option<f32>),
    ) {
        if let Some(Grid { fields, has_header: Some(has_header), .. }) = self.text.origin.grid.as_deref() {
            let (columns, first) = (fields.columns(), self.next_row - usize::from(*has_header));
            let (ends, weights) = (ends.map(|at| &columns[at]), weights.and_then(|at| columns.get(at)));
            let rows = (first..fields.node_count()).map_while(|row| typed_row(ends, weights, row as u32));
            self.next_row +=
                rows.take_while(|_| self.floats.is_empty()).map(|(ends, weight)| take(ends, weight)).count();
            return;
        }
        // A header of numbers may come again where files were joined.
        let has_numbered_header = self.header_text.starts_with(|first: char| first.is_ascii_digit());
        if ends != [0, 1] || weights.is_some_and(|at| at != 2) || has_numbered_header {
            return;
        }
        let may_have_third = self.width > 2 && !self.notation.has_decimal_commas;
        let (between, text) = (self.separator.byte(), &mut self.text);
        let (block, mut at, mut rows) = (text.block.as_str(), text.position, 0);
        while let Some(row) = block.as_bytes()[at..].first_chunk::<WINDOW>() {
            let Some((a, first)) = whole(row, 0).filter(|found| row[found.1] == between) else { break };
            let Some((b, mut end)) = whole(row, first + 1) else { break };
            let mut third = None;
            if row[end] == between && may_have_third {
                let length = row[end + 1..WINDOW - 1].iter().position(|&byte| byte <= b'\r');
                let cell = length.map_or("", |length| &block[at + end + 1..][..length]);
                let Some(number) = cell.parse().ok().filter(|number: &f32| number.is_finite()) else { break };
                (end, third) = (end + 1 + cell.len(), Some(number));
            }
            end += usize::from(row[end] == b'\r');
            if row[end] != b'\n' {
                break;
            }
            take([a, b], weights.and(third));
            (at, rows) = (at + end + 1, rows + 1);
        }
        text.position = at;
        text.line += rows;
    }
}

/// A row whose values need no look: text that could be a rounded number or a failed formula does.
#[inline]
fn typed_row<'a>(
    ends: [&'a Field; 2],
    weights: Option<&Field>,
    row: u32,
) -> Option<([Value<'a>; 2], Option<f32>)> {
    let is_name = |value: &Value<'_>| match value {
        Value::Text(name) => !name.bytes().any(|byte| matches!(byte, b'+' | b'#')),
        value => matches!(value, Value::Whole(_)),
    };
    let weight = match weights.and_then(|weights| weights.first(row)) {
        Some(value) => {
            Some(value.as_number().map(|number| number as f32).filter(|weight| weight.is_finite())?)
        }
        None => None,
    };
    Some(([ends[0].first(row).filter(is_name)?, ends[1].first(row).filter(is_name)?], weight))
}

/// The number of up to eight digits at `start`, and where they end. One with a leading zero is no number.
#[inline(always)]
fn whole(row: &[u8; WINDOW], start: usize) -> Option<(Value<'static>, usize)> {
    const ONES: u64 = u64::MAX / 255;
    let values = u64::from_le_bytes(std::array::from_fn(|at| row[start + at])) ^ (ONES * u64::from(b'0'));
    // A carry comes only from a byte that is no digit, and only the first of those counts.
    let count = ((values | values.wrapping_add(ONES * 6)) & (ONES * 0xf0)).trailing_zeros() / 8;
    let digits = values.checked_shl(64 - 8 * count).filter(|_| count == 1 || row[start] != b'0')?;
    let twos = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    Some((Value::Whole(i64::from(fours as u32 * 10_000 + (fours >> 32) as u32)), start + count as usize))
}
