//! Adjacency matrices, in every format.

mod entries;
pub(super) mod market;
pub(super) mod npy;
pub(super) mod npz;
pub(super) mod table;
