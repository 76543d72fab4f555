//! What each comparison says on its own: how often each level occurs among true pairs, against random ones.

use crate::column::{Column, Mark};
use crate::kinds::{EQUAL, Level};
use crate::pairs::Pairs;
use crate::target::Seekers;

/// The shares that are hoped for count as so many pairs.
const IMAGINED_PAIRS: f32 = 5.0;
/// The shares of the true pairs that are hoped to be equal, and at the last level. The other levels part the rest.
const HOPED_EQUAL: f32 = 0.6;
const HOPED_UNLIKE: f32 = 0.05;

/// In tables with far more pairs of rows, a few are close by chance.
const TINY_PAIRS: f32 = 1e6;

/// A muted comparison must agree for more than this share of the pairs to be heard, or each pair that agrees by
/// chance would call up the next.
const MUTED_SHARE: f32 = 0.02;

/// One comparison's levels among random and true pairs.
#[derive(Clone)]
pub(crate) struct Shares {
    /// Among random pairs that have both values.
    pub(crate) by_chance: Vec<f32>,
    /// Among true pairs, before anything is learned.
    pub(crate) hoped: Vec<f32>,
    /// Among true pairs that have both values.
    pub(crate) matched: Vec<f32>,
    /// The weight of the true pairs that were seen at each level, without the imagined ones.
    pub(crate) seen: Vec<f32>,
    /// The log of `matched` over `by_chance`, for a value of the usual rarity.
    pub(crate) ratios: Vec<f32>,
    /// The usual rarity of a value, and of its surroundings.
    pub(crate) usual: [f32; 2],
    /// The share of the source's and of the target's rows that have a value.
    pub(crate) filled: [f32; 2],
    /// The same with the true pairs among them.
    of_all_pairs: Vec<f32>,
    is_muted: bool,
}

/// How much weight some pairs have at each level of one comparison. Blanks are left out.
pub(crate) fn counts(column: &Column, marks: impl Iterator<Item = (Mark, f32)>) -> Vec<f32> {
    let mut counts = vec![0.0f64; column.levels.len()];
    for (mark, weight) in marks {
        if let Some(count) = counts.get_mut(usize::from(mark.level)) {
            *count += f64::from(weight);
        }
    }
    counts.into_iter().map(|count| count as f32).collect()
}

impl Shares {
    /// The close levels are too rare for `random` pairs to show, but nearly all such pairs are `candidates`.
    pub(crate) fn new(at: usize, seekers: &Seekers, candidates: &Pairs, random: &Pairs) -> Self {
        let (planned, column) = (&seekers.target.plan[at], &seekers.target.columns[at]);
        let filled = [&seekers.cells[at], &column.cells].map(|cells| {
            (0..cells.rows() as u32).filter(|&row| !cells.values(row).is_empty()).count() as f32
                / cells.rows().max(1) as f32
        });
        let listed = counts(column, (0..candidates.len()).map(|pair| (candidates.marks(pair)[at], 1.0)));
        let drawn = |is_counted: &dyn Fn(u32, u32) -> bool| {
            let pairs =
                random.targets.entries().enumerate().filter(|(_, (row, target))| is_counted(*row, *target));
            counts(column, pairs.map(|(pair, _)| (random.marks(pair)[at], 1.0)))
        };
        let unlisted =
            drawn(&|row, target| candidates.targets.row(row as usize).binary_search(&target).is_err());
        let draws = drawn(&|_, _| true).iter().sum::<f32>() + 1.0;
        let pairs = filled[0] * filled[1] * candidates.rows.len() as f32 * column.cells.rows() as f32;
        let pairs = pairs.max(listed.iter().sum()) + 1.0;
        // In tiny tables, the few pairs at a close level may all be true. Nor must one lucky draw make a level common.
        let maybe_true = IMAGINED_PAIRS / (1.0 + pairs / TINY_PAIRS);
        let share = |((listed, unlisted), hope): ((&f32, &f32), &f32)| {
            ((listed - maybe_true).max(0.0) + hope) / pairs + (unlisted - 2.0).max(0.0) / draws
        };
        let hoped = hopes(column.levels.len());
        let mut by_chance: Vec<f32> = listed.iter().zip(&unlisted).zip(&hoped).map(share).collect();
        let usual = column.usual;
        by_chance[usize::from(EQUAL)] = (-usual[0]).exp();
        let mut shares = Self {
            of_all_pairs: by_chance.clone(),
            by_chance,
            hoped,
            matched: Vec::new(),
            seen: Vec::new(),
            ratios: Vec::new(),
            usual,
            filled,
            is_muted: false,
        };
        if planned.is_muted {
            shares.mute();
        }
        shares.learn(&column.levels, &vec![0.0; column.levels.len()]);
        shares
    }

