//! Asking for memory before it is needed. On a large graph, a round mostly waits for it otherwise.

use graphmate_graph::Graph;
use graphmate_linalg::prefetch::{row, start};

use crate::support::table::Table;

/// A node with more neighbours keeps the memory busy by itself.
const MOST_NEIGHBORS: usize = 32;
/// The work on this many nodes outlasts a read.
const STEP: usize = 3;
/// Smaller graphs stay in the cache.
pub(crate) const LEAST_NODES: usize = 50_000;

/// For a loop over a graph's nodes that reads the beliefs of each one's neighbours. Each read depends on
/// the one before, so the three steps are taken for three different nodes after `node`, if they are `due`.
#[inline(always)]
pub(crate) fn neighbors_beliefs(
    (graph, beliefs): (&Graph, &Table),
    node: usize,
    due: impl Fn(usize) -> bool,
    about_neighbor: impl Fn(u32),
    about_partner: impl Fn(u32),
) {
    if graph.node_count() < LEAST_NODES {
        return;
    }
    let around = |ahead: usize| {
        let is_due = node + ahead < graph.node_count() && due(node + ahead);
        let around = if is_due { graph.neighbors((node + ahead) as u32) } else { &[] };
        around.iter().rev().take(MOST_NEIGHBORS).copied()
    };
    around(3 * STEP).for_each(|neighbor| start(beliefs, neighbor));
    around(2 * STEP).for_each(|neighbor| row(beliefs, neighbor));
    for neighbor in around(STEP) {
        about_neighbor(neighbor);
        beliefs.row(neighbor as usize).iter().for_each(|entry| about_partner(entry.0));
    }
}

/// The same, for a loop over the source nodes that reads the neighbours of each one's `candidates`.
#[inline(always)]
pub(crate) fn candidates_neighbors<C: Iterator<Item = u32>>(
    [sources, targets]: [&Graph; 2],
    node: usize,
    candidates: impl Fn(usize) -> C,
    about_candidate: impl Fn(u32),
) {
    if targets.node_count() >= LEAST_NODES && node + 2 * STEP < sources.node_count() {
        candidates(node + 2 * STEP).for_each(|target| start(targets.neighbor_rows(), target));
        for target in candidates(node + STEP) {
            row(targets.neighbor_rows(), target);
            about_candidate(target);
        }
    }
}
