//! What the five methods do with planted pairs, odd inputs and too little memory.

use std::ops::ControlFlow;
use std::sync::Mutex;

use graphmate_graph::{Features, Graph, Matrix, Progress, SparseMatrix, generate};
use graphmate_metrics::Truth;

use super::Planted;
use crate::anchored::{Bright, Final, IsoRank, NextAlign, Parrot};
use crate::{AlignError, Aligner, Problem};

fn methods(memory_limit: Option<u64>) -> [Box<dyn Aligner>; 5] {
    [
        Box::new(IsoRank { memory_limit, ..IsoRank::default() }),
        Box::new(Final { memory_limit, ..Final::default() }),
        Box::new(Bright { memory_limit, dimensions: 32, epochs: 4, ..Bright::default() }),
        Box::new(NextAlign { memory_limit, dimensions: 32, epochs: 4, ..NextAlign::default() }),
        Box::new(Parrot { memory_limit, ..Parrot::default() }),
    ]
}

#[test]
fn planted_pairs_are_found_and_features_help() {
    let planted = Planted::new(200);
    let truth = Truth::new(planted.truth.clone()).without_anchors(&planted.anchors);
    for (method, floor) in methods(None).iter().zip([0.15, 0.15, 0.3, 0.3, 0.98]) {
        let hits = |with_features| {
            let problem = planted.problem(with_features).limited_to(method.inputs());
            truth.ranking(&method.align(&problem).unwrap()).hits_at(1)
        };
        let (plain, described) = (hits(false), hits(true));
        assert!(plain > floor, "{}: {plain}", method.name());
        let helped = described > plain + 0.05 || described > 0.98;
        assert_eq!(helped, method.inputs().features, "{}: {plain}, then {described}", method.name());
    }
}

#[test]
fn training_lowers_the_loss() {
    let planted = Planted::new(100);
    let methods: [&dyn Aligner; 2] = [&Bright::default(), &NextAlign::default()];
    for (method, with_features) in methods.into_iter().zip([true, false]) {
        let losses = Mutex::new(Vec::new());
        let observer = |progress: &Progress<'_>| {
            losses.lock().unwrap().extend(progress.figure.map(|figure| figure.1));
            ControlFlow::Continue(())
        };
        method.align_with(&planted.problem(with_features), &observer).unwrap();
        let losses = losses.into_inner().unwrap();
        assert!(losses[losses.len() - 1] < losses[0] - 0.05, "{}: {losses:?}", method.name());
    }
}

#[test]
fn extreme_weights_and_features_give_finite_results() {
    let weights = [f32::MAX, f32::MAX, 1e-42, 0.0, 1.0];
    let graph =
        Graph::from_weighted_edges(7, (0..).zip(weights).map(|(node, weight)| (node, node + 1, weight)))
            .unwrap();
    let values = [f32::MAX, -f32::MAX, 1e-42, 0.0];
    for width in [0, 3] {
        let features =
            Features::dense(Matrix::from_fn(7, width, |node, col| values[(node + col * node) % 4])).unwrap();
        for anchors in [vec![(1, 1)], graph.nodes().map(|node| (node, node)).collect()] {
            let problem = Problem::new(&graph, &graph).with_features(&features, &features).unwrap();
            let problem = problem.with_anchors(&anchors).unwrap();
            for method in methods(None) {
                let alignment = method.align(&problem.limited_to(method.inputs())).unwrap();
                assert_eq!(alignment.candidates(1), [(1, 1.0)], "{}", method.name());
            }
        }
    }
}

#[test]
fn a_prior_without_entries_matches_nothing() {
    let (graph, prior) = (generate::path(4).unwrap(), SparseMatrix::zeros(4, 4));
    let problem = Problem::new(&graph, &graph).with_prior(&prior).unwrap();
    assert_eq!(IsoRank::default().align(&problem).unwrap().matches().count(), 0);
}

#[test]
fn a_job_past_the_limit_is_refused_before_it_starts() {
    let planted = Planted::new(50);
    let observer = |_: &Progress<'_>| -> ControlFlow<()> { panic!("the job started") };
    for method in methods(Some(1000)) {
        let error = method.align_with(&planted.problem(false), &observer).unwrap_err();
        assert!(matches!(error, AlignError::TooLarge { estimate: 1001.., limit: 1000, .. }), "{error}");
    }
}

#[test]
fn terabytes_are_refused_without_a_stated_limit() {
    let nodes = 2_000_000;
    let (graph, features) =
        (generate::empty(nodes).unwrap(), Features::sparse(SparseMatrix::zeros(nodes, 1)).unwrap());
    let anchors: Vec<_> = graph.nodes().step_by(2).map(|node| (node, node)).collect();
    let problem = Problem::new(&graph, &graph).with_features(&features, &features).unwrap();
    let problem = problem.with_anchors(&anchors).unwrap();
    for method in &methods(None)[1..] {
        let error = method.align(&problem).unwrap_err();
        assert!(matches!(error, AlignError::TooLarge { estimate: 10_000_000_000_000.., .. }), "{error}");
        assert!(error.to_string().contains("default aligner"));
    }
}

#[test]
fn bad_parameters_are_named() {
    let planted = Planted::new(20);
    let cases: [(&dyn Aligner, &str); 9] = [
        (&IsoRank { alpha: 1.0, ..IsoRank::default() }, "alpha"),
        (&Final { tolerance: f32::NAN, ..Final::default() }, "tolerance"),
        (&Bright { restart: 0.0, ..Bright::default() }, "restart"),
        (&Bright { learning_rate: -1.0, ..Bright::default() }, "learning_rate"),
        (&NextAlign { dimensions: 7, ..NextAlign::default() }, "dimensions"),
        (&NextAlign { top_k: 0, ..NextAlign::default() }, "top_k"),
        (&Parrot { proximal_weight: 0.0, ..Parrot::default() }, "proximal_weight"),
        (&Parrot { edge_weight: f32::INFINITY, ..Parrot::default() }, "edge_weight"),
        (&Parrot { restart: 2.0, ..Parrot::default() }, "restart"),
    ];
    for (method, name) in cases {
        let error = method.align(&planted.problem(false)).unwrap_err();
        assert!(matches!(&error, AlignError::Parameter(bad) if bad.name == name), "{error}");
    }
}
