//! Kernels over scores, which have one column a head and one row a node or an edge.
//!
//! They take `LANES` heads at once, and work through a few hundred receivers' edges while those are in the cache.

use std::array::from_fn;
use std::ops::Range;

use graphmate_linalg::{Matrix, elementwise, parallel, simd};

use crate::Edges;

const NODES_PER_TASK: usize = 256;
/// The exponentials of scores this near to 0, and their sums and ratios, are normal numbers.
const SAFE_SCORE: f32 = 30.0;

/// Where the scores of edges come from.
#[derive(Clone, Copy)]
pub(super) enum Scores<'a> {
    /// One row an edge.
    Given(&'a Matrix),
    /// The leaky ReLU, with this slope, of the receiver's row of the first plus the sender's of the second.
    Sums([&'a Matrix; 2], f32),
}

/// Sets each edge's row to its scores.
pub(super) fn write<const LANES: usize>(output: &mut Matrix, edges: &Edges, scores: Scores) {
    update_blocks::<LANES>(
        output,
        edges,
        #[inline(always)]
        |block| block.fill(scores),
    );
}

/// Sets each edge's row to the softmax of its scores among those of its receiver's edges.
pub(super) fn softmax<const LANES: usize>(output: &mut Matrix, edges: &Edges, scores: Scores) {
    update_blocks::<LANES>(
        output,
        edges,
        #[inline(always)]
        |block| {
            block.fill(scores);
            let is_safe = |all, score: &f32| all & (score.abs() <= SAFE_SCORE);
            if !block.values.as_flattened().iter().fold(true, is_safe) {
                let larger = |a, b| if b > a { b } else { a };
                block.reduce(f32::NEG_INFINITY, larger, |top| top, |score, top| score - top);
            }
            elementwise::exp(block.values.as_flattened_mut());
            block.reduce(0.0, |a, b| a + b, f32::recip, |power, scale| power * scale);
        },
    );
}

/// Sets each edge's row to the gradient of its scores, or of the sums behind them, from that of its `shares`.
pub(super) fn softmax_gradient<const LANES: usize>(
    output: &mut Matrix,
    edges: &Edges,
    scores: Scores,
    [upstream, shares]: [&Matrix; 2],
) {
    let (upstream, shares) = (groups::<LANES>(upstream), groups::<LANES>(shares));
    update_blocks::<LANES>(
        output,
        edges,
        #[inline(always)]
        |block| {
            // The sums are made again, for their signs. Without a leaky ReLU, the signs do not matter.
            let mut slope = 1.0;
            if let Scores::Sums(ends, leak) = scores {
                block.fill(Scores::Sums(ends, 1.0));
                slope = leak;
            }
            let (per_row, first) = (block.per_row, block.edges.start);
            for group in 0..per_row {
                for node in block.nodes.clone() {
                    let mut mean = [0.0; LANES];
                    for edge in edges.incoming(node) {
                        let (up, share) = (upstream[edge * per_row + group], shares[edge * per_row + group]);
                        mean = from_fn(|lane| mean[lane] + up[lane] * share[lane]);
                    }
                    for edge in edges.incoming(node) {
                        let (up, share) = (upstream[edge * per_row + group], shares[edge * per_row + group]);
                        let sum = &mut block.values[(edge - first) * per_row + group];
                        let factors: [f32; LANES] = from_fn(|lane| if sum[lane] > 0.0 { 1.0 } else { slope });
                        *sum = from_fn(|lane| (up[lane] - mean[lane]) * share[lane] * factors[lane]);
                    }
                }
            }
        },
    );
}

/// Sums into each output row the rows of `terms` that `rows` lists for it.
pub(super) fn add_rows<const LANES: usize, List: IntoIterator<Item = usize>>(
    (output, accumulate): (&mut Matrix, bool),
    terms: &Matrix,
    rows: impl Fn(usize) -> List + Sync,
) {
    let (per_row, terms) = (terms.cols() / LANES, groups::<LANES>(terms));
    output.update_rows(
        #[inline(always)]
        move |index, row| {
            for (group, sums) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let mut total = if accumulate { *sums } else { [0.0; LANES] };
                for source in rows(index) {
                    let term = terms[source * per_row + group];
                    total = from_fn(|lane| total[lane] + term[lane]);
                }
                *sums = total;
            }
        },
    );
}

fn groups<const LANES: usize>(matrix: &Matrix) -> &[[f32; LANES]] {
    matrix.values().as_chunks().0
}

/// The rows of the edges that a run of nodes receives.
struct Block<'a, const LANES: usize> {
    graph: &'a Edges,
    nodes: Range<usize>,
    edges: Range<usize>,
    values: &'a mut [[f32; LANES]],
    /// The groups of `LANES` values in a row.
    per_row: usize,
}

