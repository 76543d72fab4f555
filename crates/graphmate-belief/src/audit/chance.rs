//! What chance achieves on these two graphs: the best that a search finds when the found pairs are barred.
//!
//! That decoy is as overfitted as the solution, and wrong. A region that fits no better than the decoy's
//! regions do is put down to chance.

use graphmate_graph::Cancelled;
use graphmate_graph::Side::{Source, Target};

use super::solution::Solution;
use crate::search::attempt::Outcome;
use crate::search::clock::Clock;
use crate::search::fit::Fit;
use crate::search::model::{Learning, Model};
use crate::search::pass::{Pass, Style};
use crate::search::propose::Breadth;
use crate::search::round::Round;
use crate::search::state::State;
use crate::support::logistic::{Logistic, Sample, sigmoid};
use crate::support::table::{NOBODY, Table, blend, per_node, without};

/// How a solution compares with chance.
pub(super) struct Standing {
    /// For each source node, the chance that its region is more than a coincidence.
    pub(super) of_region: Vec<f32>,
    /// The share of the pairs that fit clearly better than the decoy's. Chance leaves next to none.
    pub(super) clear_share: f32,
}

impl Standing {
    /// Measures the `found` pairs against a decoy that has none of the `barred` ones, unless the case is plain.
    pub(super) fn new(
        outcome: &Outcome<'_>,
        found: &Solution<'_>,
        barred: &Table,
        guesses: &Table,
        clock: &Clock<'_>,
    ) -> Result<Self, Cancelled> {
        let (model, fit) = (&outcome.model, &outcome.last.fit);
        let (given, tuning) = (model.given, model.given.tuning);
        let uniform = |chance: f32, clear_share: f32| {
            Ok(Self { of_region: vec![chance; given.sizes[Source]], clear_share })
        };
        if outcome.clear_at_once {
            return uniform(1.0, 1.0);
        }
        let is_corroborated = outcome.last.caught
            || model.edges.conserved.iter().any(|&share| share >= tuning.corroborating_share);
        if model.is_seeded && !is_corroborated {
            // Shuffled names agree as well as true ones, and only the edges can tell.
            return uniform(tuning.uncorroborated, 1.0);
        }
        if !model.is_seeded && (fit.is_empty() || fit.is_futile(0, tuning)) {
            return uniform(tuning.least_trust, 0.0);
        }
        match decoy(outcome, barred, guesses, clock)? {
            Some(decoy) => Ok(Self::against(outcome, found, &Solution::likeliest(given.graphs, &decoy))),
            None => uniform(tuning.least_trust, 0.0),
        }
    }

    fn against(outcome: &Outcome<'_>, found: &Solution<'_>, decoy: &Solution<'_>) -> Self {
        let model = &outcome.model;
        let (given, tuning) = (model.given, model.given.tuning);
        let weights_of = |solution: &Solution<'_>| {
            per_node(given.sizes[Source], |source| {
                if given.anchors.has(Source, source) { 0.0 } else { solution.beliefs[source].powi(2) }
            })
        };
        let sample = |fits: &[[f32; 2]], weights: &[f32]| -> Vec<Sample<2>> {
            let step = fits.len().div_ceil(tuning.audit_sample);
            let rows = fits.iter().zip(weights).step_by(step).filter(|row| *row.1 > 0.0);
            rows.map(|(&fit, weight)| (fit, weight * step as f32)).collect()
        };
        let (fits, weights) = (regional_fits(model, found), weights_of(found));
        let judge = Logistic::fit(
            &sample(&fits, &weights),
            &sample(&regional_fits(model, decoy), &weights_of(decoy)),
            tuning.region_ridge,
        );
        // For each found pair, the number of decoys that fit like it.
        let doubts = per_node(fits.len(), |source| (-judge.log_odds(&fits[source])).exp().min(1.0));
        let clear =
            doubts.iter().zip(&weights).filter(|pair| *pair.0 < tuning.clear_doubt).map(|pair| pair.1);
        let clear_share = clear.sum::<f32>() / (weights.iter().sum::<f32>() + tuning.clear_pseudo_count);
        // The decoy bends all of the graphs, while a real solution leaves to chance only what is not truly shared.
        let overall = tuning.region_odds + (clear_share + 0.003).ln();
        // Where edges are too scarce to pay for their pairs, whole branches can be swapped at no loss.
        let overall = overall + tuning.deficit_weight * outcome.last.fit.surplus_per_pair().min(0.0);
        let doubts = found.smoothed(&found.smoothed(&doubts, &weights), &weights);
        Self {
            of_region: per_node(doubts.len(), |source| {
                sigmoid(overall - tuning.doubt_power * (doubts[source] + 0.02).ln())
            }),
            clear_share,
        }
    }
}

