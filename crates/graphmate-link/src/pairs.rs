//! Some pairs of rows, compared once and scored many times.

use graphmate_graph::Rows;
use graphmate_linalg::random::hash;

use crate::balance::Table;
use crate::column::Mark;
use crate::index::Reach;
use crate::model::Weights;
use crate::target::Seekers;

/// Thinning keeps so many of each row's best pairs, and one in so many of those that are far from likely.
const BEST_KEPT: usize = 4;
const ONE_IN: u64 = 8;

/// About `most` of some rows, in rising order.
pub(crate) fn some_rows(rows: usize, most: usize, seed: u64) -> Vec<u32> {
    (0..rows as u32).filter(|&row| (hash(seed, row.into()) % rows as u64) < most as u64).collect()
}

pub(crate) struct Pairs {
    /// The rows that seek.
    pub(crate) rows: Vec<u32>,
    /// For each of them, its targets in rising order.
    pub(crate) targets: Rows<u32>,
    width: usize,
    marks: Vec<Mark>,
    /// Whether each pair was drawn to stand for others. Empty if none was.
    is_drawn: Vec<bool>,
}

impl Pairs {
    /// Each row with its likest `allowed` targets, and with those that `further` adds.
    pub(crate) fn search(
        seekers: &Seekers,
        rows: Vec<u32>,
        reach: Reach,
        allowed: &(dyn Fn([u32; 2]) -> bool + Sync),
        further: &(dyn Fn(u32, &mut Vec<u32>) + Sync),
    ) -> Self {
        let targets = Rows::build_with(
            rows.len(),
            seekers.target.searches(reach, seekers.target.effort.candidates),
            |search, at, found| {
                let is_allowed = |target| seekers.allow([rows[at], target]) && allowed([rows[at], target]);
                found.extend(search.likest(&seekers.cells, rows[at], is_allowed).iter().map(|entry| entry.0));
                further(rows[at], found);
                found.sort_unstable();
                found.dedup();
            },
        );
        Self::new(seekers, rows, targets)
    }

    pub(crate) fn new(seekers: &Seekers, rows: Vec<u32>, targets: Rows<u32>) -> Self {
        let width = seekers.cells.len();
        let pairs: Vec<[u32; 2]> =
            targets.entries().map(|(at, target)| [rows[at as usize], target]).collect();
        let marks = seekers.all_marks(&pairs);
        Self { rows, targets, width, marks, is_drawn: Vec::new() }
    }

    /// The pairs that could be true or are `needed`, and a sample of the others. The target has so many rows.
    pub(crate) fn thinned(
        &self,
        weights: &Weights,
        targets: usize,
        needed: &(dyn Fn([u32; 2]) -> bool + Sync),
    ) -> Self {
        let (scores, likely) = (self.scored(weights), (targets as f32).ln() - 2.0);
        let kept = Rows::build(self.rows.len(), |at, kept: &mut Vec<(usize, bool)>| {
            let row = scores.row(at);
            for (pair, &(target, score)) in scores.span(at).zip(row) {
                let is_among_best = || row.iter().filter(|other| other.1 > score).count() < BEST_KEPT;
                let is_drawn = !(score > likely || is_among_best() || needed([self.rows[at], target]));
                kept.extend(
                    (!is_drawn || hash(0, pair as u64).is_multiple_of(ONE_IN)).then_some((pair, is_drawn)),
                );
            }
        });
        let targets = kept.items().iter().map(|kept| self.targets.items()[kept.0]).collect();
        Self {
            rows: self.rows.clone(),
            targets: Rows::from_parts(kept.offsets().to_vec(), targets),
            width: self.width,
            marks: kept.items().iter().flat_map(|kept| self.marks(kept.0)).copied().collect(),
            is_drawn: kept.items().iter().map(|kept| kept.1).collect(),
        }
    }

    /// How many pairs one stands for.
    #[inline]
    pub(crate) fn stands_for(&self, pair: usize) -> f32 {
        if self.is_drawn.get(pair) == Some(&true) { ONE_IN as f32 } else { 1.0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.targets.items().len()
    }

    /// The marks of the pair at a place among all.
    #[inline]
    pub(crate) fn marks(&self, pair: usize) -> &[Mark] {
        &self.marks[pair * self.width..][..self.width]
    }

    /// Each pair's log-likelihood ratio.
    pub(crate) fn scored(&self, weights: &Weights) -> Table {
        Rows::build(self.rows.len(), |at, row| {
            let pairs = self.targets.span(at).zip(self.targets.row(at));
            row.extend(pairs.map(|(pair, &target)| (target, weights.of_marks(self.marks(pair)))));
        })
    }
}
