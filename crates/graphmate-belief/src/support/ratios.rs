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
