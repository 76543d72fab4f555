//! What the audit says of the two graphs as a whole, and of the evidence for each match.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{EdgeReason, Findings, GraphError, Match, Reasons, Side};

use super::tally::Tally;
use super::{Audit, anchors, relations};
use crate::search::fit::Fit;
use crate::support::table::{per_node, sum};
use crate::verdict::{TIED, verdict};

impl Audit<'_, '_> {
    /// Each source node's match has its `score`, which is a `share` of its chance and `scale` times its belief.
    pub(super) fn findings(
        &self,
        matches: &[Match],
        scores: &[f32],
        shares: &[f32],
        scales: &[f32],
        fit: &Fit,
    ) -> Result<Findings, GraphError> {
        let (model, found, beside_rivals) = (&self.outcome.model, &self.decoded.found, self.rivals.shares());
        let mut findings = Findings::default();
        findings.has_counterpart =
            self.counterparts(&per_node(scales.len(), |source| scales[source] / beside_rivals[source]));
        findings.overlap =
            Some(findings.has_counterpart[Source].chunks(1024).map(|part| part.iter().sum::<f32>()).sum());
        findings.contested =
            matches.iter().filter(|found| beside_rivals[found.source as usize] < TIED).count();
        findings.forks = self.rivals.forks(found);
        let shared = matches.iter().map(|&found| (found, shares[found.source as usize]));
        findings.verdict = verdict(model.given, shared, self.outcome.last.fit.conserved);
        findings.contradicted_anchors = anchors::contradicted(model, found, scores);
        findings.relations = relations::relations(found, scores);
        findings.reasons = self.reasons(matches, &fit.edge_evidence)?;
        findings.copy_search_ran_out = self.decoded.copy_search_ran_out;
        model.terms.evidence.iter().for_each(|evidence| evidence.report(&mut findings));
        Ok(findings)
    }

    /// Each node's chance of having a counterpart that the beliefs hold, whichever it is. Each source node's
    /// beliefs deserve its `trust`.
    fn counterparts(&self, trust: &[f32]) -> [Vec<f32>; 2] {
        let beliefs = &self.outcome.beliefs;
        let of_sources = per_node(trust.len(), |source| (trust[source] * sum(beliefs.row(source))).min(1.0));
        let mut of_targets = vec![0.0; self.outcome.model.given.sizes[Target]];
        for (row, of_source) in beliefs.iter().zip(&of_sources) {
            let scale = of_source / sum(row).max(f32::MIN_POSITIVE);
            for &(target, belief) in row {
                of_targets[target as usize] = (of_targets[target as usize] + scale * belief).min(1.0);
            }
        }
        [of_sources, of_targets]
    }

    fn reasons(&self, matches: &[Match], evidence: &[f32]) -> Result<Reasons, GraphError> {
        let (model, found) = (&self.outcome.model, &self.decoded.found);
        let tally = Tally::new(found, &vec![1.0; evidence.len()]);
        let edges = per_node(matches.len(), |at| {
            let (Match { source, target, .. }, node) = (matches[at], matches[at].source as usize);
            let missing = Side::BOTH.map(|side| tally.missed(side, node) as u32);
            EdgeReason {
                pair: [source, target],
                conserved: tally.kept[node] as u32,
                missing,
                evidence: evidence[node],
            }
        });
        let terms = model.terms.named().flat_map(|evidence| {
            evidence.parts().iter().enumerate().map(move |(part, name)| {
                let of_match = |at: usize| evidence.part(part, matches[at].source, matches[at].target);
                (name.clone(), per_node(matches.len(), of_match))
            })
        });
        Reasons::new(edges, terms.collect())
    }
}
