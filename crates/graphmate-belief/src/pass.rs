//! One pass: rounds that grow the beliefs until they settle.

use graphmate_graph::{Cancelled, Observer, Progress};

use super::fit::Fit;
use super::model::Model;
use super::round::Round;
use super::start::Start;
use super::state::State;
use super::symmetry::Symmetry;

const MIN_ROUNDS: usize = 5;
const MAX_ROUNDS: usize = 30;
/// The weight of the evidence from neighbours at the start of a pass, and at most.
const FIRST_WEIGHT: f32 = 0.48;
const TOP_WEIGHT: f32 = 0.92;
/// The weight rises slowly while the mass grows by this share a round, and fast otherwise.
const BRISK_GROWTH: f32 = 0.05;
const SLOW_RISE: f32 = 0.02;
const FAST_RISE: f32 = 0.06;
/// The growth that ends a pass below the top weight, and at it. What still comes then is guesswork.
const SETTLED_GROWTH: f32 = 0.015;
const SETTLED_GROWTH_AT_TOP: f32 = 0.035;
/// A round is easy if the mass has just grown by this share, and this share of the edges is conserved.
const EASY: (f32, f32) = (0.1, 0.85);
/// The slack runs this far ahead of the mass matched so far, up to a limit.
const OPTIMISM: f32 = 1.6;
const MAX_SLACK: f32 = 8.0;
/// The [`Round::doubt`] of a search that has not caught on.
const DOUBT: f32 = 0.3;
/// A cautious search starts at this weight, and rises by this much a round.
const CAUTIOUS_WEIGHT: (f32, f32) = (0.7, 0.05);
const BOLD_HUB_TRUST: f32 = 0.6;

/// How an attempt starts, and how it grows until its pairs fit better than by chance.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// From the anchors and the given beliefs alone, which are taken at their word.
    Led,
    /// From the guesses too, wary of close-knit groups, since any two of those can be bent to agree.
    Cautious,
    /// The same, with all evidence at full weight and the hubs matched first: for graphs that share few edges.
    Bold,
}

/// What all passes share.
pub(super) struct Solver<'a> {
    pub(super) model: Model<'a>,
    pub(super) symmetry: Symmetry,
    pub(super) start: Start,
    observer: &'a dyn Observer,
    rounds: usize,
}

/// The end of a pass.
pub(super) struct Pass {
    pub(super) state: State,
    pub(super) round: Round,
    pub(super) fit: Fit,
    /// Whether the pairs have fitted better than by chance, now or earlier in the attempt.
    pub(super) caught: bool,
}

impl<'a> Solver<'a> {
    pub(super) fn new(mut model: Model<'a>, observer: &'a dyn Observer) -> Self {
        let symmetry = Symmetry::new(&model);
        symmetry.anchor_forced_pairs(&mut model);
        let start = Start::new(&model, &symmetry);
        Self { model, symmetry, start, observer, rounds: 0 }
    }

    /// Plays rounds until the beliefs stop growing. The weight of the evidence rises slowly, so that the
    /// surest pairs settle first and guide the others. `earlier` tells whether the attempt's earlier
    /// passes caught on, if there were any.
    pub(super) fn pass(
        &mut self,
        mut state: State,
        style: Style,
        earlier: Option<bool>,
    ) -> Result<Pass, Cancelled> {
        let mut caught = earlier.unwrap_or(self.symmetry.identical);
        let (mut mass, mut weight, mut played) = (state.mass(), FIRST_WEIGHT, 0);
        let mut is_easy = false;
        loop {
            let mut round = Round {
                weight,
                slack: self.slack(mass),
                doubt: 0.0,
                hub_trust: 0.0,
                searching: played % 2,
                list_length: None,
                is_easy,
                learns_edges: played > 0 || earlier.is_some(),
            };
            if !caught {
                style.adapt(&mut round, played);
            }
            let fresh = round.play(&mut self.model, &mut state, &self.start.guessed);
            state.absorb(fresh);
            (played, self.rounds) = (played + 1, self.rounds + 1);
            let before = std::mem::replace(&mut mass, state.mass());
            let progress = Progress { stage: "aligning", done: self.rounds, total: None, figure: None };
            progress.with_figure("matched", mass.round()).report(self.observer)?;

            let growth = (mass - before).abs() / mass.max(1.0);
            if played == MAX_ROUNDS || (played >= MIN_ROUNDS && self.has_settled(mass, growth, weight)) {
                let fit = Fit::new(&self.model, &state.beliefs);
                return Ok(Pass { caught: caught || fit.beats_chance(), state, round, fit });
            }
            weight = TOP_WEIGHT.min(weight + if growth < BRISK_GROWTH { FAST_RISE } else { SLOW_RISE });
            if !caught && style != Style::Led {
                caught = Fit::new(&self.model, &state.beliefs).beats_chance();
            }
            is_easy =
                caught && growth > EASY.0 && self.model.edges.conserved.iter().all(|&share| share > EASY.1);
            if style == Style::Bold {
                weight = TOP_WEIGHT;
            }
        }
    }

    /// The log odds of having a counterpart. They follow the mass, which lets unrelated graphs stay apart.
    fn slack(&self, mass: f32) -> f32 {
        let [sources, targets] = self.model.in_play.map(|size| (size - mass).max(1.0));
        (OPTIMISM + self.model.log_size + (mass / sources / targets).ln()).clamp(0.0, MAX_SLACK)
    }

    fn has_settled(&self, mass: f32, growth: f32, weight: f32) -> bool {
        if self.model.prior.is_some() && self.model.edges.is_silent() {
            return true;
        }
        if weight >= TOP_WEIGHT {
            return growth <= SETTLED_GROWTH_AT_TOP;
        }
        // A stall that leaves most nodes unmatched waits for more weight.
        growth <= SETTLED_GROWTH && 2.0 * mass >= self.model.smaller_size()
    }
}

impl Style {
    /// Changes a round of a search that has not caught on yet.
    fn adapt(self, round: &mut Round, played: usize) {
        match self {
            Self::Led => {}
            Self::Cautious => {
                round.weight = (CAUTIOUS_WEIGHT.0 + CAUTIOUS_WEIGHT.1 * played as f32).min(1.0);
                round.doubt = DOUBT;
            }
            Self::Bold => (round.weight, round.doubt, round.hub_trust) = (1.0, DOUBT, BOLD_HUB_TRUST),
        }
    }
}
