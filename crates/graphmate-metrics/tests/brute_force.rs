//! Every metric against its definition, worked out the slow way.

use std::collections::BTreeSet;

use graphmate_graph::{Alignment, Edge, EdgeSchema, Graph, Rows, generate};
use graphmate_metrics::{
    AnnotationScores, Confusion, ConservedEdges, MetricError, Reliability, StructureScores, Truth,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SOURCES: u32 = 7;
const TARGETS: u32 = 8;

/// Alignments whose scores are quarters, so that many are tied.
fn alignments() -> impl Strategy<Value = Alignment> {
    let row = prop::collection::btree_map(0..TARGETS, (1..=4u8).prop_map(|n| f32::from(n) / 4.0), 0..5);
    prop::collection::vec(row, SOURCES as usize).prop_map(|rows| {
        let rows = Rows::build(rows.len(), |source, row| row.extend(rows[source].clone()));
        Alignment::from_candidates(rows, TARGETS as usize).unwrap()
    })
}

fn pairs(sources: u32, targets: u32, most: usize) -> impl Strategy<Value = Vec<(u32, u32)>> {
    prop::collection::vec((0..sources, 0..targets), 0..most)
}

fn graphs(nodes: u32) -> impl Strategy<Value = Graph> {
    pairs(nodes, nodes, 30).prop_map(move |edges| Graph::from_edges(nodes as usize, edges).unwrap())
}

/// Graphs with three types, in which the first has no direction.
fn typed_graphs(nodes: u32) -> impl Strategy<Value = Graph> {
    prop::collection::vec((0..nodes, 0..nodes, 0..3u32), 0..60).prop_map(move |edges| {
        let edge =
            |(from, to, relation)| Edge { directed: relation > 0, relation, ..Edge::undirected(from, to) };
        let schema = EdgeSchema::default().with_relations(["a", "b", "c"].into_iter().collect());
        let edges = edges.into_iter().chain([(0, 1, 1)]).map(edge);
        Graph::from_typed_edges(nodes as usize, edges, schema).unwrap()
    })
}

fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} against {expected}");
}

fn permutations(items: &[(u32, f32)]) -> Vec<Vec<(u32, f32)>> {
    let starting_with = |first: usize| {
        let rest = permutations(&[&items[..first], &items[first + 1..]].concat());
        rest.into_iter().map(move |rest| [&[items[first]], &rest[..]].concat())
    };
    if items.is_empty() { vec![vec![]] } else { (0..items.len()).flat_map(starting_with).collect() }
}

