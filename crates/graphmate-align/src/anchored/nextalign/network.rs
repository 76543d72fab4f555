//! NeXtAlign's network, on the two graphs merged at the anchors.

use graphmate_gnn::{GnnError, Input, Operator, Tape, Var, WeightId, WeightSpec, Weights};
use graphmate_graph::{Features, Matrix, Side, SparseMatrix};
use graphmate_linalg::simd;

use crate::Problem;
use crate::anchored::cosine::unit_sparse;
use crate::anchored::ranking::Partners;
use crate::anchored::spread::Normalization;

/// The length of a node's messages under even attention, where its position has the length 1.
const MESSAGE_WEIGHT: f32 = 0.2;
/// The weights of the four products start as a cosine, scaled so that its sigmoid spans most of 0 to 1.
const FIRST_MIXTURE: [f32; 4] = [8.0, 0.0, 0.0, 8.0];
const FIRST_BIAS: f32 = -3.0;

/// The numbering of the merged graph: the source nodes, then the targets that are not anchored.
pub(super) struct Merged {
    /// For each side, each node's merged number.
    pub(super) node_of: [Vec<u32>; 2],
    /// The merged number of each anchor.
    pub(super) anchors: Vec<u32>,
    count: usize,
}

impl Merged {
    pub(super) fn of(problem: &Problem<'_>) -> Self {
        let sources = problem.graphs()[Side::Source].nodes();
        let mut count = sources.end;
        let number = |partner: &Option<u32>| {
            partner.unwrap_or_else(|| {
                count += 1;
                count - 1
            })
        };
        let targets = Partners::of(problem).of_target.iter().map(number).collect();
        let anchors = problem.anchors().iter().map(|anchor| anchor.0).collect();
        Self { node_of: [sources.collect(), targets], anchors, count: count as usize }
    }

    /// Both sides' rows in merged order, with `column(side, col)` for each column. An anchor gets the
    /// sum of its two rows.
    fn sum_rows(
        &self,
        sides: [&SparseMatrix; 2],
        cols: usize,
        column: impl Fn(usize, u32) -> u32,
    ) -> SparseMatrix {
        let entries = |side: usize| {
            let column = &column;
            sides[side]
                .triplets()
                .map(move |(row, col, value)| (self.node_of[side][row as usize], column(side, col), value))
        };
        SparseMatrix::from_triplets(self.count, cols, entries(0).chain(entries(1)))
            .expect("merged numbers are in range")
    }

    /// One layer of the paper's RelGCN-U: a node's own value plus its neighbours' in either graph.
    fn message_step(&self, problem: &Problem<'_>) -> SparseMatrix {
        let [source, target] = problem.graphs().map(|graph| Normalization::Symmetric.apply(graph));
        let neighbors =
            self.sum_rows([&source, &target], self.count, |side, node| self.node_of[side][node as usize]);
        SparseMatrix::build(self.count, self.count, |node, row| {
            row.push((node as u32, 1.0));
            row.extend_from_slice(neighbors.row(node));
        })
    }

    /// Each node's position. An anchor has two, and lies on its own axis instead.
    fn positions(&self, [source, target]: [Matrix; 2]) -> Matrix {
        let mut merged = source;
        merged.reshape(self.count, self.anchors.len());
        for (node, &place) in self.node_of[Side::Target].iter().enumerate() {
            merged.row_mut(place as usize).copy_from_slice(target.row(node));
        }
        for (axis, &anchor) in self.anchors.iter().enumerate() {
            merged.row_mut(anchor as usize).fill(0.0);
            merged[(anchor as usize, axis)] = 1.0;
        }
        merged
    }

    fn features(&self, features: [&Features; 2]) -> SparseMatrix {
        let [source, target] = features.map(|features| unit_sparse(&features.to_sparse()));
        unit_sparse(&self.sum_rows([&source, &target], source.cols(), |_, col| col))
    }
}

pub(super) struct Network {
    positions: Input,
    /// What each node hears from each anchor in one step.
    messages: Operator,
    /// One logit an anchor. The paper's score adds a term for the listening node, which the softmax
    /// over the anchors cancels.
    attention: WeightId,
    position_map: WeightId,
    feature_branch: Option<FeatureBranch>,
    /// The weights of the four products between the halves of two embeddings.
    mixture: WeightId,
    bias: WeightId,
}

struct FeatureBranch {
    features: Input,
    message_step: Operator,
    map: WeightId,
}

