use std::ops::Range;
use std::sync::Mutex;

use crate::parallel;

const ROWS_PER_TASK: usize = 256;
/// Rows that are made before they are moved into place. It bounds the memory held twice.
const ROWS_PER_WAVE: usize = 256 * ROWS_PER_TASK;

/// Rows of differing lengths in one allocation: the layout of a compressed sparse row matrix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rows<T> {
    offsets: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self::empty(0)
    }
}

impl<T> Rows<T> {
    /// `len` rows without items.
    pub fn empty(len: usize) -> Self {
        Self { offsets: vec![0; len + 1], items: Vec::new() }
    }

    /// Rows in which row `r` is `items[offsets[r]..offsets[r + 1]]`.
    ///
    /// # Panics
    /// If the offsets do not rise from 0 to the number of items.
    pub fn from_parts(offsets: Vec<usize>, items: Vec<T>) -> Self {
        assert!(offsets.first() == Some(&0) && offsets.last() == Some(&items.len()) && offsets.is_sorted());
        Self { offsets, items }
    }

    /// Appends a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.offsets.push(self.items.len());
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a row lies in [`items`](Self::items).
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    /// Where each row starts in [`items`](Self::items), and where the last one ends.
    #[inline]
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.span(row)]
    }

    /// One row, to change.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let span = self.span(row);
        &mut self.items[span]
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.offsets.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }

    /// All items, row after row.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// All items, row after row, to change.
    #[inline]
    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Copy + Default + Send + Sync> Rows<T> {
    /// Every item with its row.
    pub fn entries(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        self.iter().enumerate().flat_map(|(row, items)| items.iter().map(move |&item| (row as u32, item)))
    }

    /// Groups `(row, item)` entries into `len` rows, keeping their order. It reads them twice.
    pub fn group(len: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Counts stand two places up, so that filling a row moves its cursor onto its end offset.
        let mut offsets = vec![0; len + 2];
        entries.clone().for_each(|(row, _)| offsets[row as usize + 2] += 1);
        for row in 2..offsets.len() {
            offsets[row] += offsets[row - 1];
        }
        let mut items = vec![T::default(); offsets[len + 1]];
        entries.for_each(|(row, item)| {
            let cursor = &mut offsets[row as usize + 1];
            items[*cursor] = item;
            *cursor += 1;
        });
        offsets.pop();
        Self { offsets, items }
    }

    /// Builds rows in parallel: `fill(row index, row)` appends to an empty row.
    pub fn build(len: usize, fill: impl Fn(usize, &mut Vec<T>) + Sync) -> Self {
        Self::from_blocks(len, &|first| {
            Self::block(first..len.min(first + ROWS_PER_TASK), &mut Vec::new(), &mut &fill)
        })
    }

    /// As [`build`](Self::build), with scratch space that is made at most once a thread.
    pub fn build_with<S: Send>(
        len: usize,
        scratch: impl Fn() -> S + Sync,
        fill: impl Fn(&mut S, usize, &mut Vec<T>) + Sync,
    ) -> Self {
        let spare = Mutex::new(Vec::new());
        Self::from_blocks(len, &|first: usize| {
            let taken = spare.lock().expect("a task panicked").pop();
            let (mut space, mut row) = taken.unwrap_or_else(|| (scratch(), Vec::new()));
            let rows = first..len.min(first + ROWS_PER_TASK);
            let block = Self::block(rows, &mut row, &mut |index, row| fill(&mut space, index, row));
            spare.lock().expect("a task panicked").push((space, row));
            block
        })
    }

    /// A task's rows. A call for each costs little, and spares a copy of this loop for each way to fill them.
    #[inline(never)]
    fn block(rows: Range<usize>, row: &mut Vec<T>, fill: &mut dyn FnMut(usize, &mut Vec<T>)) -> Self {
        let mut block = Self::default();
        block.offsets.reserve_exact(rows.len());
        for index in rows {
            row.clear();
            fill(index, row);
            block.push(row.iter().copied());
        }
        block
    }

    /// Joins the blocks that start at each task's first row. It is compiled once for all ways to make them.
    #[inline(never)]
    fn from_blocks(len: usize, block: &(dyn Fn(usize) -> Self + Sync)) -> Self {
        let mut rows = Rows::default();
        rows.offsets.reserve_exact(len);
        let wave = |start: usize| {
            parallel::map((start..len.min(start + ROWS_PER_WAVE)).step_by(ROWS_PER_TASK), block)
        };
        let mut blocks = wave(0);
        for start in (ROWS_PER_WAVE..len).step_by(ROWS_PER_WAVE) {
            // Only one thread can append a wave, so the others go on with the next.
            ((), blocks) = rayon::join(|| rows.append(blocks), || wave(start));
        }
        rows.append(blocks);
        rows
    }

    fn append(&mut self, blocks: Vec<Self>) {
        self.items.reserve_exact(blocks.iter().map(|block| block.items.len()).sum());
        for block in blocks {
            let base = self.items.len();
            self.offsets.extend(block.offsets[1..].iter().map(|end| base + end));
            self.items.extend_from_slice(&block.items);
        }
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: &[u32]) -> Self {
        Self::build(rows.len(), |index, row| row.extend_from_slice(self.row(rows[index] as usize)))
    }

    /// Calls `change(row index, row)` on every row, in parallel.
    pub fn update(&mut self, change: impl Fn(usize, &mut [T]) + Sync) {
        self.update_each(&change);
    }

    #[inline(never)]
    fn update_each(&mut self, change: &(dyn Fn(usize, &mut [T]) + Sync)) {
        let (offsets, len) = (&self.offsets, self.len());
        let mut rest = &mut self.items[..];
        let mut blocks = Vec::new();
        for first in (0..len).step_by(ROWS_PER_TASK) {
            let end = len.min(first + ROWS_PER_TASK);
            let (block, after) = rest.split_at_mut(offsets[end] - offsets[first]);
            blocks.push((first..end, block));
            rest = after;
        }
        parallel::for_each(blocks, |(rows, block)| {
            let base = offsets[rows.start];
            rows.for_each(|row| change(row, &mut block[offsets[row] - base..offsets[row + 1] - base]));
        });
    }
}

impl<T: Copy + Default + Send + Sync> Rows<(u32, T)> {
    /// Reads the items as `(column, value)`, and gives each of `cols` columns' `(row, value)`, by rising row.
    pub fn transposed(&self, cols: usize) -> Self {
        Self::group(cols, self.entries().map(|(row, (col, value))| (col, (row, value))))
    }
}
