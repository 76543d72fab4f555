//! Logistic regression on a few columns of any scale.

use graphmate_link::Lessons;
pub(crate) use graphmate_link::sigmoid;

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
        let (mut lessons, mut standard) = (Lessons::new(N + 1), vec![1.0; N + 1]);
        for (rows, [right, wrong]) in [(positive, [1.0, 0.0]), (negative, [0.0, 1.0])] {
            for (values, weight) in rows {
                (0..N).for_each(|col| standard[col] = (values[col] - means[col]) / spreads[col]);
                lessons.pair(&standard, 0.0, right * weight, wrong * weight);
            }
        }
        // The intercept comes last, and is all but free.
        let (zeros, ridges) = (vec![0.0; N + 1], [vec![ridge; N], vec![1e-3]].concat());
        let weights = lessons.fit(&zeros, &zeros, &ridges);
        let slopes: [f32; N] = std::array::from_fn(|col| weights[col] / spreads[col]);
        Self { slopes, intercept: weights[N] - dot(&slopes, &means) }
    }

    #[inline]
    pub(crate) fn log_odds(&self, values: &[f32; N]) -> f32 {
        self.intercept + dot(&self.slopes, values)
    }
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
