//! Aligners treat their inputs as they say they do.

use graphmate_align::{AlignError, InputKind, Need, Problem};
use graphmate_graph::{Graph, generate};

use crate::Make;
use crate::case::{easy, solve};

/// [`solve`] checks that they are kept. A method without anchors must refuse them instead.
pub(crate) fn anchors_are_kept_in_any_order(make: Make) {
    let (problem, aligner) = (easy(50), make(0, 10));
    let mut anchors = problem.anchors().to_vec();
    // Anchors hold even against all other evidence.
    (anchors[0].1, anchors[5].1) = (anchors[5].1, anchors[0].1);
    if !aligner.inputs().uses(InputKind::Anchors) {
        let problem = problem.limited_to(aligner.inputs().using(InputKind::Anchors, true));
        return assert!(aligner.align(&problem).is_err());
    }
    let in_order = solve(&problem.clone().with_anchors(&anchors).unwrap(), &*aligner);
    anchors.reverse();
    anchors.push(anchors[3]);
    assert!(solve(&problem.with_anchors(&anchors).unwrap(), &*aligner) == in_order);
}

pub(crate) fn missing_and_unusable_inputs_are_named(make: Make) {
    let (problem, aligner) = (easy(30), make(0, 10));
    let stated = aligner.inputs();
    for [features, anchors, prior] in (0..8).map(|bits| [1, 2, 4].map(|bit| bits & bit != 0)) {
        let given = stated
            .using(InputKind::Features, features)
            .using(InputKind::Anchors, anchors)
            .using(InputKind::Prior, prior);
        let result = aligner.align(&problem.limited_to(given));
        let lacking = match stated.needs {
            Need::Anchors => !anchors,
            Need::AnchorsOrPrior => !anchors && !prior,
            _ => false,
        };
        let extra = |input| given.uses(input) && !stated.uses(input);
        let Err(error) = result else {
            assert!(
                !lacking
                    && ![InputKind::Features, InputKind::Anchors, InputKind::Prior].into_iter().any(extra)
            );
            continue;
        };
        let message = error.to_string();
        assert!(message.contains(aligner.name()), "{message}");
        match error {
            AlignError::MissingInput { .. } => assert!(lacking && message.contains("anchors")),
            AlignError::UnusableInput { input, .. } => {
                assert!(extra(input) && message.contains(&input.to_string()))
            }
            _ => panic!("{message}"),
        }
    }
}

/// An input that a method claims changes its result, and what comes with a graph does not unless it is claimed.
pub(crate) fn exactly_the_stated_inputs_count(make: Make) {
    let (problem, aligner) = (easy(50), make(0, 10));
    let (stated, full) = (aligner.inputs(), solve(&problem, &*aligner));
    let changes = |other: Problem<'_>| solve(&other, &*aligner) != full;
    for input in [InputKind::Features, InputKind::Prior] {
        assert_eq!(changes(problem.limited_to(stated.using(input, false))), stated.uses(input), "{input}");
    }
    let with_graphs = |change: fn(&Graph) -> Graph| {
        let ([source, target], [of_source, of_target]) =
            (problem.graphs().map(change), problem.attributes().clone());
        let changed = Problem::new(source, target).with_attributes(of_source, of_target).unwrap();
        changed.with_anchors(problem.anchors()).unwrap().with_prior(problem.prior().unwrap()).unwrap()
    };
    let weighted = with_graphs(|graph| {
        let weight = |a, b| 1.0 + ((graph.degree(a) + graph.degree(b)) % 5) as f32;
        Graph::from_weighted_edges(graph.node_count(), graph.edges().map(|(a, b)| (a, b, weight(a, b))))
            .unwrap()
    });
    assert_eq!(changes(weighted), stated.uses(InputKind::Weights), "weights");
    let labeled =
        with_graphs(|graph| generate::random_directions(&generate::random_types(graph, 3, 1).unwrap(), 1));
    assert!(!changes(labeled) || stated.uses(InputKind::EdgeLabels), "directions and types");
}
