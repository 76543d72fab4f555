//! What the round that fills the lists says of each match.

use graphmate_graph::Side::{Source, Target};

use crate::guesses::symmetry::Symmetry;
use crate::support::table::{Table, per_node, value};

pub(crate) struct LastRound {
    /// Of the pairs that it weighed.
    pub(crate) log_odds: Table,
    /// Those, balanced.
    pub(crate) beliefs: Table,
}

/// What it says of one match.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weighed {
    pub(crate) belief: f32,
    /// How far its log odds exceed those of the best other choice of either node, which may be to have no partner.
    /// Twins are no other choice.
    pub(crate) lead: f32,
}

impl LastRound {
    /// For each source node, given the candidate that is `listed` for its match.
    pub(crate) fn of_matches(
        &self,
        listed: &[(u32, f32)],
        symmetry: &Symmetry,
        is_one_to_one: bool,
    ) -> Vec<Weighed> {
        let [source_colors, target_colors] = &symmetry.colors;
        // For each target, its best claim with that source's colour, and the best of another colour.
        let mut claims = vec![(0.0f32, 0, 0.0f32); target_colors.len()];
        for (source, (target, log_odds)) in
            self.log_odds.entries().filter(|entry| is_one_to_one && entry.1.1 > 0.0)
        {
            let ((best, color, next), own) = (claims[target as usize], source_colors[source as usize]);
            let next = if own == color { next } else { next.max(best.min(log_odds)) };
            claims[target as usize] =
                if log_odds > best { (log_odds, own, next) } else { (best, color, next) };
        }
        per_node(listed.len(), |source| {
            let (target, row) = (listed[source].0, self.log_odds.row(source));
            let is_equal = |entry: &&(u32, f32)| {
                target_colors.get(target as usize) == Some(&target_colors[entry.0 as usize])
            };
            let belief = self.beliefs.row(source).iter().filter(is_equal).map(|entry| entry.1).sum();
            let (best, color, next) = claims.get(target as usize).copied().unwrap_or_default();
            let (log_odds, mut others) = (value(row, target), [0.0; 2]);
            others[Source] =
                row.iter().filter(|entry| !is_equal(entry)).map(|entry| entry.1).fold(0.0, f32::max);
            others[Target] = if color == source_colors[source] { next } else { best };
            Weighed { belief, lead: log_odds - others[Source].max(others[Target]) }
        })
    }
}
