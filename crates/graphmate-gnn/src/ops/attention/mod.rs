//! The steps of attention over edges. Scores have one row an edge and one column a head. The columns
//! of node values are cut into one equal part a head.

mod heads;
mod scores;

use graphmate_graph::ParameterError;
use graphmate_linalg::Matrix;

use self::heads::{add_dots, add_weighted};
use self::scores::{Scores, add_rows, softmax, softmax_gradient, write};
use crate::{Backward, Edges, GnnError, Tape, Var};

/// Calls `kernel::<LANES>` with as many lanes as divide `width`. Loops over a handful of values are
/// fast only if their length is known at compile time.
macro_rules! with_lanes {
    ($width:expr, $kernel:ident $(::<$list:ty>)? ($($argument:expr),*)) => {
        if $width % 8 == 0 {
            $kernel::<8 $(, $list)?>($($argument),*)
        } else {
            $kernel::<1 $(, $list)?>($($argument),*)
        }
    };
}

impl Tape {
    /// Each node's dot product with the one row `vector`, head by head: nodes by `heads`.
    pub fn head_dots(&mut self, values: Var, vector: Var, heads: usize) -> Result<Var, GnnError> {
        let (shape, vector_shape) = (self.shape(values), self.shape(vector));
        GnnError::check_shapes(
            "the dot products of heads",
            shape,
            vector_shape,
            vector_shape == (1, shape.1),
        )?;
        check_heads(shape.1, heads)?;
        let mut result = self.buffer(shape.0, heads);
        let matrices = [self.value(values), self.value(vector)];
        add_dots((&mut result, false), matrices, |node| [node, 0]);
        Ok(self.record(result, &[values, vector], move |pass| {
            let (upstream, value_rows, vector_row) =
                (pass.upstream(), pass.value(values), pass.value(vector));
            if let Some(gradient) = pass.raw_gradient(values) {
                add_weighted(gradient, upstream, vector_row, |node| [[node, 0]]);
            }
            if let Some(gradient) = pass.raw_gradient(vector) {
                let all = |_| (0..shape.0).map(|node| [node, node]);
                add_weighted(gradient, upstream, value_rows, all);
            }
        }))
    }

    /// For each edge, its receiver's row of `receiving` plus its sender's row of `sending`.
    pub fn edge_sums(&mut self, edges: &Edges, receiving: Var, sending: Var) -> Result<Var, GnnError> {
        let ends = [receiving, sending];
        let heads = self.check_ends(edges, ends)?;
        let mut result = self.buffer(edges.pairs().len(), heads);
        with_lanes!(heads, write(&mut result, edges, Scores::Sums(ends.map(|end| self.value(end)), 1.0)));
        let edges = edges.clone();
        Ok(self.record(result, &ends, move |pass| add_to_ends(pass, &edges, ends, pass.upstream())))
    }

    /// For each head, the softmax of the scores over the edges that one node receives.
    pub fn edge_softmax(&mut self, edges: &Edges, scores: Var) -> Result<Var, GnnError> {
        let heads = self.check_scores(edges, scores)?;
        let mut result = self.buffer_like(scores);
        with_lanes!(heads, softmax(&mut result, edges, Scores::Given(self.value(scores))));
        let edges = edges.clone();
        Ok(self.record(result, &[scores], move |pass| {
            let terms = score_gradient(pass, &edges, Scores::Given(pass.value(scores)));
            pass.add_scaled(scores, 1.0, &terms);
            pass.recycle(terms);
        }))
    }

    /// The [`edge_softmax`](Self::edge_softmax) of the leaky ReLU of the [`edge_sums`](Self::edge_sums),
    /// without storing the steps between.
    pub(crate) fn softmax_of_sums(
        &mut self,
        edges: &Edges,
        ends: [Var; 2],
        slope: f32,
    ) -> Result<Var, GnnError> {
        let heads = self.check_ends(edges, ends)?;
        let mut result = self.buffer(edges.pairs().len(), heads);
        with_lanes!(heads, softmax(&mut result, edges, Scores::Sums(ends.map(|end| self.value(end)), slope)));
        let edges = edges.clone();
        Ok(self.record(result, &ends, move |pass| {
            let terms = score_gradient(pass, &edges, Scores::Sums(ends.map(|end| pass.value(end)), slope));
            add_to_ends(pass, &edges, ends, &terms);
            pass.recycle(terms);
        }))
    }

