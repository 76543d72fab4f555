//! Constant matrices that many passes share.

use std::sync::{Arc, OnceLock};

use graphmate_graph::{FeatureValues, Features};
use graphmate_linalg::{Matrix, SparseMatrix};

use crate::GnnError;

/// Dense features with at most this share of non-zero values are faster as sparse ones.
const SPARSE_SHARE: f64 = 0.1;

/// A dense or sparse constant for [`Tape::input`](crate::Tape::input). Clones share the values.
#[derive(Debug, Clone)]
pub struct Input(Arc<Storage>);

#[derive(Debug)]
enum Storage {
    Dense(Matrix),
    /// With its zeros written out, if an operation has asked for that.
    Sparse(Operator, OnceLock<Matrix>),
}

impl Input {
    /// Rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        match &*self.0 {
            Storage::Dense(matrix) => (matrix.rows(), matrix.cols()),
            Storage::Sparse(sparse, _) => sparse.shape(),
        }
    }

    /// The values, if they are stored sparse.
    pub fn sparse(&self) -> Option<&Operator> {
        match &*self.0 {
            Storage::Dense(_) => None,
            Storage::Sparse(sparse, _) => Some(sparse),
        }
    }

    /// The given rows, in the given order and the same storage.
    pub fn select_rows(&self, rows: &[u32]) -> Result<Self, GnnError> {
        GnnError::check_indices("row", rows.iter().copied(), self.shape().0)?;
        Ok(match &*self.0 {
            Storage::Dense(matrix) => matrix.select_rows(rows).into(),
            Storage::Sparse(sparse, _) => sparse.matrix().select_rows(rows).into(),
        })
    }

    /// The values with their zeros. Sparse ones are written out on the first call, and kept.
    pub fn dense(&self) -> &Matrix {
        match &*self.0 {
            Storage::Dense(matrix) => matrix,
            Storage::Sparse(sparse, dense) => dense.get_or_init(|| sparse.matrix().to_dense()),
        }
    }
}

impl From<Matrix> for Input {
    fn from(matrix: Matrix) -> Self {
        Self(Arc::new(Storage::Dense(matrix)))
    }
}

impl From<SparseMatrix> for Input {
    fn from(matrix: SparseMatrix) -> Self {
        Self(Arc::new(Storage::Sparse(matrix.into(), OnceLock::new())))
    }
}

/// Chooses the storage by the share of zeros, so a result does not depend on how the features came.
impl From<&Features> for Input {
    fn from(features: &Features) -> Self {
        let non_zero = match features.values() {
            FeatureValues::Dense(matrix) => matrix.values().iter().filter(|&&value| value != 0.0).count(),
            FeatureValues::Sparse(matrix) => matrix.triplets().filter(|entry| entry.2 != 0.0).count(),
        };
        if non_zero as f64 <= SPARSE_SHARE * features.node_count() as f64 * features.width() as f64 {
            features.to_sparse().into_owned().into()
        } else {
            features.to_dense().into_owned().into()
        }
    }
}

/// A constant sparse matrix for [`Tape::propagate`](crate::Tape::propagate). Clones share the values.
#[derive(Debug, Clone)]
pub struct Operator {
    matrix: Arc<SparseMatrix>,
    symmetric: bool,
}

impl Operator {
    /// For a matrix that is known to be its own transpose, which makes gradients faster.
    pub(crate) fn symmetric(matrix: SparseMatrix) -> Self {
        Self { matrix: Arc::new(matrix), symmetric: true }
    }

    /// The values.
    pub fn matrix(&self) -> &SparseMatrix {
        &self.matrix
    }

    /// Rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.matrix.rows(), self.matrix.cols())
    }

    pub(crate) fn multiply_transposed(&self, product: &mut Matrix, dense: &Matrix, accumulate: bool) {
        if self.symmetric {
            self.matrix.multiply(product, dense, accumulate);
        } else {
            self.matrix.multiply_transposed(product, dense, accumulate);
        }
    }
}

impl From<SparseMatrix> for Operator {
    fn from(matrix: SparseMatrix) -> Self {
        Self { matrix: Arc::new(matrix), symmetric: false }
    }
}
