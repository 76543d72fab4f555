//! Entropic optimal transport on a dense table, between uniform masses.

use crate::{Matrix, elementwise, parallel, simd};

/// While scales are sought, an entry counts as at most this far below its row's largest, as a logarithm.
/// A column can then neither sum to zero nor need a scale that overflows, and no product is subnormal.
const LOG_FLOOR: f32 = -50.0;
const FLOOR: f32 = 1.928_75e-22;
/// Scales that lie further apart are moved into the table, before they lift the floor into view.
const WIDEST_SCALES: f32 = 1e13;
/// The rows are cut into at most this many tasks, by shape alone, and each sums its own columns.
const MAX_TASKS: usize = 64;
const MIN_ROWS_PER_TASK: usize = 64;

/// Sinkhorn's scaling of dense tables. It remembers the columns' scales, so that each of a series of
/// similar tables starts where the last one ended.
///
/// ```
/// use graphmate_linalg::{DenseSinkhorn, Matrix};
///
/// // Both rows prefer the first column, but the first row prefers it more.
/// let mut table = Matrix::new(2, 2, vec![9.0, 0.0, 3.0, 0.0])?;
/// let imbalance = DenseSinkhorn::new(2).balance(&mut table, 50);
/// assert!(imbalance < 0.01 && table[(0, 0)] > 0.9 && table[(1, 1)] > 0.9);
/// # Ok::<(), graphmate_linalg::ShapeError>(())
/// ```
#[derive(Debug, Clone)]
pub struct DenseSinkhorn {
    /// The logarithm of each column's scale.
    potentials: Vec<f32>,
}

impl DenseSinkhorn {
    /// A solver for tables with this many columns.
    pub fn new(cols: usize) -> Self {
        Self { potentials: vec![0.0; cols] }
    }

    /// Turns finite logarithmic scores into a transport plan: `exp(score)`, scaled so that each row
    /// sums to 1 and, as the rounds grow, all columns have equal sums. A round reads the table once.
    ///
    /// It returns how far from converged the last round found the plan: the largest factor by which a
    /// column's sum was off, less 1. Scores that lie far apart need many rounds.
    pub fn balance(&mut self, table: &mut Matrix, rounds: usize) -> f32 {
        assert_eq!(table.cols(), self.potentials.len(), "widths differ");
        if table.values().is_empty() {
            return 0.0;
        }
        exponentiate(table, &self.potentials);
        let (mut scales, mut imbalance) = (vec![1.0; table.cols()], f32::INFINITY);
        for _ in 0..rounds {
            let next = next_scales(table, &scales);
            imbalance =
                next.iter().zip(&scales).fold(1.0f32, |most, (a, b)| most.max(a / b).max(b / a)) - 1.0;
            scales = next;
            if largest(&scales) > WIDEST_SCALES * scales.iter().copied().fold(f32::MAX, f32::min) {
                table
                    .values_mut()
                    .iter_mut()
                    .filter(|value| **value > 0.0)
                    .for_each(|value| *value = value.ln());
                exponentiate(table, &self.absorb(std::mem::replace(&mut scales, vec![1.0; table.cols()])));
            }
        }
        table.update_rows(
            #[inline(always)]
            |_, row| {
                let row_scale = 1.0 / scaled_sum(row, &scales);
                row.iter_mut()
                    .zip(&scales)
                    .for_each(|(value, scale)| *value = floored(*value) * (row_scale * scale));
            },
        );
        self.absorb(scales);
        imbalance
    }

    /// Adds the scales' logarithms to the potentials, and returns them.
    fn absorb(&mut self, mut scales: Vec<f32>) -> Vec<f32> {
        scales.iter_mut().for_each(|scale| *scale = scale.ln());
        simd::add_scaled(&mut self.potentials, 1.0, &scales);
        scales
    }
}

/// Adds the potentials to each row of logarithms, and takes exponentials relative to the row's largest.
/// An entry under the floor stays a logarithm, which its sign shows, so that it is not lost.
fn exponentiate(table: &mut Matrix, potentials: &[f32]) {
    table.update_rows(
        #[inline(always)]
        |_, row| {
            simd::add_scaled(row, 1.0, potentials);
            let (top, mut powers) = (largest(row), [0.0; 512]);
            for logs in row.chunks_mut(powers.len()) {
                powers.iter_mut().zip(&*logs).for_each(|(power, log)| *power = (log - top).max(LOG_FLOOR));
                elementwise::exp(&mut powers[..logs.len()]);
                for (log, &power) in logs.iter_mut().zip(&powers) {
                    *log = if *log - top > LOG_FLOOR { power } else { *log - top };
                }
            }
        },
    );
}

