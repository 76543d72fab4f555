use graphmate_graph::Alignment;

use crate::{Truth, share};

/// Whether confidences mean what they say: of the matches scored 0.9, nine in ten should be right.
///
/// It covers the matches that [`MatchingScores`](crate::MatchingScores) judges.
#[derive(Debug, Clone, PartialEq)]
pub struct Reliability {
    /// Each confidence and whether its claim is right, by rising confidence.
    claims: Vec<(f32, bool)>,
}

/// The claims in one range of confidence.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The range's lower end, which belongs to it.
    pub from: f32,
    /// The range's upper end, which belongs to it only if it is 1.
    pub to: f32,
    /// How many claims there are.
    pub count: usize,
    /// How many of them are right.
    pub right: usize,
    /// The share of them that is right.
    pub share_right: f64,
    /// Their mean confidence.
    pub mean_confidence: f64,
}

impl Truth {
    /// The matches' scores against whether they are right. It is of use if the scores are
    /// [confidences](Alignment::has_confidences).
    pub fn reliability(&self, alignment: &Alignment) -> Reliability {
        Reliability::new(self.judge(alignment).filter_map(|(found, right)| Some((found.score, right?))))
    }
}

impl Reliability {
    /// From any `(confidence, is right)` claims, such as a classifier's. NaN confidences are left out.
    pub fn new(claims: impl IntoIterator<Item = (f32, bool)>) -> Self {
        let mut claims: Vec<_> = claims.into_iter().filter(|claim| !claim.0.is_nan()).collect();
        claims.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { claims }
    }

    /// The claims with a confidence of `threshold` or more.
    pub fn at_least(&self, threshold: f32) -> Tally {
        tally(threshold, 1.0, &self.claims[self.count_under(threshold)..])
    }

    /// `count` equal ranges from 0 to 1, lowest first. A confidence outside them goes to the nearest.
    pub fn bins(&self, count: usize) -> Vec<Tally> {
        let edge = |index: usize| index as f32 / count as f32;
        let start = |index: usize| match index {
            0 => 0,
            _ if index == count => self.claims.len(),
            _ => self.count_under(edge(index)),
        };
        (0..count)
            .map(|bin| tally(edge(bin), edge(bin + 1), &self.claims[start(bin)..start(bin + 1)]))
            .collect()
    }

    /// The expected calibration error: how far a claim's bin is, on average, from its mean confidence.
    pub fn calibration_error(&self, bins: usize) -> f64 {
        let gap = |bin: &Tally| bin.count as f64 * (bin.share_right - bin.mean_confidence).abs();
        share(self.bins(bins).iter().map(gap).sum(), self.claims.len())
    }

    /// The mean squared error of the confidences (Brier's score), or `None` without any claim.
    ///
    /// ```
    /// use graphmate_metrics::Reliability;
    ///
    /// assert_eq!(Reliability::new([(1.0, true), (0.5, false)]).squared_error(), Some(0.125));
    /// ```
    pub fn squared_error(&self) -> Option<f64> {
        let error = |&(confidence, right): &(f32, bool)| f64::from(confidence - f32::from(right)).powi(2);
        (!self.claims.is_empty()).then(|| share(self.claims.iter().map(error).sum(), self.claims.len()))
    }

    fn count_under(&self, confidence: f32) -> usize {
        self.claims.partition_point(|claim| claim.0 < confidence)
    }
}

fn tally(from: f32, to: f32, claims: &[(f32, bool)]) -> Tally {
    let (count, right) = (claims.len(), claims.iter().filter(|claim| claim.1).count());
    let mean_confidence = share(claims.iter().map(|claim| f64::from(claim.0)).sum(), count);
    Tally { from, to, count, right, share_right: share(right as f64, count), mean_confidence }
}
