//! BRIGHT (Yan, Zhang and Tong, WWW 2021).

use graphmate_embed::WalkDirection;
use graphmate_gnn::{Adam, GnnError, Input, Operator, Tape, Topology, Var, WeightId, WeightSpec, Weights};
use graphmate_graph::{Alignment, Matrix, Observer, ParameterError, Progress, Rows};
use serde::{Deserialize, Serialize};

use super::cosine::UnitRows;
use super::ranking::{Candidates, align_renumbered, best_products};
use super::{memory, positions};
use crate::{AlignError, Aligner, InputKind, Inputs, Need, Problem};

/// Anchors whose cosines with all nodes are held at once.
const ANCHORS_PER_BLOCK: usize = 1024;
/// The weight that positions start with, where features weigh 1. On the anchors, positions always
/// agree, so training can only raise it.
const FIRST_POSITION_WEIGHT: f32 = 0.5;

/// BRIGHT: walk-with-restart positions and a GCN on the features, embedded by weights that both graphs
/// share, and trained to keep each anchor's two nodes closer than their nearest rivals.
///
/// A score is the cosine of two embeddings. Memory is O(nodes × (anchors + dimensions)), and an epoch
/// takes O(nodes × anchors × dimensions).
///
/// ```
/// use graphmate_align::{Aligner, Problem, anchored::Bright};
/// use graphmate_graph::Graph;
///
/// let source = Graph::from_edges(5, [(0, 1), (1, 2), (2, 3), (3, 4)])?;
/// let target = Graph::from_edges(5, [(4, 2), (2, 0), (0, 1), (1, 3)])?;
/// let problem = Problem::new(&source, &target).with_anchors(&[(0, 4), (4, 3)])?;
/// assert_eq!(Bright::default().align(&problem)?.candidates(1)[0].0, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bright {
    /// The probability that a walk restarts.
    pub restart: f32,
    /// The width of the embeddings.
    pub dimensions: usize,
    /// How many of its nearest rivals each anchored node is pushed from.
    pub negatives: usize,
    /// How much further, in cosine distance, a rival should be than the true partner.
    pub margin: f32,
    /// Training steps, each on all anchors.
    pub epochs: usize,
    /// Adam's step size.
    pub learning_rate: f32,
    /// Candidates kept for each source node.
    pub top_k: usize,
    /// Sets the first weights and breaks ties.
    pub seed: u64,
    /// The most bytes that the job may take. The default is the memory that is available.
    pub memory_limit: Option<u64>,
}

impl Default for Bright {
    fn default() -> Self {
        Self {
            restart: 0.15,
            dimensions: 128,
            negatives: 500,
            margin: 10.0,
            epochs: 8,
            learning_rate: 0.0005,
            top_k: 10,
            seed: 0,
            memory_limit: None,
        }
    }
}

impl Bright {
    /// About the most bytes that aligning this problem takes, beyond the problem itself.
    pub fn memory_estimate(&self, problem: &Problem<'_>) -> u64 {
        let nodes: usize = problem.sizes().iter().sum();
        let layers = if problem.features().is_some() { 15 } else { 5 };
        let pairs = 2.0 * problem.anchors().len() as f64 * self.negatives.min(nodes) as f64;
        let network = memory::network(problem, self.dimensions, layers, pairs);
        let cosines = (problem.anchors().len().min(ANCHORS_PER_BLOCK)
            * problem.sizes()[0].max(problem.sizes()[1])) as f64;
        let values =
            positions::values_held(problem) + UnitRows::values_held(problem.features()) + network + cosines;
        memory::estimate(problem, values, self.top_k)
    }

    fn check(&self) -> Result<(), ParameterError> {
        ParameterError::check_count("dimensions", self.dimensions)?;
        ParameterError::check_count("negatives", self.negatives)?;
        ParameterError::check_non_negative("margin", self.margin)?;
        ParameterError::check_count("top_k", self.top_k)
    }

