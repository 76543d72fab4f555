//! The fixed point of `S = α·P·S·Qᵀ + (1 − α)·H`, without ever holding S.
//!
//! It is `(1 − α) Σ αᵏ Pᵏ H (Qᵀ)ᵏ`, so one row of it needs no other: walk from the source node for k
//! steps, cross over by H, and walk for k steps in the target graph. Horner's rule lets all k share
//! the second walk.

use graphmate_graph::{Matrix, Observer, ParameterError, Progress, Rows, Side, SparseMatrix};
use graphmate_linalg::Best;
use rayon::prelude::*;

use super::ranking::{Candidates, Partners, with_anchored_rows};
use super::spread::{Normalization, check_rate, preferences, steps_for};
use crate::{AlignError, Problem};

/// Source nodes whose walks are taken together, one in each column.
const BLOCK: usize = 32;
/// Blocks that each thread takes between two reports to the observer.
const BLOCKS_PER_REPORT: usize = 4;

/// The parameters that IsoRank and FINAL share.
pub(super) struct Series {
    pub(super) normalization: Normalization,
    pub(super) alpha: f32,
    pub(super) tolerance: f32,
    pub(super) top_k: usize,
}

impl Series {
    pub(super) fn check(&self) -> Result<(), ParameterError> {
        check_rate("alpha", self.alpha)?;
        ParameterError::check_positive("tolerance", self.tolerance)?;
        ParameterError::check_count("top_k", self.top_k)
    }

    /// The most dense values that are held at once.
    pub(super) fn values_held(&self, problem: &Problem<'_>) -> f64 {
        let [sources, targets] = problem.sizes();
        let crossings = if problem.prior().is_some() { sources } else { problem.anchors().len() };
        let steps = steps_for(self.alpha, self.tolerance) as f64;
        let per_walk = 2.0 * sources.max(targets) as f64 + (steps + 1.0) * crossings as f64;
        (BLOCK * rayon::current_num_threads()) as f64 * per_walk
    }

    pub(super) fn rank(
        &self,
        problem: &Problem<'_>,
        observer: &dyn Observer,
    ) -> Result<Candidates, AlignError> {
        let (walks, partners) = (Walks::new(self, problem), Partners::of(problem));
        let [sources, targets] = partners.free();
        let rank_block = |sources: &[u32]| {
            let (scores, mut best) = (walks.scores(sources), vec![Best::new(self.top_k); sources.len()]);
            for &target in &targets {
                for (best, &score) in best.iter_mut().zip(scores.row(target as usize)) {
                    best.offer(target, score);
                }
            }
            best
        };
        let mut ranked = Rows::default();
        for wave in sources.chunks(BLOCK * BLOCKS_PER_REPORT * rayon::current_num_threads()) {
            let blocks: Vec<Vec<Best>> = wave.par_chunks(BLOCK).map(rank_block).collect();
            blocks.iter().flatten().for_each(|best| ranked.push(best.items().iter().copied()));
            Progress::new("spreading", ranked.len(), sources.len()).report(observer)?;
        }
        Ok(with_anchored_rows(&partners, &ranked))
    }
}

struct Walks {
    /// α·Pᵀ.
    source_step: SparseMatrix,
    /// Q.
    target_step: SparseMatrix,
    /// The source nodes that have an entry in H.
    crossings: Vec<u32>,
    /// (1 − α)·Hᵀ, with a column for each crossing.
    bridge: SparseMatrix,
    steps: usize,
}

impl Walks {
    fn new(series: &Series, problem: &Problem<'_>) -> Self {
        let [mut source_step, target_step] = problem.graphs().map(|graph| series.normalization.apply(graph));
        source_step.map_values(|_, _, value| series.alpha * value);
        let mut preferences = preferences(problem);
        preferences.map_values(|_, _, value| (1.0 - series.alpha) * value);
        let crosses = |source: &u32| !preferences.row(*source as usize).is_empty();
        let crossings: Vec<u32> = problem.graphs()[Side::Source].nodes().filter(crosses).collect();
        Self {
            source_step: source_step.transpose(),
            target_step,
            bridge: preferences.select_rows(&crossings).transpose(),
            crossings,
            steps: steps_for(series.alpha, series.tolerance),
        }
    }

    /// The rows of S for at most [`BLOCK`] source nodes, as columns.
    fn scores(&self, sources: &[u32]) -> Matrix {
        let (mut walk, mut next) = (Matrix::zeros(self.source_step.rows(), BLOCK), Matrix::default());
        sources.iter().enumerate().for_each(|(col, &source)| walk[(source as usize, col)] = 1.0);
        let mut arrivals = Vec::with_capacity(self.steps);
        for _ in 0..self.steps {
            arrivals.push(walk.select_rows(&self.crossings));
            self.source_step.multiply(&mut next, &walk, false);
            std::mem::swap(&mut walk, &mut next);
        }
        let last_arrival = walk.select_rows(&self.crossings);
        self.bridge.multiply(&mut walk, &last_arrival, false);
        for arrival in arrivals.iter().rev() {
            self.target_step.multiply(&mut next, &walk, false);
            self.bridge.multiply(&mut next, arrival, true);
            std::mem::swap(&mut walk, &mut next);
        }
        walk
    }
}
