//! Sparse times dense.
//!
//! The dense rows are taken in panels of a width fixed at compile time, so that a panel stays in
//! registers. A panel may reach past the end of its row; the surplus lanes are ignored.

use crate::{Matrix, SparseMatrix, parallel, simd};

const WIDEST_PANEL: usize = 64;
/// About this many multiplications make a task that is worth handing to another thread.
const WORK_PER_TASK: usize = 1 << 19;

/// Calls `kernel::<N>` with the narrowest panel that covers `width`, or else the widest.
macro_rules! with_panel {
    ($width:expr, $kernel:ident($($argument:expr),*)) => {
        match $width {
            0..=8 => $kernel::<8>($($argument),*),
            9..=16 => $kernel::<16>($($argument),*),
            17..=32 => $kernel::<32>($($argument),*),
            _ => $kernel::<WIDEST_PANEL>($($argument),*),
        }
    };
}

impl SparseMatrix {
    /// The product `self * dense`.
    pub fn times(&self, dense: &Matrix) -> Matrix {
        let mut product = Matrix::default();
        self.multiply(&mut product, dense, false);
        product
    }

    /// Sets `product` to `self * dense`, reusing its allocation, or adds to it if `accumulate` is set.
    pub fn multiply(&self, product: &mut Matrix, dense: &Matrix, accumulate: bool) {
        assert_eq!(self.cols(), dense.rows(), "inner dimensions differ");
        let width = dense.cols();
        if !prepare(product, self.rows(), width, accumulate) {
            return;
        }
        let rows_per_task = self.rows().div_ceil(self.task_count(width));
        parallel::for_each(
            product.values_mut().chunks_mut(rows_per_task * width).enumerate(),
            |(task, block)| {
                with_panel!(width, gather(self, task * rows_per_task, dense, block, accumulate));
            },
        );
    }

    /// As [`multiply`](Self::multiply) for the transpose of `self`, which is never formed.
    pub fn multiply_transposed(&self, product: &mut Matrix, dense: &Matrix, accumulate: bool) {
        assert_eq!(self.rows(), dense.rows(), "inner dimensions differ");
        let width = dense.cols();
        if !prepare(product, self.cols(), width, accumulate) {
            return;
        }
        // Each task passes over all of `self`, so there is at most one a thread. A row of the product
        // takes its terms in the same order however the rows are shared out.
        let rows_per_task = self.cols().div_ceil(self.task_count(width).min(rayon::current_num_threads()));
        parallel::for_each(
            product.values_mut().chunks_mut(rows_per_task * width).enumerate(),
            |(task, block)| {
                if !accumulate {
                    block.fill(0.0);
                }
                with_panel!(width, scatter(self, task * rows_per_task, dense, block));
            },
        );
    }

    fn task_count(&self, width: usize) -> usize {
        ((self.entries().items().len() + self.rows()) * width.max(16)).div_ceil(WORK_PER_TASK).max(1)
    }
}

/// Gives the product its shape, and tells whether it has any value.
fn prepare(product: &mut Matrix, rows: usize, cols: usize, accumulate: bool) -> bool {
    if accumulate {
        assert_eq!((product.rows(), product.cols()), (rows, cols), "the sum has another shape");
    }
    product.reshape(rows, cols);
    rows * cols > 0
}

/// Computes the rows of `sparse * dense` that start at `first`.
fn gather<const N: usize>(sparse: &SparseMatrix, first: usize, dense: &Matrix, block: &mut [f32], add: bool) {
    let (values, width) = (dense.values(), dense.cols());
    // Panels that start in the last few values are read from a padded copy, which keeps the loop plain.
    let tail_start = values.len().saturating_sub(N);
    let mut tail = values[tail_start..].to_vec();
    tail.resize(2 * N, 0.0);
    simd::vectorized(
        #[inline(always)]
        || {
            for (index, row) in (first..).zip(block.chunks_exact_mut(width)) {
                for (start, sums) in (0..).step_by(N).zip(row.chunks_mut(N)) {
                    let mut total = [0.0f32; N];
                    for &(col, value) in sparse.row(index) {
                        let at = col as usize * width + start;
                        let terms =
                            if at < tail_start { &values[at..at + N] } else { &tail[at - tail_start..][..N] };
                        simd::add_scaled(&mut total, value, terms);
                    }
                    match (<&mut [f32; N]>::try_from(&mut *sums), add) {
                        (Ok(sums), false) => *sums = total,
                        (Ok(sums), true) => simd::add_scaled(sums, 1.0, &total),
                        (Err(_), false) => sums.copy_from_slice(&{ total }[..sums.len()]),
                        (Err(_), true) => simd::add_scaled(sums, 1.0, &{ total }),
                    }
                }
            }
        },
    );
}

/// Adds the rows of `sparseᵀ * dense` that start at `first` to the block.
fn scatter<const N: usize>(sparse: &SparseMatrix, first: usize, dense: &Matrix, block: &mut [f32]) {
    let width = dense.cols();
    let end = first + block.len() / width;
    simd::vectorized(
        #[inline(always)]
        || {
            for index in 0..sparse.rows() {
                let mut entries = sparse.row(index);
                if end - first < sparse.cols() {
                    let place = |col| entries.partition_point(|entry| (entry.0 as usize) < col);
                    entries = &entries[place(first)..place(end)];
                }
                for (start, part) in (0..).step_by(N).zip(dense.row(index).chunks(N)) {
                    let terms = simd::panel::<N>(part);
                    for &(col, value) in entries {
                        let sums = &mut block[(col as usize - first) * width + start..];
                        match sums.first_chunk_mut::<N>() {
                            Some(sums) => {
                                *sums = std::array::from_fn(|lane| sums[lane] + value * terms[lane])
                            }
                            None => simd::add_scaled(sums, value, part),
                        }
                    }
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::hash;

    /// Small whole numbers, so that every order of summing is exact.
    fn whole_numbers(rows: usize, cols: usize, seed: u64) -> Matrix {
        Matrix::from_fn(rows, cols, |row, col| (hash(seed, (row * cols + col) as u64) % 5) as f32 - 2.0)
    }

    #[test]
    fn products_agree_with_dense_ones_at_every_panel_width() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        for (rows, cols) in [(0, 3), (3, 0), (1, 1), (5, 9), (300, 170)] {
            for width in [0, 1, 7, 8, 9, 16, 31, 33, 64, 70, 128] {
                let (left, right) = (whole_numbers(rows, cols, 1), whole_numbers(cols, width, 2));
                let (sparse, expected) = (SparseMatrix::from_dense(&left), left.times(&right));
                let mut product = whole_numbers(4, 4, 3);
                pool.install(|| sparse.multiply(&mut product, &right, false));
                assert_eq!(product, expected);
                pool.install(|| sparse.transpose().multiply_transposed(&mut product, &right, false));
                assert_eq!(product, expected);
                pool.install(|| sparse.multiply(&mut product, &right, true));
                pool.install(|| sparse.transpose().multiply_transposed(&mut product, &right, true));
                assert_eq!(product, Matrix::from_fn(rows, width, |row, col| 3.0 * expected[(row, col)]));
            }
        }
    }
}
