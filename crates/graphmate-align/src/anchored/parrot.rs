//! PARROT (Zeng, Zhang, Xia and Tong, WWW 2023).

use graphmate_embed::WalkDirection;
use graphmate_graph::{Alignment, Matrix, Observer, ParameterError, Progress, Side, SparseMatrix};
use graphmate_linalg::{DenseSinkhorn, elementwise, sandwich_rows, simd};
use serde::{Deserialize, Serialize};

use super::cosine::UnitRows;
use super::ranking::{Partners, align_renumbered, best_in_table};
use super::spread::{Normalization, check_rate, preferences, steps_for};
use super::{memory, positions};
use crate::{AlignError, Aligner, InputKind, Inputs, Need, Problem};

/// The share of the spread cost that its cut-off series may miss.
const COST_TOLERANCE: f32 = 0.01;
/// The share of the last plan that stays in the next, so that no pair is ruled out in one step.
const PLAN_KEPT: f32 = 0.05;
/// No entry of a plan is smaller, so that its logarithm is finite and its products are normal.
const PLAN_FLOOR: f32 = 1e-25;

/// PARROT: optimal transport at a cost from positions and features, with regularizers for edges,
/// neighbourhoods and the prior.
///
/// A score is the share of the source node's mass that goes to the target. It holds three tables of
/// source by target nodes. Time is O(nodes × edges × steps + nodes² × anchors).
///
/// ```
/// use graphmate_align::{Aligner, Problem, anchored::Parrot};
/// use graphmate_graph::Graph;
///
/// let source = Graph::from_edges(5, [(0, 1), (1, 2), (2, 3), (3, 4)])?;
/// let target = Graph::from_edges(5, [(4, 2), (2, 0), (0, 1), (1, 3)])?;
/// let problem = Problem::new(&source, &target).with_anchors(&[(0, 4), (4, 3)])?;
/// let alignment = Parrot::default().align(&problem)?;
/// assert_eq!(alignment.matches().map(|found| found.target).collect::<Vec<_>>(), [4, 2, 0, 1, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parrot {
    /// The weight of positions in the cost, where features weigh 1: the paper's α.
    pub position_weight: f32,
    /// The probability that a walk restarts: β.
    pub restart: f32,
    /// How much the neighbours' costs count towards a pair's, from 0 to 0.99: γ.
    pub discount: f32,
    /// The reward for each edge that a pair keeps: λe, for a plan whose rows sum to 1.
    pub edge_weight: f32,
    /// The pull towards the neighbours' mean plan: λn.
    pub neighborhood_weight: f32,
    /// The pull towards the anchors and the prior: λa.
    pub prior_weight: f32,
    /// The pull towards the last step's plan: λp.
    pub proximal_weight: f32,
    /// Proximal steps.
    pub steps: usize,
    /// Sinkhorn rounds in each step.
    pub sinkhorn_rounds: usize,
    /// Candidates kept for each source node.
    pub top_k: usize,
    /// Breaks ties.
    pub seed: u64,
    /// The most bytes that the job may take. The default is the memory that is available.
    pub memory_limit: Option<u64>,
}

impl Default for Parrot {
    fn default() -> Self {
        Self {
            position_weight: 0.1,
            restart: 0.15,
            discount: 0.3,
            edge_weight: 0.25,
            neighborhood_weight: 0.02,
            prior_weight: 0.01,
            proximal_weight: 0.07,
            steps: 12,
            sinkhorn_rounds: 5,
            top_k: 10,
            seed: 0,
            memory_limit: None,
        }
    }
}

/// What the proximal steps minimize.
struct Objective {
    /// The cost of each pair.
    cost: Matrix,
    /// Each graph's edges, weighted by how unlike their ends are.
    edges: [SparseMatrix; 2],
    /// Each graph's matrix that takes the mean over a node's neighbours.
    means: [SparseMatrix; 2],
    /// The logarithm of how much more than others the anchors and the prior's pairs are preferred.
    log_preferences: SparseMatrix,
}

