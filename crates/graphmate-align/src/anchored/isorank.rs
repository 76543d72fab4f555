//! IsoRank (Singh, Xu and Berger, PNAS 2008).

use graphmate_graph::{Alignment, Observer};
use serde::{Deserialize, Serialize};

use super::memory;
use super::ranking::align_renumbered;
use super::series::Series;
use super::spread::Normalization;
use crate::{AlignError, Aligner, InputKind, Inputs, Need, Problem};

/// IsoRank: PageRank on the product graph, restarting at the anchors and the prior.
///
/// The scores solve `S = α·(A_s D_s⁻¹)·S·(A_t D_t⁻¹)ᵀ + (1 − α)·H`. They are computed a few rows at a
/// time, so memory is linear. Time is O(source nodes × edges × log(tolerance) / log(α)).
///
/// ```
/// use graphmate_align::{Aligner, Problem, anchored::IsoRank};
/// use graphmate_graph::Graph;
///
/// let source = Graph::from_edges(3, [(0, 1), (1, 2)])?;
/// let target = Graph::from_edges(3, [(2, 0), (0, 1)])?;
/// let alignment = IsoRank::default().align(&Problem::new(&source, &target).with_anchors(&[(0, 2)])?)?;
/// assert_eq!(alignment.matches().map(|found| found.target).collect::<Vec<_>>(), [2, 0, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IsoRank {
    /// The weight of the neighbours' scores against the anchors and the prior, from 0 to 0.99.
    pub alpha: f32,
    /// The share of the total score that the cut-off series may miss.
    pub tolerance: f32,
    /// Candidates kept for each source node.
    pub top_k: usize,
    /// Breaks ties.
    pub seed: u64,
    /// The most bytes that the job may take. The default is the memory that is available.
    pub memory_limit: Option<u64>,
}

impl Default for IsoRank {
    fn default() -> Self {
        Self { alpha: 0.4, tolerance: 1e-6, top_k: 10, seed: 0, memory_limit: None }
    }
}

impl IsoRank {
    /// About the most bytes that aligning this problem takes, beyond the problem itself.
    pub fn memory_estimate(&self, problem: &Problem<'_>) -> u64 {
        memory::estimate(problem, self.series().values_held(problem), self.top_k)
    }

    fn series(&self) -> Series {
        let Self { alpha, tolerance, top_k, .. } = *self;
        Series { normalization: Normalization::Columns, alpha, tolerance, top_k }
    }
}

impl Aligner for IsoRank {
    fn name(&self) -> &str {
        "isorank"
    }

    fn inputs(&self) -> Inputs {
        Inputs::of(&[InputKind::Anchors, InputKind::Prior, InputKind::Weights]).needing(Need::AnchorsOrPrior)
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.series().check()?;
        memory::check(self.name(), self.memory_estimate(problem), self.memory_limit)?;
        align_renumbered(problem, self.seed, |problem| self.series().rank(problem, observer))
    }
}
