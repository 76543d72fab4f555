//! Attention that blends a content share and a structure share.

use graphmate_gnn::{Activation, Block, Gat, GnnError, Input, Tape, Topology, Var, Weights};
use graphmate_graph::Matrix;
use serde::{Deserialize, Serialize};

/// What SiCAT's attention looks at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attention {
    /// The mean of both shares, each weighted by its own sigmoid.
    #[default]
    Joint,
    /// The nodes' features alone, as in GAT.
    Content,
    /// The matrix that is fitted to the adjacency alone.
    Structure,
}

/// A GAT layer whose shares are blended with the structure's.
#[derive(Debug, Clone)]
pub(crate) struct JointAttention {
    pub(crate) gat: Gat,
    pub(crate) block: Block,
    pub(crate) attention: Attention,
}

impl JointAttention {
    /// `structure` is one column with a share for each of the graph's edges.
    pub(crate) fn forward(
        &self,
        tape: &mut Tape,
        weights: &Weights,
        graph: &Topology,
        structure: Option<&Input>,
        x: Var,
    ) -> Result<Var, GnnError> {
        let own = self.block.weights(tape, weights);
        let (values, content) = self.gat.shares(tape, graph, x, &own)?;
        let shares = match structure.map(|structure| tape.input(structure)) {
            Some(structure) if self.attention == Attention::Structure => {
                let each_head = tape.constant(Matrix::from_fn(1, self.gat.heads, |_, _| 1.0));
                tape.matmul(structure, each_head)?
            }
            Some(structure) => blend(tape, content, structure)?,
            None => content,
        };
        self.gat.aggregate(tape, graph, values, shares, &own)
    }
}

/// `(σ(c)·c + σ(s)·s) / (σ(c) + σ(s))` for each head's content share `c` and the structure share `s`.
fn blend(tape: &mut Tape, content: Var, structure: Var) -> Result<Var, GnnError> {
    let gates = [content, structure].map(|shares| tape.activate(shares, Activation::Sigmoid));
    let terms = [tape.multiply(content, gates[0])?, tape.multiply(structure, gates[1])?];
    let (sum, total_gate) = (tape.add(terms[0], terms[1])?, tape.add(gates[0], gates[1])?);
    Ok(divide(tape, sum, total_gate))
}

/// `a / b`, value by value, for matrices of one shape.
fn divide(tape: &mut Tape, a: Var, b: Var) -> Var {
    let (rows, cols) = tape.shape(a);
    let mut result = tape.buffer(rows, cols);
    let terms = tape.value(a).values().iter().zip(tape.value(b).values());
    result.values_mut().iter_mut().zip(terms).for_each(|(quotient, (a, b))| *quotient = a / b);
    tape.record(result, &[a, b], move |pass| {
        let slopes = pass.upstream().values().iter().zip(pass.value(b).values()).map(|(up, b)| up / b);
        let quotients = pass.result().values();
        if let Some(gradient) = pass.gradient(a) {
            gradient.values_mut().iter_mut().zip(slopes.clone()).for_each(|(sum, slope)| *sum += slope);
        }
        if let Some(gradient) = pass.gradient(b) {
            let terms = slopes.zip(quotients);
            gradient
                .values_mut()
                .iter_mut()
                .zip(terms)
                .for_each(|(sum, (slope, quotient))| *sum -= slope * quotient);
        }
    })
}

#[cfg(test)]
mod tests {
    use graphmate_gnn::gradient_error;

    use super::*;

    #[test]
    fn the_blend_follows_its_formula_and_has_its_gradient() {
        let content = Matrix::new(2, 2, vec![0.1, 0.7, 0.9, 0.3]).unwrap();
        let structure = Matrix::new(2, 1, vec![0.6, 0.4]).unwrap();
        let mut tape = Tape::default();
        let inputs = [tape.constant(content.clone()), tape.constant(structure.clone())];
        let blended = blend(&mut tape, inputs[0], inputs[1]).unwrap();
        let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
        for (edge, head) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (c, s) = (content[(edge, head)], structure[(edge, 0)]);
            let expected = (sigmoid(c) * c + sigmoid(s) * s) / (sigmoid(c) + sigmoid(s));
            assert!((tape.value(blended)[(edge, head)] - expected).abs() < 1e-6);
        }
        let error = gradient_error(&[content, structure], |tape, inputs| blend(tape, inputs[0], inputs[1]));
        assert!(error.unwrap() < 0.01);
    }
}
