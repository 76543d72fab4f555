//! The network that both graphs share.

use std::sync::Arc;

use graphmate_gnn::{Activation, Block, GnnError, Input, Layer, Tape, Topology, Var, Weights};
use graphmate_graph::{Graph, Matrix, ParameterError, SparseMatrix};

use super::embedding::Embedding;
use super::node_inputs::{stored, suits_dense};

/// What the edges of an average node weigh together.
const MEAN_WEIGHTED_DEGREE: f32 = 6.0;

/// One graph as a network sees it.
pub(super) struct View {
    pub(super) graph: Topology,
    pub(super) input: Input,
}

impl View {
    /// Both graphs, with every edge weighing `edge_weight`.
    pub(super) fn pair(
        graphs: [&Graph; 2],
        inputs: [SparseMatrix; 2],
        edge_weight: f32,
    ) -> Result<[Self; 2], GnnError> {
        let (dense, [source, target]) = (suits_dense(&inputs), inputs);
        let side = |graph: &Graph, input| {
            Topology::uniform(graph, edge_weight).map(|graph| Self { graph, input: stored(input, dense) })
        };
        Ok([side(graphs[0], source)?, side(graphs[1], target)?])
    }

    /// Both graphs with one weight for all edges, which makes up for how dense they are.
    ///
    /// A layer's weights could absorb the factor, so the network can express the same. Without it, the
    /// sums of a dense graph saturate tanh from the start, and nodes can no longer be told apart.
    pub(super) fn balanced(graphs: [&Graph; 2], inputs: [SparseMatrix; 2]) -> Result<[Self; 2], GnnError> {
        let total = |count: fn(&Graph) -> usize| (count(graphs[0]) + count(graphs[1])) as f32;
        let weight =
            MEAN_WEIGHTED_DEGREE / (2.0 * total(Graph::edge_count) / total(Graph::node_count)).max(1.0);
        Self::pair(graphs, inputs, weight)
    }
}

/// Layers of one kind and width, each followed by tanh.
#[derive(Debug, Clone)]
pub(super) struct Network {
    blocks: Vec<Block>,
    pub(super) weights: Weights,
}

impl Network {
    pub(super) fn check_size(layers: usize, dimensions: usize) -> Result<(), ParameterError> {
        ParameterError::check("layers", layers as f64, (1..=6).contains(&layers), "from 1 to 6")?;
        ParameterError::check(
            "dimensions",
            dimensions as f64,
            (1..=4096).contains(&dimensions),
            "from 1 to 4096",
        )
    }

    pub(super) fn new(
        mut weights: Weights,
        layer: &Arc<dyn Layer>,
        inputs: usize,
        layers: usize,
        dimensions: usize,
    ) -> Result<Self, GnnError> {
        let block = |index: usize| {
            let inputs = if index == 0 { inputs } else { dimensions };
            weights.shared_layer(&format!("layer{}", index + 1), layer.clone(), inputs, dimensions)
        };
        Ok(Self { blocks: (0..layers).map(block).collect::<Result<_, _>>()?, weights })
    }

    /// Each layer's output, with rows of unit length.
    pub(super) fn forward(&self, tape: &mut Tape, side: &View) -> Result<Vec<Var>, GnnError> {
        let mut hidden = tape.input(&side.input);
        let through = |block: &Block| {
            let output = block.forward(tape, &self.weights, &side.graph, hidden)?;
            hidden = tape.activate(output, Activation::Tanh);
            Ok(tape.normalize_rows(hidden))
        };
        self.blocks.iter().map(through).collect()
    }

    /// What `read` makes of each layer's output in a pass without gradients.
    pub(super) fn infer<T>(
        &self,
        tape: &mut Tape,
        side: &View,
        read: impl FnOnce(&[&Matrix]) -> T,
    ) -> Result<T, GnnError> {
        tape.start_inference();
        let layers = self.forward(tape, side)?;
        Ok(read(&layers.iter().map(|&layer| tape.value(layer)).collect::<Vec<_>>()))
    }

    /// Both graphs' inputs and layers, side by side.
    pub(super) fn embed(&self, tape: &mut Tape, sides: &[View; 2]) -> Result<[Embedding; 2], GnnError> {
        let mut embed = |side: &View| self.infer(tape, side, |layers| Embedding::new(&side.input, layers));
        Ok([embed(&sides[0])?, embed(&sides[1])?])
    }
}
