//! From counts among the likely pairs to likelihood ratios.

use std::ops::{Index, IndexMut};

/// A number for each level of something in the source and each level of it in the target.
#[derive(Clone)]
pub(crate) struct ByLevels {
    levels: usize,
    values: Vec<f32>,
}

impl ByLevels {
    pub(crate) fn filled(levels: usize, value: f32) -> Self {
        Self { levels, values: vec![value; levels * levels] }
    }

    /// Every pair of levels.
    pub(crate) fn cells(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let levels = self.levels;
        (0..levels).flat_map(move |source| (0..levels).map(move |target| [source, target]))
    }

    pub(crate) fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        self.values.iter_mut().for_each(|value| *value = change(*value));
        self
    }

    /// Shares half of each count with the next levels, along both axes.
    pub(crate) fn smoothed(self) -> Self {
        (0..2).fold(self, |counts, axis| {
            let moved = |mut cell: [usize; 2], step: isize| {
                cell[axis] = cell[axis].saturating_add_signed(step).min(counts.levels - 1);
                counts[cell]
            };
            let values =
                counts.cells().map(|cell| (moved(cell, -1) + moved(cell, 1)) / 4.0 + counts[cell] / 2.0);
            Self { levels: counts.levels, values: values.collect() }
        })
    }

    /// From counts to how much more often than by chance two levels meet. The `pseudo_count` keeps a few
    /// pairs from teaching much.
    pub(crate) fn into_ratios(mut self, pseudo_count: f32) -> Self {
        let (mut rows, mut cols) = (vec![0.0; self.levels], vec![0.0; self.levels]);
        for cell @ [row, col] in self.cells() {
            rows[row] += self[cell];
            cols[col] += self[cell];
        }
        let total = rows.iter().sum::<f32>().max(1e-9);
        for cell @ [row, col] in self.cells() {
            self[cell] = (self[cell] + pseudo_count) / (rows[row] * cols[col] / total + pseudo_count);
        }
        self
    }
}

impl Index<[usize; 2]> for ByLevels {
    type Output = f32;

    #[inline(always)]
    fn index(&self, [source, target]: [usize; 2]) -> &f32 {
        &self.values[source * self.levels + target]
    }
}

impl IndexMut<[usize; 2]> for ByLevels {
    #[inline(always)]
    fn index_mut(&mut self, [source, target]: [usize; 2]) -> &mut f32 {
        &mut self.values[source * self.levels + target]
    }
}

/// `seen / expected` for each level, with neighbouring levels pooled until the ratio never rises.
pub(crate) fn falling_ratios(seen: &[f32], expected: &[f32]) -> Vec<f32> {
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
