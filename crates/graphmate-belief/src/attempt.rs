//! One attempt: passes that each grow again from the best regions of the pass before.

use graphmate_graph::Cancelled;

use super::pass::{Pass, Solver, Style};
use super::state::State;
use super::table::{NOBODY, Table, best, blend, per_node};

const MAX_PASSES: usize = 8;
/// An attempt that has not caught on goes on only while a pass conserves this share more edges.
const PROMISING: f32 = 0.05;
/// A first pass with a clear surplus that resolves this share of the smaller graph needs no second.
const RESOLVED: f32 = 0.95;
/// Nor does one that is expected to match this share of a graph's nodes and edges.
const EXPLAINED: f32 = 0.975;
/// A pass that changes less than this share of the pairs, or from the third on improves the surplus by
/// less, is the last.
const NEGLIGIBLE: f32 = 0.01;
/// The least share of the likely pairs that all passes must agree on.
const REPRODUCED: f32 = 0.25;
/// How much of the earlier passes' weight in the blend is left after a pass, at least and at most.
const MEMORY: (f32, f32) = (0.2, 0.9);

pub(super) struct Outcome {
    /// The passes' beliefs, blended. A pair is sure only if they agree on it.
    pub(super) beliefs: Table,
    pub(super) last: Pass,
    pub(super) converged: bool,
    /// Whether the first pass left so little in doubt that no other was needed.
    pub(super) clear_at_once: bool,
}

impl Outcome {
    /// Whether the pairs beat chance, and later passes found them again. Graphs made of small cliques can
    /// be bent into a good fit, but into another one each time.
    pub(super) fn stands(&self) -> bool {
        let above = |bar: f32| self.beliefs.items().iter().filter(|entry| entry.1 > bar).count() as f32;
        self.clear_at_once || (self.last.caught && above(0.9) >= REPRODUCED * above(0.5))
    }
}

impl Solver<'_> {
    /// Unless it is `patient`, an attempt ends with a first pass that has not caught on.
    pub(super) fn attempt(&mut self, style: Style, patient: bool) -> Result<Outcome, Cancelled> {
        self.model.edges.forget();
        let start = if style == Style::Led { &self.start.given } else { &self.start.guessed };
        let mut last = self.pass(State::new(&self.model, start), style, None)?;
        let mut beliefs = last.state.beliefs.clone();
        let futile = !patient && !last.caught;
        let clear_at_once = self.symmetry.identical || self.leaves_little_to_gain(&last);
        let mut converged = futile || clear_at_once;
        if !converged {
            self.model.edges.add_detail(self.model.graphs);
        }
        if let Some(features) = self.model.features.as_mut().filter(|_| last.caught && !converged) {
            features.learn_distance(&last.fit.pairs().collect::<Vec<_>>());
        }

        let (mut kept, mut total_weight) = (Table::default(), 1.0);
        for finished in 1..MAX_PASSES {
            if converged {
                break;
            }
            let Pass { state, fit: earlier, caught, .. } = last;
            kept = earlier.best_regions(&self.model, &state.beliefs, &kept);
            drop(state);
            last = self.pass(State::new(&self.model, &kept), style, Some(caught))?;
            // While the fit still improves fast, the earlier passes count for little.
            let progress = (last.fit.surplus - earlier.surplus.max(0.0)) / last.fit.surplus.abs().max(1.0);
            total_weight = 1.0 + total_weight * (1.0 - 3.0 * progress).clamp(MEMORY.0, MEMORY.1);
            beliefs = blend(&beliefs, &last.state.beliefs, 1.0 / total_weight);
            // Where edges are scarce, the surplus stays under 0 while more and more true pairs are found.
            let is_stuck = if last.caught {
                progress < NEGLIGIBLE
            } else {
                last.fit.conserved <= (1.0 + PROMISING) * earlier.conserved
            };
            converged = last.fit.change_from(&earlier) < NEGLIGIBLE || (finished >= 2 && is_stuck);
        }
        Ok(Outcome { beliefs, last, converged, clear_at_once })
    }

    fn leaves_little_to_gain(&self, pass: &Pass) -> bool {
        let (model, mass) = (&self.model, pass.state.mass());
        let explained = |side: usize| model.edges.conserved[side] * mass / model.in_play[side];
        let is_complete = || {
            explained(0).max(explained(1)) > EXPLAINED || self.resolved_share(&pass.state.beliefs) > RESOLVED
        };
        pass.fit.has_clear_surplus() && is_complete()
    }

    /// The share of the smaller graph's joined nodes whose partner is as sure as symmetry allows.
    fn resolved_share(&self, beliefs: &Table) -> f32 {
        let [sources, targets] = self.model.joined;
        let resolved = per_node(sources, |source| match best(beliefs.row(source)) {
            (NOBODY, _) => 0.0,
            (target, belief) => f64::from(belief * self.symmetry.equals(source, target) as f32).min(1.0),
        });
        resolved.iter().sum::<f64>() as f32 / sources.min(targets) as f32
    }
}
