//! One round: learn, propose, score, balance.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};

use super::model::Model;
use super::propose::{Breadth, Search};
use super::state::State;
use super::weighing::Weighing;
use crate::edges::lifts::Lifts;
use crate::edges::likelihood::Likelihood;
use crate::support::table::{Table, per_node, sum};

/// The settings of one round.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    pub(crate) weighing: Weighing,
    /// The side whose nodes look for partners.
    pub(crate) searching: Side,
    pub(crate) breadth: Breadth,
    /// Whether the beliefs are good enough to learn about edges from.
    pub(crate) learns_edges: bool,
}

impl Round {
    /// Fresh beliefs for the nodes that are not locked. A node that probably has no partner yet tries
    /// its `seeds` again whenever its side searches.
    pub(crate) fn play(&self, model: &mut Model<'_>, state: &mut State, seeds: &Table) -> Table {
        let (log_odds, _) = self.log_odds(model, state, seeds, &|_| f32::INFINITY);
        state.balanced(log_odds, model.given)
    }

    /// Learns from the beliefs. Gives the log odds of the pairs that are worth a look, and the proposals with
    /// their lags. A proposal that lags by more than its source node's `margin` is not worth one.
    pub(crate) fn log_odds(
        &self,
        model: &mut Model<'_>,
        state: &State,
        seeds: &Table,
        margin: &(dyn Fn(usize) -> f32 + Sync),
    ) -> (Table, Table) {
        let given = model.given;
        let mass = |beliefs: &Table| per_node(beliefs.len(), |node| sum(beliefs.row(node)).min(1.0));
        let (by_target, source_mass) =
            rayon::join(|| state.beliefs.transposed(given.sizes[Target]), || mass(&state.beliefs));
        let mass = [source_mass, mass(&by_target)];
        model.learn(&state.beliefs, &mass, self.learns_edges);
        let lifts = Lifts::new(given.graphs, &model.edges, [&state.beliefs, &state.open], mass, &state.room);

        let Self { weighing, searching: side, breadth, .. } = *self;
        let beliefs = [&state.beliefs, &by_target][side];
        let mut proposed = Search { model, lifts: &lifts, weighing, side, breadth, state, beliefs }.run();
        drop(by_target);
        if side == Target {
            proposed = proposed.transposed(given.sizes[Source]);
        }
        let newcomers = |source: usize| {
            let row = proposed.row(source);
            let margin = if row.is_empty() { 0.0 } else { margin(source) };
            let close = row.iter().take_while(move |entry| entry.1 <= margin).map(|entry| entry.0);
            close.chain(state.runners_up.row(source).iter().copied())
        };
        (self.score(model, &lifts, state, &newcomers, seeds), proposed)
    }

    /// The log odds of the pairs that are believed in, `newcomers` or seeds.
    fn score<N: Iterator<Item = u32>>(
        &self,
        model: &Model<'_>,
        lifts: &Lifts<'_>,
        state: &State,
        newcomers: &(impl Fn(usize) -> N + Sync),
        seeds: &Table,
    ) -> Table {
        let (given, weighing) = (model.given, self.weighing);

        let tries_seeds = |source: usize| {
            matches!(self.breadth, Breadth::Lists(_))
                || (self.searching == Source && lifts.mass[Source][source] < 0.5)
        };
        let likelihood = || Likelihood::new(given, &model.edges, lifts, weighing.doubt);
        Rows::build_with(given.sizes[Source], likelihood, |likelihood, source, row: &mut Vec<(u32, f32)>| {
            likelihood.look_ahead(source, &state.room, newcomers);
            if state.room[Source][source] == 0 {
                return;
            }
            row.extend_from_slice(state.open.row(source));
            if tries_seeds(source) {
                row.extend_from_slice(seeds.row(source));
            }
            row.extend(newcomers(source).map(|target| (target, 0.0)));
            row.retain(|&(target, _)| state.room[Target][target as usize] > 0);
            if row.is_empty() {
                return;
            }
            row.sort_unstable_by_key(|&(target, _)| target);
            row.dedup_by_key(|&mut (target, _)| target);
            row.retain(|&(target, _)| model.terms.allow(source as u32, target));
            for (target, score) in row.iter_mut() {
                *score = model.terms.score(source as u32, *target)
                    + weighing.prior_odds(given, source.max(*target as usize));
            }
            likelihood.add_log_ratios(source, row, weighing.weight);
        })
    }
}