    fn rank(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Candidates, AlignError> {
        let mut optimizer = Adam { learning_rate: self.learning_rate, ..Adam::default() }.start()?;
        let positions =
            positions::unit_positions(problem, self.restart, WalkDirection::FromAnchor, observer)?;
        let (mut weights, mut tape) = (Weights::seeded(self.seed), Tape::default());
        let network = Network::new(problem, positions, self.dimensions, &mut weights)?;
        for epoch in 1..=self.epochs {
            tape.start_training(self.seed);
            let embeddings = network.embed(&mut tape, &weights)?;
            let loss = self.loss(&mut tape, embeddings, problem.anchors())?;
            let loss = optimizer.step(&mut weights, &mut tape, loss)?;
            Progress::new("training", epoch, self.epochs).with_figure("loss", loss).report(observer)?;
        }
        tape.start_inference();
        let embeddings = network.embed(&mut tape, &weights)?;
        Ok(best_products(problem, embeddings.map(|side| tape.value(side)), self.top_k))
    }

    /// The margin loss from the source graph's side plus that from the target graph's.
    fn loss(
        &self,
        tape: &mut Tape,
        [source, target]: [Var; 2],
        anchors: &[(u32, u32)],
    ) -> Result<Var, GnnError> {
        let reversed: Vec<_> = anchors.iter().map(|&(source, target)| (target, source)).collect();
        let forward = self.margin_loss(tape, source, target, anchors)?;
        let backward = self.margin_loss(tape, target, source, &reversed)?;
        tape.add(forward, backward)
    }

    fn margin_loss(
        &self,
        tape: &mut Tape,
        own: Var,
        other: Var,
        anchors: &[(u32, u32)],
    ) -> Result<Var, GnnError> {
        let (mut rivals, mut anchor_of_rival) = (Vec::new(), Vec::new());
        for (first, block) in (0..).step_by(ANCHORS_PER_BLOCK).zip(anchors.chunks(ANCHORS_PER_BLOCK)) {
            for (index, rival) in
                nearest_rivals(tape.value(own), tape.value(other), block, self.negatives).entries()
            {
                rivals.push((block[index as usize].0, rival));
                anchor_of_rival.push(first + index);
            }
        }
        let mut distances =
            |pairs| tape.pair_dots(own, other, pairs).map(|cosines| tape.affine(cosines, -1.0, 1.0));
        let (near, far) = (distances(anchors)?, distances(&rivals)?);
        let near = tape.gather(near, &anchor_of_rival)?;
        tape.margin_loss(near, far, self.margin)
    }
}

/// For each `(node, partner)`, the `count` rows of `other` but the partner's that are most like the
/// node's row of `own`. Their order does not matter, so selecting them is far cheaper than ranking them.
fn nearest_rivals(own: &Matrix, other: &Matrix, anchors: &[(u32, u32)], count: usize) -> Rows<u32> {
    let nodes: Vec<u32> = anchors.iter().map(|anchor| anchor.0).collect();
    let cosines = own.select_rows(&nodes).times(other.t());
    let count = count.min(other.rows() - 1);
    Rows::build_with(anchors.len(), Vec::new, |scratch: &mut Vec<f32>, index, rivals| {
        let (cosines, partner) = (cosines.row(index), anchors[index].1);
        scratch.clear();
        scratch.extend_from_slice(cosines);
        scratch[partner as usize] = f32::NEG_INFINITY;
        let bar = *scratch.select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1;
        let others = || (0..).zip(cosines).filter(|node| node.0 != partner);
        let (above, tied) = (others().filter(|node| *node.1 > bar), others().filter(|node| *node.1 == bar));
        rivals.extend(above.chain(tied).take(count).map(|node| node.0));
    })
}

/// The inputs of both graphs and the weights that they share.
struct Network {
    positions: [Input; 2],
    position_map: WeightId,
    feature_branch: Option<FeatureBranch>,
}

struct FeatureBranch {
    features: [Input; 2],
    convolutions: [Operator; 2],
    layers: [WeightId; 2],
    /// Maps the embeddings of positions and features, side by side, to one.
    combination: WeightId,
}

impl Network {
    fn new(
        problem: &Problem<'_>,
        positions: [Matrix; 2],
        width: usize,
        weights: &mut Weights,
    ) -> Result<Self, GnnError> {
        let position_map =
            weights.declare(WeightSpec::glorot("positions", problem.anchors().len(), width))?;
        let feature_branch = match problem.features() {
            Some(features) => Some(FeatureBranch {
                features: UnitRows::from_features(features).into_inputs(),
                convolutions: problem.graphs().map(|graph| Topology::new(graph).normalized().clone()),
                layers: [
                    weights.declare(WeightSpec::glorot("first", features[0].width(), width))?,
                    declare_diagonals(weights, "second", width, &[1.0])?,
                ],
                combination: declare_diagonals(weights, "combination", width, &[FIRST_POSITION_WEIGHT, 1.0])?,
            }),
            None => None,
        };
        Ok(Self { positions: positions.map(Input::from), position_map, feature_branch })
    }

