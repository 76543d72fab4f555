//! Dense graphs as a [`QuadraticAssignment`], whose solver is far quicker on them.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Observer};
use graphmate_problem::{InputKind, Inputs, Problem};

use crate::quadratic::QuadraticAssignment;
use crate::search::worth::arcs;
use crate::settings::Objective;
use crate::task::Task;

/// The matrices may have this many cells for each end of an edge, so that memory stays linear.
const CELLS_PER_ENTRY: usize = 16;
/// Graphs of this size fit in matrices however few edges they have.
const SMALL: usize = 256;
/// Under this mean degree, moves along edges are quick enough to need no help.
const HIGH_DEGREE: usize = 32;

/// Whether the problem is two large, full matrices of one size and nothing else. The dense solver's own
/// start then does better than the default aligner, and far sooner.
pub(crate) fn finds_own_start(problem: &Problem<'_>) -> bool {
    let [size, other_size] = problem.sizes();
    size == other_size
        && size >= 2 * HIGH_DEGREE
        && problem
            .graphs()
            .iter()
            .all(|graph| 4 * graph.edge_count() >= size * size && graph.relations().is_none())
        && Inputs::of(&[InputKind::Anchors]).unused(problem).all(InputKind::is_part_of_graph)
}

/// Whether the task is a quadratic assignment problem or, for the other objectives, close enough to one to
/// start from its solution.
pub(crate) fn suits(task: &Task<'_>) -> bool {
    let entries = task.graphs.map(|graph| 2 * graph.edge_count());
    let [smaller, size] = task.graphs.map(|graph| graph.node_count());
    let is_full = size * size <= CELLS_PER_ENTRY * (entries[Source] + entries[Target]);
    let is_worth_it = if task.settings.objective.is_product() {
        is_full || size <= SMALL
    } else {
        is_full && smaller == size && entries[Source] >= HIGH_DEGREE * size
    };
    is_worth_it
        && !task.is_found
        && task.types.is_none()
        && task.prior.is_none()
        && task.rules.has_only_anchors()
}

/// Each source node's target. The smaller graph is padded with nodes that have no edges.
pub(crate) fn solve(task: &Task<'_>, start: &[u32], observer: &dyn Observer) -> Result<Vec<u32>, Cancelled> {
    let size = task.graphs[Target].node_count();
    let [a, b] = task.graphs.map(|graph| {
        let mut matrix = vec![0.0; size * size];
        for (entry, (row, col)) in graph.neighbor_rows().entries().enumerate() {
            let [outgoing, _] =
                arcs(graph.links(entry), task.is_directed(), task.settings.objective.has_weights());
            matrix[row as usize * size + col as usize] = outgoing.into();
        }
        matrix
    });
    let assignment = QuadraticAssignment {
        maximize: task.settings.objective != Objective::MinProduct,
        fixed: task.rules.anchors.clone(),
        start: (0..).zip(start.iter().copied()).collect(),
        effort: task.settings.effort,
        seed: task.settings.seed,
    };
    let mut images = assignment.solve_checked([&a, &b], observer)?.permutation;
    images.truncate(start.len());
    Ok(images)
}
