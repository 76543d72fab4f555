//! Hints that memory will soon be read. They change no result.

use crate::Rows;

/// Asks for one item. An index past the end does no harm.
#[inline(always)]
pub fn item<T>(items: &[T], index: usize) {
    prefetch_index::prefetch_index(items, index);
}

/// Asks for where a row starts.
#[inline(always)]
pub fn start<T>(rows: &Rows<T>, row: u32) {
    item(rows.offsets(), row as usize);
}

/// Asks for a row's first items. It waits for the [`start`].
#[inline(always)]
pub fn row<T>(rows: &Rows<T>, row: u32) {
    item(rows.items(), rows.offsets()[row as usize]);
}
