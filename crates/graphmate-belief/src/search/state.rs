//! The beliefs between rounds.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::Best;

use super::model::Model;
use crate::given::{Given, Partners};
use crate::support::table::{NOBODY, Table, best, merge, sum, value};

/// Only fixed and locked pairs have a belief of 1.
const ALMOST_SURE: f32 = 0.99999;

#[derive(Default)]
pub(crate) struct State {
    /// What nodes tell their neighbours: the locked pairs, and the `open` beliefs dealt out among twins.
    pub(crate) beliefs: Table,
    /// The beliefs that are not locked, between the leaders of [twins](crate::guesses::twins).
    pub(crate) open: Table,
    /// Pairs that are worth scoring again, even if they are too unlikely to be heard.
    pub(crate) runners_up: Rows<u32>,
    /// How many unlocked nodes each node stands for: its first twins if it leads them, and else none.
    pub(crate) room: [Vec<u32>; 2],
    /// The log price of each node in the last balancing.
    pub(crate) prices: [Vec<f32>; 2],
}

impl State {
    /// Starts from the fixed pairs and some beliefs.
    pub(crate) fn new(model: &Model<'_>, fixed: &Partners, start: &Table) -> Self {
        let (given, start) = (model.given, model.twins.gathered(start));
        let room = beside(given, fixed, model.twins.sizes());
        let open = Rows::build(start.len(), |source, row| {
            let all = start.row(source).iter().filter(|_| room[Source][source] > 0);
            row.extend(all.filter_map(|&(target, belief)| heard(given, &room, target, belief)));
        });
        let (runners_up, prices) = (Rows::empty(open.len()), given.sizes.map(|size| vec![0.0; size]));
        let beliefs = dealt(model, &open, &room, |source| fixed.of(Source)[source]);
        Self { beliefs, open, runners_up, room, prices }
    }

    /// How many nodes are expected to be matched.
    pub(crate) fn mass(&self) -> f32 {
        self.beliefs.items().chunks(1024).map(sum).sum()
    }

    /// Ends the search: twins share their beliefs evenly, as far as the lists are long.
    pub(crate) fn settle(&mut self, model: &Model<'_>) {
        let (given, twins) = (model.given, &model.twins);
        (self.open, self.room) = Default::default();
        let (gathered, sizes) = (twins.gathered(&std::mem::take(&mut self.beliefs)), twins.sizes());
        let width = |belief: f32| given.list_length().min((belief / given.tuning.least_belief) as usize);
        let dealing = twins.dealing(&gathered, &sizes, width);
        self.beliefs = Rows::build(gathered.len(), |source, row| dealing.fill(source, row));
    }

    /// Opens all pairs but the fixed ones to rivals again, with each twin on its own.
    pub(crate) fn unlock(&mut self, given: &Given<'_>, fixed: &Partners) {
        (self.open, self.room) =
            (self.beliefs.clone(), beside(given, fixed, given.sizes.map(|size| vec![1; size])));
    }

    /// From log odds to [balanced](Given::balance) beliefs. The prices carry over.
    pub(crate) fn balanced(&mut self, mut log_odds: Table, given: &Given<'_>) -> Table {
        let (room, sharpness) = (Some(&self.room), given.tuning.sharpness);
        self.prices[Source] = given.balance(&mut log_odds, room, sharpness, &mut self.prices[Target]);
        log_odds
    }

    /// Moves the beliefs towards a round's fresh ones, and locks the pairs that are beyond doubt.
    pub(crate) fn absorb(&mut self, fresh: Table, model: &Model<'_>) {
        let (given, tuning) = (model.given, model.given.tuning);
        let locked = self.lock(&fresh, model);
        let is_open = |source: usize| self.room[Source][source] > 0;
        let open = || {
            Rows::build(fresh.len(), |source, row| {
                if is_open(source) {
                    merge(self.open.row(source), fresh.row(source), |target, old, new| {
                        row.extend(heard(given, &self.room, target, old + tuning.pace * (new - old)));
                    });
                }
            })
        };
        let runners_up = |kept: &mut Best, source: usize, row: &mut Vec<u32>| {
            if is_open(source) {
                let bar = tuning.runner_up_share * best(fresh.row(source)).1;
                kept.clear();
                for &(target, belief) in fresh.row(source).iter().filter(|entry| entry.1 >= bar) {
                    kept.offer(target, belief);
                }
                row.extend(kept.items().iter().map(|entry| entry.0));
            }
        };
        let runners_up = || Rows::build_with(fresh.len(), || Best::new(tuning.runners_up), runners_up);
        (self.open, self.runners_up) = rayon::join(open, runners_up);
        drop(fresh);
        let partner = |source: usize| match *self.beliefs.row(source) {
            [(target, 1.0)] => target,
            _ => locked[source],
        };
        self.beliefs = dealt(model, &self.open, &self.room, partner);
    }

    /// Pairs off the twins of the classes that were likely and are now sure, the leaders last. Gives each source
    /// node's new partner, or `NOBODY`.
    fn lock(&mut self, fresh: &Table, model: &Model<'_>) -> Vec<u32> {
        let (given, mut partners) = (model.given, vec![NOBODY; fresh.len()]);
        let is_sure = |&(source, (target, belief)): &(u32, (u32, f32))| {
            belief > given.tuning.lock && value(self.open.row(source as usize), target) > 0.5
        };
        for leaders in fresh.entries().filter(is_sure).map(|(source, (target, _))| [source, target]) {
            let room = Side::BOTH.map(|side| self.room[side][leaders[side] as usize]);
            let count = room[Source].min(room[Target]);
            for back in 1..=count {
                let [source, target] =
                    Side::BOTH.map(|side| model.twins.of(side, &leaders[side])[(room[side] - back) as usize]);
                partners[source as usize] = target;
            }
            self.room[Source][leaders[Source] as usize] -= count;
            self.room[Target][leaders[Target] as usize] -= if given.is_one_to_one() { count } else { 0 };
        }
        partners
    }
}

/// The partner that a node believes in more than in all else together, or `NOBODY`.
pub(crate) fn likely_partner(beliefs: &[(u32, f32)]) -> u32 {
    beliefs.iter().find(|entry| entry.1 > 0.5).map_or(NOBODY, |entry| entry.0)
}

/// An open belief, unless it is forgotten or its target has no room.
#[inline]
fn heard(given: &Given<'_>, room: &[Vec<u32>; 2], target: u32, belief: f32) -> Option<(u32, f32)> {
    (belief >= given.tuning.least_belief && room[Target][target as usize] > 0)
        .then_some((target, belief.min(ALMOST_SURE)))
}

/// Each source node's locked `partner` if it has one, and else its part of the `open` beliefs.
fn dealt(
    model: &Model<'_>,
    open: &Table,
    room: &[Vec<u32>; 2],
    partner: impl Fn(usize) -> u32 + Sync,
) -> Table {
    let dealing = model.twins.dealing(open, room, |_| 1);
    Rows::build(open.len(), |source, row| match partner(source) {
        NOBODY => dealing.fill(source, row),
        target => row.push((target, 1.0)),
    })
}

/// The `room` that the fixed pairs leave. Their nodes have no twins.
fn beside(given: &Given<'_>, fixed: &Partners, mut room: [Vec<u32>; 2]) -> [Vec<u32>; 2] {
    for (source, target) in fixed.pairs() {
        (room[Source][source as usize], room[Target][target as usize]) =
            (0, u32::from(!given.is_one_to_one()));
    }
    room
}
