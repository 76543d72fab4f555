//! FINAL (Zhang and Tong, KDD 2016).

use graphmate_graph::{Alignment, Features, Graph, Matrix, Observer, Progress, SparseMatrix};
use graphmate_linalg::sandwich_rows;
use serde::{Deserialize, Serialize};

use super::cosine::UnitRows;
use super::memory;
use super::ranking::{Candidates, align_renumbered, best_in_table};
use super::series::Series;
use super::spread::{Normalization, largest_value, preferences, steps_for};
use crate::{AlignError, Aligner, InputKind, Inputs, Need, Problem};

/// Smaller scores and degrees count as zero, which keeps products normal and quotients finite.
const NEGLIGIBLE: f32 = 1e-30;

/// FINAL: neighbours of matching nodes match, as far as their features agree.
///
/// With N the cosines of the features and `Q = N / √(N ⊙ A_s N A_t)`, the scores solve
/// `S = α·Q ⊙ A_s (Q ⊙ S) A_t + (1 − α)·H`. With features it holds three tables of source by target
/// nodes; without, its memory is linear. Time is O(nodes × edges × log(tolerance) / log(α)).
///
/// ```
/// use graphmate_align::{Aligner, Problem, anchored::Final};
/// use graphmate_graph::{Features, Graph, Matrix};
///
/// // Only their features tell the two leaves apart.
/// let star = Graph::from_edges(3, [(0, 1), (0, 2)])?;
/// let source = Features::dense(Matrix::new(3, 2, vec![1.0, 1.0, 1.0, 0.0, 0.0, 1.0])?)?;
/// let target = source.select(&[0, 2, 1]);
/// let problem = Problem::new(&star, &star).with_features(&source, &target)?.with_anchors(&[(0, 0)])?;
/// assert_eq!(Final::default().align(&problem)?.candidates(1)[0].0, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Final {
    /// The weight of the neighbours' scores against the anchors and the prior, from 0 to 0.99.
    pub alpha: f32,
    /// The error that the scores may have, relative to the length of H.
    pub tolerance: f32,
    /// Candidates kept for each source node.
    pub top_k: usize,
    /// Breaks ties.
    pub seed: u64,
    /// The most bytes that the job may take. The default is the memory that is available.
    pub memory_limit: Option<u64>,
}

impl Default for Final {
    fn default() -> Self {
        Self { alpha: 0.5, tolerance: 1e-4, top_k: 10, seed: 0, memory_limit: None }
    }
}

impl Final {
    /// About the most bytes that aligning this problem takes, beyond the problem itself.
    pub fn memory_estimate(&self, problem: &Problem<'_>) -> u64 {
        let values = match problem.features() {
            Some(_) => memory::tables(problem, 3) + UnitRows::values_held(problem.features()),
            None => self.series().values_held(problem),
        };
        memory::estimate(problem, values, self.top_k)
    }

    /// Without features N is 1, and Q splits into the two graphs' own normalizations.
    fn series(&self) -> Series {
        let Self { alpha, tolerance, top_k, .. } = *self;
        Series { normalization: Normalization::Symmetric, alpha, tolerance, top_k }
    }

    fn rank_with_features(
        &self,
        problem: &Problem<'_>,
        features: [&Features; 2],
        observer: &dyn Observer,
    ) -> Result<Candidates, AlignError> {
        let [source, target] = problem.graphs().map(scaled_adjacency);
        let [mut masked, mut mask, mut next] = [(); 3].map(|()| Matrix::zeros(source.rows(), target.rows()));

        let agreement = &mut masked;
        UnitRows::from_features(features).fill_table(agreement);
        agreement.update_rows(|_, row| row.iter_mut().for_each(|cosine| *cosine = cosine.max(0.0)));
        sandwich_rows(
            &mut mask,
            &source,
            agreement,
            &target,
            #[inline(always)]
            |node, degrees, row| {
                for ((mask, &degree), &agreement) in row.iter_mut().zip(&*degrees).zip(agreement.row(node)) {
                    *mask = if degree > NEGLIGIBLE { (agreement / degree).sqrt() } else { 0.0 };
                }
            },
        );

        // Between steps the table holds Q ⊙ S, which is what the next product reads.
        let (preferences, steps) = (preferences(problem), steps_for(self.alpha, self.tolerance).max(1));
        masked.update_rows(|node, row| {
            row.fill(0.0);
            self.add_preferences(row, preferences.row(node));
            apply_mask(row, mask.row(node));
        });
        for step in 1..=steps {
            sandwich_rows(
                &mut next,
                &source,
                &masked,
                &target,
                #[inline(always)]
                |node, support, row| {
                    for ((score, &support), &mask) in row.iter_mut().zip(&*support).zip(mask.row(node)) {
                        *score = self.alpha * mask * support;
                    }
                    self.add_preferences(row, preferences.row(node));
                    if step < steps {
                        apply_mask(row, mask.row(node));
                    }
                },
            );
            std::mem::swap(&mut masked, &mut next);
            Progress::new("spreading", step, steps).report(observer)?;
        }
        Ok(best_in_table(problem, masked, self.top_k))
    }

    #[inline(always)]
    fn add_preferences(&self, row: &mut [f32], preferences: &[(u32, f32)]) {
        preferences.iter().for_each(|&(target, value)| row[target as usize] += (1.0 - self.alpha) * value);
    }
}

#[inline(always)]
fn apply_mask(row: &mut [f32], mask: &[f32]) {
    for (score, mask) in row.iter_mut().zip(mask) {
        let masked = *score * mask;
        *score = if masked > NEGLIGIBLE { masked } else { 0.0 };
    }
}

/// The scale of the weights cancels in the scores, and at most 1 they cannot overflow.
fn scaled_adjacency(graph: &Graph) -> SparseMatrix {
    let mut adjacency = graph.adjacency();
    let largest = largest_value(&adjacency).max(f32::MIN_POSITIVE);
    adjacency.map_values(|_, _, weight| weight / largest);
    adjacency
}

impl Aligner for Final {
    fn name(&self) -> &str {
        "final"
    }

    fn inputs(&self) -> Inputs {
        Inputs::of(&[InputKind::Features, InputKind::Anchors, InputKind::Prior, InputKind::Weights])
            .needing(Need::AnchorsOrPrior)
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.series().check()?;
        memory::check(self.name(), self.memory_estimate(problem), self.memory_limit)?;
        align_renumbered(problem, self.seed, |problem| match problem.features() {
            Some(features) => self.rank_with_features(problem, features, observer),
            None => self.series().rank(problem, observer),
        })
    }
}
