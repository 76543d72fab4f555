//! How far the weights of matched nodes differ, in graphs so dense that any matching conserves most edges.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Matrix, Observer};
use graphmate_linalg::simd;

use crate::guesses::relaxed::{self, Views};
use crate::search::attempt::Outcome;
use crate::solution::Solution;
use crate::support::table::{NOBODY, per_node};

/// Added to each mean squared difference, so that near-perfect fits tie. Unrelated weights differ by 2.
const LEAST_DIFFERENCE: f32 = 1e-3;

/// A *misfit* is the log of the mean squared difference between two nodes' weights to the matched pairs.
#[derive(Default)]
pub(super) struct Misfits {
    /// From 0 to 1, how far the graphs are [such](relaxed::fullness). At 0, nothing else is measured.
    pub(super) fullness: f32,
    /// The median over the matches, and how far that of the best other matching that was found exceeds it.
    pub(super) usual: f32,
    pub(super) decoy_gap: f32,
    /// For each source node, how far that of the best other choice of either node exceeds its match's.
    gaps: Vec<f32>,
    /// The share of the matches that fit better than any such choice.
    pub(super) ahead: f32,
}

impl Misfits {
    pub(super) fn new(
        outcome: &Outcome<'_>,
        found: &Solution<'_>,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        let (given, fullness) = (outcome.model.given, relaxed::fullness(outcome.model.given));
        if fullness == 0.0 {
            return Ok(Self::default());
        }
        let views = Views::new(given);
        let (all, usual) = misfits(&views, found);
        let others = Solution::likeliest(given, &views.other_guesses(outcome, observer)?);
        let gaps = per_node(given.sizes[Source], |source| match found.partner(source) as usize {
            target if target == NOBODY as usize => 0.0,
            target => {
                let of_source =
                    (0..given.sizes[Target]).filter(|&other| other != target).map(|other| (source, other));
                let of_target =
                    (0..given.sizes[Source]).filter(|&other| other != source).map(|other| (other, target));
                let rival = of_source.chain(of_target).map(|pair| all[pair]).fold(f32::MAX, f32::min);
                rival - all[(source, target)]
            }
        });
        let ahead = gaps.iter().filter(|&&gap| gap > 0.0).count() as f32
            / found.partners.pairs().count().max(1) as f32;
        Ok(Self { fullness, usual, decoy_gap: misfits(&views, &others).1 - usual, gaps, ahead })
    }

    pub(super) fn gap(&self, source: usize) -> f32 {
        self.gaps.get(source).copied().unwrap_or_default()
    }
}

/// Every pair's misfit under a solution, and the median of the solution's own.
fn misfits(views: &Views<'_>, solution: &Solution<'_>) -> (Matrix, f32) {
    let pairs: Vec<(u32, u32)> = solution.partners.pairs().collect();
    let [own, other] = [Source, Target].map(|side| {
        let weights = views.either_way(side);
        Matrix::from_fn(weights.rows(), pairs.len(), |node, at| {
            weights[(node, <[u32; 2]>::from(pairs[at])[side] as usize)]
        })
    });
    let squares =
        |weights: &Matrix| per_node(weights.rows(), |node| simd::dot(weights.row(node), weights.row(node)));
    let (of_sources, of_targets, mut all) = (squares(&own), squares(&other), own.times_transposed(&other));
    all.update_rows(|source, row| {
        for (product, of_target) in row.iter_mut().zip(&of_targets) {
            // A trace of an unrelated weight is added, so that a few pairs prove little.
            let squares =
                (of_sources[source] + of_target - 2.0 * *product).max(0.0) + 2.0 / (1 + pairs.len()) as f32;
            *product = (squares / (1 + pairs.len()) as f32 + LEAST_DIFFERENCE).ln();
        }
    });
    let mut own: Vec<f32> =
        pairs.iter().map(|&(source, target)| all[(source as usize, target as usize)]).collect();
    own.sort_unstable_by(f32::total_cmp);
    let median = own.get(own.len() / 2).copied().unwrap_or(2f32.ln());
    (all, median)
}
