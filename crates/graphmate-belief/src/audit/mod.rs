//! The audit, which gives each match its score.
//!
//! A belief says how sure a pair is if the solution around it is right. A score also asks whether chance would fit
//! as well (`decoy`), and whether the node has a counterpart at all (`probes`). Those give `measures`, which one
//! `regression` turns into a chance. The match shares that with its equals, by symmetry or in a rival solution.

mod anchors;
mod decoy;
mod findings;
pub(crate) mod lists;
mod measures;
mod misfits;
mod probes;
mod regression;
mod relations;
mod tally;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Alignment, Match, Rows};
use graphmate_problem::AlignError;

use self::decoy::Standing;
use self::measures::Measures;
use self::misfits::Misfits;
pub(crate) use self::probes::Probing;
pub use self::regression::{Measured, Regression};
use crate::contrast::Origin;
use crate::decode::Decoded;
use crate::guesses::symmetry::Symmetry;
use crate::rivals::Rivals;
use crate::search::attempt::{Lists, Outcome};
use crate::search::clock::Clock;
use crate::search::fit::Fit;
use crate::support::table::{NOBODY, Table, per_node};

/// A matching that is yet to be scored.
pub(crate) struct Audit<'a, 'g> {
    pub(crate) outcome: Outcome<'g>,
    pub(crate) symmetry: &'a Symmetry,
    pub(crate) rivals: Rivals<'g>,
    pub(crate) decoded: Decoded<'g>,
    pub(crate) origin: Origin,
}

impl Audit<'_, '_> {
    /// The scored matching, with `top_k` candidates a node.
    pub(crate) fn alignment(
        mut self,
        Lists { last_round, further }: Lists,
        probing: Probing<'_>,
        guesses: &Table,
        clock: &Clock<'_>,
        top_k: usize,
        measured: Option<&mut Vec<Measured>>,
    ) -> Result<Alignment, AlignError> {
        let (model, found) = (&self.outcome.model, &self.decoded.found);
        let given = model.given;
        let weighed = last_round.of_matches(&self.decoded.listed, self.symmetry, given.is_one_to_one());
        // The audit is where memory peaks, so each table goes as soon as it has served.
        drop(last_round.beliefs);
        let probed = probing.has_counterpart(&self.outcome, found, &last_round.log_odds, &weighed);
        drop(last_round.log_odds);
        let fit = Fit::of_partners(model, found.partners.of(Source).to_vec());
        let clock = clock.next_stage("measuring chance", given.tuning.decoy_effort);
        let clock = &clock.at_least(given.tuning.least_decoy_work);
        let standing = Standing::new(&self.outcome, found, &fit, &self.rivals.taken, guesses, clock)?;

        let misfits = Misfits::new(&self.outcome, found, clock.observer)?;

        let (measures, shares) = (Measures::new(&self, weighed, probed, standing, misfits), self.shares());
        let is_open = |source: usize| found.partner(source) != NOBODY && !given.anchors.has(Source, source);
        let of_match = |source: usize| Measured::new(source, shares[source], measures.of(source));
        let regression = Regression::fitted();
        let scores = per_node(shares.len(), |source| match is_open(source) {
            true => regression.score(&of_match(source)),
            false => f32::from(given.anchors.has(Source, source)),
        });
        if let Some(measured) = measured {
            measured.extend((0..shares.len()).filter(|&source| is_open(source)).map(of_match));
        }
        drop(measures);

        let matches = found.partners.pairs();
        let matches: Vec<Match> = matches
            .map(|(source, target)| Match { source, target, score: scores[source as usize] })
            .collect();
        let scales = lists::scales(&self.decoded, &scores);
        let findings = self.findings(&matches, &scores, &shares, &scales, &fit)?;
        drop((fit, shares, std::mem::take(&mut self.outcome.beliefs)));
        let (candidates, stop_reason) =
            (self.candidates(&scores, &scales, &further, top_k), self.outcome.stop_reason);
        drop((self, further));
        Alignment::from_matching_as(given.problem.cardinality(), candidates, given.sizes[Target], matches)?
            .with_confidences()
            .with_stop_reason(stop_reason)
            .with_findings(findings)
            .map_err(Into::into)
    }

    /// For each source node, the share of its match's chance that rival solutions and symmetry leave it.
    fn shares(&self) -> Vec<f32> {
        let mut shares = self.rivals.shares();
        for (source, target) in self.decoded.found.partners.pairs() {
            shares[source as usize] /= self.symmetry.equals(source as usize, target) as f32;
        }
        shares
    }

    fn candidates(&self, scores: &[f32], scales: &[f32], further: &Rows<u32>, top_k: usize) -> Table {
        Rows::build(scores.len(), |source, row| {
            let (ranked, belief) = (self.decoded.ranked.row(source), self.decoded.listed[source].1);
            lists::scale(ranked, belief, scores[source], scales[source], row);
            let rivals = self.rivals.all.iter().map(|rival| {
                (
                    rival.solution.partner(source),
                    rival.odds[source] * rival.solution.beliefs[source] * scales[source],
                )
            });
            lists::add_rivals(rivals, row);
            lists::fill(further.row(source), top_k, self.outcome.model.given.tuning.proposal_margin, row);
        })
    }
}
