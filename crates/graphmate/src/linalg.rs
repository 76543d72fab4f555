//! Matrices, searches, balancing and eigensolvers, which know nothing of graphs.
//!
//! Each runs on the caller's rayon pool, and gives the same bits on any number of threads. Constructors
//! check their input. The rest take shapes that fit for granted and panic otherwise, as indexing does.

#[cfg(feature = "dense")]
pub use graphmate_linalg::{DenseSinkhorn, Operand, eigen, multiply};
pub use graphmate_linalg::{
    Forest, Matrix, Rows, Search, ShapeError, Sinkhorn, SparseMatrix, nearest_rows, random, top_k_products,
};
