//! One round: learn, propose, score, balance.

use graphmate_graph::Rows;
use graphmate_linalg::{Sinkhorn, prefetch};

use super::evidence::Listener;
use super::look_ahead;
use super::model::Model;
use super::propose::Search;
use super::state::State;
use super::table::{Table, per_node, sum};
use super::voices::Voices;

const BALANCE: Sinkhorn = Sinkhorn { sweeps: 6, sharpness: 0.97 };

/// The settings of one round.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// What the evidence from neighbours is multiplied by.
    pub(super) weight: f32,
    /// The log odds that a node has a counterpart.
    pub(super) slack: f32,
    /// How far edges within a close-knit group are put down to chance, from 0 to 1.
    pub(super) doubt: f32,
    /// How far a hub is taken to have its counterpart among the other graph's hubs, from 0 to 1.
    pub(super) hub_trust: f32,
    /// The side whose nodes look for partners.
    pub(super) searching: usize,
    /// With a length, every node looks for that many partners, however unlikely.
    pub(super) list_length: Option<usize>,
    /// Whether the beliefs are good enough to learn about edges from.
    pub(super) learns_edges: bool,
    /// Whether so many pairs are clear that a lean search will do.
    pub(super) is_easy: bool,
}

impl Round {
    /// The log odds of a pair before any evidence, if its lesser node has this rank by degree.
    #[inline]
    pub(super) fn prior_odds(&self, model: &Model<'_>, rank: usize) -> f32 {
        let odds = self.slack - model.log_size;
        if self.hub_trust == 0.0 {
            odds
        } else {
            odds + self.hub_trust * (model.log_size - (rank as f32).ln_1p())
        }
    }

    /// Fresh beliefs for the nodes that are not locked. A node that probably has no partner yet tries
    /// its `seeds` again whenever its side searches.
    pub(super) fn play(&self, model: &mut Model<'_>, state: &mut State, seeds: &Table) -> Table {
        let sizes = model.sizes;
        let mass = |beliefs: &Table| per_node(beliefs.len(), |node| sum(beliefs.row(node)).min(1.0));
        let (by_target, source_mass) =
            rayon::join(|| state.beliefs.transposed(sizes[1]), || mass(&state.beliefs));
        let mass = [source_mass, mass(&by_target)];
        model.learn(&state.beliefs, &mass, self.learns_edges);
        let voices = Voices::new(model, state, mass);

        let beliefs = [&state.beliefs, &by_target][self.searching];
        let mut proposed = Search { model, voices: &voices, round: self, state, beliefs }.run();
        drop(by_target);
        if self.searching == 1 {
            proposed = Rows::group(sizes[0], proposed.entries().map(|(target, source)| (source, target)));
        }

        let mut table = self.score(model, &voices, state, &proposed, seeds);
        drop((proposed, voices));
        state.prices[0] = BALANCE.balance(&mut table, &mut state.prices[1]);
        table
    }

    /// The log odds of the pairs that are believed in, proposed, runners-up or seeds.
    fn score(
        &self,
        model: &Model<'_>,
        voices: &Voices<'_>,
        state: &State,
        proposed: &Rows<u32>,
        seeds: &Table,
    ) -> Table {
        let newcomers =
            |source: usize| proposed.row(source).iter().chain(state.runners_up.row(source)).copied();
        let listener = || Listener::new(model, voices, self.doubt);
        Rows::build_with(model.sizes[0], listener, |listener, source, row: &mut Vec<(u32, f32)>| {
            let due = |later: usize| !state.locked[0][later] && newcomers(later).next().is_some();
            let lift = |side: usize| move |node: u32| prefetch::item(&voices.lift[side], node as usize);
            look_ahead::neighbors_beliefs((model.graphs[0], &state.beliefs), source, due, lift(0), lift(1));
            look_ahead::candidates_neighbors(model.graphs, source, newcomers, |target| {
                prefetch::item(&voices.against[1], target as usize);
                prefetch::item(&state.locked[1], target as usize);
                model.degrees.prefetch(target);
            });
            if state.locked[0][source] {
                return;
            }
            row.extend_from_slice(state.beliefs.row(source));
            if self.list_length.is_some() || (self.searching == 0 && voices.mass[0][source] < 0.5) {
                row.extend_from_slice(seeds.row(source));
            }
            row.extend(newcomers(source).map(|target| (target, 0.0)));
            row.retain(|entry| !state.locked[1][entry.0 as usize]);
            if row.is_empty() {
                return;
            }
            row.sort_unstable_by_key(|entry| entry.0);
            row.dedup_by_key(|entry| entry.0);
            listener.listen(source as u32);
            for (target, score) in row {
                let evidence =
                    self.weight * listener.evidence(*target) + model.own_evidence(source as u32, *target);
                *score = evidence + self.prior_odds(model, source.max(*target as usize));
            }
        })
    }
}
