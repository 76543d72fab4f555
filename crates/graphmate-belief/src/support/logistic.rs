//! Logistic regression on a few columns.

const MOST_STEPS: usize = 30;
/// A step of Newton's method that moves no coefficient further is the last.
const SMALL_STEP: f64 = 0.02;
/// Far from the optimum, a full step can overshoot.
const LONGEST_STEP: f64 = 3.0;

/// A row of values with a weight.
pub(crate) type Sample<const N: usize> = ([f32; N], f32);

/// The log of the ratio of two weighted samples' densities, as a linear function.
#[derive(Debug)]
pub(crate) struct Logistic<const N: usize> {
    pub(crate) slopes: [f32; N],
    pub(crate) intercept: f32,
}

impl<const N: usize> Logistic<N> {
    /// Tells the `positive` from the `negative` rows. `ridge` holds back the slopes of the standardised columns.
    pub(crate) fn fit(positive: &[Sample<N>], negative: &[Sample<N>], ridge: f32) -> Self {
        let (means, spreads) = moments(positive.iter().chain(negative));
        let rows = || positive.iter().map(|row| (row, 1.0)).chain(negative.iter().map(|row| (row, 0.0)));
        let standard =
            |values: &[f32; N]| std::array::from_fn(|col| (values[col] - means[col]) / spreads[col]);
        let rows: Vec<([f32; N], f32, f32)> =
            rows().map(|(row, class)| (standard(&row.0), row.1, class)).collect();
        let mut model = Self { slopes: [0.0; N], intercept: 0.0 };
        for _ in 0..MOST_STEPS {
            let step = solve(model.newton_system(&rows, ridge));
            let length = step.iter().fold(0.0, |most: f64, part| most.max(part.abs()));
            let moved = |at: usize| (step[at] * LONGEST_STEP / length.max(LONGEST_STEP)) as f32;
            (0..N).for_each(|col| model.slopes[col] += moved(col));
            model.intercept += moved(N);
            if length < SMALL_STEP {
                break;
            }
        }
        let slopes: [f32; N] = std::array::from_fn(|col| model.slopes[col] / spreads[col]);
        Self { slopes, intercept: model.intercept - dot(&slopes, &means) }
    }

    #[inline]
    pub(crate) fn log_odds(&self, values: &[f32; N]) -> f32 {
        self.intercept + dot(&self.slopes, values)
    }

    /// The Hessian of the loss, with the negative gradient as its last column. The intercept comes last.
    fn newton_system(&self, rows: &[([f32; N], f32, f32)], ridge: f32) -> Vec<Vec<f64>> {
        let (mut curvature, mut mixed, mut gradient) = ([[0.0f32; N]; N], [0.0f32; N], [0.0f32; N]);
        let (mut own_curvature, mut own_gradient) = (1e-3, 0.0);
        for (values, weight, class) in rows {
            let chance = sigmoid(self.log_odds(values));
            let (bend, error) = (weight * chance * (1.0 - chance), weight * (class - chance));
            (own_curvature, own_gradient) = (own_curvature + bend, own_gradient + error);
            for col in 0..N {
                mixed[col] += bend * values[col];
                gradient[col] += error * values[col];
                (0..N).for_each(|other| curvature[col][other] += bend * values[col] * values[other]);
            }
        }
        let of_slope = |col: usize| {
            let mut row = curvature[col];
            row[col] += ridge;
            row.into_iter()
                .chain([mixed[col], gradient[col] - ridge * self.slopes[col]])
                .map(f64::from)
                .collect()
        };
        let of_intercept = mixed.into_iter().chain([own_curvature, own_gradient]).map(f64::from).collect();
        (0..N).map(of_slope).chain([of_intercept]).collect()
    }
}

#[inline]
pub(crate) fn sigmoid(log_odds: f32) -> f32 {
    (1.0 + (-log_odds).exp()).recip()
}

#[inline]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Each column's weighted mean and spread.
fn moments<'a, const N: usize>(rows: impl Iterator<Item = &'a Sample<N>> + Clone) -> ([f32; N], [f32; N]) {
    let total = rows.clone().map(|row| row.1).sum::<f32>().max(1e-6);
    let mean_of =
        |term: &dyn Fn(&[f32; N]) -> f32| rows.clone().map(|row| row.1 * term(&row.0)).sum::<f32>() / total;
    let means: [f32; N] = std::array::from_fn(|col| mean_of(&|values| values[col]));
    (means, std::array::from_fn(|col| mean_of(&|values| (values[col] - means[col]).powi(2)).sqrt().max(1e-2)))
}

/// Solves a positive definite system whose last column is its right side.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for at in 0..rows.len() {
        let pivot: Vec<f64> = rows[at].iter().map(|value| value / rows[at][at]).collect();
        for row in &mut rows {
            let factor = row[at];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        rows[at] = pivot;
    }
    rows.iter().map(|row| row[row.len() - 1]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_log_ratio_of_two_gaussians() {
        let grid = || (-30..=30).flat_map(|x| (-30..=30).map(move |y| [x as f32 / 5.0, y as f32 / 5.0]));
        let density = |center: f32, size: f32| -> Vec<Sample<2>> {
            grid().map(|[x, y]| ([x, y], size * (-((x - center).powi(2) + y * y) / 2.0).exp())).collect()
        };
        let model = Logistic::fit(&density(1.0, 30.0), &density(-0.5, 10.0), 1e-3);
        for [x, y] in [[0.0, 0.0], [2.0, -1.0], [-1.0, 3.0]] {
            let expected = 3f32.ln() + 1.5 * x - 0.375;
            assert!((model.log_odds(&[x, y]) - expected).abs() < 0.01);
        }
    }
}
