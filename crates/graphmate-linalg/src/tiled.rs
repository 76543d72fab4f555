//! The dense product of the crates that do without the feature `dense`, which spares their users the build of faer.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use crate::{Matrix, parallel};

/// A tile of the result, which stays in registers.
const TILE_ROWS: usize = 4;
const TILE_COLS: usize = 32;
const ROWS_PER_TASK: usize = 128;

impl Matrix {
    /// `self × otherᵀ`. It panics if their widths differ.
    ///
    /// ```
    /// use graphmate_linalg::Matrix;
    ///
    /// let (a, b) = (Matrix::new(1, 2, vec![1.0, 2.0])?, Matrix::new(2, 2, vec![3.0, 4.0, 5.0, 6.0])?);
    /// assert_eq!(a.times_transposed(&b).values(), [11.0, 17.0]);
    /// # Ok::<(), graphmate_linalg::ShapeError>(())
    /// ```
    pub fn times_transposed(&self, other: &Self) -> Self {
        assert_eq!(self.cols(), other.cols(), "widths differ");
        let (a, b) = (self, other);
        let (cols, depth) = (b.rows(), b.cols());
        let mut result = Matrix::zeros(a.rows(), cols);
        if cols == 0 || depth == 0 {
            return result;
        }
        let mut panels = vec![[0.0; TILE_COLS]; cols.div_ceil(TILE_COLS) * depth];
        for col in 0..cols {
            let panel = &mut panels[col / TILE_COLS * depth..][..depth];
            panel.iter_mut().zip(b.row(col)).for_each(|(line, &value)| line[col % TILE_COLS] = value);
        }
        let tasks = (0..).step_by(ROWS_PER_TASK).zip(result.values_mut().chunks_mut(ROWS_PER_TASK * cols));
        parallel::for_each(tasks, |(top, block)| {
            for (left, panel) in (0..).step_by(TILE_COLS).zip(panels.chunks(depth)) {
                for (top, rows) in (top..).step_by(TILE_ROWS).zip(block.chunks_mut(TILE_ROWS * cols)) {
                    let factors = std::array::from_fn(|row| a.row((top + row).min(a.rows() - 1)));
                    let sums = Tile { factors, panel }.dispatch();
                    for (row, sums) in rows.chunks_mut(cols).zip(&sums) {
                        row[left..].iter_mut().zip(sums).for_each(|(to, &sum)| *to = sum);
                    }
                }
            }
        });
        result
    }
}

/// Some rows of the first matrix, and some of the second turned into columns.
struct Tile<'a> {
    factors: [&'a [f32]; TILE_ROWS],
    panel: &'a [[f32; TILE_COLS]],
}

impl SimdOp for Tile<'_> {
    type Output = [[f32; TILE_COLS]; TILE_ROWS];

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Self::Output {
        let (ops, factors) = (isa.f32(), self.factors.map(|row| &row[..self.panel.len()]));
        let mut result = [[0.0; TILE_COLS]; TILE_ROWS];
        for left in (0..TILE_COLS).step_by(2 * ops.len()) {
            let mut sums = [[ops.zero(); 2]; TILE_ROWS];
            for (at, line) in self.panel.iter().enumerate() {
                let line = [ops.load(&line[left..]), ops.load(&line[left + ops.len()..])];
                for (sums, factors) in sums.iter_mut().zip(factors) {
                    let factor = ops.splat(factors[at]);
                    *sums = [ops.mul_add(factor, line[0], sums[0]), ops.mul_add(factor, line[1], sums[1])];
                }
            }
            for (row, sums) in result.iter_mut().zip(sums) {
                ops.store(sums[0], &mut row[left..]);
                ops.store(sums[1], &mut row[left + ops.len()..]);
            }
        }
        result
    }
}
