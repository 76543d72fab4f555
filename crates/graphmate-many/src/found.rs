//! The result.

use graphmate_graph::{Groups, StopReason, Verdict};

/// What [`Many`](crate::Many) found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ManyAlignment {
    /// Every node is in one, be it alone. Those with the most members come first.
    pub groups: Groups,
    /// For each graph, whether it corresponds to others.
    pub verdicts: Vec<Verdict>,
    /// The sets of graphs that correspond, the largest first. A graph that corresponds to none is a set alone.
    pub families: Vec<Vec<u32>>,
    /// Whether the groups had settled.
    pub stop_reason: StopReason,
}