impl Network {
    pub(super) fn new(
        problem: &Problem<'_>,
        merged: &Merged,
        positions: [Matrix; 2],
        width: usize,
        weights: &mut Weights,
    ) -> Result<Self, GnnError> {
        let (anchors, message_step) = (merged.anchors.len(), merged.message_step(problem));
        // The step is symmetric, so the anchors' rows are also their columns.
        let messages = unit_sparse(&message_step.select_rows(&merged.anchors).transpose()).into();
        let feature_branch = match problem.features() {
            Some(features) => Some(FeatureBranch {
                features: merged.features(features).into(),
                message_step: message_step.into(),
                map: weights.declare(WeightSpec::glorot("features", features[0].width(), width))?,
            }),
            None => None,
        };
        let mixture = weights.declare(WeightSpec::constant("mixture", 1, 4, 0.0))?;
        weights.get_mut(mixture).values_mut().copy_from_slice(&FIRST_MIXTURE);
        Ok(Self {
            positions: merged.positions(positions).into(),
            messages,
            attention: weights.declare(WeightSpec::constant("attention", 1, anchors, 0.0))?,
            position_map: weights.declare(WeightSpec::glorot("positions", anchors, width))?,
            feature_branch,
            mixture,
            bias: weights.declare(WeightSpec::constant("bias", 1, 1, FIRST_BIAS))?,
        })
    }

    /// Each merged node's embedding, of unit length.
    pub(super) fn embed(&self, tape: &mut Tape, weights: &Weights) -> Result<Var, GnnError> {
        let [logits, position_map] = [self.attention, self.position_map].map(|id| tape.weight(weights, id));
        let attention = tape.softmax_rows(logits);
        let attention = row_to_column(tape, attention);
        let attended = tape.multiply(position_map, attention)?;
        let heard = tape.propagate(&self.messages, attended)?;
        let positions = tape.input(&self.positions);
        let placed = tape.matmul(positions, position_map)?;
        let anchors = self.positions.shape().1 as f32;
        let placed = tape.add_scaled(placed, MESSAGE_WEIGHT * anchors, heard)?;
        let placed = tape.normalize_rows(placed);
        let Some(branch) = &self.feature_branch else { return Ok(placed) };

        let (features, map) = (tape.input(&branch.features), tape.weight(weights, branch.map));
        let described = tape.convolve(&branch.message_step, features, map)?;
        let described = tape.normalize_rows(described);
        let combined = tape.add(placed, described)?;
        Ok(tape.normalize_rows(combined))
    }

    /// Rows whose product with an embedding is the weighted sum of the four products of halves. The
    /// first half belongs to the source graph and the second to the target graph, so from the target's
    /// side the weights run backwards.
    pub(super) fn queries(
        &self,
        tape: &mut Tape,
        weights: &Weights,
        rows: Var,
        side: usize,
    ) -> Result<Var, GnnError> {
        let (mixture, width) = (tape.weight(weights, self.mixture), tape.shape(rows).1);
        let halves = [tape.columns(rows, 0..width / 2)?, tape.columns(rows, width / 2..width)?];
        let mut term = |own: usize, other: usize| {
            let index = if side == 0 { 2 * own + other } else { 3 - (2 * own + other) };
            let weight = tape.columns(mixture, index..index + 1)?;
            tape.multiply(halves[own], weight)
        };
        let terms = [term(0, 0)?, term(1, 0)?, term(0, 1)?, term(1, 1)?];
        let mixed = [tape.add(terms[0], terms[1])?, tape.add(terms[2], terms[3])?];
        tape.concatenate(&mixed)
    }

    /// The logit of each `(query, merged node)` being a positive pair.
    pub(super) fn logits(
        &self,
        tape: &mut Tape,
        weights: &Weights,
        [queries, embeddings]: [Var; 2],
        pairs: &[(u32, u32)],
    ) -> Result<Var, GnnError> {
        let (products, bias) = (tape.pair_dots(queries, embeddings, pairs)?, tape.weight(weights, self.bias));
        tape.add(products, bias)
    }
}

fn row_to_column(tape: &mut Tape, row: Var) -> Var {
    let mut column = tape.value(row).clone();
    column.reshape(column.cols(), 1);
    tape.record(column, &[row], move |pass| {
        let upstream = pass.upstream();
        if let Some(gradient) = pass.gradient(row) {
            simd::add_scaled(gradient.values_mut(), 1.0, upstream.values());
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turning_a_row_passes_the_gradient_on() {
        let row = Matrix::new(1, 3, vec![0.5, -1.0, 2.0]).unwrap();
        let error = graphmate_gnn::gradient_error(&[row], |tape, inputs| Ok(row_to_column(tape, inputs[0])));
        assert!(error.unwrap() < 0.01);
    }
}
