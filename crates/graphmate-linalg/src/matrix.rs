use std::ops::{Index, IndexMut};

use crate::{ShapeError, parallel, simd};

/// About this many values make a task that is worth handing to another thread.
const VALUES_PER_TASK: usize = 1 << 14;

/// A dense, row-major `f32` matrix.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Matrix {
    rows: usize,
    cols: usize,
    values: Vec<f32>,
}

impl Matrix {
    /// Wraps values given row after row.
    pub fn new(rows: usize, cols: usize, values: Vec<f32>) -> Result<Self, ShapeError> {
        if rows.checked_mul(cols) != Some(values.len()) {
            return Err(ShapeError::Length { rows, cols, values: values.len() });
        }
        Ok(Self { rows, cols, values })
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self { rows, cols, values: vec![0.0; rows * cols] }
    }

    /// The matrix of `value(row, col)`, called row after row.
    pub fn from_fn(rows: usize, cols: usize, mut value: impl FnMut(usize, usize) -> f32) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            values.extend((0..cols).map(|col| value(row, col)));
        }
        Self { rows, cols, values }
    }

    /// The matrices side by side. They must have equally many rows.
    pub fn side_by_side(parts: &[&Matrix]) -> Self {
        let rows = parts.first().map_or(0, |part| part.rows);
        assert!(parts.iter().all(|part| part.rows == rows), "row counts differ");
        let cols = parts.iter().map(|part| part.cols).sum();
        let mut values = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            parts.iter().for_each(|part| values.extend_from_slice(part.row(row)));
        }
        Self { rows, cols, values }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.cols..][..self.cols]
    }

    /// One row, to change.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.cols..][..self.cols]
    }

    /// All values, row after row.
    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// All values, row after row, to change.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Gives up the values, row after row.
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }

    /// Changes the shape and keeps the allocation. The values are then arbitrary.
    pub fn reshape(&mut self, rows: usize, cols: usize) {
        self.values.resize(rows * cols, 0.0);
        (self.rows, self.cols) = (rows, cols);
    }

    /// The given rows, in the given order.
    pub fn select_rows(&self, rows: &[u32]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * self.cols);
        rows.iter().for_each(|&row| values.extend_from_slice(self.row(row as usize)));
        Self { rows: rows.len(), cols: self.cols, values }
    }

    /// Calls `change(row index, row)` on every row, in parallel and [`simd::vectorized`].
    #[inline]
    pub fn update_rows(&mut self, change: impl Fn(usize, &mut [f32]) + Sync) {
        let cols = self.cols.max(1);
        let block = VALUES_PER_TASK.div_ceil(cols);
        parallel::for_each(self.values.chunks_mut(block * cols).enumerate(), |(task, rows)| {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (offset, row) in rows.chunks_exact_mut(cols).enumerate() {
                        change(task * block + offset, row);
                    }
                },
            )
        });
    }

    /// Scales each row to unit length. Rows of zeros stay so.
    pub fn normalize_rows(&mut self) {
        self.update_rows(
            #[inline(always)]
            |_, row| {
                let scale = 1.0 / simd::dot(row, row).sqrt().max(f32::MIN_POSITIVE);
                row.iter_mut().for_each(|value| *value *= scale);
            },
        );
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f32;

    #[inline]
    fn index(&self, (row, col): (usize, usize)) -> &f32 {
        &self.row(row)[col]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut f32 {
        &mut self.row_mut(row)[col]
    }
}
