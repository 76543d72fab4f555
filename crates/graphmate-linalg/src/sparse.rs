use crate::{Matrix, Rows, ShapeError};

type Fill<'a> = dyn Fn(usize, &mut Vec<(u32, f32)>) + Sync + 'a;

/// A sparse `f32` matrix. Each row holds `(column, value)` entries by rising column.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SparseMatrix {
    cols: usize,
    entries: Rows<(u32, f32)>,
}

impl SparseMatrix {
    /// A matrix without entries.
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self { cols, entries: Rows::empty(rows) }
    }

    /// Takes rows of `(column, value)` in any order, and sums the values of a repeated column.
    pub fn new(cols: usize, mut entries: Rows<(u32, f32)>) -> Result<Self, ShapeError> {
        let rows = entries.len();
        if let Some((row, (col, _))) = entries.entries().find(|(_, (col, _))| *col as usize >= cols) {
            return Err(ShapeError::OutOfBounds { row: row as usize, col: col as usize, rows, cols });
        }
        entries.update(|_, row| row.sort_by_key(|entry| entry.0));
        if entries.iter().all(|row| row.windows(2).all(|pair| pair[0].0 != pair[1].0)) {
            return Ok(Self { cols, entries });
        }
        Ok(Self::build(rows, cols, |index, row| row.extend_from_slice(entries.row(index))))
    }

    /// Takes `(row, column, value)` in any order, and sums the values of a repeated place.
    pub fn from_triplets(
        rows: usize,
        cols: usize,
        triplets: impl IntoIterator<Item = (u32, u32, f32), IntoIter: Clone>,
    ) -> Result<Self, ShapeError> {
        let triplets = triplets.into_iter();
        if let Some((row, col, _)) = triplets.clone().find(|triplet| triplet.0 as usize >= rows) {
            return Err(ShapeError::OutOfBounds { row: row as usize, col: col as usize, rows, cols });
        }
        Self::new(cols, Rows::group(rows, triplets.map(|(row, col, value)| (row, (col, value)))))
    }

    /// Builds rows in parallel: `fill(row index, row)` appends entries in any order, and the values of
    /// a repeated column are summed.
    ///
    /// # Panics
    /// If a column is `cols` or more.
    pub fn build(rows: usize, cols: usize, fill: impl Fn(usize, &mut Vec<(u32, f32)>) + Sync) -> Self {
        Self::build_each(rows, cols, &fill)
    }

    fn build_each(rows: usize, cols: usize, fill: &Fill) -> Self {
        let entries = Rows::build(rows, |index, row: &mut Vec<(u32, f32)>| {
            fill(index, row);
            row.sort_by_key(|entry| entry.0);
            row.dedup_by(|later, kept| {
                let repeated = later.0 == kept.0;
                if repeated {
                    kept.1 += later.1;
                }
                repeated
            });
            assert!(row.last().is_none_or(|entry| (entry.0 as usize) < cols), "column out of range");
        });
        Self { cols, entries }
    }

    /// The non-zero values of a dense matrix.
    pub fn from_dense(dense: &Matrix) -> Self {
        Self::build(dense.rows(), dense.cols(), |index, row| {
            row.extend((0..).zip(dense.row(index).iter().copied()).filter(|entry| entry.1 != 0.0));
        })
    }

    /// The same matrix with its zeros written out.
    pub fn to_dense(&self) -> Matrix {
        let mut dense = Matrix::zeros(self.rows(), self.cols);
        self.triplets().for_each(|(row, col, value)| dense[(row as usize, col as usize)] = value);
        dense
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.entries.len()
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// One row's `(column, value)` entries, by rising column.
    #[inline]
    pub fn row(&self, row: usize) -> &[(u32, f32)] {
        self.entries.row(row)
    }

    /// All stored entries, by row.
    #[inline]
    pub fn entries(&self) -> &Rows<(u32, f32)> {
        &self.entries
    }

    /// Every stored `(row, column, value)`, in order.
    pub fn triplets(&self) -> impl Iterator<Item = (u32, u32, f32)> + Clone {
        self.entries.entries().map(|(row, (col, value))| (row, col, value))
    }

    /// The value stored at a place, found by binary search.
    #[inline]
    pub fn get(&self, row: usize, col: u32) -> Option<f32> {
        let row = self.row(row);
        row.binary_search_by_key(&col, |entry| entry.0).ok().map(|at| row[at].1)
    }

    /// Replaces each stored value by `change(row, column, value)`, in parallel.
    pub fn map_values(&mut self, change: impl Fn(usize, u32, f32) -> f32 + Sync) {
        self.entries.update(|index, row| {
            row.iter_mut().for_each(|(col, value)| *value = change(index, *col, *value));
        });
    }

    /// The given rows, in the given order.
    pub fn select_rows(&self, rows: &[u32]) -> Self {
        Self { cols: self.cols, entries: self.entries.select(rows) }
    }

    /// The transpose.
    pub fn transpose(&self) -> Self {
        Self { cols: self.rows(), entries: self.entries.transposed(self.cols) }
    }

    /// The entries whose flag in `keep` is set, times `scale`. There is one flag a stored entry.
    pub fn filtered(&self, keep: &[bool], scale: f32) -> Self {
        assert_eq!(keep.len(), self.entries.items().len(), "one flag an entry is needed");
        // Every entry is written and only the cursor depends on the flag: random flags defeat a branch.
        let mut items = vec![(0, 0.0); keep.iter().filter(|&&flag| flag).count() + 1];
        let mut offsets = vec![0; self.rows() + 1];
        let mut kept = 0;
        for (row, end) in offsets[1..].iter_mut().enumerate() {
            for (&(col, value), &flag) in self.row(row).iter().zip(&keep[self.entries.span(row)]) {
                items[kept] = (col, value * scale);
                kept += usize::from(flag);
            }
            *end = kept;
        }
        items.truncate(kept);
        Self { cols: self.cols, entries: Rows::from_parts(offsets, items) }
    }
}
