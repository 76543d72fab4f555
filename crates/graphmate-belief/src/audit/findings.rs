//! What the audit says of the two graphs as a whole, and of the evidence for each match.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{EdgeReason, Findings, GraphError, Match, Reasons, Side, Verdict};

use super::{Audit, anchors, relations};
use crate::guesses::symmetry::Symmetry;
use crate::support::table::{per_node, sum};

impl Audit<'_> {
    pub(super) fn findings(&self, symmetry: &Symmetry, matches: &[Match]) -> Result<Findings, GraphError> {
        let model = &self.outcome.model;
        let mut findings = Findings::default();
        findings.has_counterpart = self.counterparts();
        findings.overlap =
            Some(findings.has_counterpart[Source].chunks(1024).map(|part| part.iter().sum::<f32>()).sum());
        let shares = self.rivals.shares();
        let is_contested =
            |found: &&Match| shares[found.source as usize] < model.given.tuning.contested_share;
        findings.contested = matches.iter().filter(is_contested).count();
        findings.forks = self.rivals.forks(&self.found);
        findings.verdict = self.verdict(matches, |found| {
            is_contested(found) || symmetry.equals(found.source as usize, found.target) > 1
        });
        let mut scores = vec![0.0; shares.len()];
        matches.iter().for_each(|found| scores[found.source as usize] = found.score);
        findings.contradicted_anchors = anchors::contradicted(model, &self.found, &scores);
        findings.relations = relations::relations(&self.found, &scores);
        findings.reasons = self.reasons(matches)?;
        model.terms.evidence.iter().for_each(|term| term.report(&mut findings));
        Ok(findings)
    }

    /// Each node's chance of having a counterpart that the beliefs hold, whichever it is.
    fn counterparts(&self) -> [Vec<f32>; 2] {
        let (given, beliefs) = (self.outcome.model.given, &self.outcome.beliefs);
        let trust = |source: usize| {
            if given.anchors.has(Source, source) {
                1.0
            } else {
                self.standing.of_region[source] * self.has_counterpart[source]
            }
        };
        let mut of_targets = vec![0.0; given.sizes[Target]];
        for (source, (target, belief)) in beliefs.entries() {
            let chance = &mut of_targets[target as usize];
            *chance = (*chance + trust(source as usize) * belief).min(1.0);
        }
        [per_node(beliefs.len(), |source| trust(source) * sum(beliefs.row(source)).min(1.0)), of_targets]
    }

    /// A match `is_tied` if it has an equal in a rival solution or by symmetry.
    fn verdict(&self, matches: &[Match], is_tied: impl Fn(&&Match) -> bool) -> Verdict {
        let (given, tuning) = (self.outcome.model.given, self.outcome.model.given.tuning);
        let new = || matches.iter().filter(|found| !given.anchors.has(Source, found.source as usize));
        let confident = new().filter(|found| found.score > 0.9).count() as f32;
        // A few cliques can always be made to fit.
        let is_scrap = confident == 0.0
            && !self.outcome.model.is_seeded
            && (self.mass / given.smaller_size()).min(self.outcome.last.fit.conserved) < tuning.scrap_share;
        if is_scrap || self.standing.clear_share < tuning.least_clear_share {
            // Graphs as regular as lattices fit well in so many ways that the decoy finds one too.
            return if self.outcome.last.fit.conserved > tuning.regular_conserved {
                Verdict::Ambiguous
            } else {
                Verdict::Unrelated
            };
        }
        // Matches count by their edges, so that a fringe of twin leaves does not make a sure core ambiguous.
        let size = |found: &Match| 1 + given.graphs[Source].degree(found.source);
        if 2 * new().filter(is_tied).map(size).sum::<usize>() > new().map(size).sum() {
            Verdict::Ambiguous
        } else if confident < tuning.weak_share * new().count() as f32 {
            Verdict::Weak
        } else {
            Verdict::Found
        }
    }

    fn reasons(&self, matches: &[Match]) -> Result<Reasons, GraphError> {
        let (model, found) = (&self.outcome.model, &self.found);
        let evidence =
            crate::search::fit::Fit::of_partners(model, found.partners.of(Source).to_vec()).edge_evidence;
        let matched = found.sums_around(&vec![1.0; evidence.len()]);
        let edges = per_node(matches.len(), |at| {
            let pair = [matches[at].source, matches[at].target];
            let conserved = found.kept.row(pair[Source] as usize).len() as u32;
            let missing =
                Side::BOTH.map(|side| (matched[side][pair[side] as usize] as u32).saturating_sub(conserved));
            EdgeReason { pair, conserved, missing, evidence: evidence[pair[Source] as usize] }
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
