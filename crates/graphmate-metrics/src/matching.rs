use graphmate_graph::Alignment;

use crate::{Truth, share};

/// How the one-to-one matching compares with the truth.
///
/// Unless the truth is [complete](Truth::complete), a match is judged only if its source or its target is in a true pair.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct MatchingScores {
    /// Matches that are true pairs.
    pub right: usize,
    /// Matches that give a node of a true pair another partner or, if the truth is complete, all others.
    pub wrong: usize,
    /// Matches of two nodes on which the truth is silent.
    pub unjudged: usize,
    /// The share of the judged matches that are right.
    pub precision: f64,
    /// The share of the true pairs that were matched.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

impl Truth {
    /// The matching's precision and recall, in time linear in nodes and pairs.
    pub fn matching(&self, alignment: &Alignment) -> MatchingScores {
        let (mut right, mut wrong, mut unjudged) = (0, 0, 0);
        for (_, verdict) in self.judge(alignment) {
            match verdict {
                Some(true) => right += 1,
                Some(false) => wrong += 1,
                None => unjudged += 1,
            }
        }
        MatchingScores {
            right,
            wrong,
            unjudged,
            precision: share(right as f64, right + wrong),
            recall: share(right as f64, self.len()),
            f1: share(2.0 * right as f64, self.len().saturating_add(right + wrong)),
        }
    }
}
