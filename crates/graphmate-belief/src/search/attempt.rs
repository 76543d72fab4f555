//! One attempt: passes that each grow again from the best regions of the pass before.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Rows, Side, StopReason};
use graphmate_linalg::parallel;

use super::clock::Clock;
use super::last_round::LastRound;
use super::model::Model;
use super::pass::{Pass, Settled, Style};
use super::propose::Breadth;
use super::round::Round;
use super::weighing::Weighing;
use crate::guesses::symmetry::Symmetry;
use crate::support::table::{NOBODY, Table, best, blend, per_node};

/// What an attempt starts from, and how it goes on.
pub(crate) struct Attempt<'a> {
    pub(crate) style: Style,
    /// Whether it goes on after a first pass that has not caught on.
    pub(crate) is_patient: bool,
    /// Whether it ends with its first pass in any case.
    pub(crate) is_brief: bool,
    pub(crate) start: &'a Table,
    /// What a node without a partner tries again.
    pub(crate) guesses: &'a Table,
    pub(crate) symmetry: &'a Symmetry,
    pub(crate) clock: &'a Clock<'a>,
}

/// What an attempt found and learned.
pub(crate) struct Outcome<'a> {
    pub(crate) model: Model<'a>,
    /// The passes' beliefs, blended. A pair is sure only if they agree on it.
    pub(crate) beliefs: Table,
    pub(crate) last: Settled,
    pub(crate) stop_reason: StopReason,
    /// Whether the first pass left so little in doubt that no other was needed.
    pub(crate) clear_at_once: bool,
    /// Whether only the [guesses for dense graphs](crate::guesses::relaxed) led to it.
    pub(crate) is_relaxed: bool,
}

/// What the last round leaves beside the beliefs.
pub(crate) struct Lists {
    pub(crate) last_round: LastRound,
    /// For each node, more candidates than the beliefs hold, best first.
    pub(crate) further: Rows<u32>,
}

impl Attempt<'_> {
    pub(crate) fn run<'a>(&self, mut model: Model<'a>) -> Result<Outcome<'a>, Cancelled> {
        let (given, tuning, symmetry) = (model.given, model.given.tuning, self.symmetry);
        let Self { style, guesses, clock, .. } = *self;
        let pass = Pass {
            style,
            continues: false,
            caught: symmetry.identical,
            guesses,
            clock,
            least_slack: 0.0,
            least_surplus: None,
        };
        let mut last = pass.run(&mut model, &symmetry.fixed, self.start)?;
        let mut beliefs = last.state.beliefs.clone();
        let clear_at_once = symmetry.identical || self.leaves_little_to_gain(&model, &last);
        if clear_at_once || self.is_brief || !(self.is_patient || last.caught) {
            let stop_reason = if clear_at_once { StopReason::Converged } else { StopReason::Futile };
            return Ok(Outcome { model, beliefs, last, stop_reason, clear_at_once, is_relaxed: false });
        }
        model.edges.add_detail(given.sizes);
        if last.caught {
            let pairs: Vec<_> = last.fit.pairs().collect();
            model.terms.evidence.iter_mut().for_each(|term| term.refine(&pairs));
        }

        let (mut kept, mut total_weight, mut stop_reason) = (Table::default(), 1.0, StopReason::StepLimit);
        // One that catches on late has its passes still to come.
        let (mut finished, mut limit) = (1, tuning.most_passes);
        while finished < limit {
            let Settled { state, fit: earlier, caught, .. } = last;
            kept = earlier.best_regions(given, &state.beliefs, &kept);
            drop(state);
            last = Pass { continues: true, caught, ..pass }.run(&mut model, &symmetry.fixed, &kept)?;
            // While the fit still improves fast, the earlier passes count for little.
            let progress = (last.fit.surplus - earlier.surplus.max(0.0)) / last.fit.surplus.abs().max(1.0);
            let memory = (1.0 - tuning.forgetting * progress).clamp(tuning.least_memory, 1.0);
            total_weight = 1.0 + total_weight * memory;
            beliefs = blend(&beliefs, &last.state.beliefs, 1.0 / total_weight);
            // Where edges are scarce, the surplus stays under 0 while more and more true pairs are found.
            let is_stuck = if last.caught && last.fit.surplus > 0.0 {
                progress < tuning.negligible
            } else {
                last.fit.conserved <= (1.0 + tuning.promising) * earlier.conserved
            };
            let is_futile = !last.caught && last.fit.is_futile(tuning.futile_in_attempt, tuning);
            if last.fit.change_from(&earlier) < tuning.negligible || is_stuck || is_futile {
                stop_reason = if last.caught { StopReason::Converged } else { StopReason::Futile };
                break;
            }
            if last.caught && !caught {
                limit = finished + tuning.most_passes;
            }
            finished += 1;
        }
        Ok(Outcome { model, beliefs, last, stop_reason, clear_at_once, is_relaxed: false })
    }

    fn leaves_little_to_gain(&self, model: &Model<'_>, pass: &Settled) -> bool {
        let (given, tuning, mass) = (model.given, model.given.tuning, pass.mass);
        let explained = |side: Side| model.edges.conserved[side] * mass / given.in_play[side];
        let is_complete = || {
            explained(Source).max(explained(Target)) > tuning.explained
                || self.resolved_share(given.joined, &pass.state.beliefs) > tuning.resolved
        };
        pass.fit.has_clear_surplus(tuning) && is_complete()
    }

    /// The share of the smaller graph's joined nodes whose partner is as sure as symmetry allows.
    fn resolved_share(&self, [sources, targets]: [usize; 2], beliefs: &Table) -> f32 {
        let resolved = parallel::sum(sources, |source| match best(beliefs.row(source)) {
            (NOBODY, _) => 0.0,
            (target, belief) => f64::from(belief * self.symmetry.equals(source, target) as f32).min(1.0),
        });
        resolved as f32 / sources.min(targets) as f32
    }
}

