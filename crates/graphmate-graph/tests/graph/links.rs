//! Directed, typed and signed edges, against a map of all edges.

use std::collections::BTreeMap;

use graphmate_graph::{Edge, EdgeSchema, Graph, GraphBuilder, GraphError, Repeats};
use proptest::prelude::*;

const NODES: u32 = 7;
const TYPES: [&str; 3] = ["a", "b", "c"];

type Key = (u32, u32, bool, u32);

fn edges() -> impl Strategy<Value = Vec<Edge>> {
    let edge = (0..NODES, 0..NODES, any::<bool>(), 0..3u32, -4..5i8);
    let edge = edge.prop_map(|(from, to, directed, relation, weight)| Edge {
        from,
        to,
        directed,
        relation,
        weight: weight.into(),
    });
    prop::collection::vec(edge, 0..40)
}

fn merged(edges: impl IntoIterator<Item = Edge>, repeats: Repeats) -> BTreeMap<Key, f32> {
    let mut all = BTreeMap::new();
    for Edge { from, to, directed, relation, weight } in edges.into_iter().filter(|edge| edge.from != edge.to)
    {
        let (from, to) = if directed { (from, to) } else { (from.min(to), from.max(to)) };
        let merge = |old: &mut f32| match repeats {
            Repeats::Sum => *old += weight,
            _ if (weight.abs(), weight) > (old.abs(), *old) => *old = weight,
            _ => {}
        };
        all.entry((from, to, directed, relation)).and_modify(merge).or_insert(weight);
    }
    all
}

fn typed(edges: &[Edge], repeats: Repeats) -> Graph {
    let schema = EdgeSchema::default().with_relations(TYPES.into_iter().collect()).with_weights(true);
    Graph::from_typed_edges(NODES as usize, edges.iter().copied(), schema.with_repeats(repeats)).unwrap()
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn every_edge_is_kept_once_and_seen_from_both_ends(edges in edges(), sum: bool) {
        let repeats = if sum { Repeats::Sum } else { Repeats::Largest };
        let (graph, expected) = (typed(&edges, repeats), merged(edges, repeats));
        prop_assert_eq!(graph.typed_edge_count(), expected.len());
        prop_assert_eq!(&merged(graph.typed_edges(), Repeats::Sum), &expected);
        for (a, b, weight) in graph.weighted_edges() {
            let between = expected.iter().filter(|(key, _)| (key.0.min(key.1), key.0.max(key.1)) == (a, b));
            prop_assert_eq!(Some(weight), between.map(|(_, weight)| weight.abs()).reduce(f32::max));
            let mirrored = |link: graphmate_graph::Link| {
                graph.links_between(b, a).any(|back| back.label == link.label.reversed() && back.weight == link.weight)
            };
            prop_assert!(graph.links_between(a, b).all(mirrored));
        }
    }

    #[test]
    fn a_subgraph_and_the_simpler_views_keep_the_rest(edges in edges()) {
        let graph = typed(&edges, Repeats::Largest);
        let changed = |change: &dyn Fn(Edge) -> Option<Edge>| {
            merged(edges.iter().copied().filter_map(change), Repeats::Largest)
        };
        let all = |graph: Graph| merged(graph.typed_edges(), Repeats::Sum);
        let kept = [5, 0, 3, 6];
        let place = |node| kept.iter().position(|&other| other == node).map(|at| at as u32);
        prop_assert_eq!(
            all(graph.subgraph(&kept).unwrap()),
            changed(&|edge| Some(Edge { from: place(edge.from)?, to: place(edge.to)?, ..edge }))
        );
        prop_assert_eq!(all(graph.clone().undirected()), changed(&|edge| Some(Edge { directed: false, ..edge })));
        prop_assert_eq!(all(graph.clone().untyped()), changed(&|edge| Some(Edge { relation: 0, ..edge })));
        let unsigned = edges.iter().map(|edge| (edge.from, edge.to, edge.weight.abs()));
        prop_assert_eq!(graph.plain(), Graph::from_weighted_edges(NODES as usize, unsigned).unwrap());
    }

    #[test]
    fn builders_give_one_graph_however_the_edges_are_shared_out(edges in edges(), cut in 0..40usize) {
        let fill = |edges: &mut dyn Iterator<Item = &Edge>| {
            let mut builder = GraphBuilder::default();
            builder.add_node("0");
            for Edge { from, to, directed, relation, weight } in edges {
                let relation = ["z", "", "y"][*relation as usize];
                builder.add_typed_edge(&from.to_string(), &to.to_string(), *directed, Some(relation), Some(*weight)).unwrap();
            }
            builder
        };
        let whole = fill(&mut edges.iter()).build().unwrap();
        let mut parts = fill(&mut edges.iter().skip(cut).rev());
        parts.merge(fill(&mut edges.iter().take(cut)));
        prop_assert_eq!(&parts.build().unwrap(), &whole);
        prop_assert_eq!(whole.0.typed_edge_count(), merged(edges, Repeats::Largest).len());
    }
}

#[test]
fn edges_with_nothing_special_make_a_plain_graph() {
    let edges = [Edge::undirected(0, 1), Edge::undirected(2, 1)];
    let graph = Graph::from_typed_edges(3, edges, EdgeSchema::default()).unwrap();
    assert_eq!(graph, Graph::from_edges(3, [(0, 1), (1, 2)]).unwrap());
}

#[test]
fn bad_edges_are_named() {
    let build = |edge| Graph::from_typed_edges(2, [edge], EdgeSchema::default());
    let edge = Edge::directed(0, 1);
    assert_eq!(build(Edge { to: 2, ..edge }), Err(GraphError::UnknownNode { node: 2, nodes: 2 }));
    assert_eq!(
        build(Edge { relation: 1, ..edge }),
        Err(GraphError::UnknownRelation { relation: 1, relations: 1 })
    );
    assert_eq!(build(Edge { weight: f32::INFINITY, ..edge }), Err(GraphError::InfiniteWeight(f32::INFINITY)));
}
