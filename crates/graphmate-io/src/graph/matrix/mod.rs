//! Adjacency matrices, in every format.

mod entries;
pub(super) mod held;
pub(super) mod market;
pub(super) mod npy;
pub(super) mod npz;
pub(super) mod table;
