//! Adjacency matrices, in every format.

pub(super) mod entries;
pub(super) mod market;
pub(super) mod npy;
pub(super) mod npz;
pub(super) mod table;