#[inline(always)]
fn floored(value: f32) -> f32 {
    if value > FLOOR { value } else { FLOOR }
}

#[inline(always)]
fn scaled_sum(row: &[f32], scales: &[f32]) -> f32 {
    simd::sum_of(row, scales, |value, scale| floored(value) * scale)
}

/// The scales that make the columns' sums equal, once the rows are scaled to sum to 1 under `scales`.
fn next_scales(kernel: &Matrix, scales: &[f32]) -> Vec<f32> {
    let (rows, cols) = (kernel.rows(), kernel.cols());
    let sum_columns = |block: &[f32]| {
        let mut sums = vec![0.0; cols];
        simd::vectorized(
            #[inline(always)]
            || {
                for row in block.chunks_exact(cols) {
                    let row_scale = 1.0 / scaled_sum(row, scales);
                    sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += row_scale * floored(value));
                }
            },
        );
        sums
    };
    let block = rows.div_ceil(MAX_TASKS).max(MIN_ROWS_PER_TASK) * cols;
    let parts = parallel::map(kernel.values().chunks(block), sum_columns);
    let mut sums = vec![0.0; cols];
    parts.iter().for_each(|part| simd::add_scaled(&mut sums, 1.0, part));
    let column_mass = rows as f32 / cols as f32;
    sums.iter().map(|sum| column_mass / sum).collect()
}

#[inline(always)]
fn largest(values: &[f32]) -> f32 {
    let (blocks, rest) = values.as_chunks::<16>();
    let mut tops = [f32::NEG_INFINITY; 16];
    for block in blocks {
        for (top, &value) in tops.iter_mut().zip(block) {
            *top = if value > *top { value } else { *top };
        }
    }
    tops.iter().chain(rest).copied().fold(f32::NEG_INFINITY, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::hash;

    fn scores(rows: usize, cols: usize, spread: f32) -> Matrix {
        Matrix::from_fn(rows, cols, |row, col| spread * (hash(row as u64, col as u64) % 1000) as f32 / 1000.0)
    }

    fn assert_balanced(plan: &Matrix, tolerance: f32) {
        let (rows, cols) = (plan.rows(), plan.cols());
        assert!((0..rows).all(|row| (plan.row(row).iter().sum::<f32>() - 1.0).abs() < 1e-4));
        for col in 0..cols {
            let sum: f32 = (0..rows).map(|row| plan[(row, col)]).sum();
            assert!((sum * cols as f32 / rows as f32 - 1.0).abs() < tolerance, "column {col} sums to {sum}");
        }
    }

    /// The optimal plan is the only one with these sums that is `exp(score)` times row and column scales.
    #[test]
    fn finds_the_optimal_plan() {
        let scores = scores(150, 37, 6.0);
        let mut plan = scores.clone();
        DenseSinkhorn::new(37).balance(&mut plan, 100);
        assert_balanced(&plan, 1e-4);
        let log_scale = |row, col| plan[(row, col)].ln() - scores[(row, col)];
        for (row, col) in (0..150).flat_map(|row| (0..37).map(move |col| (row, col))) {
            let separable = log_scale(row, 0) + log_scale(0, col) - log_scale(0, 0);
            assert!((log_scale(row, col) - separable).abs() < 1e-4);
        }
    }

    /// The diagonal of a balanced table of two by two is the sigmoid of half its cross difference.
    #[test]
    fn scores_far_below_the_range_of_exp_still_count() {
        for (last, diagonal) in [(3001.0, 0.622), (2998.0, 0.269), (4001.0, 1.0), (2000.0, 0.0)] {
            let scores = Matrix::new(2, 2, vec![1000.0, 2000.0, 2000.0, last]).unwrap();
            assert!(DenseSinkhorn::new(2).balance(&mut scores.clone(), 3) > 0.1, "it cannot be done yet");
            let mut plan = scores;
            assert!(DenseSinkhorn::new(2).balance(&mut plan, 500) < 0.01);
            assert!(
                (plan[(0, 0)] - diagonal).abs() < 0.005 && (plan[(1, 1)] - diagonal).abs() < 0.005,
                "{plan:?}"
            );
        }
    }

    #[test]
    fn a_series_recovers_columns_far_below_the_range_of_exp() {
        let mut scores = scores(20, 20, 4.0);
        scores.update_rows(|_, row| row[..5].iter_mut().for_each(|score| *score -= 300.0));
        let (mut solver, mut plan) = (DenseSinkhorn::new(20), Matrix::default());
        for _ in 0..12 {
            plan.clone_from(&scores);
            solver.balance(&mut plan, 5);
        }
        assert_balanced(&plan, 1e-3);
        assert!(plan[(0, 0)] != plan[(0, 1)]);
    }
}
