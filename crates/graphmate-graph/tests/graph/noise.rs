use std::collections::BTreeSet;

use graphmate_graph::{Graph, GraphError, Noise, generate};
use proptest::prelude::*;

use crate::{config, graphs, weight};

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_copy_differs_by_exactly_the_shares_asked_for(
        graph in graphs(),
        (remove_edges, add_edges, remove_nodes) in (0.0..=1.0, 0.0..1.0, 0.0..=1.0),
        seed: u64,
    ) {
        let noise = Noise { remove_edges, add_edges, remove_nodes, seed };
        let count = |share: f64, of: usize| (share * of as f64).round() as usize;
        let truth = Noise { add_edges: 0.0, ..noise }.apply(&graph).unwrap().truth;
        prop_assert_eq!(truth.len(), (graph.node_count() - count(remove_nodes, graph.node_count())).max(1));
        let pairs = || truth.iter().flat_map(|a| truth.iter().map(move |b| (a, b))).filter(|(a, b)| a < b);
        let before = pairs().filter(|(a, b)| graph.has_edge(a.0, b.0)).count();
        let Ok(copy) = noise.apply(&graph) else {
            prop_assert!(count(add_edges, before) > pairs().count() - before);
            return Ok(());
        };
        prop_assert_eq!(&copy.truth, &truth);
        let (mut removed, mut added) = (0, 0);
        for (a, b) in pairs() {
            match (weight(&graph, a.0, b.0), weight(&copy.graph, a.1, b.1)) {
                (Some(_), None) => removed += 1,
                (None, Some(_)) => added += 1,
                (old, new) => prop_assert_eq!(old, new),
            }
        }
        prop_assert_eq!((removed, added), (count(remove_edges, before), count(add_edges, before)));
    }
}

#[test]
fn neither_names_nor_positions_give_the_truth_away() {
    let names = (0..300).map(|node| format!("n{node}")).collect();
    let graph = generate::path(300).unwrap().with_names(names).unwrap();
    let copy = Noise::default().apply(&graph).unwrap();
    assert!(copy.graph.nodes().all(|node| graph.find(&copy.graph.name(node)).is_none()));
    assert!(copy.truth.iter().filter(|(a, b)| a == b).count() < 6);
    assert!(!copy.graph.is_weighted());
}

#[test]
fn added_edges_can_fill_the_graph_but_no_more() {
    let path = generate::path(6).unwrap();
    let add = |add_edges| Noise { add_edges, ..Noise::default() }.apply(&path).map(|copy| copy.graph);
    assert_eq!(add(2.0), generate::clique(6));
    for bad in [2.2, -1.0, f64::NAN] {
        assert!(matches!(add(bad), Err::<Graph, _>(GraphError::Parameter(_))));
    }
}

/// Each edge as its ends, under `rename`, and its type's name.
fn facts(graph: &Graph, rename: impl Fn(u32) -> u32) -> BTreeSet<(u32, u32, &str)> {
    let name = |relation| graph.relations().map_or("", |names| names.get(relation));
    graph.typed_edges().map(|edge| (rename(edge.from), rename(edge.to), name(edge.relation))).collect()
}

#[test]
fn copies_and_unions_keep_directions_and_types() {
    let plain = generate::erdos_renyi(400, 5.0, 1).unwrap();
    let graph = generate::random_directions(&generate::random_types(&plain, 4, 1).unwrap(), 1);
    assert_eq!(graph.clone().plain(), plain);
    let is_near = |count: usize, share: f64, of: usize| (count as f64 / of as f64 - share).abs() < 0.06;
    let edges = graph.typed_edge_count();
    assert!(is_near(graph.typed_edges().filter(|edge| edge.from < edge.to).count(), 0.5, edges));
    assert!(is_near(graph.typed_edges().filter(|edge| edge.relation == 3).count(), 0.25, edges));

    let copy = Noise { remove_edges: 0.2, add_edges: 0.5, ..Noise::default() }.apply(&graph).unwrap();
    let (before, after) =
        (facts(&graph, |node| copy.truth[node as usize].1), facts(&copy.graph, |node| node));
    let (removed, added) = (&before - &after, &after - &before);
    assert_eq!([removed.len(), added.len()], [0.2, 0.5].map(|share| (share * edges as f64).round() as usize));
    assert!(is_near(added.iter().filter(|fact| fact.0 < fact.1).count(), 0.5, added.len()));
    assert!(is_near(added.iter().filter(|fact| fact.2 == "t3").count(), 0.25, added.len()));

    let union = generate::disjoint_union(&[&plain, &graph, &copy.graph]).unwrap();
    let parts =
        [facts(&plain, |node| node), facts(&graph, |node| node + 400), facts(&copy.graph, |node| node + 800)];
    assert!(facts(&union, |node| node).iter().eq(parts.iter().flatten()));
    assert_eq!(union.relations().map(|names| names.len()), Some(5));
}
