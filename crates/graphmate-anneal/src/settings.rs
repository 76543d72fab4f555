//! What the annealer is asked for.

use graphmate_graph::ParameterError;
use serde::{Deserialize, Serialize};

/// What [`Anneal`] optimises. Directions count if both graphs have them, and edge types if most of the smaller
/// graph's edges have a type that the other graph names too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Objective {
    /// Conserved edges over the union of the smaller graph's edges and the edges among their matches.
    #[default]
    S3,
    /// Edge correctness: the number of conserved edges.
    Ec,
    /// The sum over the conserved edges of the smaller weight. Weights of opposite signs add nothing.
    Overlap,
    /// The sum over the conserved edges of the product of the weights: the quadratic assignment problem.
    Product,
    /// The same sum, made as small as possible.
    MinProduct,
}

impl Objective {
    pub(crate) fn is_product(self) -> bool {
        matches!(self, Self::Product | Self::MinProduct)
    }

    pub(crate) fn has_weights(self) -> bool {
        !matches!(self, Self::S3 | Self::Ec)
    }
}

/// Matches every node of the smaller graph so that the graphs fit best, whether or not they correspond.
///
/// It starts from what [`Belief`](graphmate_belief::Belief) finds, and moves one node at a time. It keeps anchors, kinds and
/// forbidden pairs. A score is the share of a pair's neighbours that the matching has in common, and no
/// probability. Memory is linear in nodes, edges and the prior's entries.
///
/// ```
/// use graphmate_anneal::Anneal;
/// use graphmate_graph::generate;
/// use graphmate_metrics::StructureScores;
/// use graphmate_problem::{Aligner, Problem};
///
/// let (ring, grid) = (generate::cycle(12)?, generate::grid(6, 6)?);
/// let alignment = Anneal::default().align(&Problem::new(&ring, &grid))?;
/// assert_eq!(StructureScores::new(&alignment, &ring, &grid)?.s3, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Anneal {
    /// What to optimise.
    pub objective: Objective,
    /// Scales the number of steps, and so the time.
    pub effort: f32,
    /// How much the problem's prior counts against the edges, from 0 for not at all to 1 for alone.
    pub prior_weight: f32,
    /// The most candidates to rank for each source node.
    pub top_k: usize,
    /// Decides the random moves.
    pub seed: u64,
}

impl Default for Anneal {
    fn default() -> Self {
        Self { objective: Objective::S3, effort: 1.0, prior_weight: 0.5, top_k: 10, seed: 0 }
    }
}

/// An error unless the effort is above 0, and small enough for a run to end.
pub(crate) fn check_effort(effort: f32) -> Result<(), ParameterError> {
    let valid = effort > 0.0 && effort <= 1e6;
    ParameterError::check("effort", effort.into(), valid, "above 0 and at most 1,000,000")
}
