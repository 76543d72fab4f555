use graphmate_graph::{Alignment, Cardinality, Rows};
use graphmate_linalg::max_weight_matching;

use crate::{Truth, share};

/// How the matching compares with the truth.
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
    /// The most true pairs that a matching of its cardinality can have: all of them, unless a node is in several.
    pub reachable: usize,
    /// The share of the judged matches that are right.
    pub precision: f64,
    /// The right matches as a share of the reachable ones.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

impl Truth {
    /// The matching's precision and recall, in time linear in nodes and pairs if the truth is one-to-one.
    pub fn matching(&self, alignment: &Alignment) -> MatchingScores {
        let (mut right, mut wrong, mut unjudged) = (0, 0, 0);
        for (_, verdict) in self.judge(alignment) {
            match verdict {
                Some(true) => right += 1,
                Some(false) => wrong += 1,
                None => unjudged += 1,
            }
        }
        let reachable = self.reachable(alignment);
        MatchingScores {
            reachable,
            right,
            wrong,
            unjudged,
            precision: share(right as f64, right + wrong),
            recall: share(right as f64, reachable),
            f1: share(2.0 * right as f64, reachable.saturating_add(right + wrong)),
        }
    }

    /// The size of the largest matching among the true pairs. Each pair with an unknown node adds a miss.
    fn reachable(&self, alignment: &Alignment) -> usize {
        let (sources, targets) = (alignment.source_count(), alignment.target_count());
        let known =
            self.pairs().iter().filter(|pair| (pair.0 as usize) < sources && (pair.1 as usize) < targets);
        let pairs = Rows::group(sources, known.map(|&(source, target)| (source, (target, 1.0))));
        let most = match alignment.cardinality() {
            Cardinality::OneToOne => max_weight_matching(&pairs, targets).iter().flatten().count(),
            Cardinality::ManyToOne => pairs.iter().filter(|own| !own.is_empty()).count(),
        };
        self.len() - pairs.items().len() + most
    }
}
