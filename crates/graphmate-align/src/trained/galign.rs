//! GAlign's settings and training.

use graphmate_gnn::{Adam, GnnError, Tape, Topology, Var};
use graphmate_graph::{Graph, Matrix, Noise, Observer, ParameterError, Progress, Silent, SparseMatrix};
use graphmate_linalg::random::{hash, rng};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::model::Method;
use super::network::{Network, Side};
use super::node_inputs::{node_inputs, stored};
use super::{Model, inputs};
use crate::Renumbered;
use crate::{AlignError, Problem};

/// The share of the consistency loss that comes from a graph itself rather than its perturbed copy.
const ORIGINAL_SHARE: f32 = 0.8;

/// GAlign (Trung and others, 2020): one GCN, trained on both graphs and on perturbed copies of them,
/// and a refinement in which nodes with a stable match gain influence.
///
/// A pair's score is its mean cosine over the input and the layers. An epoch takes linear time, and each
/// refinement a search like that of [`Faros`](super::Faros). Memory is O(nodes × dimensions + edges).
///
/// ```
/// use graphmate_align::trained::GAlign;
/// use graphmate_align::{Aligner, Problem};
/// use graphmate_graph::{Noise, generate};
///
/// let source = generate::power_law(100, 1)?;
/// let copy = Noise::default().apply(&source)?;
/// let alignment = GAlign::default().align(&Problem::new(&source, &copy.graph))?;
/// let right = alignment.matches().filter(|found| copy.truth.contains(&(found.source, found.target)));
/// assert!(right.count() > 90);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GAlign {
    /// The number of layers, from 1 to 6.
    pub layers: usize,
    /// Each layer's width, from 1 to 4096.
    pub dimensions: usize,
    /// Epochs of training. With 0, the network stays untrained.
    pub epochs: usize,
    /// Adam's step size.
    pub learning_rate: f32,
    /// The weight of the loss for reconstructing each graph. 0 leaves it out.
    pub consistency_weight: f32,
    /// The weight of the loss for a node's moving in a perturbed copy. 0 leaves it out.
    pub adaptivity_weight: f32,
    /// A node that moves further than this has really changed, and is left out of that loss.
    pub adaptivity_limit: f32,
    /// The share of edges or feature rows that a perturbed copy changes. With 0 there are no copies.
    pub noise: f64,
    /// The most rounds of refinement. 0 leaves it out.
    pub refinements: usize,
    /// A node is stable if its best match is the same in every layer, with a cosine above this.
    pub stable_similarity: f32,
    /// The factor by which each round multiplies a stable node's influence.
    pub stable_gain: f32,
    /// Candidates to keep for each source node.
    pub top_k: usize,
    /// The seed of the initial weights, the copies and ties.
    pub seed: u64,
}

impl Default for GAlign {
    fn default() -> Self {
        Self {
            layers: 2,
            dimensions: 128,
            epochs: 30,
            learning_rate: 0.01,
            consistency_weight: 0.8,
            adaptivity_weight: 0.2,
            adaptivity_limit: 0.5,
            noise: 0.05,
            refinements: 30,
            stable_similarity: 0.94,
            stable_gain: 1.1,
            top_k: 10,
            seed: 0,
        }
    }
}

impl GAlign {
    /// Trains a model, which then aligns this pair as [`align`](crate::Aligner::align) would, or another
    /// pair. Refinement is part of aligning.
    pub fn train(&self, problem: &Problem<'_>) -> Result<Model, AlignError> {
        self.train_with(problem, &Silent)
    }

