//! A verdict for an aligner that gives probabilities but no verdict of its own.

use graphmate_graph::{Graph, Verdict};

use super::assessment::Assessment;
use super::statements::share;

pub(super) fn judge(assessment: &Assessment<'_>) -> Verdict {
    let Some(counts) = assessment.counts() else { return Verdict::Unjudged };
    let (problem, structure) = (assessment.problem(), assessment.structure());
    let [source, target] = problem.graphs();
    let open_nodes = source.node_count().min(target.node_count()) - problem.anchors().len();
    let conserved = share(structure.conserved_edges, source.edge_count().min(target.edge_count()));
    // Two large graphs may truly share only a small part, so enough confident matches count as well.
    let has_likely = 50 * (counts.confident + counts.likely) >= open_nodes || counts.confident >= 50;
    match has_likely {
        true if 20 * counts.confident < open_nodes && conserved < 0.5 => Verdict::Weak,
        true => Verdict::Found,
        false if conserved >= 0.7 || look_alike([source, target]) => Verdict::Ambiguous,
        false => Verdict::None,
    }
}

/// Whether the graphs are too regular for a failure to match them to mean anything: the same around
/// their nodes, or with as few distinct degrees as a ring, a star or a grid has.
fn look_alike(graphs: [&Graph; 2]) -> bool {
    let [source, target] = graphs.map(|graph| {
        let around = |node| graph.neighbors(node).iter().map(|&other| graph.degree(other)).sum::<usize>();
        let mut profile: Vec<(usize, usize)> =
            graph.nodes().map(|node| (graph.degree(node), around(node))).collect();
        profile.sort_unstable();
        profile
    });
    let is_regular = |profile: &[(usize, usize)]| profile.chunk_by(|a, b| a.0 == b.0).count() <= 3;
    source == target || (is_regular(&source) && is_regular(&target))
}
