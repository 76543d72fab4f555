//! The crate's types against brute force.

mod alignment;
mod attributes;
mod features;
mod generators;
mod links;
#[cfg(feature = "petgraph")]
mod mapped;
mod noise;
mod structure;

use graphmate_graph::Graph;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn config() -> ProptestConfig {
    ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

/// A node count and weighted edges, with loops and repeats among them.
fn edge_lists() -> impl Strategy<Value = (usize, Vec<(u32, u32, f32)>)> {
    (1..14u32).prop_flat_map(|nodes| {
        let edge = (0..nodes, 0..nodes, (1..9u8).prop_map(f32::from));
        (Just(nodes as usize), prop::collection::vec(edge, 0..50))
    })
}

fn graphs() -> impl Strategy<Value = Graph> {
    edge_lists().prop_map(|(nodes, edges)| Graph::from_weighted_edges(nodes, edges).unwrap())
}

fn weight(graph: &Graph, a: u32, b: u32) -> Option<f32> {
    graph.weighted_neighbors(a).find(|neighbor| neighbor.0 == b).map(|neighbor| neighbor.1)
}
