//! The beliefs between rounds.

use graphmate_graph::Rows;
use graphmate_linalg::Best;

use super::model::Model;
use super::table::{NOBODY, Table, best, merge, per_node, sum};

/// A weaker belief is forgotten. A higher floor would feign certainty among many weak rivals.
const FLOOR: f32 = 0.004;
/// How far the beliefs move towards a round's fresh ones.
const PACE: f32 = 0.5;
/// A pair that was likely and is now this sure is not scored again until the pass ends.
const LOCK: f32 = 0.99;
/// Only anchors and locked pairs have a belief of 1.
const ALMOST_SURE: f32 = 0.99999;
/// The candidates that each node takes into the next round, if they reach this share of its best.
const RUNNERS_UP: (usize, f32) = (6, 0.01);

pub(super) struct State {
    pub(super) beliefs: Table,
    /// Pairs that are worth scoring again, even if they are too unlikely to be heard.
    pub(super) runners_up: Rows<u32>,
    pub(super) locked: [Vec<bool>; 2],
    /// The log price of each node in the last balancing.
    pub(super) prices: [Vec<f32>; 2],
}

impl State {
    /// Starts from the anchors and the given beliefs.
    pub(super) fn new(model: &Model<'_>, start: &Table) -> Self {
        let locked = anchored(model);
        let is_open = |entry: &&(u32, f32)| entry.1 >= FLOOR && !locked[1][entry.0 as usize];
        let beliefs = Rows::build(model.sizes[0], |source, row| match model.anchors[0][source] {
            NOBODY => {
                row.extend(start.row(source).iter().filter(is_open).map(|e| (e.0, e.1.min(ALMOST_SURE))))
            }
            target => row.push((target, 1.0)),
        });
        let prices = model.sizes.map(|size| vec![0.0; size]);
        Self { beliefs, runners_up: Rows::empty(model.sizes[0]), locked, prices }
    }

    /// How many nodes are expected to be matched.
    pub(super) fn mass(&self) -> f32 {
        self.beliefs.items().chunks(1024).map(sum).sum()
    }

    /// Opens all pairs but the anchors to rivals again.
    pub(super) fn unlock(&mut self, model: &Model<'_>) {
        self.locked = anchored(model);
    }

    /// Moves the beliefs towards a round's fresh ones, and locks the pairs that are beyond doubt.
    pub(super) fn absorb(&mut self, fresh: Table) {
        let sure = per_node(fresh.len(), |source| match best(fresh.row(source)) {
            (target, belief) if belief > LOCK && likely_partner(self.beliefs.row(source)) == target => target,
            _ => NOBODY,
        });
        for (source, &target) in sure.iter().enumerate().filter(|pair| *pair.1 != NOBODY) {
            (self.locked[0][source], self.locked[1][target as usize]) = (true, true);
        }
        let beliefs = || {
            Rows::build(fresh.len(), |source, row| {
                let old = self.beliefs.row(source);
                if self.locked[0][source] {
                    return row.push((best(old).0, 1.0));
                }
                merge(old, fresh.row(source), |target, old, new| {
                    let belief = old + PACE * (new - old);
                    if belief >= FLOOR && !self.locked[1][target as usize] {
                        row.push((target, belief.min(ALMOST_SURE)));
                    }
                });
            })
        };
        let runners_up = |kept: &mut Best, source: usize, row: &mut Vec<u32>| {
            if !self.locked[0][source] {
                let bar = RUNNERS_UP.1 * best(fresh.row(source)).1;
                kept.clear();
                for &(target, belief) in fresh.row(source).iter().filter(|entry| entry.1 >= bar) {
                    kept.offer(target, belief);
                }
                row.extend(kept.items().iter().map(|entry| entry.0));
            }
        };
        let runners_up = || Rows::build_with(fresh.len(), || Best::new(RUNNERS_UP.0), runners_up);
        (self.beliefs, self.runners_up) = rayon::join(beliefs, runners_up);
    }
}

/// The partner that a node believes in more than in all else together, or `NOBODY`.
pub(super) fn likely_partner(beliefs: &[(u32, f32)]) -> u32 {
    beliefs.iter().find(|entry| entry.1 > 0.5).map_or(NOBODY, |entry| entry.0)
}

fn anchored(model: &Model<'_>) -> [Vec<bool>; 2] {
    model.anchors.each_ref().map(|partners| partners.iter().map(|&partner| partner != NOBODY).collect())
}