impl Outcome<'_> {
    /// Plays one more round, in which all pairs meet their rivals and every node finds its candidates.
    /// That uses up the last pass's state. The beliefs do not depend on `top_k`.
    /// A node that is sure of its partner weighs only its close ones, unless it `needs_all`.
    pub(crate) fn fill_lists(
        &mut self,
        symmetry: &Symmetry,
        guesses: &Table,
        top_k: usize,
        needs_all: impl Fn(usize) -> bool + Sync,
    ) -> Lists {
        let (given, tuning, weighing) = (self.model.given, self.model.given.tuning, self.last.weighing);
        let weighing =
            if self.clear_at_once { Weighing { weight: 1.0, ..weighing } } else { self.model.wary(weighing) };
        let is_clear = self.clear_at_once || self.model.edges.is_silent();
        let mut state = std::mem::take(&mut self.last.state);
        state.unlock(given, &symmetry.fixed);
        let round = Round {
            weighing,
            searching: Source,
            breadth: Breadth::Lists(given.list_length()),
            learns_edges: true,
        };
        let is_sure = per_node(self.beliefs.len(), |source| {
            best(self.beliefs.row(source)).1 > tuning.lock && !needs_all(source)
        });
        let margin = |source: usize| if is_sure[source] { tuning.proposal_margin } else { f32::INFINITY };
        let (log_odds, proposed) = round.log_odds(&mut self.model, &state, guesses, &margin);
        let mut further = Rows::build(proposed.len(), |source, row| {
            row.extend(
                proposed.row(source).iter().filter(|entry| entry.1 > margin(source)).map(|entry| entry.0),
            )
        });
        drop(proposed);
        let fresh = state.balanced(log_odds.clone(), given);
        if top_k > given.list_length() {
            let round = Round { breadth: Breadth::Lists(top_k.min(given.sizes[Target])), ..round };
            let (mut all, _) = round.log_odds(&mut self.model.clone(), &state, guesses, &|_| f32::INFINITY);
            all.update(|_, row| {
                row.iter_mut().for_each(|entry| entry.1 -= state.prices[Target][entry.0 as usize]);
                row.sort_by(|a, b| b.1.total_cmp(&a.1));
            });
            further = Rows::build(all.len(), |source, row| {
                let others = all
                    .row(source)
                    .iter()
                    .map(|entry| entry.0)
                    .filter(|target| !further.row(source).contains(target));
                row.extend(further.row(source).iter().copied().chain(others));
            });
        }
        self.beliefs = blend(&self.beliefs, &fresh, if is_clear { 1.0 } else { tuning.last_share });
        for (source, _) in symmetry.fixed.pairs() {
            self.beliefs.row_mut(source as usize).iter_mut().for_each(|entry| entry.1 = 1.0);
        }
        Lists { last_round: LastRound { log_odds, beliefs: fresh }, further }
    }
}
