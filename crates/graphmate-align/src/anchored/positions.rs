//! Where each node lies relative to the anchors.

use graphmate_embed::{Embedder, WalkDirection, WalkPositions};
use graphmate_graph::{Matrix, Observer, Side};

use super::cosine::unit_dense;
use crate::{AlignError, Problem};

/// Only the direction of a position counts, and this is far below the noise between two graphs.
const TOLERANCE: f32 = 1e-4;

/// Both graphs' walk-with-restart positions, one column an anchor, in rows of unit length.
pub(super) fn unit_positions(
    problem: &Problem<'_>,
    restart: f32,
    direction: WalkDirection,
    observer: &dyn Observer,
) -> Result<[Matrix; 2], AlignError> {
    let (sources, targets) = problem.anchors().iter().copied().unzip();
    let embed = |anchors, graph| {
        WalkPositions { anchors, restart, tolerance: TOLERANCE, direction }
            .embed_with(graph, observer)
            .map(unit_dense)
    };
    Ok([embed(sources, problem.graphs()[Side::Source])?, embed(targets, problem.graphs()[Side::Target])?])
}

/// The values in both graphs' positions.
pub(super) fn values_held(problem: &Problem<'_>) -> f64 {
    problem.sizes().iter().sum::<usize>() as f64 * problem.anchors().len() as f64
}
