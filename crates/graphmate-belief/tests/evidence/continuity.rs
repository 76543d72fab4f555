//! A small change to the input or the options is a small change to the result.

use graphmate_belief::{Belief, Learned};
use graphmate_graph::{Alignment, Cardinality, Graph, Text, generate};
use graphmate_metrics::Truth;
use graphmate_problem::{Aligner, Problem};

use crate::text::title;
use crate::{Copies, align, confident, noise};

fn mean_score(alignment: &Alignment) -> f32 {
    alignment.matches().map(|found| found.score).sum::<f32>() / alignment.matches().count() as f32
}

/// The graph with some more nodes and edges.
fn grown(graph: &Graph, nodes: usize, edges: &[(u32, u32)]) -> Graph {
    Graph::from_edges(graph.node_count() + nodes, graph.edges().chain(edges.iter().copied())).unwrap()
}

#[test]
fn one_more_edge_or_node_or_another_seed_moves_the_mean_score_little() {
    for (seed, remove_edges, remove_nodes) in [(0, 0.0, 0.0), (1, 0.05, 0.0), (2, 0.1, 0.1), (3, 0.0, 0.2)] {
        let copies =
            Copies::new(&generate::chung_lu(300, 12.0, 2.5, seed).unwrap(), remove_edges, remove_nodes);
        let ([source, target], usual) = (&copies.graphs, mean_score(&align(&copies.problem())));
        let any = |draw: u32| (noise(seed, draw, 0) * source.node_count() as f32) as u32;
        let changed = [
            align(&Problem::new(grown(source, 0, &[(any(0), any(1))]), target)),
            align(&Problem::new(grown(source, 1, &[(any(2), source.node_count() as u32)]), target)),
            Belief { seed: 1, ..Belief::default() }.align(&copies.problem()).unwrap(),
        ];
        for score in changed.iter().map(mean_score) {
            assert!((score - usual).abs() < 0.06, "graph {seed}: {score}, not {usual}");
        }
    }
}

#[test]
fn a_few_edges_that_are_not_conserved_leave_unique_names_confident() {
    for edges in [1, 2, 4] {
        let graph = |first: u32| {
            Graph::from_edges(300, (0..edges).map(move |at| (first + at, first + 100 + at))).unwrap()
        };
        let text = |side| Text::new(300, (0..300).map(|node| (node, "name", title(node, side)))).unwrap();
        let alignment = align(&Problem::new(graph(0), graph(50)).with_text(text(0), text(1)).unwrap());
        let truth = Truth::new((0..300).map(|node| (node, node))).complete();
        assert!(confident(&truth, &alignment).right > 270, "{edges} edges");
    }
}

#[test]
fn twins_count_alike_in_a_copy_and_in_one_that_lacks_an_edge() {
    let core = generate::power_law(200, 1).unwrap();
    let graph = grown(&core, 300, &Vec::from_iter((0..300).map(|leaf| (200 + leaf, leaf / 3))));
    let damaged =
        Graph::from_edges(500, graph.edges().filter(|&edge| Some(edge) != core.edges().next())).unwrap();
    let [exact, near] = [&graph, &damaged].map(|target| align(&Problem::new(&graph, target)));
    assert_eq!(exact.findings().verdict, near.findings().verdict);
    assert!(
        (mean_score(&exact) - mean_score(&near)).abs() < 0.03 && near.findings().overlap.unwrap() > 470.0
    );
}

#[test]
fn longer_lists_only_add_candidates() {
    let copies = Copies::new(&generate::chung_lu(400, 6.0, 2.5, 1).unwrap(), 0.15, 0.05);
    let [short, usual, long] =
        [1, 10, 50].map(|top_k| Belief { top_k, seed: 0 }.align(&copies.problem()).unwrap());
    assert!(short.matches().eq(usual.matches()) && usual.matches().eq(long.matches()));
    for source in copies.graphs[0].nodes() {
        assert!(long.candidates(source).starts_with(usual.candidates(source)));
        assert!(usual.candidates(source).starts_with(short.candidates(source)));
    }
    assert!(long.candidates(0).len() > 10 || long.candidates(1).len() > 10);
}

#[test]
fn nodes_that_were_split_in_two_share_their_target_if_they_may() {
    let target = generate::chung_lu(300, 16.0, 2.8, 1).unwrap();
    // Every third node has a double, which takes about half of its edges.
    let end = |node: u32, other: u32| {
        if node.is_multiple_of(3) && noise(1, node, other) < 0.5 { 300 + node / 3 } else { node }
    };
    let source =
        Graph::from_edges(400, Vec::from_iter(target.edges().map(|(a, b)| (end(a, b), end(b, a))))).unwrap();
    let anchors = Vec::from_iter((1..300).step_by(6).map(|node| (node, node)));
    let problem = Problem::new(source, target).with_cardinality(Cardinality::ManyToOne).unwrap();
    let alignment = align(&problem.with_anchors(&anchors).unwrap());
    let original = |node: u32| node.checked_sub(300).map_or(node, |double| 3 * double);
    let (right, wrong): (Vec<_>, Vec<_>) =
        alignment.matches().partition(|found| found.target == original(found.source));
    assert!(right.len() > 375, "{}", right.len());
    assert!(right.iter().filter(|found| found.score > 0.5).count() > 350);
    assert!(wrong.iter().filter(|found| found.score > 0.9).count() <= 3);
}

#[test]
fn what_was_learned_of_types_tells_apart_nodes_that_nothing_else_does() {
    let typed = |graph: &Graph, side: usize, kind: &dyn Fn(u32, u32) -> usize| {
        let names = [["likes", "owns"], ["p1", "p2"]][side];
        let mut builder = graphmate_graph::GraphBuilder::default();
        for (a, b) in graph.edges() {
            builder
                .add_typed_edge(&format!("{a:03}"), &format!("{b:03}"), false, Some(names[kind(a, b)]), None)
                .unwrap();
        }
        builder.build().unwrap().0
    };
    let (large, mut learned) = (generate::power_law(200, 1).unwrap(), Learned::default());
    let damaged = Graph::from_edges(200, large.edges().skip(9)).unwrap();
    let kind = |a, b| usize::from(noise(0, a, b) < 0.5);
    Belief::default()
        .align_from(&Problem::new(typed(&large, 0, &kind), typed(&damaged, 1, &kind)), &mut learned)
        .unwrap();
    let mut learned: Learned = serde_json::from_str(&serde_json::to_string(&learned).unwrap()).unwrap();

    // The centre of a star has one edge of the second type among those of the first, and one more in the target.
    let star = |side: usize| typed(&generate::star(3 + side).unwrap(), side, &|a, b| usize::from(a + b == 1));
    let problem = Problem::new(star(0), star(1)).with_anchors(&[(0, 0)]).unwrap();
    let chance = |alignment: Alignment| {
        alignment.match_of(1).filter(|found| found.target == 1).map_or(0.0, |found| found.score)
    };
    let informed = chance(Belief::default().align_from(&problem, &mut learned).unwrap());
    assert!(informed > chance(align(&problem)) + 0.05, "{informed}");
}
