//! Degenerate problems give sound results: no panic, hang or NaN.

use graphmate_align::{AlignError, Need};
use graphmate_graph::{Features, Graph, Matrix, SparseMatrix, generate};

use crate::Make;
use crate::case::{anchored, easy, solve};

pub(crate) fn odd_graphs_give_sound_results(make: Make) {
    let graphs = [
        ("one node", generate::empty(1)),
        ("one edge", generate::path(2)),
        ("a star", generate::star(20)),
        ("no edges", generate::empty(6)),
        ("a clique", generate::clique(9)),
        ("isolated nodes", Graph::from_edges(12, [(3, 4), (4, 5)])),
        ("many components", Graph::from_edges(30, (0..15).map(|pair| (2 * pair, 2 * pair + 1)))),
        ("weights of zero", Graph::from_weighted_edges(4, [(0, 1, 0.0), (1, 2, 0.0), (2, 3, 0.0)])),
        (
            "extreme weights",
            Graph::from_weighted_edges(5, [(0, 1, f32::MAX), (0, 2, f32::MAX), (2, 3, 1.0), (3, 4, 1e-44)]),
        ),
        ("a larger graph", generate::power_law(70, 1)),
    ];
    let (graphs, aligner) = (graphs.map(|(name, graph)| (name, graph.unwrap())), make(0, 10));
    // Each graph meets itself and, on either side, the next one: the largest meets the smallest.
    for (one, next) in graphs.iter().zip(graphs.iter().cycle().skip(1)) {
        for (source, target) in [(one, one), (one, next), (next, one)] {
            println!("{} to {}", source.0, target.0);
            let problem = anchored(&source.1, &target.1);
            solve(&problem, &*aligner);
            if aligner.inputs().anchors && aligner.inputs().needs == Need::Nothing {
                solve(&problem.with_anchors(&[]).unwrap(), &*aligner);
            }
        }
    }
}

pub(crate) fn odd_inputs_give_sound_results(make: Make) {
    let (graph, aligner) = (generate::random_tree(16, 1).unwrap(), make(0, 10));
    let plain = anchored(&graph, &graph);
    let dense = |cols, value: fn(usize, usize) -> f32| Features::dense(Matrix::from_fn(16, cols, value));
    for (name, features) in [
        ("no columns", dense(0, |_, _| 0.0)),
        ("zeros", dense(3, |_, _| 0.0)),
        ("negative values", dense(2, |node, col| node as f32 - 8.0 * col as f32 - 4.0)),
        ("huge values", dense(3, |node, col| [f32::MAX, f32::MIN, 1.0][(node + col) % 3])),
        ("tiny values", dense(2, |node, _| node as f32 * 1e-42)),
        (
            "unknown values",
            dense(2, |node, _| node as f32).and_then(|all| all.with_unknown(&[(0, 0..2), (5, 1..2)])),
        ),
        (
            "wide and sparse",
            Features::sparse(SparseMatrix::from_triplets(16, 2000, [(3, 1999, 1.0)]).unwrap()),
        ),
    ] {
        println!("features: {name}");
        let features = features.unwrap();
        solve(&plain.clone().with_features(features.clone(), features).unwrap(), &*aligner);
    }
    for entries in [&[][..], &[(1, 2, 0.0)], &[(1, 2, f32::MAX), (1, 3, f32::MAX), (4, 0, 1e-44)]] {
        println!("prior: {entries:?}");
        let prior = SparseMatrix::from_triplets(16, 16, entries.iter().copied()).unwrap();
        solve(&plain.clone().with_prior(prior).unwrap(), &*aligner);
    }
    println!("every node anchored");
    let anchors: Vec<_> = graph.nodes().zip(graph.nodes().rev()).collect();
    solve(&plain.with_anchors(&anchors).unwrap(), &*aligner);
}

pub(crate) fn top_k_may_be_any_count_but_zero(make: Make) {
    let problem = easy(20);
    let [one, all] = [1, usize::MAX].map(|top_k| solve(&problem, &*make(0, top_k)));
    assert!((0..20).all(|source| one.candidates(source).len() <= 1));
    assert!((0..20).any(|source| all.candidates(source).len() > 1));
    let aligner = make(0, 0);
    let result = aligner.align(&problem.limited_to(aligner.inputs()));
    assert!(matches!(result, Err(AlignError::Parameter(error)) if error.name == "top_k"));
}
