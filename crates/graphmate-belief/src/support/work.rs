//! Limits for the exact searches, which could take exponential time. A unit of work is a look at one edge.

/// So much work passes between two reports of progress.
pub(crate) const PER_REPORT: usize = 1 << 22;

/// The work that may be spent on a graph with this many nodes and edges together.
pub(crate) fn allowance(size: usize) -> usize {
    (64 * size).max(4 * PER_REPORT)
}
