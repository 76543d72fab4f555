//! Aligners treat their inputs as they say they do.

use graphmate_align::{AlignError, Input, Need};
use graphmate_graph::Graph;

use crate::Make;
use crate::case::Case;

/// [`Case::solve`] checks that they are kept. A method without anchors must refuse them instead.
pub(crate) fn anchors_are_kept_in_any_order(make: Make) {
    let (mut case, aligner) = (Case::easy(50), make(0, 10));
    // Anchors hold even against all other evidence.
    (case.anchors[0].1, case.anchors[5].1) = (case.anchors[5].1, case.anchors[0].1);
    if !aligner.inputs().uses(Input::Anchors) {
        let problem = case.problem().limited_to(aligner.inputs().using(Input::Anchors, true));
        return assert!(aligner.align(&problem).is_err());
    }
    let in_order = case.solve(&*aligner);
    case.anchors.reverse();
    case.anchors.push(case.anchors[3]);
    assert!(case.solve(&*aligner) == in_order);
}

pub(crate) fn missing_and_unusable_inputs_are_named(make: Make) {
    let (case, aligner) = (Case::easy(30), make(0, 10));
    let stated = aligner.inputs();
    for [features, anchors, prior] in (0..8).map(|bits| [1, 2, 4].map(|bit| bits & bit != 0)) {
        let given =
            stated.using(Input::Features, features).using(Input::Anchors, anchors).using(Input::Prior, prior);
        let result = aligner.align(&case.problem().limited_to(given));
        let lacking = match stated.needs {
            Need::Anchors => !anchors,
            Need::AnchorsOrPrior => !anchors && !prior,
            _ => false,
        };
        let extra = |input| given.uses(input) && !stated.uses(input);
        let Err(error) = result else {
            assert!(!lacking && ![Input::Features, Input::Anchors, Input::Prior].into_iter().any(extra));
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

/// An input that a method claims changes its result, and weights that it does not claim do not.
pub(crate) fn exactly_the_stated_inputs_count(make: Make) {
    let (case, aligner) = (Case::easy(50), make(0, 10));
    let (stated, full) = (aligner.inputs(), case.solve(&*aligner));
    let changes = |other: Case| other.solve(&*aligner) != full;
    assert_eq!(changes(Case { features: None, ..case.clone() }), stated.uses(Input::Features), "features");
    assert_eq!(changes(Case { prior: None, ..case.clone() }), stated.uses(Input::Prior), "a prior");
    let graphs = case.graphs.each_ref().map(|graph| {
        let weight = |a, b| 1.0 + ((graph.degree(a) + graph.degree(b)) % 5) as f32;
        Graph::from_weighted_edges(graph.node_count(), graph.edges().map(|(a, b)| (a, b, weight(a, b))))
            .unwrap()
    });
    assert_eq!(changes(Case { graphs, ..case.clone() }), stated.uses(Input::Weights), "weights");
}