    /// The candidates at a level may be nearly all true, as when one table has its words in another order. So the
    /// weight of the pairs that are known to be false at each level can lower its share by chance.
    pub(crate) fn lower_chance(&mut self, false_pairs: &[f32]) {
        let total = false_pairs.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let levels = self.by_chance.iter_mut().zip(&self.of_all_pairs).zip(false_pairs).skip(1);
        for ((chance, &most), count) in levels.filter(|_| !self.is_muted) {
            *chance = (count / total).clamp(0.02 * most, most);
        }
    }

    /// What the true pairs get, as a share of what an equal value would tell.
    pub(crate) fn told(&self) -> f32 {
        let told: f32 = self.matched.iter().zip(&self.ratios).map(|(share, ratio)| share * ratio).sum();
        told / self.usual[0].max(f32::MIN_POSITIVE)
    }

    pub(crate) fn is_useless(&self) -> bool {
        self.told() < MUTED_SHARE
    }

    /// Hopes for no more than chance from now on.
    pub(crate) fn mute(&mut self) {
        (self.hoped, self.is_muted) = (normalized(self.by_chance.clone()), true);
    }

    /// Learns from the weight of the true pairs at each level.
    pub(crate) fn learn(&mut self, levels: &[Level], counts: &[f32]) {
        counts.clone_into(&mut self.seen);
        let total: f32 = counts.iter().sum();
        let heard = |(&count, chance): (&f32, &f32)| match self.is_muted {
            true => (count - MUTED_SHARE * total - 1.0).max(count.min(chance * total)),
            false => count,
        };
        let counts: Vec<f32> = counts.iter().zip(&self.by_chance).map(heard).collect();
        self.matched = normalized(
            counts.iter().zip(&self.hoped).map(|(count, hope)| count + IMAGINED_PAIRS * hope).collect(),
        );
        self.ratios.clear();
        for run in levels.chunk_by(|_, next| next.follows) {
            // A level that no pair has shown is no surer than a value that only one row has.
            let span = self.ratios.len()..self.ratios.len() + run.len();
            self.ratios.extend(
                falling_ratios(&self.matched[span.clone()], &self.by_chance[span])
                    .into_iter()
                    .map(|ratio| ratio.ln().min(self.usual[0])),
            );
        }
        // The last level holds all that is unlike. Tables that have no such pair must not make it a good sign.
        self.ratios.last_mut().into_iter().for_each(|ratio| *ratio = ratio.min(0.0));
    }
}

/// The level that a number from 0 to 1 picks, each in proportion to its share.
pub(crate) fn draw(shares: impl Iterator<Item = f32> + Clone, uniform: f32) -> u8 {
    let mut left = uniform * shares.clone().sum::<f32>();
    let is_reached = |share: f32| {
        left -= share;
        left < 0.0
    };
    shares.into_iter().position(is_reached).unwrap_or(0) as u8
}

fn hopes(levels: usize) -> Vec<f32> {
    let between = std::iter::repeat_n((1.0 - HOPED_EQUAL - HOPED_UNLIKE) / (levels - 2) as f32, levels - 2);
    normalized([HOPED_EQUAL].into_iter().chain(between).chain([HOPED_UNLIKE]).collect())
}

fn normalized(mut weights: Vec<f32>) -> Vec<f32> {
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// `seen / expected` for each level, with neighbouring levels pooled until the ratio never rises.
pub fn falling_ratios(seen: &[f32], expected: &[f32]) -> Vec<f32> {
    struct Pool {
        seen: f32,
        expected: f32,
        first: usize,
    }
    let mut pools: Vec<Pool> = Vec::new();
    for (first, (&seen, &expected)) in seen.iter().zip(expected).enumerate() {
        let mut pool = Pool { seen, expected, first };
        while let Some(last) = pools.pop_if(|last| last.seen * pool.expected <= pool.seen * last.expected) {
            pool = Pool { seen: pool.seen + last.seen, expected: pool.expected + last.expected, ..last };
        }
        pools.push(pool);
    }
    let mut ratios = vec![0.0; seen.len()];
    let mut end = ratios.len();
    for pool in pools.iter().rev() {
        ratios[pool.first..std::mem::replace(&mut end, pool.first)].fill(pool.seen / pool.expected);
    }
    ratios
}

#[cfg(test)]
mod tests {
    use graphmate_linalg::random::hash;

    use super::*;

    #[test]
    fn falling_ratios_follow_the_max_min_formula_of_isotonic_regression() {
        for seed in 0..20 {
            let draw =
                |stream: u64| (0..9).map(|at| 1.0 + (hash(hash(seed, stream), at) % 20) as f32).collect();
            let (seen, expected): (Vec<f32>, Vec<f32>) = (draw(0), draw(1));
            let pooled = |from: usize, to: usize| {
                seen[from..=to].iter().sum::<f32>() / expected[from..=to].iter().sum::<f32>()
            };
            for (at, ratio) in falling_ratios(&seen, &expected).into_iter().enumerate() {
                let highest_after = |from| (at..9).map(|to| pooled(from, to)).fold(0.0, f32::max);
                assert!((ratio - (0..=at).map(highest_after).fold(f32::MAX, f32::min)).abs() < 1e-5);
            }
        }
    }
}
