//! Counting the edges that each pair conserves and misses.

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};

use crate::solution::Solution;
use crate::support::table::{NOBODY, per_node};

/// A stand-in is taken to conserve this much of the share of edges that a true pair does.
const STAND_IN_SHARE: f32 = 0.75;

/// Each edge counts by the weight of the pair at its far end.
pub(super) struct Tally {
    /// For each source node, the edges that its pair conserves.
    pub(super) kept: Vec<f32>,
    /// For each side and each source node, the edges from its pair's node on that side to matched nodes.
    pub(super) matched: [Vec<f32>; 2],
}

impl Tally {
    /// There is a weight for each source node's pair.
    pub(super) fn new(solution: &Solution<'_>, weights: &[f32]) -> Self {
        let [of_sources, of_targets] = solution.sums_around(weights);
        let of_partners = per_node(weights.len(), |source| match solution.partner(source) {
            NOBODY => 0.0,
            target => of_targets[target as usize],
        });
        let kept = |source: usize| solution.kept.row(source).iter().map(|&next| weights[next as usize]).sum();
        Self { kept: per_node(weights.len(), kept), matched: [of_sources, of_partners] }
    }

    pub(super) fn missed(&self, side: Side, source: usize) -> f32 {
        (self.matched[side][source] - self.kept[source]).max(0.0)
    }

    /// The edges of both sides, with the conserved ones counted once.
    pub(super) fn all(&self, source: usize) -> f32 {
        self.kept[source] + self.missed(Source, source) + self.missed(Target, source)
    }

    /// The conserved share of those. It takes several edges to come near 1.
    pub(super) fn share(&self, source: usize) -> f32 {
        self.kept[source] / (self.all(source) + 1.0)
    }

    /// The log-likelihood ratio of a true pair, which conserves each side's `usual` share, against a stand-in.
    pub(super) fn log_ratio(&self, source: usize, usual: [f32; 2]) -> f32 {
        let of_misses = |side: Side| {
            self.missed(side, source)
                * ((1.0 - usual[side]).max(1e-4) / (1.0 - STAND_IN_SHARE * usual[side].min(1.0))).ln()
        };
        (of_misses(Source) + of_misses(Target)) / 2.0 - self.kept[source] * STAND_IN_SHARE.ln()
    }
}

#[cfg(test)]
mod tests {
    use graphmate_graph::{Graph, generate};

    use super::*;
    use crate::given::Partners;

    #[test]
    fn edges_count_by_their_far_ends_and_a_missed_one_speaks_for_a_stand_in() {
        // The target lacks the edge from the centre to leaf 3, and leaf 4 is not matched.
        let graphs = [generate::star(5).unwrap(), Graph::from_edges(5, [(0, 1), (0, 2), (0, 4)]).unwrap()];
        let partners = Partners::new([5, 5], (0..4).map(|node| (node, node)));
        let solution = Solution::new(graphs.each_ref(), partners, vec![1.0; 5]);
        let tally = Tally::new(&solution, &[1.0, 1.0, 0.5, 0.25, 1.0]);
        assert_eq!([tally.kept[0], tally.missed(Source, 0), tally.missed(Target, 0)], [1.5, 0.25, 0.0]);
        assert!(tally.log_ratio(1, [0.9; 2]) > 0.0 && tally.log_ratio(3, [0.9; 2]) < 0.0);
    }
}
