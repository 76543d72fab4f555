//! One pass: rounds that grow the beliefs until they settle.

use graphmate_graph::{Cancelled, Side};

use super::clock::Clock;
use super::fit::Fit;
use super::model::Model;
use super::propose::Breadth;
use super::round::Round;
use super::state::State;
use super::weighing::Weighing;
use crate::given::{Given, Partners};
use crate::support::table::Table;
use crate::tuning::Tuning;

/// How a search grows until its pairs fit better than by chance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// It takes its start at its word.
    Trusting,
    /// It is wary of close-knit groups, since any two of those can be bent to agree.
    Cautious,
    /// The same, with all evidence at full weight and the hubs matched first: for graphs that share few edges.
    Bold,
    /// Bold, and not wary of anything.
    Reckless,
}

/// The settings of a pass.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) style: Style,
    /// Whether it starts from an earlier pass's pairs, which are good enough to learn about edges from.
    pub(crate) continues: bool,
    /// Whether the pairs have already fitted better than by chance.
    pub(crate) caught: bool,
    /// What a node without a partner tries again.
    pub(crate) guesses: &'a Table,
    pub(crate) clock: &'a Clock<'a>,
    /// The least log odds of having a counterpart.
    pub(crate) least_slack: f32,
    /// It ends after a few rounds if its pairs do not each gain this much by then.
    pub(crate) least_surplus: Option<f32>,
}

/// The end of a pass.
pub(crate) struct Settled {
    pub(crate) state: State,
    /// How many nodes it expects to be matched.
    pub(crate) mass: f32,
    pub(crate) weighing: Weighing,
    pub(crate) fit: Fit,
    /// Whether the pairs have fitted better than by chance, now or earlier in the attempt.
    pub(crate) caught: bool,
}

impl Pass<'_> {
    /// Plays rounds from the `fixed` pairs and the `start` until the beliefs stop growing. The weight of the
    /// evidence rises slowly, so that the surest pairs settle first and guide the others.
    pub(crate) fn run(
        &self,
        model: &mut Model<'_>,
        fixed: &Partners,
        start: &Table,
    ) -> Result<Settled, Cancelled> {
        let (given, tuning) = (model.given, model.given.tuning);
        let (mut state, guesses) = (State::new(model, fixed, start), model.twins.gathered(self.guesses));
        let (mut mass, mut weight, mut played) = (state.mass(), tuning.first_weight, 0);
        let (mut caught, mut breadth) = (self.caught, Breadth::Thorough);
        loop {
            let mut weighing = Weighing {
                weight,
                slack: slack(given, mass).max(self.least_slack),
                doubt: 0.0,
                hub_trust: 0.0,
            };
            if !caught {
                self.style.adapt(&mut weighing, played, tuning);
            }
            let (searching, learns_edges) = (Side::BOTH[played % 2], played > 0 || self.continues);
            let fresh =
                Round { weighing, searching, breadth, learns_edges }.play(model, &mut state, &guesses);
            self.clock.tick(given.graphs[Side::Source], &fresh, mass)?;
            state.absorb(fresh, model);
            played += 1;
            let before = std::mem::replace(&mut mass, state.mass());

            let growth = (mass - before) / mass.max(1.0);
            let is_last = played == tuning.most_rounds
                || self.clock.has_run_out()
                || (played >= tuning.least_rounds && has_settled(model, mass, growth, weight));
            let lags = |least: f32| {
                played == tuning.trial_rounds && Fit::new(model, &state.beliefs).surplus_per_pair() < least
            };
            let is_last = is_last || self.least_surplus.is_some_and(lags);
            if is_last || (!caught && matches!(self.style, Style::Cautious | Style::Bold)) {
                let fit = Fit::new(model, &state.beliefs);
                caught |= fit.beats_chance(tuning);
                // A true core is best found by growing again from it, not by adding more guesswork.
                // The first round of such a regrowth is a dip, which says nothing.
                let is_dip = self.continues && played == 1;
                if is_last || (!is_dip && fit.is_futile(tuning.futile_in_pass, tuning)) {
                    state.settle(model);
                    return Ok(Settled { caught, state, mass, weighing, fit });
                }
            }
            // Beliefs that shrink although they fit well only lack weight. On a tree they would wither away.
            let fits_well = model.edges.conserved.map(|share| share > tuning.easy_conserved);
            let withers = growth < 0.0 && fits_well.contains(&true);
            let rise = if growth.abs() < tuning.brisk_growth || withers {
                tuning.fast_rise
            } else {
                tuning.slow_rise
            };
            weight = if matches!(self.style, Style::Bold | Style::Reckless) {
                tuning.top_weight
            } else {
                tuning.top_weight.min(weight + rise)
            };
            let is_easy = growth.abs() > tuning.brisk_growth && fits_well == [true; 2];
            breadth = if caught && is_easy { Breadth::Lean } else { Breadth::Thorough };
        }
    }
}

/// The log odds of having a counterpart. They follow the mass, which lets unrelated graphs stay apart.
pub(crate) fn slack(given: &Given<'_>, mass: f32) -> f32 {
    let sources = (given.in_play[Side::Source] - mass).max(1.0);
    let targets = (given.in_play[Side::Target] - mass / given.capacity).max(1.0);
    (given.tuning.optimism + given.log_size + (mass / sources / targets).ln())
        .clamp(0.0, given.tuning.most_slack)
}

fn has_settled(model: &Model<'_>, mass: f32, growth: f32, weight: f32) -> bool {
    let (given, tuning) = (model.given, model.given.tuning);
    if model.is_seeded && model.edges.is_silent() {
        return true;
    }
    if weight >= tuning.top_weight {
        return growth <= tuning.settled_growth_at_top;
    }
    // A stall that leaves most nodes unmatched waits for more weight.
    growth.abs() <= tuning.settled_growth && 2.0 * mass >= given.smaller_size()
}

impl Style {
    /// Changes a round of a search that has not caught on yet.
    fn adapt(self, weighing: &mut Weighing, played: usize, tuning: &Tuning) {
        match self {
            Self::Trusting => {}
            Self::Cautious => {
                weighing.weight = (tuning.cautious_weight + tuning.fast_rise * played as f32).min(1.0);
                weighing.doubt = tuning.doubt;
            }
            Self::Reckless => (weighing.weight, weighing.hub_trust) = (1.0, tuning.hub_trust),
            Self::Bold => {
                *weighing =
                    Weighing { weight: 1.0, doubt: tuning.doubt, hub_trust: tuning.hub_trust, ..*weighing }
            }
        }
    }
}
