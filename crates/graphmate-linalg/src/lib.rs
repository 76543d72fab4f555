//! Numeric kernels that know nothing of graphs.
//!
//! Every kernel runs on the caller's rayon pool, picks its vector instructions at run time, and gives
//! the same bits on any number of threads. Constructors check their input and return a [`ShapeError`].
//! Kernels take shapes that fit for granted and panic otherwise, as indexing a slice does.

mod assignment;
#[cfg(feature = "nalgebra")]
mod convert;
pub mod eigen;
pub mod elementwise;
mod error;
mod matrix;
mod nearest;
pub mod prefetch;
mod product;
pub mod random;
mod rows;
mod sandwich;
pub mod simd;
mod sinkhorn;
mod sparse;
mod sparse_product;
mod transport;

pub use assignment::max_weight_matching;
pub use error::ShapeError;
pub use matrix::Matrix;
pub use nearest::{Best, nearest_rows, top_k_products};
pub use product::{Operand, multiply};
pub use rows::Rows;
pub use sandwich::sandwich_rows;
pub use sinkhorn::Sinkhorn;
pub use sparse::SparseMatrix;
pub use transport::DenseSinkhorn;
