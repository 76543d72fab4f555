//! What chance achieves on these two graphs: the best that a search finds when the found pairs are barred.
//!
//! That decoy is as overfitted as the solution, and wrong. A region that fits no better than the decoy's
//! regions do is put down to chance.

use graphmate_graph::Cancelled;
use graphmate_graph::Side::Source;

use super::tally::Tally;
use crate::guesses::relaxed;
use crate::search::attempt::Outcome;
use crate::search::clock::Clock;
use crate::search::fit::Fit;
use crate::search::model::Learning;
use crate::search::pass::{Pass, Style};
use crate::solution::Solution;
use crate::support::logistic::{Logistic, Sample};
use crate::support::table::{Table, blend, per_node, strongest, without};

/// How a solution compares with chance.
pub(super) struct Standing {
    /// For each source node, how many of the decoy's pairs fit like its match, for each found one. At most 1.
    pub(super) doubts: Vec<f32>,
    /// The share of the pairs that fit clearly better than the decoy's. Chance leaves next to none.
    pub(super) clear_share: f32,
    /// The edges that the decoy conserves, as a share of the solution's. At most 1.
    pub(super) conserved: f32,
}

impl Standing {
    /// Measures the `found` pairs, which have this `fit`, against a decoy that has none of the `barred` ones.
    pub(super) fn new(
        outcome: &Outcome<'_>,
        found: &Solution<'_>,
        fit: &Fit,
        barred: &Table,
        guesses: &Table,
        clock: &Clock<'_>,
    ) -> Result<Self, Cancelled> {
        let (given, last) = (outcome.model.given, &outcome.last.fit);
        // At either extreme, it is known what a decoy would show. In complete graphs it has no say.
        let foregone = |doubt: f32| Self {
            doubts: vec![doubt; given.sizes[Source]],
            clear_share: 1.0 - doubt,
            conserved: doubt,
        };
        if outcome.clear_at_once || relaxed::fullness(given) == 1.0 {
            return Ok(foregone(0.0));
        }
        if !outcome.model.is_seeded
            && (last.is_empty() || last.is_futile(given.tuning.futile_in_attempt, given.tuning))
        {
            return Ok(foregone(1.0));
        }
        // In graphs so dense that any seeds conserve many edges, a decoy without those would find nothing to compare.
        let agree =
            outcome.model.edges.conserved.iter().any(|&share| share >= given.tuning.corroborating_share);
        let by_chance = fit.edge_evidence.iter().sum::<f32>() < -(fit.pairs as f32);
        if outcome.model.is_seeded && given.levels.of_weights().is_empty() && agree && by_chance {
            return Ok(foregone(1.0));
        }
        let (beliefs, conserved) = decoy(outcome, barred, guesses, clock)?;
        let conserved = ((conserved + 1e-3) / (last.conserved + 1e-3)).min(1.0);
        Ok(Self::against(outcome, found, fit, &Solution::likeliest(given, &beliefs), conserved))
    }

    fn against(
        outcome: &Outcome<'_>,
        found: &Solution<'_>,
        fit: &Fit,
        decoy: &Solution<'_>,
        conserved: f32,
    ) -> Self {
        let model = &outcome.model;
        let (given, tuning) = (model.given, model.given.tuning);
        let weights_of = |solution: &Solution<'_>| {
            per_node(given.sizes[Source], |source| {
                if given.anchors.has(Source, source) { 0.0 } else { solution.beliefs[source].powi(2) }
            })
        };
        let sample = |fits: &[[f32; 2]], weights: &[f32]| -> Vec<Sample<2>> {
            let step = fits.len().div_ceil(tuning.probes);
            let rows = fits.iter().zip(weights).step_by(step).filter(|row| *row.1 > 0.0);
            rows.map(|(&fit, weight)| (fit, weight * step as f32)).collect()
        };
        let (fits, weights) = (regional_fits(found, fit), weights_of(found));
        let judge = Logistic::fit(
            &sample(&fits, &weights),
            &sample(
                &regional_fits(decoy, &Fit::of_partners(model, decoy.partners.of(Source).to_vec())),
                &weights_of(decoy),
            ),
            tuning.audit_ridge,
        );
        // For each found pair, the number of decoys that fit like it.
        let doubts = per_node(fits.len(), |source| (-judge.log_odds(&fits[source])).exp().min(1.0));
        let clear =
            doubts.iter().zip(&weights).filter(|pair| *pair.0 < tuning.clear_doubt).map(|pair| pair.1);
        let clear_share = clear.sum::<f32>() / (weights.iter().sum::<f32>() + tuning.pseudo_count);
        Self { doubts, clear_share, conserved }
    }
}

/// The beliefs of a search that starts from the runners-up and the other guesses, and is as hopeful as the
/// solution has reason to be. With them comes the share of the edges that it conserves.
fn decoy(
    outcome: &Outcome<'_>,
    barred: &Table,
    guesses: &Table,
    clock: &Clock<'_>,
) -> Result<(Table, f32), Cancelled> {
    let (given, tuning) = (outcome.model.given, outcome.model.given.tuning);
    let mut model = outcome.model.barring(barred, Learning::Edges);
    model.edges = outcome.model.edges.blank();
    model.edges.add_detail(given.sizes);
    model.edges.least_conserved = outcome.model.edges.conserved.map(|share| tuning.decoy_conserved * share);
    let guesses = &strongest(&without(guesses, barred), tuning.tried_guesses);
    let start = strongest(&blend(&without(&outcome.beliefs, barred), guesses, 0.5), tuning.tried_guesses);
    let pass = Pass {
        style: Style::Reckless,
        continues: false,
        caught: false,
        guesses,
        clock,
        least_surplus: Some(outcome.last.fit.surplus_per_pair() - tuning.decoy_lag),
        least_slack: outcome.last.weighing.slack,
    };
    let mut last = pass.run(&mut model, &given.anchors, &start)?;
    let (mut beliefs, mut kept) = (last.state.beliefs.clone(), Table::default());
    for _ in 1..tuning.most_passes {
        if clock.has_run_out()
            || last.fit.conserved > outcome.last.fit.conserved
            || outcome.last.fit.surplus_per_pair() - last.fit.surplus_per_pair() > tuning.decoy_lag
        {
            break;
        }
        kept = last.fit.best_regions(given, &last.state.beliefs, &kept);
        let next = Pass { continues: true, ..pass }.run(&mut model, &given.anchors, &kept)?;
        // A pass that was cut short would make chance look weaker than it has shown itself to be.
        if clock.has_run_out() && next.fit.surplus_per_pair() < last.fit.surplus_per_pair() {
            break;
        }
        last = next;
        beliefs = blend(&beliefs, &last.state.beliefs, tuning.pace);
    }
    Ok((beliefs, last.fit.conserved))
}

/// For each source node, the log odds that the pairs around it gain, and the share of their edges that they conserve.
fn regional_fits(solution: &Solution<'_>, fit: &Fit) -> Vec<[f32; 2]> {
    let sources = solution.beliefs.len();
    let tally = Tally::new(solution, &vec![1.0; sources]);
    let shares = solution.smoothed(&per_node(sources, |source| tally.share(source)), None);
    let gains = solution.smoothed_once(&fit.gains, None);
    per_node(sources, |source| [gains[source].asinh(), shares[source]])
}
