//! What each node adds to its neighbours' pairs in one round.

use graphmate_graph::{Graph, Side};
use graphmate_linalg::elementwise;

use super::EdgeModel;
use crate::support::table::{Table, both_sides, per_node};

/// The parts of the likelihood that depend on one node alone.
pub(crate) struct Lifts<'a> {
    pub(crate) beliefs: &'a Table,
    /// Those of them that are not locked, between the leaders of twins.
    pub(crate) open: &'a Table,
    /// Each node's belief that it has a counterpart.
    pub(crate) mass: [Vec<f32>; 2],
    /// How much a node outweighs, when its edge to a neighbour is conserved, the case that it is not.
    /// Divide by the degree of the neighbour's partner.
    pub(crate) lift: [Vec<f32>; 2],
    /// The log-likelihood ratio of a node's pairs if none of its edges is conserved, if it has room for any.
    pub(crate) against: [Vec<f32>; 2],
}

impl<'a> Lifts<'a> {
    pub(crate) fn new(
        graphs: [&Graph; 2],
        edges: &EdgeModel<'_>,
        [beliefs, open]: [&'a Table; 2],
        mass: [Vec<f32>; 2],
        room: &[Vec<u32>; 2],
    ) -> Self {
        let miss = |side: Side, node: usize| {
            1.0 - edges.conserved[side] * edges.rates(side, node).own * mass[side][node]
        };
        let lift = both_sides(|side| {
            let graph = graphs[side];
            let scale = edges.conserved[side] * 2.0 * graph.edge_count() as f32;
            per_node(graph.node_count(), |node| {
                let degree = graph.degree(node as u32).max(1) as f32;
                scale * edges.rates(side, node).partner / (degree * miss(side, node))
            })
        });
        let against = both_sides(|side| {
            let graph = graphs[side];
            let mut misses = per_node(graph.node_count(), |node| miss(side, node));
            elementwise::ln(&mut misses);
            per_node(graph.node_count(), |node| {
                let around = if room[side][node] == 0 { &[] } else { graph.neighbors(node as u32) };
                let entries = graph.neighbor_rows().span(node).zip(around);
                entries
                    .map(|(entry, &neighbor)| edges.severity(side, entry) * misses[neighbor as usize])
                    .sum()
            })
        });
        Self { beliefs, open, mass, lift, against }
    }
}