impl<const LANES: usize> Block<'_, LANES> {
    #[inline(always)]
    fn fill(&mut self, scores: Scores) {
        let (per_row, values) = (self.per_row, &mut *self.values);
        match scores {
            Scores::Given(scores) => {
                values.copy_from_slice(&groups(scores)[self.edges.start * per_row..self.edges.end * per_row]);
            }
            Scores::Sums([receiving, sending], slope) => {
                let (receiving, sending) = (groups::<LANES>(receiving), groups::<LANES>(sending));
                for group in 0..per_row {
                    for (edge, &(receiver, sender)) in
                        self.graph.pairs()[self.edges.clone()].iter().enumerate()
                    {
                        let a = receiving[receiver as usize * per_row + group];
                        let b = sending[sender as usize * per_row + group];
                        values[edge * per_row + group] = from_fn(|lane| a[lane] + b[lane]);
                    }
                }
                if slope != 1.0 {
                    for sum in values.as_flattened_mut() {
                        *sum *= if *sum < 0.0 { slope } else { 1.0 };
                    }
                }
            }
        }
    }

    /// Folds each head's values over a receiver's edges, and replaces each by `apply(value, finish(fold))`.
    #[inline(always)]
    fn reduce(
        &mut self,
        start: f32,
        fold: impl Fn(f32, f32) -> f32,
        finish: impl Fn(f32) -> f32,
        apply: impl Fn(f32, f32) -> f32,
    ) {
        let (per_row, first, values) = (self.per_row, self.edges.start, &mut *self.values);
        for group in 0..per_row {
            for node in self.nodes.clone() {
                let (mut total, incoming) = ([start; LANES], self.graph.incoming(node));
                for edge in incoming.clone() {
                    let term = values[(edge - first) * per_row + group];
                    total = from_fn(|lane| fold(total[lane], term[lane]));
                }
                let total: [f32; LANES] = from_fn(|lane| finish(total[lane]));
                for edge in incoming {
                    let term = &mut values[(edge - first) * per_row + group];
                    *term = from_fn(|lane| apply(term[lane], total[lane]));
                }
            }
        }
    }
}

/// Calls `change` on all blocks of a matrix with one row an edge, in parallel and vectorized.
fn update_blocks<const LANES: usize>(
    matrix: &mut Matrix,
    graph: &Edges,
    change: impl Fn(&mut Block<LANES>) + Sync,
) {
    let (per_row, mut rest) = (matrix.cols() / LANES, matrix.values_mut().as_chunks_mut().0);
    let blocks = (0..graph.node_count()).step_by(NODES_PER_TASK).map(|first| {
        let nodes = first..graph.node_count().min(first + NODES_PER_TASK);
        let edges = graph.incoming(first).start..graph.incoming(nodes.end - 1).end;
        let values = rest.split_off_mut(..edges.len() * per_row).expect("there is one row an edge");
        Block { graph, nodes, edges, values, per_row }
    });
    parallel::for_each(blocks, |block| {
        simd::vectorized(
            #[inline(always)]
            || change(&mut { block }),
        );
    });
}