    /// For each node and head, the sum of its senders' `values`, each times its edge's share.
    pub fn attend(&mut self, edges: &Edges, shares: Var, values: Var) -> Result<Var, GnnError> {
        let (heads, shape) = (self.check_scores(edges, shares)?, self.shape(values));
        let needed = (edges.node_count(), shape.1);
        GnnError::check_shapes("node values for a graph", shape, needed, shape == needed)?;
        check_heads(shape.1, heads)?;
        let pairs = edges.pairs();
        let mut result = self.buffer_like(values);
        let senders = |node| edges.incoming(node).map(|edge| [edge, pairs[edge].1 as usize]);
        add_weighted((&mut result, false), self.value(shares), self.value(values), senders);
        let edges = edges.clone();
        Ok(self.record(result, &[shares, values], move |pass| {
            let (upstream, share_rows, value_rows) =
                (pass.upstream(), pass.value(shares), pass.value(values));
            let pairs = edges.pairs();
            if let Some(gradient) = pass.raw_gradient(shares) {
                let ends = |edge: usize| [pairs[edge].0 as usize, pairs[edge].1 as usize];
                add_dots(gradient, [upstream, value_rows], ends);
            }
            if let Some(gradient) = pass.raw_gradient(values) {
                let receivers =
                    |node| edges.outgoing(node).iter().map(|&edge| [edge, pairs[edge].0 as usize]);
                add_weighted(gradient, share_rows, upstream, receivers);
            }
        }))
    }

    /// The number of heads, if both have as many and one row a node.
    fn check_ends(&self, edges: &Edges, ends: [Var; 2]) -> Result<usize, GnnError> {
        let needed = (edges.node_count(), self.shape(ends[0]).1);
        for shape in ends.map(|end| self.shape(end)) {
            GnnError::check_shapes("node scores for a graph", shape, needed, shape == needed)?;
        }
        Ok(needed.1)
    }

    /// The number of heads, if there is one row an edge.
    fn check_scores(&self, edges: &Edges, scores: Var) -> Result<usize, GnnError> {
        let shape = self.shape(scores);
        let needed = (edges.pairs().len(), shape.1);
        GnnError::check_shapes("edge scores for a graph", shape, needed, shape == needed).map(|()| shape.1)
    }
}

/// The gradient of the scores whose softmax is the operation's result, in a buffer.
fn score_gradient(pass: &mut Backward<'_>, edges: &Edges, scores: Scores) -> Matrix {
    let (upstream, shares) = (pass.upstream(), pass.result());
    let mut terms = pass.buffer(shares.rows(), shares.cols());
    with_lanes!(shares.cols(), softmax_gradient(&mut terms, edges, scores, [upstream, shares]));
    terms
}

/// Adds each edge's row of `terms` to its receiver's gradient in the first input, and its sender's in the second.
fn add_to_ends(pass: &mut Backward<'_>, edges: &Edges, [receiving, sending]: [Var; 2], terms: &Matrix) {
    if let Some(gradient) = pass.raw_gradient(receiving) {
        with_lanes!(terms.cols(), add_rows::<_>(gradient, terms, |node| edges.incoming(node)));
    }
    if let Some(gradient) = pass.raw_gradient(sending) {
        with_lanes!(
            terms.cols(),
            add_rows::<_>(gradient, terms, |node| edges.outgoing(node).iter().copied())
        );
    }
}

fn check_heads(cols: usize, heads: usize) -> Result<(), ParameterError> {
    let divides = heads > 0 && cols > 0 && cols.is_multiple_of(heads);
    ParameterError::check("heads", heads as f64, divides, "a divisor of the layer's width")
}