fn largest_matching(pairs: &[(u32, u32)]) -> usize {
    let Some((first, rest)) = pairs.split_first() else { return 0 };
    let apart: Vec<_> = rest.iter().copied().filter(|pair| pair.0 != first.0 && pair.1 != first.1).collect();
    largest_matching(rest).max(1 + largest_matching(&apart))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn sources_may_share_a_target(
        alignment in alignments().prop_map(Alignment::many_to_one),
        source in graphs(SOURCES),
        target in graphs(TARGETS),
        listed in pairs(SOURCES, TARGETS, 12),
    ) {
        let image = |node: u32| alignment.match_of(node).map(|found| found.target);
        let laid = source.edges().filter_map(|(a, b)| Some((image(a)?.min(image(b)?), image(a)?.max(image(b)?))));
        let conserved = Vec::from_iter(laid.filter(|&(a, b)| target.has_edge(a, b)));
        let covered = BTreeSet::from_iter(&conserved).len();
        let images = BTreeSet::from_iter(source.nodes().filter_map(image));
        let induced = target.edges().filter(|(a, b)| images.contains(a) && images.contains(b)).count();
        let scores = StructureScores::new(&alignment, &source, &target).unwrap();
        assert_close(scores.edge_correctness, ratio(conserved.len(), source.edge_count()));
        assert_close(scores.induced_conserved_structure, ratio(covered, induced));
        assert_close(scores.s3, ratio(conserved.len(), source.edge_count() + induced - covered));

        let known = BTreeSet::from_iter(listed.iter().map(|pair| pair.0));
        let judged = Vec::from_iter(known.iter().filter_map(|&node| Some((node, image(node)?))));
        let right = judged.iter().filter(|pair| listed.contains(pair)).count();
        let scores = Truth::new(listed.clone()).matching(&alignment);
        assert_close(scores.recall, ratio(right, known.len()));
        assert_close(scores.precision, ratio(right, judged.len()));
    }

    #[test]
    fn ranks_are_the_mean_over_every_order_of_the_ties(
        alignment in alignments(),
        listed in pairs(SOURCES + 1, TARGETS + 1, 20),
        anchors in pairs(SOURCES, TARGETS, 3),
        unknown in 0..3usize,
    ) {
        let ranking = Truth::new(listed.clone()).with_unknown(unknown).without_anchors(&anchors).ranking(&alignment);
        let open: BTreeSet<_> = listed.into_iter().filter(|pair| anchors.iter().all(|a| a.0 != pair.0)).collect();
        let mean = |value: &dyn Fn(usize) -> f64| {
            let of_pair = |&(source, target): &(u32, u32)| {
                let mut orders = permutations(alignment.candidates(source));
                orders.retain(|order| order.is_sorted_by(|a, b| a.1 >= b.1));
                let ranks = orders.iter().filter_map(|order| order.iter().position(|c| c.0 == target));
                ranks.map(|at| value(at + 1)).sum::<f64>() / orders.len() as f64
            };
            open.iter().map(of_pair).sum::<f64>() / (open.len() + unknown).max(1) as f64
        };
        for k in 0..6 {
            assert_close(ranking.hits_at(k), mean(&|rank| f64::from(rank <= k)));
            assert_close(ranking.mrr_at(k), mean(&|rank| f64::from(rank <= k) / rank as f64));
        }
        assert_close(ranking.mrr(), mean(&|rank| 1.0 / rank as f64));
    }

    #[test]
    fn matches_are_judged_where_the_truth_speaks(
        alignment in alignments(),
        listed in pairs(SOURCES + 1, TARGETS + 1, 12),
        anchors in pairs(SOURCES, TARGETS, 3),
        is_complete: bool,
    ) {
        let truth = Truth::new(listed.clone()).with_unknown(1).without_anchors(&anchors);
        let truth = if is_complete { truth.complete() } else { truth };
        let is_open = |source: u32| anchors.iter().all(|anchor| anchor.0 != source);
        let open: BTreeSet<_> = listed.into_iter().filter(|pair| is_open(pair.0)).collect();
        let matches: Vec<_> = alignment.matches().filter(|found| is_open(found.source)).collect();
        let judged: Vec<(f32, bool)> = (matches.iter())
            .filter(|found| is_complete || open.iter().any(|pair| pair.0 == found.source || pair.1 == found.target))
            .map(|found| (found.score, open.contains(&(found.source, found.target))))
            .collect();
        let right = judged.iter().filter(|claim| claim.1).count();

        let scores = truth.matching(&alignment);
        prop_assert_eq!((scores.right, scores.unjudged), (right, matches.len() - judged.len()));
        let (known, unknown): (Vec<_>, Vec<_>) = open.iter().partition(|pair| pair.0 < SOURCES && pair.1 < TARGETS);
        let reachable = largest_matching(&known) + unknown.len() + 1;
        prop_assert_eq!(scores.reachable, reachable);
        let (precision, recall) = (ratio(right, judged.len()), ratio(right, reachable));
        assert_close(scores.precision, precision);
        assert_close(scores.recall, recall);
        assert_close(scores.f1, 2.0 * precision * recall / (precision + recall).max(1e-12));
        let (found, expected) = (truth.reliability(&alignment), Reliability::new(judged));
        prop_assert_eq!(found.bins(4), expected.bins(4));
    }

    #[test]
    fn annotations_are_set_against_every_pairing_of_the_same_nodes(
        alignment in alignments(),
        source in pairs(SOURCES + 1, 4, 14),
        target in pairs(TARGETS + 1, 4, 14),
    ) {
        let terms = |rows: &[(u32, u32)], node| BTreeSet::from_iter(rows.iter().filter(|row| row.0 == node).map(|row| row.1));
        let mut matched: Vec<_> = alignment.matches().map(|found| [terms(&source, found.source), terms(&target, found.target)]).collect();
        matched.retain(|both| both.iter().all(|terms| !terms.is_empty()));
        let jaccard = |a: &BTreeSet<u32>, b: &BTreeSet<u32>| ratio((a & b).len(), (a | b).len());
        let found: Vec<f64> = matched.iter().map(|[a, b]| jaccard(a, b)).collect();
        let any: Vec<f64> = matched.iter().flat_map(|[a, _]| matched.iter().map(|[_, b]| jaccard(a, b))).collect();
        let scores = AnnotationScores::new(&alignment, &source, &target);
        prop_assert_eq!(scores.annotated_matches, matched.len());
        for (values, sharing, similarity) in [
            (found, scores.term_sharing, scores.term_similarity),
            (any, scores.term_sharing_by_chance, scores.term_similarity_by_chance),
        ] {
            assert_close(sharing, ratio(values.iter().filter(|&&value| value > 0.0).count(), values.len()));
            assert_close(similarity, values.iter().sum::<f64>() / values.len().max(1) as f64);
        }
    }

    #[test]
    fn the_common_subgraph_has_the_conserved_edges(
        alignment in alignments(),
        (source, target) in prop_oneof![(graphs(SOURCES), graphs(TARGETS)), (typed_graphs(SOURCES), typed_graphs(TARGETS))],
    ) {
        let conserved = ConservedEdges::new(&alignment, &source, &target).unwrap();
        let common = conserved.subgraph();
        for (graph, edge) in common.iter().flat_map(|graph| graph.typed_edges().map(move |edge| (graph, edge))) {
            let [from, to] = [edge.from, edge.to].map(|node| Vec::from_iter(graph.name(node).split('=').map(|name| name.parse().unwrap())));
            prop_assert!(source.links_between(from[0], to[0]).any(|link| link.label == edge.label()));
            prop_assert!(target.has_edge(from[1], to[1]) && alignment.match_of(from[0]).unwrap().target == from[1]);
        }
        prop_assert_eq!(common.map_or(0, |graph| graph.typed_edge_count()), conserved.scores().conserved_edges);
    }

    #[test]
    fn each_claim_is_in_the_bin_of_its_confidence(claims in prop::collection::vec((0..=10u8, any::<bool>()), 0..30)) {
        let table = Reliability::new(claims.iter().map(|&(tenths, right)| (f32::from(tenths) / 10.0, right)));
        let mut error = 0.0;
        for (index, bin) in (0..).zip(table.bins(5)) {
            let inside: Vec<_> = claims.iter().filter(|claim| (claim.0 / 2).min(4) == index).collect();
            let right = inside.iter().filter(|claim| claim.1).count();
            prop_assert_eq!((bin.count, bin.right), (inside.len(), right));
            error += (inside.iter().map(|claim| f64::from(claim.0) / 10.0).sum::<f64>() - right as f64).abs();
        }
        prop_assert!((table.calibration_error(5) - error / claims.len().max(1) as f64).abs() < 1e-6);
        let sure: Vec<_> = claims.iter().filter(|claim| claim.0 >= 9).collect();
        assert_close(table.at_least(0.9).share_right, ratio(sure.iter().filter(|claim| claim.1).count(), sure.len()));
    }

    #[test]
    fn structure_scores_follow_their_definitions(
        alignment in alignments(),
        source in graphs(SOURCES),
        target in graphs(TARGETS),
    ) {
        let scores = StructureScores::new(&alignment, &source, &target).unwrap();
        let image = |node| alignment.match_of(node).map(|found| found.target);
        let images: BTreeSet<u32> = source.nodes().filter_map(image).collect();
        let is_kept = |&(a, b): &(u32, u32)| image(a).zip(image(b)).is_some_and(|(a, b)| target.has_edge(a, b));
        let conserved: Vec<_> = source.edges().filter(is_kept).collect();
        let induced = target.edges().filter(|(a, b)| images.contains(a) && images.contains(b)).count();
        prop_assert_eq!(scores.conserved_edges, conserved.len());
        assert_close(scores.edge_correctness, ratio(conserved.len(), source.edge_count()));
        assert_close(scores.induced_conserved_structure, ratio(conserved.len(), induced));
        assert_close(scores.s3, ratio(conserved.len(), source.edge_count() + induced - conserved.len()));

        let mut similarities = Vec::new();
        for found in alignment.matches() {
            let mapped: BTreeSet<u32> = source.neighbors(found.source).iter().filter_map(|&n| image(n)).collect();
            let actual: BTreeSet<u32> = target.neighbors(found.target).iter().copied().collect();
            if !(&mapped | &actual).is_empty() {
                similarities.push(ratio((&mapped & &actual).len(), (&mapped | &actual).len()));
            }
        }
        assert_close(scores.neighborhood_consistency, similarities.iter().sum::<f64>() / similarities.len().max(1) as f64);

        let grown_from = |&(start, _): &(u32, u32)| {
            let mut nodes = BTreeSet::from([start]);
            for &(a, b) in source.nodes().flat_map(|_| &conserved) {
                if nodes.contains(&a) || nodes.contains(&b) {
                    nodes.extend([a, b]);
                }
            }
            (conserved.iter().filter(|edge| nodes.contains(&edge.0)).count(), nodes.len())
        };
        let largest = conserved.iter().map(grown_from).max().unwrap_or_default();
        prop_assert_eq!((scores.largest_common_edges, scores.largest_common_nodes), largest);
    }

    #[test]
    fn types_are_paired_and_turned_so_that_the_most_edges_are_conserved(
        alignment in alignments(),
        source in typed_graphs(SOURCES),
        target in typed_graphs(TARGETS),
    ) {
        let image = |node| alignment.match_of(node).map(|found| found.target);
        let conserved = |partners: &[(u32, f32)], turned: u32| {
            let mut unused: Vec<Edge> = target.typed_edges().collect();
            let is_kept = |edge: &Edge| {
                let ends = [image(edge.from), image(edge.to)];
                let ends = if turned >> edge.relation & 1 == 1 { [ends[1], ends[0]] } else { ends };
                let agrees = |other: &Edge| {
                    let either_way = !edge.directed || !other.directed;
                    let (from, to) = (Some(other.from), Some(other.to));
                    other.relation == partners[edge.relation as usize].0
                        && (ends == [from, to] || (either_way && ends == [to, from]))
                };
                unused.iter().position(agrees).map(|at| unused.remove(at)).is_some()
            };
            source.typed_edges().filter(is_kept).count()
        };
        let pairings = permutations(&[(0, 0.0), (1, 0.0), (2, 0.0)]);
        let most = pairings.iter().flat_map(|partners| (0..8).map(|turned| conserved(partners, turned))).max().unwrap();
        let is_image = |node| alignment.matches().any(|found| found.target == node);
        let induced = target.typed_edges().filter(|edge| is_image(edge.from) && is_image(edge.to)).count();
        let scores = |source: &Graph, target: &Graph| StructureScores::new(&alignment, source, target).unwrap();
        let typed = scores(&source, &target);
        prop_assert_eq!((typed.conserved_edges, typed.compared_edges), (most, source.typed_edge_count()));
        assert_close(typed.s3, ratio(most, source.typed_edge_count() + induced - most));

        // What only one graph has does not count.
        for without in [Graph::untyped, Graph::undirected, Graph::plain] {
            let (bare_source, bare_target) = (without(source.clone()), without(target.clone()));
            prop_assert_eq!(scores(&source, &bare_target), scores(&bare_source, &bare_target));
            prop_assert_eq!(scores(&bare_source, &target), scores(&bare_source, &bare_target));
        }
    }

    #[test]
    fn class_scores_follow_their_definitions(examples in pairs(5, 4, 15)) {
        let confusion = Confusion::new(6, examples.clone()).unwrap();
        let count = |holds: &dyn Fn(u32, u32) -> bool| examples.iter().filter(|pair| holds(pair.0, pair.1)).count();
        assert_close(confusion.accuracy(), ratio(count(&|a, b| a == b), examples.len()));
        let present: BTreeSet<u32> = examples.iter().flat_map(|pair| [pair.0, pair.1]).collect();
        let f1 = |&class: &u32| {
            let right = count(&|a, b| a == class && b == class);
            let (precision, recall) = (ratio(right, count(&|_, b| b == class)), ratio(right, count(&|a, _| a == class)));
            2.0 * precision * recall / (precision + recall).max(1e-12)
        };
        assert_close(confusion.macro_f1(), present.iter().map(f1).sum::<f64>() / present.len().max(1) as f64);
        prop_assert_eq!(confusion.count(4, 1), count(&|a, b| (a, b) == (4, 1)));
    }
}

#[test]
fn inputs_that_do_not_belong_together_are_refused() {
    let (alignment, graph) =
        (Alignment::from_candidates(Rows::empty(2), 3).unwrap(), generate::path(2).unwrap());
    let sizes = MetricError::Sizes { alignment: [2, 3], graphs: [2, 2] };
    assert_eq!(StructureScores::new(&alignment, &graph, &graph), Err(sizes));
    assert_eq!(Confusion::new(2, [(0, 2)]), Err(MetricError::UnknownClass { class: 2, classes: 2 }));
}