impl Parrot {
    /// About the most bytes that aligning this problem takes, beyond the problem itself.
    pub fn memory_estimate(&self, problem: &Problem<'_>) -> u64 {
        let inputs = positions::values_held(problem) + UnitRows::values_held(problem.features());
        memory::estimate(problem, memory::tables(problem, 3) + inputs, self.top_k)
    }

    fn check(&self) -> Result<(), ParameterError> {
        for (name, weight) in [
            ("position_weight", self.position_weight),
            ("edge_weight", self.edge_weight),
            ("neighborhood_weight", self.neighborhood_weight),
            ("prior_weight", self.prior_weight),
        ] {
            ParameterError::check(name, weight.into(), (0.0..=1e6).contains(&weight), "from 0 to 1e6")?;
        }
        let proximal = self.proximal_weight;
        ParameterError::check(
            "proximal_weight",
            proximal.into(),
            (1e-9..=1e6).contains(&proximal),
            "from 1e-9 to 1e6",
        )?;
        check_rate("discount", self.discount)?;
        ParameterError::check_count("steps", self.steps)?;
        ParameterError::check_count("sinkhorn_rounds", self.sinkhorn_rounds)?;
        ParameterError::check_count("top_k", self.top_k)
    }

    fn objective(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Objective, AlignError> {
        let positions = positions::unit_positions(problem, self.restart, WalkDirection::ToAnchor, observer)?;
        let positions = UnitRows::Dense(positions);
        let features = problem.features().map(UnitRows::from_features);
        // Without features, positions take their place too.
        let described = features.as_ref().unwrap_or(&positions);
        let edges = [0, 1].map(|side| {
            let mut edges = problem.graphs()[side].adjacency();
            edges.map_values(|node, other, _| (-described.within(side, node, other as usize)).exp());
            edges
        });
        let mut own_cost =
            unlikeness(&positions, self.position_weight + if features.is_some() { 0.0 } else { 1.0 });
        drop(positions);
        if let Some(features) = features {
            let feature_cost = unlikeness(&features, 1.0);
            own_cost.update_rows(|node, row| simd::add_scaled(row, 1.0, feature_cost.row(node)));
        }
        let means = problem.graphs().map(|graph| Normalization::Rows.apply(graph));
        let cost = self.spread_cost(problem, own_cost, &means, observer)?;
        let (mut log_preferences, targets) = (preferences(problem), cost.cols() as f32);
        log_preferences.map_values(|_, _, preference| (targets * preference).ln_1p());
        Ok(Objective { cost, edges, means, log_preferences })
    }

    /// The discounted cost of a walk on the product graph that ends at the first anchor it meets.
    fn spread_cost(
        &self,
        problem: &Problem<'_>,
        mut own_cost: Matrix,
        means: &[SparseMatrix; 2],
        observer: &dyn Observer,
    ) -> Result<Matrix, AlignError> {
        let partners = Partners::of(problem).of_source;
        let clear_anchor = |node: usize, row: &mut [f32]| {
            partners[node].iter().for_each(|&target| row[target as usize] = 0.0)
        };
        let own_share = (1.0 - self.discount) * (1.0 + self.discount * self.restart);
        own_cost.update_rows(|node, row| {
            row.iter_mut().for_each(|cost| *cost *= own_share);
            clear_anchor(node, row);
        });
        let onward = (1.0 - self.restart) * self.discount;
        let steps = steps_for(onward, COST_TOLERANCE);
        let (mut cost, mut next) = (own_cost.clone(), Matrix::zeros(own_cost.rows(), own_cost.cols()));
        for step in 1..=steps {
            sandwich_rows(
                &mut next,
                &means[Side::Source],
                &cost,
                &means[Side::Target],
                #[inline(always)]
                |node, around, row| {
                    for ((cost, own), around) in row.iter_mut().zip(own_cost.row(node)).zip(&*around) {
                        *cost = own + onward * around;
                    }
                    clear_anchor(node, row);
                },
            );
            std::mem::swap(&mut cost, &mut next);
            Progress::new("spreading costs", step, steps).report(observer)?;
        }
        Ok(cost)
    }

    /// The transport plan, with rows that sum to 1.
    fn transport(&self, objective: &Objective, observer: &dyn Observer) -> Result<Matrix, AlignError> {
        let (sources, targets) = (objective.cost.rows(), objective.cost.cols());
        let [mut plan, mut next] = [(); 2].map(|()| Matrix::zeros(sources, targets));
        plan.update_rows(|_, row| row.fill(1.0 / targets as f32));
        let mut sinkhorn = DenseSinkhorn::new(targets);
        for step in 1..=self.steps {
            self.fill_log_scores(&mut next, objective, &plan);
            sinkhorn.balance(&mut next, self.sinkhorn_rounds);
            plan.update_rows(
                #[inline(always)]
                |node, row| {
                    for (share, next) in row.iter_mut().zip(next.row(node)) {
                        *share = (PLAN_KEPT * *share + (1.0 - PLAN_KEPT) * next).max(PLAN_FLOOR);
                    }
                },
            );
            Progress::new("transport", step, self.steps).report(observer)?;
        }
        Ok(plan)
    }

    /// The objective's downhill slope at `plan`, over the total weight of its entropy terms. Terms that
    /// are constant along a row or a column are left out, since Sinkhorn's scales absorb them.
    fn fill_log_scores(&self, scores: &mut Matrix, objective: &Objective, plan: &Matrix) {
        let Objective { cost, edges, means, log_preferences } = objective;
        let sharpness = 1.0 / (self.proximal_weight + self.neighborhood_weight + self.prior_weight);
        // Where sources outnumber targets a column's mass exceeds 1, and an edge is kept that many times.
        let edge_weight = self.edge_weight * (plan.cols() as f32 / plan.rows() as f32).min(1.0);
        sandwich_rows(
            scores,
            &edges[Side::Source],
            plan,
            &edges[Side::Target],
            #[inline(always)]
            |node, kept_edges, row| {
                for ((score, kept), cost) in row.iter_mut().zip(&*kept_edges).zip(cost.row(node)) {
                    *score = sharpness * (edge_weight * kept - cost);
                }
                for &(target, log_preference) in log_preferences.row(node) {
                    row[target as usize] += sharpness * self.prior_weight * log_preference;
                }
            },
        );
        sandwich_rows(
            scores,
            &means[Side::Source],
            plan,
            &means[Side::Target],
            #[inline(always)]
            |node, shares, row| {
                elementwise::ln(shares);
                simd::add_scaled(row, sharpness * self.neighborhood_weight, shares);
                shares.copy_from_slice(plan.row(node));
                elementwise::ln(shares);
                simd::add_scaled(row, sharpness * self.proximal_weight, shares);
            },
        );
    }
}

/// The table of `weight · exp(−cosine)`.
fn unlikeness(rows: &UnitRows, weight: f32) -> Matrix {
    let mut table = Matrix::default();
    rows.fill_table(&mut table);
    table.update_rows(
        #[inline(always)]
        |_, row| {
            row.iter_mut().for_each(|cosine| *cosine = -*cosine);
            elementwise::exp(row);
            row.iter_mut().for_each(|cost| *cost *= weight);
        },
    );
    table
}

impl Aligner for Parrot {
    fn name(&self) -> &str {
        "parrot"
    }

    fn inputs(&self) -> Inputs {
        Inputs::of(&[InputKind::Features, InputKind::Anchors, InputKind::Prior, InputKind::Weights])
            .needing(Need::Anchors)
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.check()?;
        memory::check(self.name(), self.memory_estimate(problem), self.memory_limit)?;
        align_renumbered(problem, self.seed, |problem| {
            let plan = self.transport(&self.objective(problem, observer)?, observer)?;
            Ok(best_in_table(problem, plan, self.top_k))
        })
    }
}