/// The beliefs of a search that starts from the runners-up and the other guesses, and is as hopeful as the
/// solution has reason to be. `None` if it conserves more edges than a solution whose pairs cost more to name
/// than they explain: such a one is only choosier than the decoy, which would pass for a better fit.
fn decoy(
    outcome: &Outcome<'_>,
    barred: &Table,
    guesses: &Table,
    clock: &Clock<'_>,
) -> Result<Option<Table>, Cancelled> {
    let (given, tuning) = (outcome.model.given, outcome.model.given.tuning);
    let mut model = outcome.model.barring(barred, Learning::Edges);
    model.edges = outcome.model.edges.blank();
    model.edges.add_detail(given.sizes);
    model.edges.least_conserved = outcome
        .model
        .edges
        .conserved
        .map(|share| (tuning.decoy_conserved * share).max(tuning.least_conserved));
    let guesses = &without(guesses, barred);
    let start = blend(&without(&outcome.beliefs, barred), guesses, 0.5);
    let pass = Pass {
        style: Style::Reckless,
        continues: false,
        caught: false,
        guesses,
        clock,
        least_surplus: Some(outcome.last.fit.surplus_per_pair() - tuning.decoy_lag),
        least_slack: outcome.last.weighing.slack,
    };
    let mut last = pass.run(&mut model, State::new(given, &given.anchors, &start))?;
    let (mut beliefs, mut kept, mut earlier) = (last.state.beliefs.clone(), Table::default(), 0.0);
    for _ in 1..tuning.most_decoy_passes {
        let conserved = last.fit.conserved;
        if !outcome.model.is_seeded
            && outcome.last.fit.surplus < 0.0
            && conserved > outcome.last.fit.conserved
        {
            return Ok(None);
        }
        if clock.has_run_out()
            || outcome.last.fit.surplus_per_pair() - last.fit.surplus_per_pair() > tuning.decoy_lag
            || outcome.last.fit.conserved - conserved > tuning.decoy_patience * (conserved - earlier).max(0.0)
        {
            break;
        }
        (kept, earlier) = (last.fit.best_regions(given, &last.state.beliefs, &kept), conserved);
        let next =
            Pass { continues: true, ..pass }.run(&mut model, State::new(given, &given.anchors, &kept))?;
        // A pass that was cut short would make chance look weaker than it has shown itself to be.
        if clock.has_run_out() && next.fit.surplus_per_pair() < last.fit.surplus_per_pair() {
            break;
        }
        last = next;
        beliefs = blend(&beliefs, &last.state.beliefs, tuning.decoy_pace);
    }
    last.state.unlock(&given.anchors);
    let round = Round {
        weighing: model.wary(last.weighing),
        searching: Source,
        breadth: Breadth::Thorough,
        learns_edges: true,
    };
    Ok(Some(blend(&beliefs, &round.play(&mut model, &mut last.state, guesses), tuning.last_share)))
}

/// For each source node, the log odds that the pairs around it gain, and the share of their edges that they conserve.
fn regional_fits(model: &Model<'_>, solution: &Solution<'_>) -> Vec<[f32; 2]> {
    let sources = solution.beliefs.len();
    let gains = Fit::of_partners(model, solution.partners.of(Source).to_vec()).gains;
    let ones = vec![1.0; sources];
    let matched = solution.sums_around(&ones);
    let shares = per_node(sources, |source| match solution.partner(source) {
        NOBODY => 0.0,
        target => {
            let kept = solution.kept.row(source).len() as f32;
            kept / (matched[Source][source] + matched[Target][target as usize] - kept + 1.0)
        }
    });
    let (gains, shares) =
        (solution.smoothed(&gains, &ones), solution.smoothed(&solution.smoothed(&shares, &ones), &ones));
    per_node(sources, |source| [gains[source].asinh(), shares[source]])
}
