//! Directions, types, signs and kinds.

use graphmate_graph::{Edge, EdgeSchema, Graph, Kinds, generate};
use graphmate_problem::Problem;

use crate::{Copies, align, confident, noise};

fn changed(graph: &Graph, types: &[&str], change: impl Fn(Edge) -> Edge) -> Graph {
    let schema = EdgeSchema::default()
        .with_weights(graph.is_weighted())
        .with_relations(types.iter().copied().collect());
    Graph::from_typed_edges(graph.node_count(), graph.typed_edges().map(change).collect::<Vec<_>>(), schema)
        .unwrap()
}

#[test]
fn types_help_under_other_names_and_stated_the_other_way_round() {
    let plain = generate::chung_lu(1500, 3.5, 2.3, 7).unwrap();
    let copies = Copies::new(
        &generate::random_types(&generate::random_directions(&plain, 1), 4, 2).unwrap(),
        0.05,
        0.0,
    );
    let source = changed(&copies.graphs[0], &["a", "b", "c", "d"], |edge| edge);
    let turned =
        |edge: Edge| if edge.relation == 2 { Edge { from: edge.to, to: edge.from, ..edge } } else { edge };
    let alignment = align(&Problem::new(source, changed(&copies.graphs[1], &["A", "B", "C", "D"], turned)));
    let untyped =
        copies.hits(&Problem::new(copies.graphs[0].clone().plain(), copies.graphs[1].clone().plain()));
    let typed = copies.truth.ranking(&alignment).hits_at(1);
    assert!(typed > untyped + 0.04, "{typed} against {untyped}");
    confident(&copies.truth, &alignment);

    let relations = alignment.findings().relations.iter().filter(|relation| relation.shares[0] > 0.9);
    let mut found: Vec<_> = relations
        .map(|relation| (relation.names.clone().map(Option::unwrap).concat(), relation.reversed))
        .collect();
    found.sort();
    assert_eq!(
        found,
        [("aA", false), ("bB", false), ("cC", true), ("dD", false)]
            .map(|(names, reversed)| (names.into(), reversed))
    );
}

#[test]
fn meaningless_types_and_directions_cost_next_to_nothing() {
    let copies = Copies::new(&generate::chung_lu(2000, 5.0, 2.3, 7).unwrap(), 0.08, 0.0);
    let plain = copies.hits(&copies.problem());
    for types in [3, 100_000] {
        let [source, target] = [0, 1].map(|side| {
            generate::random_types(
                &generate::random_directions(&copies.graphs[side], side as u64),
                types,
                side as u64,
            )
            .unwrap()
        });
        let labelled = copies.hits(&Problem::new(source, target));
        assert!(labelled > plain - 0.01, "{labelled} against {plain} with {types} types");
    }
}

#[test]
fn a_direction_a_type_a_sign_or_a_weight_of_one_layer_breaks_the_symmetry_of_a_path() {
    let edge =
        |from: u32, relation: u32, weight: f32| Edge { relation, weight, ..Edge::undirected(from, from + 1) };
    for edges in [
        vec![Edge::directed(0, 1), Edge::directed(1, 2)],
        vec![edge(0, 0, 1.0), edge(1, 1, 1.0)],
        vec![edge(0, 0, 0.8), edge(1, 0, -0.8)],
        vec![edge(0, 0, 1.0), edge(0, 1, 5.0), edge(1, 0, 5.0), edge(1, 1, 1.0)],
    ] {
        let schema =
            EdgeSchema::default().with_weights(true).with_relations(["wire", "pipe"].into_iter().collect());
        let copies = Copies::new(&Graph::from_typed_edges(3, edges.clone(), schema).unwrap(), 0.0, 0.0);
        assert_eq!(confident(&copies.truth, &align(&copies.problem())).right, 3, "{edges:?}");
    }
}

#[test]
fn swapped_kinds_pair_the_halves_of_one_graph() {
    let half = generate::power_law(200, 3).unwrap();
    let side = |shift: u32| {
        half.edges()
            .filter(move |&(a, b)| noise(shift.into(), a, b) > 0.1)
            .map(move |(a, b)| (a + shift, b + shift))
    };
    let whole = Graph::from_edges(400, side(0).chain(side(200))).unwrap();
    let [own, swapped] = [["left", "right"], ["right", "left"]]
        .map(|kinds| Kinds::new(400, (0..400).map(|node| (node, kinds[node as usize / 200]))).unwrap());
    let alignment = align(&Problem::new(&whole, &whole).with_kinds(own, swapped).unwrap());
    assert!(
        whole.nodes().all(|node| alignment.candidates(node).iter().all(|found| found.0 / 200 != node / 200))
    );
    assert!(alignment.matches().filter(|found| found.source % 200 == found.target % 200).count() > 380);
}
