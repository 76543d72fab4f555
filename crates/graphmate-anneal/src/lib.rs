//! Matchings that fit best, found by simulated annealing: [`Anneal`] for two graphs, and
//! [`QuadraticAssignment`] for two dense matrices.

mod dense;
mod quadratic;
mod rules;
mod scores;
mod search;
mod solve;

use graphmate_belief::Belief;
use graphmate_graph::{Alignment, Findings, GraphError, Observer, ParameterError, Side, Silent};
use graphmate_problem::{AlignError, Aligner, Input, Inputs, Problem};
pub use quadratic::{Assignment, QuadraticAssignment, QuadraticError};
use serde::{Deserialize, Serialize};

/// Stands for no node.
const NOBODY: u32 = u32::MAX;

/// What [`Anneal`] optimises. Directions count if both graphs have them. Edge types do not.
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
    fn is_product(self) -> bool {
        matches!(self, Self::Product | Self::MinProduct)
    }

    fn has_weights(self) -> bool {
        !matches!(self, Self::S3 | Self::Ec)
    }
}

/// Matches every node of the smaller graph so that the graphs fit best, whether or not they correspond.
///
/// It starts from what [`Belief`] finds, and moves one node at a time. It keeps anchors, kinds and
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

impl Aligner for Anneal {
    fn name(&self) -> &str {
        "anneal"
    }

    fn inputs(&self) -> Inputs {
        let own =
            [Input::Anchors, Input::Prior, Input::Forbidden, Input::Kinds, Input::Weights, Input::EdgeLabels];
        let of_start = self.starter().map(|belief| belief.inputs()).unwrap_or_default();
        own.into_iter().fold(of_start, |inputs, input| inputs.using(input, true))
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.check()?;
        let Some(belief) = self.starter().filter(|_| !dense::finds_own_start(problem)) else {
            return solve::solve(self, problem, None, observer);
        };
        let start = belief.solve(&problem.limited_to(belief.inputs()), observer)?;
        // The start's other findings are about its own matching.
        let mut findings = Findings::default();
        findings.equal_names = start.findings().equal_names;
        Ok(solve::solve(self, problem, Some(&start), observer)?.with_findings(findings)?)
    }
}

impl Anneal {
    /// Completes and improves any alignment of the problem's graphs. If `start` matches the whole smaller
    /// graph and keeps the problem's rules, the result's objective is at least as good.
    ///
    /// ```
    /// use graphmate_anneal::Anneal;
    /// use graphmate_graph::{Alignment, Rows, generate};
    /// use graphmate_metrics::StructureScores;
    /// use graphmate_problem::Problem;
    ///
    /// let path = generate::path(9)?;
    /// let one_pair = Alignment::from_candidates(Rows::group(9, [(0, (8, 1.0))].into_iter()), 9)?;
    /// let refined = Anneal::default().refine(&Problem::new(&path, &path), &one_pair)?;
    /// assert_eq!(StructureScores::new(&refined, &path, &path)?.conserved_edges, 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn refine(&self, problem: &Problem<'_>, start: &Alignment) -> Result<Alignment, AlignError> {
        self.refine_with(problem, start, &Silent)
    }

    /// Refines an alignment while the observer sees the progress and can cancel.
    pub fn refine_with(
        &self,
        problem: &Problem<'_>,
        start: &Alignment,
        observer: &dyn Observer,
    ) -> Result<Alignment, AlignError> {
        self.check()?;
        for side in Side::BOTH {
            let what = ["source nodes of the alignment", "target nodes of the alignment"][side];
            let (found, nodes) = ([start.source_count(), start.target_count()][side], problem.sizes()[side]);
            if found != nodes {
                return Err(GraphError::Count { what, found, nodes }.into());
            }
        }
        solve::solve(self, problem, Some(start), observer)
    }

    /// The aligner that gives the start. Nodes that look alike are none for putting heavy edges on light ones.
    fn starter(&self) -> Option<Belief> {
        (self.objective != Objective::MinProduct).then(|| Belief { seed: self.seed, ..Belief::default() })
    }

    fn check(&self) -> Result<(), ParameterError> {
        check_effort(self.effort)?;
        ParameterError::check_share("prior_weight", self.prior_weight)?;
        ParameterError::check_count("top_k", self.top_k)
    }
}

/// An error unless the effort is above 0, and small enough for a run to end.
fn check_effort(effort: f32) -> Result<(), ParameterError> {
    let valid = effort > 0.0 && effort <= 1e6;
    ParameterError::check("effort", effort.into(), valid, "above 0 and at most 1,000,000")
}
