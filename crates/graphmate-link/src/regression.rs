//! Learning what some measures are worth from how they tell likely pairs from their rivals.

use graphmate_linalg::{Rows, parallel, simd};

const MOST_STEPS: usize = 25;
/// A step of Newton's method that is expected to gain fewer nats is the last.
const SMALL_GAIN: f64 = 0.01;
const MOST_HALVINGS: usize = 12;
const CONTESTS_PER_TASK: usize = 4096;

/// Contests between candidates, from which [`fit`](Self::fit) learns a weight for each measure.
///
/// A candidate's score is its offset plus the weighted sum of its measures, and it wins its contest in
/// proportion to the exponential of that. With one candidate against nobody, this is logistic regression.
///
/// ```
/// use graphmate_link::Lessons;
///
/// // The first measure tells the winner, and the second is noise.
/// let mut lessons = Lessons::new(2);
/// for turn in 0..50 {
///     let noise = (turn % 2) as f32;
///     lessons.contest([(&[1.0, noise][..], 0.0, 1.0), (&[0.0, 1.0 - noise][..], 0.0, 0.0)]);
/// }
/// let weights = lessons.fit(&[0.0; 2], &[0.0; 2], &[1.0; 2]);
/// assert!(weights[0] > 2.0 && weights[1].abs() < 0.01);
/// ```
#[derive(Debug, Clone)]
pub struct Lessons {
    width: usize,
    measures: Vec<f32>,
    contests: Rows<Entrant>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Entrant {
    offset: f32,
    wins: f32,
    /// Where its measures start. Nobody has none.
    start: Option<usize>,
}

/// The loss at some weights, with its slope and the lower half of its curvature.
struct Expansion {
    loss: f64,
    slope: Vec<f64>,
    curvature: Vec<f64>,
}

impl Lessons {
    /// No lessons yet, about this many measures.
    pub fn new(width: usize) -> Self {
        Self { width, measures: Vec::new(), contests: Rows::default() }
    }

    /// Adds a contest between rivals, each as `(measures, offset, wins)`. Wins may be fractions, such as beliefs.
    ///
    /// # Panics
    /// If a rival has another number of measures.
    pub fn contest<'m>(&mut self, rivals: impl IntoIterator<Item = (&'m [f32], f32, f32)>) {
        let (width, all) = (self.width, &mut self.measures);
        self.contests.push(rivals.into_iter().map(|(measures, offset, wins)| {
            assert_eq!(measures.len(), width, "a rival has one value for each measure");
            all.extend_from_slice(measures);
            Entrant { offset, wins, start: Some(all.len() - width) }
        }));
    }

    /// Adds a pair that was `right` so many times, and `wrong` so many. Its score is its log odds.
    ///
    /// # Panics
    /// If it has another number of measures.
    pub fn pair(&mut self, measures: &[f32], offset: f32, right: f32, wrong: f32) {
        assert_eq!(measures.len(), self.width, "a pair has one value for each measure");
        let start = Some(self.measures.len());
        self.measures.extend_from_slice(measures);
        self.contests
            .push([Entrant { offset, wins: right, start }, Entrant { wins: wrong, ..Entrant::default() }]);
    }

    /// The likeliest weights, searched from `start`. Each is expected near its `prior`, and straying by `d`
    /// costs `ridge × d² / 2` nats, so each `ridge` must be above 0.
    ///
    /// A few steps, each in O(candidates × measures²). The result does not depend on the number of threads.
    pub fn fit(&self, start: &[f32], prior: &[f32], ridge: &[f32]) -> Vec<f32> {
        let expand = |weights: &[f32]| {
            let mut at = self.expansion(weights);
            for measure in 0..self.width {
                let (ridge, away) = (f64::from(ridge[measure]), f64::from(weights[measure] - prior[measure]));
                at.loss += ridge * away * away / 2.0;
                at.slope[measure] += ridge * away;
                at.curvature[measure * (self.width + 1)] += ridge;
            }
            at
        };
        let (mut weights, mut here) = (start.to_vec(), expand(start));
        for _ in 0..MOST_STEPS {
            let step = solve(here.curvature.clone(), here.slope.clone());
            let moved = |share: f64| -> Vec<f32> {
                weights.iter().zip(&step).map(|(weight, step)| weight - (share * step) as f32).collect()
            };
            if step.iter().zip(&here.slope).map(|(step, slope)| step * slope).sum::<f64>() < 2.0 * SMALL_GAIN
            {
                return moved(1.0);
            }
            // Far from the optimum, a full step can overshoot.
            let tries = (0..MOST_HALVINGS).map(|halvings| moved(0.5f64.powi(halvings as i32)));
            match tries.map(|tried| (expand(&tried), tried)).find(|(there, _)| there.loss < here.loss) {
                Some(better) => (here, weights) = better,
                None => break,
            }
        }
        weights
    }

    fn expansion(&self, weights: &[f32]) -> Expansion {
        let firsts = (0..self.contests.len()).step_by(CONTESTS_PER_TASK);
        let parts = parallel::map(firsts, |first| {
            simd::vectorized(
                #[inline(always)]
                || self.expand_some(first..self.contests.len().min(first + CONTESTS_PER_TASK), weights),
            )
        });
        parts.into_iter().fold(Expansion::zero(self.width), |mut sum, part| {
            sum.loss += part.loss;
            sum.slope.iter_mut().zip(part.slope).for_each(|(sum, part)| *sum += part);
            sum.curvature.iter_mut().zip(part.curvature).for_each(|(sum, part)| *sum += part);
            sum
        })
    }

    #[inline(always)]
    fn expand_some(&self, contests: std::ops::Range<usize>, weights: &[f32]) -> Expansion {
        let width = self.width;
        let (mut sum, nothing) = (Expansion::zero(width), vec![0.0; width]);
        let (mut chances, mut mean, mut away) = (Vec::new(), vec![0.0f32; width], vec![0.0f64; width]);
        let measures =
            |entrant: &Entrant| entrant.start.map_or(&nothing[..], |at| &self.measures[at..][..width]);
        for entrants in contests.map(|contest| self.contests.row(contest)) {
            chances.clear();
            chances
                .extend(entrants.iter().map(|one| f64::from(one.offset + simd::dot(weights, measures(one)))));
            let top = chances.iter().copied().fold(f64::MIN, f64::max);
            let wins: f64 = entrants.iter().map(|one| f64::from(one.wins)).sum();
            for (one, chance) in entrants.iter().zip(&mut chances) {
                sum.loss -= f64::from(one.wins) * (*chance - top);
                *chance = (*chance - top).exp();
            }
            let total: f64 = chances.iter().sum();
            sum.loss += wins * total.max(1.0).ln();
            mean.fill(0.0);
            for (one, chance) in entrants.iter().zip(&mut chances) {
                *chance /= total;
                simd::add_scaled(&mut mean, *chance as f32, measures(one));
                let excess = wins * *chance - f64::from(one.wins);
                sum.slope.iter_mut().zip(measures(one)).for_each(|(sum, &x)| *sum += excess * f64::from(x));
            }
            let mut bend = |weight: f64, a: &[f32], b: &[f32]| {
                away.iter_mut().zip(a.iter().zip(b)).for_each(|(away, (a, b))| *away = f64::from(a - b));
                for (row, &own) in away.iter().enumerate().filter(|(_, own)| **own != 0.0) {
                    let cells = sum.curvature[row * width..].iter_mut().zip(&away[..=row]);
                    cells.for_each(|(cell, other)| *cell += weight * own * other);
                }
            };
            match entrants {
                // The variance of two has one term.
                [a, b] => bend(wins * chances[0] * chances[1], measures(a), measures(b)),
                _ => entrants
                    .iter()
                    .zip(&chances)
                    .for_each(|(one, chance)| bend(wins * chance, measures(one), &mean)),
            }
        }
        sum
    }
}

