//! The sizes past which a file is refused.

pub use graphmate_graph::MAX_NODES;
use graphmate_graph::ParameterError;

use crate::Cause;

/// The most edges that a file may list, repeats included.
pub const MAX_EDGES: usize = graphmate_graph::generate::MAX_EDGES;
/// The most nodes that a matrix may declare beyond two for each of its entries. Such nodes cost memory,
/// but no bytes of the file.
pub const MAX_UNLISTED_NODES: usize = 2_000_000;
/// The most bytes in one line, or in one XML tag or text, JSON node or edge, GML string or RDF term.
pub const MAX_LINE_BYTES: usize = 16 << 20;
/// The most cells in one row of a table.
pub const MAX_ROW_CELLS: usize = 500_000;
/// The deepest nesting of XML elements and of GML lists.
pub const MAX_DEPTH: usize = 256;
/// The most names that the attributes of a graph file's nodes, or of its edges, may have.
pub const MAX_ATTRIBUTES: usize = 10_000;
/// The most bytes of default values for each node and edge of a graph file, beyond [`FREELY_UNPACKED_BYTES`].
pub const MAX_DEFAULT_BYTES: usize = 2_000;
/// The most nodes times attributes that may be taken as features.
pub const MAX_ATTRIBUTE_CELLS: usize = 1 << 29;
/// How many times its size a packed file may unpack to, beyond [`FREELY_UNPACKED_BYTES`]. One layer of
/// gzip or zip cannot reach it.
pub const MAX_EXPANSION: usize = 2_000;
/// What any packed file may unpack to.
pub const FREELY_UNPACKED_BYTES: usize = 64 << 20;
/// The most layers of compression or archive around one file.
pub const MAX_PACKINGS: usize = 3;
/// The most memory that an xz or zstd file may ask for to be unpacked.
pub const MAX_WINDOW_BYTES: usize = 256 << 20;
/// The most bytes in a zip archive or a workbook, packed or unpacked, since they are held in memory.
pub const MAX_HELD_BYTES: usize = u32::MAX as usize;
/// The most bytes in an XML entity, a prefix of SSSOM or an id of OBO.
pub const MAX_ENTITY_BYTES: usize = 4 << 10;
/// How many times its size an RDF file may be with its prefixes and entities written out, beyond
/// [`FREELY_UNPACKED_BYTES`].
pub const MAX_ABBREVIATION: usize = 200;
/// How many times its statements an RDF file may have with each shared blank node copied to all that it
/// describes, beyond [`FREE_STEPS_THROUGH_BLANKS`].
pub const MAX_STEPS_A_STATEMENT: usize = 50;
/// How many statements any RDF file may then have.
pub const FREE_STEPS_THROUGH_BLANKS: usize = 2_000_000;
/// The most feature columns.
pub const MAX_FEATURE_COLUMNS: usize = 1 << 24;

/// The most ranked candidates that may be asked for, over all nodes.
pub const MAX_CANDIDATES: usize = 500_000_000;

/// An error if the best `top_k` targets of each source are more than [`MAX_CANDIDATES`]. Call it before
/// the work that would list them.
pub fn check_top_k(top_k: usize, [sources, targets]: [usize; 2]) -> Result<(), ParameterError> {
    let fits = top_k <= MAX_NODES && sources.saturating_mul(top_k.min(targets)) <= MAX_CANDIDATES;
    ParameterError::check("top_k", top_k as f64, fits, "small enough to list at most 500 million candidates")
}

/// A size as a `usize`, if it is within its limit.
pub(crate) fn within(what: &'static str, size: u64, limit: usize) -> Result<usize, Cause> {
    if size <= limit as u64 { Ok(size as usize) } else { Err(Cause::PastLimit { what, size, limit }) }
}
