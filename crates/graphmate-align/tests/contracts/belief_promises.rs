//! What the default aligner promises beyond the shared contracts.

use std::collections::BTreeSet;

use graphmate_align::{Aligner, Belief, Problem};
use graphmate_graph::{Alignment, Features, Graph, Matrix, Noise, NoisyCopy, SparseMatrix, generate};
use graphmate_linalg::random::hash;
use graphmate_metrics::Truth;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn align(problem: &Problem<'_>) -> Alignment {
    Belief::default().align(problem).unwrap()
}

fn copy(graph: &Graph, remove_edges: f64, seed: u64) -> NoisyCopy {
    Noise { remove_edges, seed, ..Noise::default() }.apply(graph).unwrap()
}

/// The original against a copy: the share of first candidates that are right.
fn hits(problem: &Problem<'_>, copy: &NoisyCopy) -> f64 {
    Truth::new(copy.truth.iter().copied()).ranking(&align(problem)).hits_at(1)
}

/// A number from 0 to 1 that is fixed by its arguments.
fn noise(stream: u64, a: usize, b: usize) -> f32 {
    (hash(hash(stream, a as u64), b as u64) >> 40) as f32 / (1 << 24) as f32
}

/// Whether repeatedly describing each node by its neighbours sets all nodes apart, which rules out symmetry.
fn is_asymmetric(graph: &Graph) -> bool {
    let mut classes = vec![0; graph.node_count()];
    for _ in graph.nodes() {
        let describe = |node: u32| {
            let mut around: Vec<usize> =
                graph.neighbors(node).iter().map(|&other| classes[other as usize]).collect();
            around.sort_unstable();
            (classes[node as usize], around)
        };
        let distinct: BTreeSet<_> = graph.nodes().map(describe).collect();
        classes = graph.nodes().map(|node| distinct.range(..describe(node)).count()).collect();
    }
    classes.iter().collect::<BTreeSet<_>>().len() == graph.node_count()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_graph_without_symmetry_is_aligned_perfectly_to_a_renamed_copy(
        nodes in 8usize..60,
        density in 0.08f64..0.8,
        seed: u64,
    ) {
        let graph = generate::erdos_renyi(nodes, density * (nodes - 1) as f64, seed).unwrap();
        prop_assume!(is_asymmetric(&graph));
        let copy = copy(&graph, 0.0, seed);
        let found: Vec<_> = align(&Problem::new(&graph, &copy.graph)).matches().map(|m| (m.source, m.target)).collect();
        prop_assert_eq!(found, copy.truth);
    }

    #[test]
    fn confidences_are_probabilities(nodes in 2usize..80, remove in 0.0f64..0.6, seed: u64) {
        let graph = generate::random_tree(nodes, seed).unwrap();
        let alignment = align(&Problem::new(&graph, &copy(&graph, remove, seed).graph));
        for source in graph.nodes() {
            let scores = alignment.candidates(source).iter().map(|candidate| candidate.1);
            prop_assert!(scores.clone().all(|score| score >= 0.0) && scores.sum::<f32>() <= 1.001);
        }
    }
}

#[test]
fn a_noisy_copy_is_found_and_the_confident_matches_are_right() {
    let graph = generate::power_law(3000, 3).unwrap();
    let copy = copy(&graph, 0.2, 4);
    let alignment = align(&Problem::new(&graph, &copy.graph));
    let confident: Vec<_> = alignment.matches().filter(|found| found.score > 0.9).collect();
    let right = confident.iter().filter(|found| copy.truth[found.source as usize].1 == found.target).count();
    assert!(confident.len() > 2700 && right * 100 >= confident.len() * 99, "{right} of {}", confident.len());
}

#[test]
fn isolated_nodes_on_one_side_change_nothing() {
    let graph = generate::power_law(2000, 3).unwrap();
    let copy = copy(&graph, 0.3, 4);
    let padded = generate::disjoint_union(&[&copy.graph, &generate::empty(20_000).unwrap()]).unwrap();
    let [plain, padded] = [&copy.graph, &padded].map(|target| hits(&Problem::new(&graph, target), &copy));
    assert!(plain > 0.9 && (padded - plain).abs() < 0.005, "{padded} against {plain}");
}

