//! What the aligner had to go on.

use graphmate_align::{InputKind, Naming};
use graphmate_graph::Side;
use graphmate_io::counted;

use super::assessment::{Assessment, Run};
use super::statements::{Summary, first_few, quoted, series};

pub(super) fn used(assessment: &Assessment<'_>, summary: &mut Summary) {
    let Some(Run { inputs, .. }) = &assessment.run else { return };
    let (problem, equal_names) = (assessment.problem(), assessment.alignment().findings().equal_names);
    let is_used = |input| problem.has(input) && inputs.uses(input);
    let graphs = problem.graphs();
    // A direction or a type says something only if the other graph has one to compare it with.
    let of_edges = [
        ("directions", is_used(InputKind::EdgeLabels) && graphs.iter().all(|graph| graph.is_directed())),
        ("types", is_used(InputKind::EdgeLabels) && graphs.iter().all(|graph| graph.relations().is_some())),
        ("weights", is_used(InputKind::Weights)),
    ];
    let of_edges: Vec<&str> =
        of_edges.into_iter().filter_map(|(name, is_used)| is_used.then_some(name)).collect();
    let mut compared =
        assessment.alignment().findings().columns.iter().flat_map(|it| &it.columns[Side::Source]);
    let compares_names = compared.any(|name| name == "node name");
    let names = match compares_names || problem.naming() == Naming::Text {
        true => Some("the nodes' names as text".into()),
        false => (equal_names > 0).then(|| counted(equal_names, "equal name")),
    };
    let others = [
        (InputKind::Fields, "columns", Some("columns".into())),
        (InputKind::Features, "features", Some("features".into())),
        (InputKind::Text, "text", Some("text".into())),
        (InputKind::Names, "names", names),
        (InputKind::Kinds, "kinds", Some("kinds".into())),
        (InputKind::Prior, "prior", Some("a prior".into())),
        (InputKind::Anchors, "anchors", Some(counted(problem.anchors().len(), "anchor"))),
        (
            InputKind::Forbidden,
            "forbidden",
            Some(problem.forbidden().len())
                .filter(|&pairs| pairs > 0)
                .map(|pairs| counted(pairs, "forbidden pair")),
        ),
    ];
    let (keys, words): (Vec<&str>, Vec<String>) = others
        .into_iter()
        .filter(|other| is_used(other.0))
        .filter_map(|(_, key, words)| Some((key, words?)))
        .unzip();

    let edges =
        if of_edges.is_empty() { "edges".into() } else { format!("edges (with {})", series(&of_edges)) };
    let has_edges = graphs.iter().all(|graph| graph.edge_count() > 0);
    let mut words: Vec<String> = has_edges.then_some(edges).into_iter().chain(words).collect();
    words.extend(words.is_empty().then(|| "none".into()));
    let not_names = match is_used(InputKind::Names) && !keys.contains(&"names") && !assessment.is_of_tables()
    {
        true => " The nodes' names did not count: none is in both graphs, or they are serial numbers.",
        false => "",
    };
    summary.say(format!("Evidence: {}.{not_names}", series(&words)));
    summary.set("evidence", [Vec::from_iter(has_edges.then_some("edges")), of_edges, keys].concat());
    summary.set("equal_names", equal_names);
}

/// A kind that one graph lacks is often a spelling, and rules out every match of its nodes.
pub(super) fn lone_kinds(assessment: &Assessment<'_>, summary: &mut Summary) {
    let Some(kinds) = assessment.problem().kinds() else { return };
    for side in Side::BOTH {
        let (own, other) = (kinds[side].names(), kinds[side.other()].names());
        let lone: Vec<&str> = own.iter().filter(|kind| other.find(kind).is_none()).collect();
        if !lone.is_empty() {
            let lone = first_few(lone.into_iter().map(quoted));
            summary.say(format!("No {} node is of the {side}'s kind {lone}.", side.other()));
        }
    }
}
