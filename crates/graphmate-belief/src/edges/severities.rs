//! How much more it says to miss one sort of edge than another.

use crate::tuning::Tuning;

/// What was learned of one sort of edge in one graph.
#[derive(Clone, Copy)]
pub(super) struct Severity {
    /// The log chance that such an edge is missed, over that of any edge, less 1.
    pub(super) extra: f32,
    /// The chance that any edge is missed, over that of such an edge.
    pub(super) relief: f32,
    /// The chance that such an edge is conserved, over that of any edge.
    pub(super) keeping: f32,
}

impl Severity {
    pub(super) const USUAL: Self = Self { extra: 0.0, relief: 1.0, keeping: 1.0 };

    /// The odds that such an edge is conserved, over those of any edge.
    #[inline(always)]
    pub(super) fn odds(self) -> f32 {
        self.relief * self.keeping
    }

    /// For each sort, from how many of its edges between `matched` nodes were `kept`. The model takes the share
    /// of all edges to be `conserved`.
    pub(super) fn of_sorts(kept: &[f32], matched: &[f32], conserved: f32, tuning: &Tuning) -> Vec<Self> {
        let (all_kept, all_matched) = (kept.iter().sum::<f32>(), matched.iter().sum::<f32>());
        let (usual, inertia) =
            (1.0 - (all_kept / (all_matched + 1.0)).clamp(0.001, tuning.most_conserved), tuning.pseudo_count);
        let of_sort = |(kept, matched): (&f32, &f32)| {
            let missed = (((matched - kept).max(0.0) + inertia) / (matched + inertia / usual)).min(0.999);
            let severity = missed.ln() / usual.ln();
            let keeping = (1.0 - (1.0 - conserved).powf(severity)) / conserved;
            Self { extra: severity - 1.0, relief: (1.0 - conserved).powf(1.0 - severity), keeping }
        };
        kept.iter().zip(matched).map(of_sort).collect()
    }
}
