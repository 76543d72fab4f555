//! The beliefs between rounds.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::Best;

use crate::given::{Given, Partners};
use crate::support::table::{NOBODY, Table, best, merge, per_node, sum};

/// Only fixed and locked pairs have a belief of 1.
const ALMOST_SURE: f32 = 0.99999;

#[derive(Default)]
pub(crate) struct State {
    pub(crate) beliefs: Table,
    /// Pairs that are worth scoring again, even if they are too unlikely to be heard.
    pub(crate) runners_up: Rows<u32>,
    pub(crate) locked: [Vec<bool>; 2],
    /// The log price of each node in the last balancing.
    pub(crate) prices: [Vec<f32>; 2],
}

impl State {
    /// Starts from the fixed pairs and some beliefs.
    pub(crate) fn new(given: &Given<'_>, fixed: &Partners, start: &Table) -> Self {
        let locked = used_up(given, fixed);
        let is_open =
            |entry: &&(u32, f32)| entry.1 >= given.tuning.least_belief && !locked[Target][entry.0 as usize];
        let beliefs = Rows::build(given.sizes[Source], |source, row| match fixed.of(Source)[source] {
            NOBODY => {
                row.extend(start.row(source).iter().filter(is_open).map(|e| (e.0, e.1.min(ALMOST_SURE))))
            }
            target => row.push((target, 1.0)),
        });
        let prices = given.sizes.map(|size| vec![0.0; size]);
        Self { beliefs, runners_up: Rows::empty(given.sizes[Source]), locked, prices }
    }

    /// How many nodes are expected to be matched.
    pub(crate) fn mass(&self) -> f32 {
        self.beliefs.items().chunks(1024).map(sum).sum()
    }

    /// Opens all pairs but the fixed ones to rivals again.
    pub(crate) fn unlock(&mut self, given: &Given<'_>, fixed: &Partners) {
        self.locked = used_up(given, fixed);
    }

    /// From log odds to [balanced](Given::balance) beliefs. The prices carry over.
    pub(crate) fn balanced(&mut self, mut log_odds: Table, given: &Given<'_>) -> Table {
        self.prices[Source] = given.balance(&mut log_odds, given.tuning.sharpness, &mut self.prices[Target]);
        log_odds
    }

    /// Moves the beliefs towards a round's fresh ones, and locks the pairs that are beyond doubt.
    pub(crate) fn absorb(&mut self, fresh: Table, given: &Given<'_>) {
        let tuning = given.tuning;
        let sure = per_node(fresh.len(), |source| match best(fresh.row(source)) {
            (target, belief)
                if belief > tuning.lock && likely_partner(self.beliefs.row(source)) == target =>
            {
                target
            }
            _ => NOBODY,
        });
        for (source, &target) in sure.iter().enumerate().filter(|pair| *pair.1 != NOBODY) {
            (self.locked[Source][source], self.locked[Target][target as usize]) =
                (true, given.is_one_to_one());
        }
        let beliefs = || {
            Rows::build(fresh.len(), |source, row| {
                let old = self.beliefs.row(source);
                if self.locked[Source][source] {
                    return row.push((best(old).0, 1.0));
                }
                merge(old, fresh.row(source), |target, old, new| {
                    let belief = old + tuning.pace * (new - old);
                    if belief >= tuning.least_belief && !self.locked[Target][target as usize] {
                        row.push((target, belief.min(ALMOST_SURE)));
                    }
                });
            })
        };
        let runners_up = |kept: &mut Best, source: usize, row: &mut Vec<u32>| {
            if !self.locked[Source][source] {
                let bar = tuning.runner_up_share * best(fresh.row(source)).1;
                kept.clear();
                for &(target, belief) in fresh.row(source).iter().filter(|entry| entry.1 >= bar) {
                    kept.offer(target, belief);
                }
                row.extend(kept.items().iter().map(|entry| entry.0));
            }
        };
        let runners_up = || Rows::build_with(fresh.len(), || Best::new(tuning.runners_up), runners_up);
        (self.beliefs, self.runners_up) = rayon::join(beliefs, runners_up);
    }
}

/// The partner that a node believes in more than in all else together, or `NOBODY`.
pub(crate) fn likely_partner(beliefs: &[(u32, f32)]) -> u32 {
    beliefs.iter().find(|entry| entry.1 > 0.5).map_or(NOBODY, |entry| entry.0)
}

fn used_up(given: &Given<'_>, fixed: &Partners) -> [Vec<bool>; 2] {
    Side::BOTH.map(|side| {
        let takes_one = side == Source || given.is_one_to_one();
        fixed.of(side).iter().map(|&partner| takes_one && partner != NOBODY).collect()
    })
}
