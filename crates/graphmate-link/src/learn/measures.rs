//! The measures of a pair, and the weights that a regression gives them. There are only a few for each comparison,
//! so that few pairs can teach them.

use std::sync::Arc;

use graphmate_graph::Side::Source;
use graphmate_linalg::parallel;
use graphmate_linalg::random::hash;

use super::examples::Examples;
use super::shares::{self, Shares};
use crate::column::Mark;
use crate::kinds::EQUAL;
use crate::model::{Weights, Worth};
use crate::pairs::Pairs;
use crate::regression::Lessons;
use crate::target::{Seekers, Target};

/// How far a weight may stray from what is expected: that of a ratio or a rarity, and that of a mere fact.
const NARROW: f32 = 0.3;
const WIDE: f32 = 1.5;
/// For each measure of a comparison, its weight if the comparisons were independent, and how far it may stray.
const EXPECTED: [(f32, f32); 6] = [
    // The level's own ratio where it speaks for the pair, and where against.
    (1.0, NARROW),
    (1.0, NARROW),
    // That there are two values, and that they are equal.
    (0.0, WIDE),
    (0.0, WIDE),
    // The rarity of an equal value, and of a near one.
    (1.0, NARROW),
    (0.5, NARROW),
];
/// So many true pairs with independent errors are imagined, so that a few source rows are enough.
const IMAGINED_PAIRS: f32 = 12.0;
const IMAGINED_DRAWS: u64 = 256;

#[derive(Clone)]
pub(crate) struct Measures {
    pub(crate) target: Arc<Target>,
    pub(crate) shares: Vec<Shares>,
    /// A weight for each measure of each comparison. No weight is for every pair, so blanks add up to nothing.
    fitted: Vec<f32>,
}

fn expected(comparisons: usize) -> impl Iterator<Item = (f32, f32)> {
    EXPECTED.into_iter().cycle().take(comparisons * EXPECTED.len())
}

impl Measures {
    /// Before anything is learned.
    pub(crate) fn new(seekers: &Seekers, candidates: &Pairs, random: &Pairs) -> Self {
        let shares = parallel::map(0..seekers.cells.len(), |at| Shares::new(at, seekers, candidates, random));
        Self {
            target: seekers.target.clone(),
            fitted: expected(shares.len()).map(|one| one.0).collect(),
            shares,
        }
    }

    /// The number of comparisons.
    pub(crate) fn width(&self) -> usize {
        self.shares.len()
    }

    pub(crate) fn is_clash(&self, at: usize, level: u8) -> bool {
        self.target.columns[at].levels.get(usize::from(level)).is_some_and(|level| level.is_clash)
    }

    pub(crate) fn has_clash(&self, marks: &[Mark]) -> bool {
        marks.iter().enumerate().any(|(at, mark)| self.is_clash(at, mark.level))
    }

    /// Learns how often false pairs are at each level.
    pub(crate) fn count_false(&mut self, examples: &Examples) {
        for (at, (shares, column)) in self.shares.iter_mut().zip(&self.target.columns).enumerate() {
            shares.lower_chance(&shares::counts(
                column,
                examples.iter().map(|(marks, [_, wrong])| (marks[at], wrong)),
            ));
        }
    }

    /// Learns what each comparison says on its own, from true pairs and their weights.
    pub(crate) fn count(&mut self, pairs: &[(&[Mark], f32)]) {
        for (at, (shares, column)) in self.shares.iter_mut().zip(&self.target.columns).enumerate() {
            shares.learn(
                &column.levels,
                &shares::counts(column, pairs.iter().map(|(marks, weight)| (marks[at], *weight))),
            );
        }
    }