    fn embed(&self, tape: &mut Tape, weights: &Weights) -> Result<[Var; 2], GnnError> {
        Ok([self.embed_side(tape, weights, 0)?, self.embed_side(tape, weights, 1)?])
    }

    fn embed_side(&self, tape: &mut Tape, weights: &Weights, side: usize) -> Result<Var, GnnError> {
        let (positions, position_map) =
            (tape.input(&self.positions[side]), tape.weight(weights, self.position_map));
        let placed = tape.matmul(positions, position_map)?;
        let placed = tape.normalize_rows(placed);
        let Some(branch) = &self.feature_branch else { return Ok(placed) };

        let mut described = tape.input(&branch.features[side]);
        for layer in branch.layers {
            let layer = tape.weight(weights, layer);
            described = tape.convolve(&branch.convolutions[side], described, layer)?;
        }
        let described = tape.normalize_rows(described);
        let (both, combination) =
            (tape.concatenate(&[placed, described])?, tape.weight(weights, branch.combination));
        let combined = tape.matmul(both, combination)?;
        Ok(tape.normalize_rows(combined))
    }
}

/// A weight that starts as multiples of the identity, one below the other. A random square matrix
/// would distort the angles that the layers before it have found.
fn declare_diagonals(
    weights: &mut Weights,
    name: &str,
    width: usize,
    scales: &[f32],
) -> Result<WeightId, GnnError> {
    let id = weights.declare(WeightSpec::constant(name, scales.len() * width, width, 0.0))?;
    weights.get_mut(id).update_rows(|index, row| row[index % width] = scales[index / width]);
    Ok(id)
}

impl Aligner for Bright {
    fn name(&self) -> &str {
        "bright"
    }

    fn inputs(&self) -> Inputs {
        Inputs::of(&[InputKind::Features, InputKind::Anchors, InputKind::Weights]).needing(Need::Anchors)
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.check()?;
        memory::check(self.name(), self.memory_estimate(problem), self.memory_limit)?;
        align_renumbered(problem, self.seed, |problem| self.rank(problem, observer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rivals_are_the_nearest_rows_but_the_partner() {
        let own = Matrix::new(2, 1, vec![1.0, -1.0]).unwrap();
        let other = Matrix::new(5, 1, vec![0.5, 0.9, 0.5, 0.7, 0.1]).unwrap();
        let sorted_rivals = |count| {
            let mut rivals = nearest_rivals(&own, &other, &[(0, 1), (1, 3)], count);
            rivals.update(|_, row| row.sort_unstable());
            rivals.iter().map(<[u32]>::to_vec).collect::<Vec<_>>()
        };
        assert_eq!(sorted_rivals(2), [[0, 3], [0, 4]]);
        assert_eq!(sorted_rivals(99), [[0, 2, 3, 4], [0, 1, 2, 4]]);
    }
}
