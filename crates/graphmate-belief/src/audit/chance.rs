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
use crate::support::table::{NOBODY, Table, blend, per_node, sum, without};

/// How a solution compares with chance.
pub(super) struct Standing {
    /// For each source node, the chance that its region is more than a coincidence.
    pub(super) of_region: Vec<f32>,
    /// The same for the solution as a whole.
    pub(super) overall: f32,
}

impl Standing {
    pub(super) fn uniform(chance: f32, sources: usize) -> Self {
        Self { of_region: vec![chance; sources], overall: chance }
    }

    /// Measures the `found` pairs against a decoy that has none of the `barred` ones.
    pub(super) fn measure(
        outcome: &Outcome<'_>,
        found: &Solution<'_>,
        barred: &Table,
        guesses: &Table,
        clock: &Clock<'_>,
    ) -> Result<Self, Cancelled> {
        let (model, fit) = (&outcome.model, &outcome.last.fit);
        let (given, tuning) = (model.given, model.given.tuning);
        // Pairs that cost more to name than they explain need no decoy.
        let worth = match model.is_seeded {
            // Row numbers or shuffled names agree as well as true ones, and only the edges can tell.
            true if model.edges.is_silent() => tuning.uncorroborated,
            true => 1.0,
            false => sigmoid((fit.surplus_per_pair() - tuning.least_surplus) / tuning.surplus_scale),
        };
        if outcome.clear_at_once || worth < tuning.hopeless {
            return Ok(Self::uniform(worth, given.sizes[Source]));
        }
        let decoy = Solution::likeliest(given.graphs, &decoy(outcome, barred, guesses, clock)?);
        let [found_fits, decoy_fits] = [found, &decoy].map(|solution| regional_fits(model, solution));
        let weight_of = |solution: &Solution<'_>| {
            per_node(given.sizes[Source], |source| {
                if given.anchors.has(Source, source) { 0.0 } else { solution.beliefs[source].powi(2) }
            })
        };
        let (weights, decoy_weights) = (weight_of(found), weight_of(&decoy));
        let sample = |fits: &[[f32; 2]], weights: &[f32]| -> Vec<Sample<2>> {
            let step = fits.len().div_ceil(tuning.audit_sample);
            let rows = fits.iter().zip(weights).step_by(step).filter(|row| *row.1 > 0.0);
            rows.map(|(&fit, weight)| (fit, weight * step as f32)).collect()
        };
        let judge = Logistic::fit(
            &sample(&found_fits, &weights),
            &sample(&decoy_fits, &decoy_weights),
            tuning.region_ridge,
        );
        // The number of decoys for each found pair that fits like this one.
        let doubts = per_node(weights.len(), |source| (-judge.log_odds(&found_fits[source])).exp().min(1.0));
        let doubted: f32 = doubts.iter().zip(&weights).map(|(doubt, weight)| doubt * weight).sum();
        let share = (doubted + 1.0) / (weights.iter().sum::<f32>() + 1.0);
        let doubts = found.smoothed(&found.smoothed(&doubts, &weights), &weights);
        // The decoy bends all of the graphs, while the solution leaves to chance only what is not truly shared.
        let trust = |doubt: f32| {
            worth * (1.0 - tuning.decoy_weight * doubt * share.powf(tuning.decoy_power)).max(tuning.hopeless)
        };
        Ok(Self { of_region: doubts.into_iter().map(trust).collect(), overall: trust(share) })
    }
}

/// The beliefs of a search that starts from the runners-up and the other guesses, and is as hopeful as the
/// solution has reason to be.
fn decoy(
    outcome: &Outcome<'_>,
    barred: &Table,
    guesses: &Table,
    clock: &Clock<'_>,
) -> Result<Table, Cancelled> {
    let (given, tuning) = (outcome.model.given, outcome.model.given.tuning);
    let mut model = outcome.model.barring(barred, Learning::Edges);
    model.edges = outcome.model.edges.blank();
    model.edges.add_detail(given.sizes);
    model.edges.least_conserved = outcome
        .model
        .edges
        .conserved
        .map(|share| (tuning.decoy_conserved * share).max(tuning.least_conserved));
    let guesses = &without(guesses, barred, sum);
    let start = blend(&without(&outcome.beliefs, barred, |_| 1.0), guesses, 0.5);
    let pass = Pass {
        style: Style::Reckless,
        continues: false,
        caught: false,
        guesses,
        clock,
        least_slack: outcome.last.weighing.slack,
    };
    let mut last = pass.run(&mut model, State::new(given, &given.anchors, &start))?;
    let (mut beliefs, mut kept, mut earlier) = (last.state.beliefs.clone(), Table::default(), 0.0);
    for _ in 1..tuning.most_decoy_passes {
        let conserved = last.fit.conserved;
        if clock.has_run_out()
            || outcome.last.fit.conserved - conserved > tuning.decoy_patience * (conserved - earlier).max(0.0)
        {
            break;
        }
        (kept, earlier) = (last.fit.best_regions(given, &last.state.beliefs, &kept), conserved);
        last = Pass { continues: true, ..pass }.run(&mut model, State::new(given, &given.anchors, &kept))?;
        beliefs = blend(&beliefs, &last.state.beliefs, tuning.decoy_pace);
    }
    last.state.unlock(&given.anchors);
    let round = Round {
        weighing: model.wary(last.weighing),
        searching: Source,
        breadth: Breadth::Thorough,
        learns_edges: true,
    };
    Ok(blend(&beliefs, &round.play(&mut model, &mut last.state, guesses), tuning.last_share))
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
