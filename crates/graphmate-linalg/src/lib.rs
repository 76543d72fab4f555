//! Numeric kernels that know nothing of graphs.
//!
//! Every kernel runs on the caller's rayon pool, picks its vector instructions at run time, and gives
//! the same bits on any number of threads. Constructors check their input and return a [`ShapeError`].
//! Kernels take shapes that fit for granted and panic otherwise, as indexing a slice does.
//!
//! Dense products, dense transport and the eigensolvers need the `dense` feature.

mod assignment;
#[cfg(feature = "nalgebra")]
mod convert;
#[cfg(feature = "dense")]
pub mod eigen;
pub mod elementwise;
mod error;
mod matrix;
mod node_map;
pub mod parallel;
pub mod prefetch;
#[cfg(feature = "dense")]
mod product;
pub mod random;
mod rows;
#[cfg(feature = "dense")]
mod sandwich;
mod search;
pub mod simd;
mod sinkhorn;
mod sparse;
mod sparse_product;
mod tiled;
mod transport;

pub use assignment::max_weight_matching;
pub use error::ShapeError;
pub use matrix::Matrix;
pub use node_map::NodeMap;
#[cfg(feature = "dense")]
pub use product::{Operand, multiply};
pub use rows::Rows;
#[cfg(feature = "dense")]
pub use sandwich::sandwich_rows;
pub use search::{Best, Forest, Search, nearest_rows, top_k_products};
pub use sinkhorn::Sinkhorn;
pub use sparse::SparseMatrix;
pub use transport::DenseSinkhorn;