    /// As [`train`](Self::train), while the observer sees each epoch and can cancel.
    pub fn train_with(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Model, AlignError> {
        inputs().check("galign", problem)?;
        self.check()?;
        let mut optimizer = Adam { learning_rate: self.learning_rate, ..Adam::default() }.start()?;
        let mut model = Model::untrained(Method::GAlign(self.clone()), None, problem)?;
        let shuffled = Renumbered::shuffled(problem, self.seed)?;
        let problem = shuffled.problem();
        let (graphs, inputs) = (problem.graphs(), node_inputs(problem));
        let originals = Side::pair(graphs, inputs.clone(), 1.0)?;
        let copies = [0, 1].map(|side| {
            self.perturbed_copies(graphs[side], &inputs[side], &originals[side], hash(self.seed, side as u64))
        });
        let copies = copies.into_iter().collect::<Result<Vec<_>, _>>()?;

        let (network, mut tape) = (&mut model.network, Tape::default());
        for epoch in 0..self.epochs {
            let mut total = 0.0;
            for (original, copies) in originals.iter().zip(&copies) {
                tape.start_training(hash(self.seed, epoch as u64));
                let copy = epoch.checked_rem(copies.len()).map(|turn| &copies[turn]);
                let loss = self.loss(&mut tape, network, original, copy)?;
                total += optimizer.step(&mut network.weights, &mut tape, loss)?;
            }
            Progress::new("training", epoch + 1, self.epochs).with_figure("loss", total).report(observer)?;
        }
        Ok(model)
    }

    pub(super) fn check(&self) -> Result<(), ParameterError> {
        Network::check_size(self.layers, self.dimensions)?;
        ParameterError::check_non_negative("consistency_weight", self.consistency_weight)?;
        ParameterError::check_non_negative("adaptivity_weight", self.adaptivity_weight)?;
        ParameterError::check_non_negative("adaptivity_limit", self.adaptivity_limit)?;
        ParameterError::check_share("noise", self.noise)?;
        ParameterError::check_share("stable_similarity", self.stable_similarity)?;
        ParameterError::check_positive("stable_gain", self.stable_gain)?;
        ParameterError::check_count("top_k", self.top_k)
    }

    /// A copy with fewer edges, one with more, and one in which some nodes have another node's row.
    fn perturbed_copies(
        &self,
        graph: &Graph,
        rows: &SparseMatrix,
        original: &Side,
        seed: u64,
    ) -> Result<Vec<Side>, AlignError> {
        if self.noise == 0.0 || self.epochs == 0 {
            return Ok(Vec::new());
        }
        let rewired = |noise: Noise| {
            let copy = noise.apply(graph)?;
            let in_order: Vec<u32> = copy.truth.iter().map(|pair| pair.1).collect();
            let graph = Topology::uniform(&copy.graph.subgraph(&in_order)?, 1.0)?;
            Ok::<_, AlignError>(Side { graph, input: original.input.clone() })
        };
        // A graph that is almost a clique has little room for more edges.
        let (nodes, edges) = (graph.node_count() as f64, graph.edge_count() as f64);
        let room = (nodes * (nodes - 1.0) / 2.0 - edges) / edges.max(1.0);
        let mut random = rng(seed, 0);
        let donor =
            |node| if random.random_bool(self.noise) { random.random_range(graph.nodes()) } else { node };
        let mixed = rows.select_rows(&graph.nodes().map(donor).collect::<Vec<_>>());
        Ok(vec![
            rewired(Noise { remove_edges: self.noise, seed, ..Noise::default() })?,
            rewired(Noise { add_edges: self.noise.min(room), seed, ..Noise::default() })?,
            Side { graph: original.graph.clone(), input: stored(mixed, original.input.sparse().is_none()) },
        ])
    }

    fn loss(
        &self,
        tape: &mut Tape,
        network: &Network,
        original: &Side,
        copy: Option<&Side>,
    ) -> Result<Var, GnnError> {
        let mut loss = tape.number(0.0);
        let mut outputs = Vec::new();
        for (side, share) in [(Some(original), ORIGINAL_SHARE), (copy, 1.0 - ORIGINAL_SHARE)] {
            let Some(side) = side else { return Ok(loss) };
            let layers = network.forward(tape, side)?;
            for &layer in layers.iter().filter(|_| self.consistency_weight > 0.0) {
                let term = tape.row_reconstruction_loss(&side.graph, layer)?;
                loss = tape.add_scaled(loss, self.consistency_weight * share, term)?;
            }
            outputs.push(layers);
        }
        let nodes: Vec<(u32, u32)> =
            (0..original.graph.node_count() as u32).map(|node| (node, node)).collect();
        for (&before, &after) in outputs[0].iter().zip(&outputs[1]) {
            let moves = tape.pair_squared_distances(before, after, &nodes)?;
            let is_small = |node, _| f32::from(tape.value(moves)[(node, 0)].sqrt() < self.adaptivity_limit);
            let is_small = tape.constant(Matrix::from_fn(nodes.len(), 1, is_small));
            let small_moves = tape.multiply(moves, is_small)?;
            let term = tape.mean(small_moves);
            loss = tape.add_scaled(loss, self.adaptivity_weight, term)?;
        }
        Ok(loss)
    }
}

super::align_by_training!(GAlign, "galign");
