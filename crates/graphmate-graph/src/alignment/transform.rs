//! Alignments made from other alignments.

use graphmate_linalg::Rows;

use super::{Alignment, Cardinality, Findings, Match};
use crate::{GraphError, SparseMatrix};

impl Alignment {
    /// The alignment of the target graph to the source graph, in O(candidates × log candidates a node).
    ///
    /// A target node's candidates are the source nodes that had it as one. Of several that were matched to it,
    /// it keeps the best.
    pub fn inverted(&self) -> Self {
        let swap = |found: Match| Match { source: found.target, target: found.source, score: found.score };
        let candidates = self.candidates.transposed(self.targets);
        let mut best: Vec<Option<Match>> = vec![None; self.targets];
        for found in self.matches() {
            let held = &mut best[found.target as usize];
            *held = held.filter(|held| held.score >= found.score).or(Some(swap(found)));
        }
        let inverted = Self::from_matching(candidates, self.source_count(), best.into_iter().flatten());
        Self { findings: self.findings.inverted(), ..inverted.expect("it was valid").scored_like(self) }
    }

    /// Given an alignment of this one's target graph to a third, the alignment of the source to the third.
    ///
    /// Matches are chained. A pair's score is the product of the two steps' scores, and a candidate's is
    /// summed over the nodes in between. Each node keeps as many candidates as the longest list had.
    ///
    /// ```
    /// use graphmate_graph::{Alignment, Rows};
    ///
    /// let first = Alignment::from_candidates(Rows::group(1, [(0, (1, 0.5))].into_iter()), 2)?;
    /// let second = Alignment::from_candidates(Rows::group(2, [(1, (2, 0.5))].into_iter()), 3)?;
    /// assert_eq!(first.then(&second)?.candidates(0), [(2, 0.25)]);
    /// # Ok::<(), graphmate_graph::GraphError>(())
    /// ```
    pub fn then(&self, next: &Self) -> Result<Self, GraphError> {
        if next.source_count() != self.targets {
            let what = "source nodes of the second alignment";
            return Err(GraphError::Count { what, found: next.source_count(), nodes: self.targets });
        }
        let longest = self.candidates.iter().chain(next.candidates.iter()).map(<[_]>::len).max();
        let products = SparseMatrix::build(self.source_count(), next.targets, |source, row| {
            for &(middle, first) in self.candidates.row(source) {
                row.extend(next.candidates(middle).iter().map(|&(target, second)| (target, first * second)));
            }
        });
        let candidates = Rows::build(self.source_count(), |source, row: &mut Vec<(u32, f32)>| {
            row.extend_from_slice(products.row(source));
            row.sort_by(|a, b| b.1.total_cmp(&a.1));
            row.truncate(longest.unwrap_or(0));
        });
        let chain = |first: Match| {
            let second = next.match_of(first.target)?;
            Some(Match { source: first.source, target: second.target, score: first.score * second.score })
        };
        let cardinality =
            if self.cardinality == Cardinality::OneToOne { next.cardinality } else { self.cardinality };
        let composed =
            Self::from_matching_as(cardinality, candidates, next.targets, self.matches().filter_map(chain))?;
        Ok(Self { confidences: self.confidences && next.confidences, ..composed })
    }

    /// The same alignment with other node numbers: node `n` of each side becomes `numbers[side][n]`.
    /// Each list must hold each of its graph's nodes once.
    pub fn renumbered(&self, numbers: [&[u32]; 2]) -> Result<Self, GraphError> {
        let [sources, targets] = numbers;
        let former = inverse(sources, self.source_count())?;
        inverse(targets, self.targets)?;
        let candidates = Rows::build(sources.len(), |source, row| {
            let found = self.candidates(former[source]).iter();
            row.extend(found.map(|&(target, score)| (targets[target as usize], score)));
        });
        let matches = self.matches().map(|found| Match {
            source: sources[found.source as usize],
            target: targets[found.target as usize],
            score: found.score,
        });
        let renumbered =
            Self::from_matching_as(self.cardinality, candidates, targets.len(), matches)?.scored_like(self);
        Ok(Self { findings: self.findings.renumbered(numbers), ..renumbered })
    }

    fn scored_like(self, other: &Self) -> Self {
        let findings = Findings::default();
        Self { confidences: other.confidences, stop_reason: other.stop_reason, findings, ..self }
    }
}

/// The place of each of `nodes` nodes in an order that holds each once.
fn inverse(order: &[u32], nodes: usize) -> Result<Vec<u32>, GraphError> {
    if order.len() != nodes {
        return Err(GraphError::Count { what: "node numbers", found: order.len(), nodes });
    }
    crate::graph::places(order, nodes)
}
