//! Dense products. The work is cut up by shape alone, so the thread count never changes a sum.

use faer::{Accum, MatMut, MatRef, Par};

use crate::{Matrix, parallel, simd};

const ROWS_PER_TASK: usize = 384;
/// A product with few rows and a long inner dimension is cut along that dimension instead.
const DEPTH_PER_TASK: usize = 1024;
const MAX_DEPTH_TASKS: usize = 16;

/// A matrix or its transpose, as a factor of a product.
#[derive(Debug, Clone, Copy)]
pub struct Operand<'a>(MatRef<'a, f32>);

impl<'a> From<&'a Matrix> for Operand<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        Self(MatRef::from_row_major_slice(matrix.values(), matrix.rows(), matrix.cols()))
    }
}

impl Operand<'_> {
    /// The transpose, without a copy.
    pub fn transposed(self) -> Self {
        Self(self.0.transpose())
    }

    /// The product `self * right`, in a new matrix.
    pub fn times<'a>(self, right: impl Into<Operand<'a>>) -> Matrix {
        let mut product = Matrix::default();
        multiply(&mut product, self, right.into(), false);
        product
    }
}

impl Matrix {
    /// The transpose as a factor of a product, without a copy.
    pub fn t(&self) -> Operand<'_> {
        Operand::from(self).transposed()
    }

    /// The product `self * right`.
    pub fn times<'a>(&self, right: impl Into<Operand<'a>>) -> Self {
        Operand::from(self).times(right)
    }
}

/// Sets `product` to `left * right`, reusing its allocation, or adds to it if `accumulate` is set.
pub fn multiply(product: &mut Matrix, left: Operand<'_>, right: Operand<'_>, accumulate: bool) {
    let (left, right) = (left.0, right.0);
    let (rows, depth, cols) = (left.nrows(), left.ncols(), right.ncols());
    assert_eq!(depth, right.nrows(), "inner dimensions differ");
    if accumulate {
        assert_eq!((product.rows(), product.cols()), (rows, cols), "the sum has another shape");
    }
    product.reshape(rows, cols);
    if rows * cols == 0 {
        return;
    }
    if rows <= ROWS_PER_TASK && depth >= 2 * DEPTH_PER_TASK.max(cols) {
        let step = depth.div_ceil((depth / DEPTH_PER_TASK).min(MAX_DEPTH_TASKS));
        let part = |start: usize| {
            let (len, mut part) = (step.min(depth - start), vec![0.0; rows * cols]);
            multiply_block(&mut part, left.subcols(start, len), right.subrows(start, len), false);
            part
        };
        let parts = parallel::map((0..depth).step_by(step), part);
        if !accumulate {
            product.values_mut().fill(0.0);
        }
        parts.iter().for_each(|part| simd::add_scaled(product.values_mut(), 1.0, part));
    } else {
        parallel::for_each(
            product.values_mut().chunks_mut(ROWS_PER_TASK * cols).enumerate(),
            |(task, block)| {
                multiply_block(
                    block,
                    left.subrows(task * ROWS_PER_TASK, block.len() / cols),
                    right,
                    accumulate,
                );
            },
        );
    }
}

/// One single-threaded product into a row-major block.
fn multiply_block(block: &mut [f32], left: MatRef<f32>, right: MatRef<f32>, accumulate: bool) {
    let block = MatMut::from_row_major_slice_mut(block, left.nrows(), right.ncols());
    let mode = if accumulate { Accum::Add } else { Accum::Replace };
    faer::linalg::matmul::matmul(block, mode, left, right, 1.0, Par::Seq);
}
