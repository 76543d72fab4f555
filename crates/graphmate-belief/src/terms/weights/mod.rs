//! What the weights of two nodes' edges say at full precision, wherever those edges lead.
//!
//! Both terms here are left out unless they single out pairs on their own, or the graphs are so dense that
//! nothing else can. Rough weights are already served by the levels of the conserved edges.

mod landmarks;
mod near_equals;
mod profiles;

use graphmate_graph::{Graph, Rows};

pub(super) use self::near_equals::add as add_near_equals;
pub(super) use self::profiles::add as add_profiles;
use crate::given::Given;

/// Whether both graphs have weights, and they differ.
fn are_telling(given: &Given<'_>) -> bool {
    let differ = |graph: &&Graph| {
        let mut weights = graph.nodes().filter_map(|node| graph.weights(node)).flatten();
        weights.next().is_some_and(|first| weights.any(|weight| weight != first))
    };
    given.graphs.iter().all(differ)
}

/// Each node's weights in rising order, each as its rank among the `sorted` ones: the number of smaller
/// ones, and the number of its equals.
fn ranked(graph: &Graph, sorted: &[u32]) -> Rows<[u32; 2]> {
    Rows::build(graph.node_count(), |node, row| {
        row.extend(graph.weighted_neighbors(node as u32).map(|(_, weight)| {
            let below = sorted.partition_point(|&other| other < key(weight));
            let is_single = sorted.get(below + 1) != Some(&key(weight));
            let equals =
                if is_single { 1 } else { sorted[below..].partition_point(|&other| other == key(weight)) };
            [below as u32, equals as u32]
        }));
        row.sort_unstable();
    })
}

/// The [`key`] of each edge of some graphs, in rising order.
fn sorted(graphs: &[&Graph]) -> Vec<u32> {
    let mut keys: Vec<u32> =
        graphs.iter().flat_map(|graph| graph.weighted_edges()).map(|edge| key(edge.2)).collect();
    keys.sort_unstable();
    keys
}

/// The bits of positive floats rise with them.
fn key(weight: f32) -> u32 {
    weight.abs().to_bits()
}
