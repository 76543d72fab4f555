//! The default aligner's matching is consistent, and uses weights to their full precision.

use graphmate_align::{Aligner, Belief, Problem};
use graphmate_graph::{
    Alignment, Edge, EdgeSchema, Features, Graph, Kinds, Matrix, Noise, NoisyCopy, SparseMatrix, Verdict,
    generate,
};
use graphmate_linalg::random::hash;
use graphmate_metrics::{StructureScores, Truth};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn align(problem: &Problem<'_>) -> Alignment {
    Belief::default().align(problem).unwrap()
}

fn renamed(graph: &Graph, seed: u64) -> NoisyCopy {
    Noise { seed, ..Noise::default() }.apply(graph).unwrap()
}

fn lost_edges(problem: &Problem<'_>, alignment: &Alignment) -> usize {
    let scores = StructureScores::new(alignment, problem.graphs()[0], problem.graphs()[1]).unwrap();
    scores.compared_edges - scores.conserved_edges
}

/// A number from 0 to 1 that is fixed by its arguments.
fn noise(stream: u64, a: u32, b: u32) -> f32 {
    (hash(hash(stream, a.into()), b.into()) >> 40) as f32 / (1 << 24) as f32
}

fn from_rule(nodes: u32, joins: impl Fn(u32, u32) -> bool) -> Graph {
    let pairs = (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b)));
    Graph::from_edges(nodes as usize, pairs.filter(|&(a, b)| joins(a, b)).collect::<Vec<_>>()).unwrap()
}

/// Two graphs in which every node has 6 neighbours, and any two nodes have 2 in common.
fn rook_and_shrikhande() -> [Graph; 2] {
    let steps = |a: u32, b: u32| [(a / 4 + 4 - b / 4) % 4, (a + 16 - b) % 4];
    let rook = from_rule(16, |a, b| steps(a, b).contains(&0));
    [rook, from_rule(16, |a, b| matches!(steps(a, b), [0, 1 | 3] | [1 | 3, 0] | [1, 1] | [3, 3]))]
}

/// A ring with a random chord at each node.
fn cubic(pairs: u32, seed: u64) -> Graph {
    let mut order: Vec<u32> = (0..2 * pairs).collect();
    order.sort_by_key(|&node| hash(seed, node.into()));
    let ring = (0..2 * pairs).map(|node| (node, (node + 1) % (2 * pairs)));
    Graph::from_edges(order.len(), ring.chain(order.chunks(2).map(|ends| (ends[0], ends[1])))).unwrap()
}

