//! How large a graph may be.

/// The most nodes that a graph may have.
pub const MAX_NODES: usize = 200_000_000;

/// The most edges that a generator, or added noise, may be asked for.
pub const MAX_EDGES: usize = 2_000_000_000;
