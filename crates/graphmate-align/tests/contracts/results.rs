//! Results are good, repeatable and honestly come by.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use graphmate_align::{AlignError, Problem};
use graphmate_graph::{Features, Graph, Matrix, Progress, generate};

use crate::Make;
use crate::case::{anchored, easy, easy_with_truth, solve};

pub(crate) fn an_easy_pair_is_matched_one_to_one(make: Make) {
    let (problem, truth) = easy_with_truth(120);
    let alignment = solve(&problem, &*make(0, 3));
    let open: Vec<_> = truth.iter().filter(|pair| !problem.anchors().contains(pair)).collect();
    let right =
        open.iter().filter(|pair| alignment.match_of(pair.0).is_some_and(|found| found.target == pair.1));
    let right = right.count();
    assert!(2 * right > open.len(), "{right} of {} are right", open.len());
    assert!((0..120).all(|source| alignment.candidates(source).len() <= 3));
}

pub(crate) fn one_seed_gives_one_result_on_any_number_of_threads(make: Make) {
    // Enough nodes for the kernels to cut their work into several tasks.
    let problem = easy(420);
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solve(&problem, &*make(7, 10)))
    });
    assert!(one == five);
}

pub(crate) fn the_order_of_lines_changes_nothing(make: Make) {
    let problem = easy(50);
    let [forward, backward] = [false, true].map(|reversed| {
        let graphs = problem.graphs().map(|graph| {
            let mut lines: Vec<_> = graph.edges().map(|(a, b)| (format!("v{a}"), format!("v{b}"))).collect();
            if reversed {
                lines = lines.into_iter().rev().map(|(a, b)| (b, a)).collect();
            }
            Graph::from_named_edges(lines).unwrap()
        });
        let find = |side: usize, node: u32| graphs[side].find(&format!("v{node}"));
        let anchors =
            problem.anchors().iter().filter_map(|&(source, target)| find(0, source).zip(find(1, target)));
        let named = Problem::new(&graphs[0], &graphs[1]).with_anchors(&anchors.collect::<Vec<_>>()).unwrap();
        solve(&named, &*make(0, 10))
    });
    assert!(forward == backward);
}

/// Each graph is aligned with itself, and nothing but names and positions tells its nodes apart.
pub(crate) fn equal_names_and_positions_do_not_help(make: Make) {
    let pairs = Graph::from_edges(80, (0..40).map(|pair| (2 * pair, 2 * pair + 1)));
    for graph in [generate::star(80), generate::clique(60), generate::empty(80), pairs].map(Result::unwrap) {
        let names: Vec<String> = graph.nodes().map(|node| format!("user {node}")).collect();
        let graph = graph.with_names(names.iter().map(String::as_str).collect()).unwrap();
        let alike = Features::dense(Matrix::from_fn(graph.node_count(), 2, |_, _| 1.0)).unwrap();
        let bare = anchored(&graph, &graph);
        for problem in [bare.clone(), bare.with_features(alike.clone(), alike).unwrap()] {
            let alignment = solve(&problem, &*make(0, 10));
            let matched = alignment.matches().filter(|found| found.source == found.target).count();
            let leads = |node: &u32| alignment.candidates(*node).first().is_some_and(|best| best.0 == *node);
            let first = graph.nodes().filter(leads).count();
            // The anchor and its neighbor are rightly found, and chance adds about one.
            assert!(matched < 10 && first < 10, "{matched} matches and {first} candidates follow the names");
        }
    }
}

pub(crate) fn the_observer_can_cancel(make: Make) {
    let aligner = make(0, 10);
    let problem = easy(50).limited_to(aligner.inputs());
    let run = |allowed: usize| {
        let reports = AtomicUsize::new(0);
        let observer = |progress: &Progress<'_>| {
            assert!(progress.total.is_none_or(|total| progress.done <= total), "{progress:?}");
            if reports.fetch_add(1, Relaxed) < allowed {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        (aligner.align_with(&problem, &observer), reports.into_inner())
    };
    let (watched, reports) = run(usize::MAX);
    assert!(watched.unwrap() == aligner.align(&problem).unwrap());
    assert!(reports > 0);
    for allowed in [0, reports / 2, reports - 1] {
        let (result, seen) = run(allowed);
        assert!(matches!(result, Err(AlignError::Cancelled(_))), "report {allowed} of {reports}");
        assert!(seen <= allowed + rayon::current_num_threads(), "the work went on");
    }
}
