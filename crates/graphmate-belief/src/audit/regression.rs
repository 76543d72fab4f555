//! The logistic regression that turns a match's measures into its score.

use std::fmt;
use std::sync::LazyLock;

use super::measures::{COUNT, NAMES};
use crate::support::logistic::{Logistic, Sample, sigmoid};

/// Holds back the weights of the standardised measures, against a weight of about 1 for each small pair of graphs.
const RIDGE: f32 = 0.7;
/// Only anchors and exact copies score 1.
const MOST_ODDS: f32 = 10.0;

/// What was measured of a match.
#[derive(Debug, Clone, PartialEq)]
pub struct Measured {
    /// Its source node.
    pub source: u32,
    /// The share of its chance that equally good partners leave it.
    pub share: f32,
    /// In the order of [`Regression::MEASURES`].
    pub values: [f32; COUNT],
}

impl Measured {
    pub(super) fn new(source: usize, share: f32, values: [f32; COUNT]) -> Self {
        Self { source: source as u32, share, values }
    }
}

/// A weight for each measure. It prints as the file `weights.tsv`, which `belief_tables fit` writes.
#[derive(Debug)]
pub struct Regression(Logistic<COUNT>);

impl Regression {
    /// The names of the measures.
    pub const MEASURES: [&str; COUNT] = NAMES;

    /// The one that the aligner uses.
    pub(super) fn fitted() -> &'static Self {
        static FITTED: LazyLock<Regression> = LazyLock::new(|| {
            let lines = include_str!("weights.tsv").lines().filter_map(|line| line.split_once('\t'));
            let weight = |name: &str| lines.clone().find(|line| line.0 == name)?.1.parse().ok();
            let weight = |name| weight(name).unwrap_or(0.0);
            Regression(Logistic { slopes: NAMES.map(weight), intercept: weight("intercept") })
        });
        &FITTED
    }

    /// Fits the weights to matches, each with whether it is right and how much it counts.
    pub fn fit<'a>(matches: impl Iterator<Item = (&'a Measured, bool, f32)>) -> Self {
        let (mut right, mut wrong) = (Vec::<Sample<COUNT>>::new(), Vec::new());
        for (measured, is_right, weight) in matches {
            // A match that shares its chance is right only so often, even if that chance is 1.
            right.extend(is_right.then_some((measured.values, weight)));
            wrong.push((measured.values, weight * (measured.share - f32::from(is_right))));
        }
        wrong.retain(|row| row.1 != 0.0);
        Self(Logistic::fit(&right, &wrong, RIDGE))
    }

    /// The chance that a match is right.
    pub fn score(&self, measured: &Measured) -> f32 {
        measured.share * sigmoid(self.0.log_odds(&measured.values).clamp(-MOST_ODDS, MOST_ODDS))
    }
}

impl fmt::Display for Regression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "# The weight of each measure of measures.rs in a match's log odds. `belief_tables fit` writes this file."
        )?;
        writeln!(out, "intercept\t{:.4}", self.0.intercept)?;
        NAMES.iter().zip(self.0.slopes).try_for_each(|(name, weight)| writeln!(out, "{name}\t{weight:.4}"))
    }
}

#[cfg(test)]
mod tests {
    use graphmate_linalg::random::hash;

    use super::*;

    #[test]
    fn the_file_has_a_weight_for_each_measure_and_no_other() {
        assert_eq!(Regression::fitted().to_string(), include_str!("weights.tsv"));
    }

    #[test]
    fn a_fit_finds_the_chances_that_made_its_matches_also_where_those_are_shared() {
        let draw = |stream, at: usize| (hash(stream, at as u64) >> 40) as f32 / (1 << 24) as f32;
        let chance = |measured: &Measured| measured.share * sigmoid(4.0 * measured.values[1] - 2.0);
        let made = |at| {
            let values = std::array::from_fn(|col| if col == 1 { draw(0, at) } else { 0.0 });
            Measured::new(at, [1.0, 0.5][at % 2], values)
        };
        let all: Vec<Measured> = (0..8000).map(made).collect();
        let fitted =
            Regression::fit(all.iter().map(|own| (own, draw(1, own.source as usize) < chance(own), 1.0)));
        assert!(all.iter().all(|own| (fitted.score(own) - chance(own)).abs() < 0.04));
    }
}
