//! Anchors that the edges speak against.

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};

use super::tally::Tally;
use crate::search::model::Model;
use crate::solution::Solution;
use crate::support::table::per_node;

/// The anchors that conserve too few of their edges to `matched` nodes for a true pair.
pub(super) fn contradicted(model: &Model<'_>, found: &Solution<'_>, trust: &[f32]) -> Vec<(u32, u32)> {
    let (anchors, tuning) = (model.given.problem.anchors(), model.given.tuning);
    if anchors.is_empty() {
        return Vec::new();
    }
    let tally = Tally::new(found, trust);
    let is_contradicted = per_node(anchors.len(), |at| {
        let source = anchors[at].0 as usize;
        // True pairs differ in how much they conserve, so each side counts as if it were a poor one.
        let log_odds = |side: Side| {
            let usual = tuning.poor_share * model.edges.conserved[side];
            tally.kept[source] * (usual / tuning.chance_conserved).max(1.0).ln()
                + tally.missed(side, source) * (1.0 - usual).ln()
        };
        log_odds(Source) + log_odds(Target) < -tuning.contradiction
    });
    anchors.iter().zip(is_contradicted).filter(|pair| pair.1).map(|pair| *pair.0).collect()
}
