//! Two rows of the target table are known to differ, so they show how alike two strangers can be.

use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::parallel;
use graphmate_linalg::random::hash;

use super::measures::Measures;
use super::shares;
use crate::column::Mark;
use crate::index::Reach;
use crate::kinds::EQUAL;
use crate::known::Known;
use crate::model::Weights;
use crate::pairs::{Pairs, some_rows};
use crate::target::Seekers;

/// They may be more alike than the candidates by so many nats. Each further one divides their say by e to this power.
const TOLERANCE: f32 = 0.25;
const STRICTNESS: f32 = 2.5;
/// A comparison counts in full for that if it tells this share of what an equal value would.
const TELLING: f32 = 0.25;

pub(super) struct OwnRows {
    pairs: Pairs,
    /// From 0 to 1: how far they can stand for the false pairs of a source and a target row.
    pub(super) fairness: f32,
    /// What the comparisons were worth before anything was learned.
    hoped: Weights,
    seed: u64,
}

impl OwnRows {
    pub(super) fn new(
        seekers: &Seekers,
        known: &Known<'_>,
        measures: &Measures,
        candidates: &Pairs,
        reach: Reach,
        seed: u64,
    ) -> Self {
        let are_two = |pair: [u32; 2]| pair[0] != pair[1] && known.are_akin([Target, Target], pair);
        let pairs = Pairs::search(
            &seekers.target.own_rows(),
            some_rows(known.sizes[Target], seekers.target.effort.sample / 2, !seed),
            reach,
            &are_two,
            &|_, _| {},
        );
        let hoped = measures.weights();
        let pairs = pairs.thinned(&hoped, known.sizes[Target], &|_| false);
        let mut own = Self { pairs, fairness: 0.0, hoped, seed };
        own.judge(&own.hoped.clone(), measures, candidates);
        own
    }

    /// Raises the fairness if the rows are too alike only in columns that have proved to tell little. Without these
    /// false pairs, a common surname and a chance agreement in such a column would pass for sure.
    pub(super) fn reconsider(&mut self, measures: &Measures, candidates: &Pairs) {
        if self.fairness == 1.0 {
            return;
        }
        let mut weights = self.hoped.clone();
        for (worth, shares) in weights.columns.iter_mut().zip(&measures.shares) {
            let say = (shares.told() / TELLING).clamp(0.0, 1.0).powi(2);
            worth.levels.iter_mut().chain(&mut worth.slopes).for_each(|weight| *weight *= say);
        }
        self.judge(&weights, measures, candidates);
    }

    /// One shop's titles are more like each other than like another shop's. That shows in the runners-up, which
    /// are false pairs whether or not a row has a partner.
    fn judge(&mut self, weights: &Weights, measures: &Measures, candidates: &Pairs) {
        let (marks, width) = (self.marks(measures), measures.width());
        let of_own = runners_up(&self.pairs, |pair| weights.of_marks(&marks[pair * width..][..width]));
        let of_candidates = runners_up(candidates, |pair| weights.of_marks(candidates.marks(pair)));
        self.fairness = (-STRICTNESS * (of_own - of_candidates - TOLERANCE).max(0.0)).exp();
    }

    /// Calls `add` on the marks of each pair, with how many such pairs a source row is expected to have.
    pub(super) fn each(&self, measures: &Measures, mut add: impl FnMut(&[Mark], f32)) {
        let weight = self.fairness / self.pairs.rows.len() as f32;
        for (pair, marks) in self.marks(measures).chunks(measures.width()).enumerate() {
            add(marks, weight * self.pairs.stands_for(pair));
        }
    }

    /// The pairs' marks if one row of each were written as the source's are. Otherwise any blank or typing error
    /// would pass for the sign of a true pair.
    fn marks(&self, measures: &Measures) -> Vec<Mark> {
        let width = measures.width();
        parallel::tabulate(self.pairs.len() * width, |cell| {
            let (pair, at, bits) = (cell / width, cell % width, hash(self.seed, cell as u64));
            let (mark, column, shares) =
                (self.pairs.marks(pair)[at], &measures.target.columns[at], &measures.shares[at]);
            let [first, second] =
                [bits as u32, (bits >> 32) as u32].map(|bits| bits as f32 / u32::MAX as f32);
            if first * shares.filled[Target] > shares.filled[Source] {
                Mark::BLANK
            } else if measures.target.plan[at].is_muted && mark != Mark::BLANK {
                // In a useless column, a table may well agree with itself more than with the other.
                let value = column.cells.values(self.pairs.targets.items()[pair])[0];
                column.own_mark_at(shares::draw(shares.matched.iter().copied(), second), value)
            } else if mark.level == EQUAL {
                let agreeing = shares
                    .matched
                    .iter()
                    .zip(&column.levels)
                    .map(|(&share, level)| if level.is_clash { 0.0 } else { share });
                let others = column.cells.values(self.pairs.targets.items()[pair]);
                let shared = others.iter().find(|&&value| column.mark_at(EQUAL, value) == mark);
                shared.map_or(mark, |&value| column.own_mark_at(shares::draw(agreeing, second), value))
            } else {
                mark
            }
        })
    }
}

/// The mean score of each row's second to fourth pair, where it is above 0.
fn runners_up(pairs: &Pairs, score: impl Fn(usize) -> f32 + Sync) -> f32 {
    let sums = parallel::tabulate(pairs.rows.len(), |at| {
        let mut scores: Vec<f32> = pairs.targets.span(at).map(|pair| score(pair).max(0.0)).collect();
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        scores.iter().skip(1).take(3).sum::<f32>()
    });
    sums.iter().sum::<f32>() / (3 * sums.len() + 1) as f32
}