impl Expansion {
    fn zero(width: usize) -> Self {
        Self { loss: 0.0, slope: vec![0.0; width], curvature: vec![0.0; width * width] }
    }
}

/// Solves a positive definite system, of which the lower half is given, by Cholesky's method.
fn solve(mut lower: Vec<f64>, mut right: Vec<f64>) -> Vec<f64> {
    let width = right.len();
    for row in 0..width {
        for col in 0..=row {
            let known: f64 = (0..col).map(|at| lower[row * width + at] * lower[col * width + at]).sum();
            let rest = lower[row * width + col] - known;
            lower[row * width + col] =
                if col == row { rest.max(1e-12).sqrt() } else { rest / lower[col * (width + 1)] };
        }
        let known: f64 = (0..row).map(|at| lower[row * width + at] * right[at]).sum();
        right[row] = (right[row] - known) / lower[row * (width + 1)];
    }
    for row in (0..width).rev() {
        let known: f64 = (row + 1..width).map(|at| lower[at * width + row] * right[at]).sum();
        right[row] = (right[row] - known) / lower[row * (width + 1)];
    }
    right
}

/// The probability that has these log odds.
#[inline]
pub fn sigmoid(log_odds: f32) -> f32 {
    (1.0 + (-log_odds).exp()).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_give_the_log_ratio_of_two_gaussians() {
        let mut lessons = Lessons::new(3);
        for [x, y] in (-30..=30).flat_map(|x| (-30..=30).map(move |y| [x as f32 / 5.0, y as f32 / 5.0])) {
            let density = |center: f32| (-((x - center).powi(2) + y * y) / 2.0).exp();
            lessons.pair(&[x, y, 1.0], 0.25, 30.0 * density(1.0), 10.0 * density(-0.5));
        }
        let weights = lessons.fit(&[9.0, -9.0, 0.0], &[0.0; 3], &[1e-3; 3]);
        for (weight, expected) in weights.iter().zip([1.5, 0.0, 3f32.ln() - 0.375 - 0.25]) {
            assert!((weight - expected).abs() < 0.01, "{weights:?}");
        }
    }

    #[test]
    fn contests_give_back_the_weights_that_set_their_wins() {
        let (mut lessons, truth) = (Lessons::new(2), [0.7, -1.2]);
        for contest in 0..200 {
            let draw = |at| (graphmate_linalg::random::hash(contest, at) % 100) as f32 / 50.0;
            let rivals = [0, 2, 4].map(|at| [draw(at), draw(at + 1)]);
            lessons.contest(rivals.iter().map(|one| (&one[..], 0.0, 100.0 * simd::dot(one, &truth).exp())));
        }
        let weights = lessons.fit(&[0.0; 2], &[0.0; 2], &[1e-3; 2]);
        assert!(
            weights.iter().zip(truth).all(|(weight, truth)| (weight - truth).abs() < 0.01),
            "{weights:?}"
        );
    }

    #[test]
    fn without_lessons_the_weights_are_the_prior() {
        assert_eq!(Lessons::new(2).fit(&[5.0, 0.0], &[1.0, 2.0], &[1.0; 2]), [1.0, 2.0]);
    }
}