    /// Learns what they say together.
    pub(crate) fn fit(&mut self, examples: &Examples) {
        const STIFF: f32 = 1e6;
        let (mut lessons, mut measures) = (Lessons::new(self.fitted.len()), Vec::new());
        for (marks, [right, wrong]) in examples.iter() {
            measures.clear();
            for (at, mark) in marks.iter().enumerate() {
                measures.extend(self.of_level(
                    at,
                    mark.level,
                    mark.rarity() - self.shares[at].usual[usize::from(mark.level != EQUAL)],
                ));
            }
            lessons.pair(&measures, examples.log_odds, right, wrong);
        }
        let (mut prior, mut ridge): (Vec<f32>, Vec<f32>) =
            expected(self.width()).map(|(weight, spread)| (weight, spread.powi(-2))).unzip();
        loop {
            self.fitted = lessons.fit(&self.fitted, &prior, &ridge);
            // Where comparisons say the same, turning one against its sense would fit the pairs that were seen, and
            // mislead about all others.
            let is_turned = |&at: &usize| prior[at] > 0.0 && self.fitted[at] < 0.0;
            let turned: Vec<usize> = (0..prior.len()).filter(is_turned).collect();
            if turned.is_empty() {
                return;
            }
            turned.into_iter().for_each(|at| (prior[at], ridge[at]) = (0.0, STIFF));
        }
    }

    fn of_level(&self, at: usize, level: u8, rarity: f32) -> [f32; EXPECTED.len()] {
        let Some(&ratio) = self.shares[at].ratios.get(usize::from(level)) else { return Default::default() };
        let (is_equal, is_near) =
            (level == EQUAL, self.target.columns[at].levels[usize::from(level)].is_near);
        let [equal, near] = [is_equal, is_near && !is_equal].map(f32::from);
        [ratio.max(0.0), ratio.min(0.0), 1.0, equal, equal * rarity, near * rarity]
    }

    /// The weighted sum as a table by level.
    pub(crate) fn weights(&self) -> Weights {
        self.table(&self.fitted)
    }

    /// The same if the comparisons were independent.
    pub(crate) fn independent(&self) -> Weights {
        self.table(&expected(self.width()).map(|one| one.0).collect::<Vec<_>>())
    }

    /// The weighted sum with the shares that were hoped for.
    pub(crate) fn hoped(&self) -> Weights {
        let mut unlearned = self.clone();
        unlearned.count(&[]);
        unlearned.weights()
    }

    fn table(&self, weights: &[f32]) -> Weights {
        let worth = |(at, weights): (usize, &[f32])| {
            let sum = |level: u8, rarity| {
                self.of_level(at, level, rarity).iter().zip(weights).map(|(a, b)| a * b).sum::<f32>()
            };
            let levels = 0..self.shares[at].ratios.len() as u8;
            Worth {
                levels: levels.clone().map(|level| sum(level, 0.0)).collect(),
                slopes: levels.clone().map(|level| sum(level, 1.0) - sum(level, 0.0)).collect(),
                usual: self.shares[at].usual,
                doubts: vec![0.0; levels.len()],
            }
        };
        Weights { columns: weights.chunks_exact(EXPECTED.len()).enumerate().map(worth).collect() }
    }

    pub(crate) fn imagined_pairs(&self) -> f32 {
        IMAGINED_PAIRS.min(self.target.rows as f32)
    }

    /// Calls `add` on the marks and the weight of each imagined pair.
    pub(crate) fn imagine(&self, mut add: impl FnMut(&[Mark], f32)) {
        let mark = |draw: u64, at: usize| {
            let (column, shares) = (&self.target.columns[at], &self.shares[at]);
            let uniform = |stream: u64| hash(hash(draw, at as u64), stream) as f32 / u64::MAX as f32;
            let row = (hash(0, draw) % self.target.rows as u64) as u32;
            let &value = column.cells.values(row).first().filter(|_| uniform(0) < shares.filled[Source])?;
            Some(column.mark_at(shares::draw(shares.hoped.iter().copied(), uniform(1)), value))
        };
        for draw in 0..IMAGINED_DRAWS {
            let marks: Vec<Mark> =
                (0..self.width()).map(|at| mark(draw, at).unwrap_or(Mark::BLANK)).collect();
            add(&marks, self.imagined_pairs() / IMAGINED_DRAWS as f32);
        }
    }
}