fn shape(kind: u8, size: u32, seed: u64) -> Graph {
    let nodes = size as usize;
    match kind {
        0 => generate::path(nodes).unwrap(),
        1 => generate::cycle(nodes).unwrap(),
        2 => generate::grid(nodes / 4 + 1, 4).unwrap(),
        3 => generate::random_tree(nodes, seed).unwrap(),
        4 => generate::erdos_renyi(nodes, 1.5, seed).unwrap(),
        5 => cubic(size, seed),
        6 => from_rule(1 << size.ilog2(), |a, b| (a ^ b).is_power_of_two()),
        7 => from_rule(size, |a, b| hash(seed, (a - b).min(size + b - a).into()).is_multiple_of(3)),
        8 => from_rule(size, |a, b| a % 3 != b % 3),
        _ => rook_and_shrikhande()[seed as usize % 2].clone(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_graph_conserves_every_edge_against_a_renamed_copy(
        parts in prop::collection::vec((0..10u8, 3..40u32, any::<u64>(), 1..4usize), 1..4),
        labels in 0..6,
        seed: u64,
    ) {
        let parts: Vec<_> = parts.into_iter().flat_map(|(kind, size, seed, count)| vec![shape(kind, size, seed); count]).collect();
        let graph = generate::disjoint_union(&parts.iter().collect::<Vec<_>>()).unwrap();
        let graph = match labels {
            0 => generate::random_directions(&graph, seed),
            1 => generate::random_types(&graph, 2, seed).unwrap(),
            _ => graph,
        };
        let copy = renamed(&graph, seed);
        let problem = Problem::new(&graph, &copy.graph);
        let alignment = align(&problem);
        prop_assert_eq!((alignment.matches().count(), lost_edges(&problem, &alignment)), (graph.node_count(), 0));
        // No score claims more than the symmetry allows.
        prop_assert!(alignment.matches().all(|found| found.score < 0.51 || copy.truth[found.source as usize].1 == found.target));
    }
}

#[test]
fn the_scores_of_a_copy_show_its_symmetry() {
    for (graph, images) in
        [(generate::grid(6, 8).unwrap(), 4.0), (generate::cycle(50).unwrap(), 50.0), (cubic(300, 1), 1.0)]
    {
        let alignment = align(&Problem::new(&graph, &renamed(&graph, 1).graph));
        assert!(alignment.matches().all(|found| found.score == 1.0 / images));
        assert_eq!(
            alignment.findings().verdict,
            if images > 1.0 { Verdict::Ambiguous } else { Verdict::Found }
        );
    }
}

#[test]
fn any_input_that_picks_one_image_of_a_ring_is_followed() {
    let ring = generate::cycle(12).unwrap();
    let (bare, turned) = (Problem::new(&ring, &ring), |node: u32| (node + 5) % 12);
    let two = [0, 1].map(|node| (node, turned(node)));
    let others = two.iter().flat_map(|&(source, kept)| {
        (0..12).filter(move |&target| target != kept).map(move |target| (source, target))
    });
    let kinds = [[0, 1], [5, 6]].map(|nodes| {
        Kinds::new(
            12,
            (0..12)
                .map(|node| (node, ["a", "b", "c"][nodes.iter().position(|&own| own == node).unwrap_or(2)])),
        )
        .unwrap()
    });
    let features = [0, 7].map(|shift| {
        let value = |node: usize, col: usize| {
            noise(1, (node as u32 + shift) % 12, col as u32) - 0.5
                + 0.01 * noise(shift.into(), node as u32, col as u32)
        };
        Features::dense(Matrix::from_fn(12, 8, value)).unwrap()
    });
    let prior = SparseMatrix::from_triplets(12, 12, (0..12).step_by(2).map(|node| (node, turned(node), 1.0)))
        .unwrap();
    let weighted = [0, 5].map(|shift| {
        let edge = |node: u32| Edge {
            weight: 1.0 + f32::from(node == shift),
            ..Edge::directed(node, (node + 1) % 12)
        };
        Graph::from_typed_edges(12, (0..12).map(edge), EdgeSchema::default().with_weights(true)).unwrap()
    });
    for (input, problem) in [
        ("anchors", bare.clone().with_anchors(&two)),
        ("forbidden pairs", bare.clone().with_forbidden(&others.collect::<Vec<_>>())),
        ("kinds", bare.clone().with_kinds(&kinds[0], &kinds[1])),
        ("features", bare.clone().with_features(&features[0], &features[1])),
        ("a prior", bare.clone().with_prior(&prior)),
        ("directions and weights", Ok(Problem::new(&weighted[0], &weighted[1]))),
    ] {
        let targets: Vec<u32> = align(&problem.unwrap()).matches().map(|found| found.target).collect();
        assert_eq!(targets, Vec::from_iter((0..12).map(turned)), "{input}");
    }
}

#[test]
fn the_search_for_a_copy_says_when_it_gives_up() {
    let [rook, shrikhande] = rook_and_shrikhande();
    let all_rooks = generate::disjoint_union(&[&rook; 12]).unwrap();
    let one_other = generate::disjoint_union(&[&[&rook; 11][..], &[&shrikhande]].concat()).unwrap();
    assert!(align(&Problem::new(&all_rooks, &one_other)).findings().copy_search_ran_out);
    assert!(!align(&Problem::new(&rook, &shrikhande)).findings().copy_search_ran_out);
}

#[test]
fn symmetric_parts_of_a_noisy_pair_keep_their_edges() {
    // Fifteen tails of three nodes hang on each of a few nodes, and the target lacks edges of the core.
    let core = generate::erdos_renyi(300, 8.0, 1).unwrap();
    let tails = (0..90)
        .flat_map(|tail| [(tail / 15, 300 + tail), (300 + tail, 390 + tail), (390 + tail, 480 + tail)]);
    let source = Graph::from_edges(570, core.edges().chain(tails.clone())).unwrap();
    let target = Graph::from_edges(570, core.edges().take(core.edge_count() - 40).chain(tails)).unwrap();
    let problem = Problem::new(&source, renamed(&target, 1).graph);
    let [one, ten] = [1, 10].map(|top_k| Belief { top_k, ..Belief::default() }.align(&problem).unwrap());
    assert!(lost_edges(&problem, &ten) <= 45, "{}", lost_edges(&problem, &ten));
    assert!(one.matches().eq(ten.matches()));
}

#[test]
fn a_complete_graph_is_aligned_by_noisy_weights_on_another_scale() {
    let weighted = |weight: &dyn Fn(u32, u32) -> f32| {
        let clique = generate::clique(80).unwrap();
        Graph::from_weighted_edges(80, clique.edges().map(|(a, b)| (a, b, weight(a, b)))).unwrap()
    };
    let source = weighted(&|a, b| noise(1, a, b));
    let copy = renamed(&weighted(&|a, b| 50.0 * noise(1, a, b) + 5.0 * noise(2, a, b)), 1);
    assert!(Truth::new(copy.truth).matching(&align(&Problem::new(&source, &copy.graph))).recall > 0.95);
    let unrelated = align(&Problem::new(&source, weighted(&|a, b| noise(3, a, b))));
    assert!(unrelated.matches().all(|found| found.score < 0.5));
}

#[test]
fn a_patch_of_a_lattice_is_found_by_its_lengths() {
    let grid = generate::grid(40, 40).unwrap();
    let lattice =
        Graph::from_weighted_edges(1600, grid.edges().map(|(a, b)| (a, b, 1.0 + noise(1, a, b)))).unwrap();
    let nodes: Vec<u32> = (0..36).map(|at| (10 + at / 6) * 40 + 20 + at % 6).collect();
    let patch = lattice.subgraph(&nodes).unwrap();
    let inside = align(&Problem::new(&patch, &lattice));
    let around = align(&Problem::new(&lattice, &patch)).inverted();
    for alignment in [inside, around] {
        assert_eq!(alignment.matches().map(|found| found.target).collect::<Vec<_>>(), nodes);
    }
}
