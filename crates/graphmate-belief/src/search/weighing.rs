//! How the parts of a pair's score are weighed in a round.

use crate::given::Given;

#[derive(Clone, Copy)]
pub(crate) struct Weighing {
    /// What the evidence from neighbours is multiplied by.
    pub(crate) weight: f32,
    /// The log odds that a node has a counterpart.
    pub(crate) slack: f32,
    /// How far edges within a close-knit group are put down to chance, from 0 to 1.
    pub(crate) doubt: f32,
    /// How far a hub is taken to have its counterpart among the other graph's hubs, from 0 to 1.
    pub(crate) hub_trust: f32,
}

impl Weighing {
    /// The log odds of a pair before any evidence, if its lesser node has this rank by degree.
    #[inline]
    pub(crate) fn prior_odds(&self, given: &Given<'_>, rank: usize) -> f32 {
        let odds = self.slack - given.log_size;
        if self.hub_trust == 0.0 {
            odds
        } else {
            odds + self.hub_trust * (given.log_size - (rank as f32).ln_1p())
        }
    }
}
