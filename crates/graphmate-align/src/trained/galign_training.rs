//! Training GAlign on the graphs and on perturbed copies of them.

use graphmate_gnn::{Adam, GnnError, Tape, Topology, Var};
use graphmate_graph::{Graph, Matrix, Noise, Observer, Progress, Side, Silent, SparseMatrix};
use graphmate_linalg::random::{hash, rng};
use rand::RngExt;

use super::model::Method;
use super::network::{Network, View};
use super::node_inputs::{node_inputs, stored};
use super::{GAlign, TrainedAligner, inputs};
use crate::Renumbered;
use crate::{AlignError, Problem};

/// The share of the consistency loss that comes from a graph itself rather than its perturbed copy.
const ORIGINAL_SHARE: f32 = 0.8;

impl GAlign {
    /// Trains a model, which then aligns this pair as [`align`](crate::Aligner::align) would, or another
    /// pair. Refinement is part of aligning.
    pub fn train(&self, problem: &Problem<'_>) -> Result<TrainedAligner, AlignError> {
        self.train_with(problem, &Silent)
    }

    /// As [`train`](Self::train), while the observer sees each epoch and can cancel.
    pub fn train_with(
        &self,
        problem: &Problem<'_>,
        observer: &dyn Observer,
    ) -> Result<TrainedAligner, AlignError> {
        inputs().check("galign", problem)?;
        self.check()?;
        let mut optimizer = Adam { learning_rate: self.learning_rate, ..Adam::default() }.start()?;
        let mut model = TrainedAligner::untrained(Method::GAlign(self.clone()), None, problem)?;
        let shuffled = Renumbered::shuffled(problem, self.seed)?;
        let problem = shuffled.problem();
        let (graphs, inputs) = (problem.graphs(), node_inputs(problem));
        let originals = View::pair(graphs, inputs.clone(), 1.0)?;
        let copies = Side::BOTH.map(|side| {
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

    /// A copy with fewer edges, one with more, and one in which some nodes have another node's row.
    fn perturbed_copies(
        &self,
        graph: &Graph,
        rows: &SparseMatrix,
        original: &View,
        seed: u64,
    ) -> Result<Vec<View>, AlignError> {
        if self.noise == 0.0 || self.epochs == 0 {
            return Ok(Vec::new());
        }
        let plain = graph.clone().plain();
        let rewired = |noise: Noise| {
            let copy = noise.apply(&plain)?;
            let in_order: Vec<u32> = copy.truth.iter().map(|pair| pair.1).collect();
            let graph = Topology::uniform(&copy.graph.subgraph(&in_order)?, 1.0)?;
            Ok::<_, AlignError>(View { graph, input: original.input.clone() })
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
            View { graph: original.graph.clone(), input: stored(mixed, original.input.sparse().is_none()) },
        ])
    }

    fn loss(
        &self,
        tape: &mut Tape,
        network: &Network,
        original: &View,
        copy: Option<&View>,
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
