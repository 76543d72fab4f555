use serde::{Deserialize, Serialize};

use super::{bias_spec, exactly};
use crate::{Activation, GnnError, Init, Layer, Tape, Topology, Var, WeightSpec};

/// Graph attention (Veličković and others, 2018). Each node takes a weighted mean of its own and its
/// neighbours' projected rows. The heads stand side by side and share the layer's width equally. Edge
/// weights are ignored.
///
/// To blend in other edge scores, call [`scores`](Self::scores) or [`shares`](Self::shares), and then
/// [`aggregate`](Self::aggregate).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gat {
    /// The number of heads, which must divide the layer's width. Default 1.
    pub heads: usize,
    /// The slope of the scores' leaky ReLU. Default 0.2.
    pub slope: f32,
    /// The dropout rate of the attention shares. Default 0.
    pub dropout: f32,
}

impl Default for Gat {
    fn default() -> Self {
        Self { heads: 1, slope: 0.2, dropout: 0.0 }
    }
}

impl Gat {
    /// The projected rows of `x`, and each head's score, before the softmax, of [`Topology::edges`].
    pub fn scores(
        &self,
        tape: &mut Tape,
        graph: &Topology,
        x: Var,
        weights: &[Var],
    ) -> Result<(Var, Var), GnnError> {
        let (values, [receiving, sending]) = self.project(tape, x, weights)?;
        let scores = tape.edge_sums(graph.edges(), receiving, sending)?;
        Ok((values, tape.activate(scores, Activation::LeakyRelu(self.slope))))
    }

    /// As [`scores`](Self::scores), with their [`edge_softmax`](Tape::edge_softmax). It is faster than the two steps.
    pub fn shares(
        &self,
        tape: &mut Tape,
        graph: &Topology,
        x: Var,
        weights: &[Var],
    ) -> Result<(Var, Var), GnnError> {
        let (values, ends) = self.project(tape, x, weights)?;
        Ok((values, tape.softmax_of_sums(graph.edges(), ends, self.slope)?))
    }

    /// The projected rows, and each node's part in the scores as a receiver and as a sender.
    fn project(&self, tape: &mut Tape, x: Var, weights: &[Var]) -> Result<(Var, [Var; 2]), GnnError> {
        let [weight, receiver, sender, _] = exactly(weights)?;
        let values = tape.matmul(x, weight)?;
        let receiving = tape.head_dots(values, receiver, self.heads)?;
        Ok((values, [receiving, tape.head_dots(values, sender, self.heads)?]))
    }

    /// The layer's output from the projected rows and each edge's share, such as the
    /// [`edge_softmax`](Tape::edge_softmax) of the scores.
    pub fn aggregate(
        &self,
        tape: &mut Tape,
        graph: &Topology,
        values: Var,
        shares: Var,
        weights: &[Var],
    ) -> Result<Var, GnnError> {
        let [_, _, _, bias] = exactly(weights)?;
        let shares = tape.dropout(shares, self.dropout)?;
        let output = tape.attend(graph.edges(), shares, values)?;
        tape.add(output, bias)
    }
}

impl Layer for Gat {
    fn name(&self) -> &str {
        "gat"
    }

    fn weights(&self, inputs: usize, outputs: usize) -> Vec<WeightSpec> {
        // Glorot's bound for a matrix with one row a head.
        let heads = self.heads.max(1) as f32;
        let init = Init::Uniform((6.0 / (heads + outputs as f32 / heads)).sqrt());
        let vector = |name: &str| WeightSpec { name: name.into(), shape: (1, outputs), init };
        let projection = WeightSpec::glorot("weight", inputs, outputs);
        vec![projection, vector("receiver"), vector("sender"), bias_spec("bias", outputs)]
    }

    fn forward(&self, tape: &mut Tape, graph: &Topology, x: Var, weights: &[Var]) -> Result<Var, GnnError> {
        let (values, shares) = self.shares(tape, graph, x, weights)?;
        self.aggregate(tape, graph, values, shares, weights)
    }
}