#[test]
fn a_graph_is_found_within_a_much_larger_one() {
    let graph = generate::power_law(1000, 3).unwrap();
    let copy = copy(&graph, 0.1, 4);
    for rest in [generate::power_law(3000, 5), generate::erdos_renyi(4000, 2.0, 6)] {
        let whole = generate::disjoint_union(&[&copy.graph, &rest.unwrap()]).unwrap();
        assert!(hits(&Problem::new(&graph, &whole), &copy) > 0.95);
    }
}

#[test]
fn large_pairs_too_give_one_result_on_any_number_of_threads() {
    let graph = generate::power_law(9000, 5).unwrap();
    let copy = copy(&graph, 0.05, 6);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| align(&Problem::new(&graph, &copy.graph)))
    });
    assert!(one == three);
}

#[test]
fn unrelated_graphs_get_no_confident_match() {
    let [a, b] = [1, 2].map(|seed| generate::power_law(600, seed).unwrap());
    let [x, y] = [1, 2]
        .map(|side| Features::dense(Matrix::from_fn(600, 6, |node, col| noise(side, node, col))).unwrap());
    let bare = Problem::new(&a, &b);
    for problem in [bare.clone().with_features(&x, &y).unwrap(), bare] {
        assert_eq!(align(&problem).matches().filter(|found| found.score > 0.9).count(), 0);
    }
}

#[test]
fn a_damaged_lattice_gets_confident_matches_only_if_they_are_right() {
    let graph = generate::grid(70, 70).unwrap();
    let copy = copy(&graph, 0.02, 1);
    let [few, many] = [997, 11].map(|step| {
        let anchors: Vec<_> = copy.truth.iter().copied().step_by(step).collect();
        let alignment = align(&Problem::new(&graph, &copy.graph).with_anchors(&anchors).unwrap());
        Truth::new(copy.truth.iter().copied()).without_anchors(&anchors).reliability(&alignment).at_least(0.9)
    });
    assert!(10 * few.right >= 9 * few.count, "{few:?}");
    assert!(many.count > 4000 && 100 * many.right >= 99 * many.count, "{many:?}");
}

#[test]
fn a_pair_that_is_too_sparse_to_prove_is_still_mostly_found() {
    let graph = generate::random_tree(800, 1).unwrap();
    let copy = copy(&graph, 0.05, 2);
    let (alignment, truth) =
        (align(&Problem::new(&graph, &copy.graph)), Truth::new(copy.truth.iter().copied()));
    let (hits, confident) =
        (truth.ranking(&alignment).hits_at(1), truth.reliability(&alignment).at_least(0.9));
    assert!(hits > 0.6 && 10 * confident.right >= 9 * confident.count, "{hits}, {confident:?}");
}

#[test]
fn adjacent_look_alikes_are_told_apart_by_one_edge() {
    // Each node gets a double that is joined to it and has all its edges but one.
    let core = generate::erdos_renyi(300, 8.0, 1).unwrap();
    let double = |node: u32| {
        core.neighbors(node).iter().skip(1).copied().chain([node]).map(move |other| (node + 300, other))
    };
    let graph = Graph::from_edges(600, core.edges().chain(core.nodes().flat_map(double))).unwrap();
    let copy = copy(&graph, 0.03, 2);
    assert!(hits(&Problem::new(&graph, &copy.graph), &copy) > 0.97);
}

#[test]
fn twins_share_their_confidence_and_are_all_matched() {
    for (graph, twins) in [(generate::star(200), 199.0), (generate::clique(60), 60.0)] {
        let graph = graph.unwrap();
        let alignment = align(&Problem::new(&graph, &copy(&graph, 0.0, 1).graph));
        assert_eq!(alignment.matches().count(), graph.node_count());
        assert!(alignment.matches().skip(1).all(|found| found.score <= 1.0 / twins));
    }
}

