//! The beliefs of one round, as neighbours hear them.

use graphmate_linalg::elementwise;

use super::model::Model;
use super::state::State;
use super::table::{Table, both_sides, per_node};

pub(super) struct Voices<'a> {
    pub(super) beliefs: &'a Table,
    /// Each node's belief that it has a counterpart.
    pub(super) mass: [Vec<f32>; 2],
    /// How much a node outweighs, when its edge to a neighbour is conserved, the case that it is not.
    /// Divide by the degree of the neighbour's partner.
    pub(super) lift: [Vec<f32>; 2],
    /// The log-likelihood ratio of an unlocked node's pairs if none of its edges is conserved.
    pub(super) against: [Vec<f32>; 2],
}

impl<'a> Voices<'a> {
    pub(super) fn new(model: &Model<'_>, state: &'a State, mass: [Vec<f32>; 2]) -> Self {
        let edges = &model.edges;
        let miss = |side: usize, node: usize| {
            1.0 - edges.conserved[side] * edges.habit(side, node).own * mass[side][node]
        };
        let lift = both_sides(|side| {
            let graph = model.graphs[side];
            let scale = edges.conserved[side] * 2.0 * graph.edge_count() as f32;
            per_node(graph.node_count(), |node| {
                scale * edges.habit(side, node).partner
                    / (graph.degree(node as u32).max(1) as f32 * miss(side, node))
            })
        });
        let against = both_sides(|side| {
            let graph = model.graphs[side];
            let mut misses = per_node(graph.node_count(), |node| miss(side, node));
            elementwise::ln(&mut misses);
            per_node(graph.node_count(), |node| {
                let around = if state.locked[side][node] { &[] } else { graph.neighbors(node as u32) };
                around.iter().map(|&neighbor| misses[neighbor as usize]).sum()
            })
        });
        Self { beliefs: &state.beliefs, mass, lift, against }
    }
}
