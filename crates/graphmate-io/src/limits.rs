//! The sizes past which a file is refused.

pub use graphmate_graph::MAX_NODES;

use crate::Cause;

/// The most edges that a file may list, repeats included.
pub const MAX_EDGES: usize = graphmate_graph::generate::MAX_EDGES;
/// The most nodes that a matrix may declare beyond two for each of its entries. Such nodes cost memory,
/// but no bytes of the file.
pub const MAX_UNLISTED_NODES: usize = 2_000_000;
/// The most bytes in one line, or in one XML tag or text.
pub const MAX_LINE_BYTES: usize = 16 << 20;
/// The most cells in one row of a table.
pub const MAX_ROW_CELLS: usize = 500_000;
/// The deepest nesting of XML elements.
pub const MAX_XML_DEPTH: usize = 256;
/// The most feature columns.
pub const MAX_FEATURE_COLUMNS: usize = 1 << 24;

/// A size as a `usize`, if it is within its limit.
pub(crate) fn within(what: &'static str, size: u64, limit: usize) -> Result<usize, Cause> {
    if size <= limit as u64 { Ok(size as usize) } else { Err(Cause::PastLimit { what, size, limit }) }
}