#[test]
fn weights_tell_nodes_apart_on_any_scale_and_meaningless_ones_cost_nothing() {
    let plain = generate::chung_lu(1500, 3.0, 2.3, 7).unwrap();
    let copy = copy(&plain, 0.1, 8);
    let mut original = vec![0; plain.node_count()];
    copy.truth.iter().for_each(|&(source, target)| original[target as usize] = source as usize);
    let weighted = |graph: &Graph, weight: &dyn Fn(usize, usize) -> f32| {
        let edges = graph.edges().map(|(a, b)| (a, b, weight(a as usize, b as usize)));
        Graph::from_weighted_edges(graph.node_count(), edges).unwrap()
    };
    let source = weighted(&plain, &|a, b| noise(1, a, b));
    let [related, meaningless] = [0.95, 0.0].map(|share: f32| {
        let target = weighted(&copy.graph, &|a, b| {
            let (a, b) = (original[a].min(original[b]), original[a].max(original[b]));
            1000.0 * (share * noise(1, a, b) + (1.0 - share) * noise(2, a, b)).exp()
        });
        hits(&Problem::new(&source, &target), &copy)
    });
    let without = hits(&Problem::new(&plain, &copy.graph), &copy);
    assert!(related > without + 0.03 && meaningless > without - 0.015, "{related}, {meaningless}, {without}");
}

#[test]
fn features_with_gaps_still_tell_twins_apart() {
    let graph = generate::star(300).unwrap();
    let copy = copy(&graph, 0.0, 2);
    let mut original = vec![0; 300];
    copy.truth.iter().for_each(|&(source, target)| original[target as usize] = source as usize);
    let value = |node: usize, col: usize| 20.0 * noise(3, node, col) - 10.0;
    let source = Features::dense(Matrix::from_fn(300, 12, value)).unwrap();
    let gaps: Vec<_> = (0..300).map(|node| (node, node % 12..node % 12 + 1)).collect();
    let target = Features::dense(Matrix::from_fn(300, 12, |node, col| value(original[node], col))).unwrap();
    let target = target.with_unknown(&gaps).unwrap();
    assert!(hits(&Problem::new(&graph, &copy.graph).with_features(&source, &target).unwrap(), &copy) > 0.95);
}

#[test]
fn a_meaningless_prior_or_meaningless_features_do_not_hide_the_structure() {
    let graph = generate::power_law(1000, 9).unwrap();
    let copy = copy(&graph, 0.05, 2);
    let entry = |at: usize| (at as u32 / 3, (1000.0 * noise(5, at, 0)) as u32, noise(6, at, 0));
    let prior = SparseMatrix::from_triplets(1000, 1000, (0..3000).map(entry)).unwrap();
    let [x, y] = [7, 8].map(|side| {
        Features::dense(Matrix::from_fn(1000, 8, |node, col| noise(side, node, col) - 0.5)).unwrap()
    });
    let bare = Problem::new(&graph, &copy.graph);
    assert!(hits(&bare.clone().with_prior(&prior).unwrap(), &copy) > 0.9);
    assert!(hits(&bare.with_features(&x, &y).unwrap(), &copy) > 0.9);
}

#[test]
fn features_that_are_near_copies_are_matched_whatever_the_edges() {
    let [x, y] = [1, 2].map(|side| {
        let value = |node, col| noise(0, node, col) - 0.5 + 0.01 * noise(side, node, col);
        Features::dense(Matrix::from_fn(600, 12, value)).unwrap()
    });
    for degree in [0.02, 4.0] {
        let [a, b] = [1, 2].map(|seed| generate::erdos_renyi(600, degree, seed).unwrap());
        let alignment = align(&Problem::new(&a, &b).with_features(&x, &y).unwrap());
        let right = alignment.matches().filter(|found| found.source == found.target).count();
        assert!(right > 590, "{right} at degree {degree}");
    }
}

#[test]
fn only_the_order_of_a_prior_counts() {
    let graph = generate::cycle(200).unwrap();
    let copy = copy(&graph, 0.05, 3);
    let [small, large] = [1.0f32, 4096.0].map(|scale| {
        let entries = copy.truth.iter().flat_map(|&(source, target)| {
            [(source, target, 0.3), (source, (target + 1) % 200, 0.0)]
                .map(|(a, b, bonus)| (a, b, scale * (bonus + noise(4, a as usize, b as usize))))
        });
        let prior = SparseMatrix::from_triplets(200, 200, entries).unwrap();
        align(&Problem::new(&graph, &copy.graph).with_prior(&prior).unwrap())
    });
    assert!(small == large);
    assert!(Truth::new(copy.truth.iter().copied()).ranking(&small).hits_at(1) > 0.97);
}
