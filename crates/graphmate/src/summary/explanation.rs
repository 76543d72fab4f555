//! What speaks for and against a pair.

use graphmate_graph::Side;

use super::assessment::Assessment;

/// What speaks for and against a source and a target node being the same.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// How many of the source node's neighbours are matched to neighbours of the target node.
    pub conserved: usize,
    /// For each side, how many of its node's other neighbours are matched: edges that the other graph lacks.
    pub missing: [usize; 2],
    /// Each kind of evidence, `edges` first, with its log-likelihood ratio. Above 0 it speaks for the pair.
    /// It is empty unless the aligner gave its reasons for this pair.
    pub evidence: Vec<(&'a str, f32)>,
    /// The source node's best other candidate, with its score.
    pub runner_up: Option<(u32, f32)>,
}

impl Assessment<'_> {
    /// What speaks for and against any pair. Where the aligner gave no reasons, the edges are counted from
    /// the matching, in time that grows with the two degrees.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn explain(&self, source: u32, target: u32) -> Explanation<'_> {
        let alignment = self.alignment();
        let runner_up = alignment.candidates(source).iter().copied().find(|other| other.0 != target);
        let Some((edges, terms)) = alignment.findings().reasons.of(source, target) else {
            let (conserved, missing) = self.count_edges([source, target]);
            return Explanation { conserved, missing, evidence: Vec::new(), runner_up };
        };
        Explanation {
            conserved: edges.conserved as usize,
            missing: edges.missing.map(|count| count as usize),
            evidence: [("edges", edges.evidence)].into_iter().chain(terms).collect(),
            runner_up,
        }
    }

    /// The kinds of evidence that the aligner's reasons name, in the order of [`Explanation::evidence`].
    pub fn kinds_of_evidence(&self) -> Vec<&str> {
        let reasons = &self.alignment().findings().reasons;
        ["edges"].into_iter().chain(reasons.terms()).filter(|_| !reasons.is_empty()).collect()
    }

    fn count_edges(&self, pair: [u32; 2]) -> (usize, [usize; 2]) {
        let graphs = self.problem().graphs();
        let partners = |side: Side| {
            let neighbors = graphs[side].neighbors(pair[side]).iter();
            neighbors.filter_map(move |&neighbor| self.partner(side, neighbor))
        };
        let conserved = partners(Side::Source)
            .filter(|&partner| graphs[Side::Target].has_edge(pair[Side::Target], partner))
            .count();
        (conserved, Side::BOTH.map(|side| partners(side).count().saturating_sub(conserved)))
    }
}
