//! One graph's features in a form that is quick to compare.

use graphmate_graph::{Features, Matrix};
use graphmate_linalg::random::hash;
use graphmate_linalg::simd;
use graphmate_link::vectors::squashed;

use crate::support::sketch;
use crate::support::table::per_node;

/// Fewer pairs than this say too little about single columns.
const LEAST_PAIRS: usize = 100;

#[derive(Clone, Copy, Default, PartialEq)]
enum Known {
    #[default]
    Wholly,
    Partly,
    Not,
}

#[derive(Clone)]
pub(crate) struct Points {
    /// Unknown values are 0 here.
    pub(crate) vectors: Matrix,
    /// A hash of each original row.
    pub(crate) identities: Vec<u64>,
    squared_lengths: Vec<f32>,
    known: Vec<Known>,
    /// For each node, a bit for each unknown column.
    gaps: Vec<u128>,
    hashed: bool,
}

impl Points {
    pub(crate) fn new(features: &Features) -> Self {
        let (rows, width, nodes) = (features.to_sparse(), features.width(), features.node_count());
        let hashed = width > sketch::WIDTH;
        let unknown = |node: usize| features.unknown(node as u32);
        let cells = |node: usize| {
            let is_known = move |col: u32| unknown(node).all(|cols| !cols.contains(&col));
            rows.row(node).iter().copied().filter(move |&(col, value)| value != 0.0 && is_known(col))
        };
        let mut vectors = Matrix::zeros(nodes, width.clamp(1, sketch::WIDTH).next_multiple_of(16));
        vectors.update_rows(|node, vector| {
            for (col, value) in cells(node) {
                match hashed {
                    true => sketch::add(vector, col.into(), squashed(value)),
                    false => vector[col as usize] = squashed(value),
                }
            }
        });
        let known = per_node(nodes, |node| match unknown(node).map(|cols| cols.len()).sum::<usize>() {
            count if count >= width => Known::Not,
            count if count == 0 || hashed => Known::Wholly,
            _ => Known::Partly,
        });
        let gaps = per_node(nodes, |node| match known[node] {
            Known::Partly => unknown(node).flatten().fold(0, |gaps, col| gaps | 1 << col),
            _ => 0,
        });
        let identities = per_node(nodes, |node| {
            let start = unknown(node).fold(0, |state, cols| hash(state, cols.start.into()));
            cells(node).fold(start, |state, (col, value)| {
                hash(state, u64::from(col) << 32 | u64::from(value.to_bits()))
            })
        });
        Self { squared_lengths: squared_lengths(&vectors), vectors, identities, known, gaps, hashed }
    }

    /// Whether nothing is known of a node's features.
    #[inline(always)]
    pub(crate) fn is_blank(&self, node: usize) -> bool {
        self.known[node] == Known::Not
    }

    /// The squared distance over the columns that both nodes know, divided by their squared lengths.
    #[inline(always)]
    pub(crate) fn distance(&self, node: usize, other: &Self, other_node: usize) -> f32 {
        let (a, b) = (self.vectors.row(node), other.vectors.row(other_node));
        let mut lengths = self.squared_lengths[node] + other.squared_lengths[other_node];
        if self.known[node] == Known::Partly || other.known[other_node] == Known::Partly {
            let mut gaps = self.gaps[node] | other.gaps[other_node];
            while gaps != 0 {
                let col = gaps.trailing_zeros() as usize;
                lengths -= a[col] * a[col] + b[col] * b[col];
                gaps &= gaps - 1;
            }
        }
        1.0 - 2.0 * simd::dot(a, b) / lengths.max(f32::MIN_POSITIVE)
    }

    /// A factor for each column that makes distances tell the pairs best from chance pairs: the squared
    /// factor is what a squared difference adds to a Gaussian log-likelihood ratio.
    pub(crate) fn column_scales([a, b]: &[Self; 2], pairs: &[(u32, u32)]) -> Option<Vec<f32>> {
        let whole = |pair: &&(u32, u32)| {
            a.known[pair.0 as usize] == Known::Wholly && b.known[pair.1 as usize] == Known::Wholly
        };
        let pairs: Vec<_> = pairs.iter().filter(whole).collect();
        if a.hashed || pairs.len() < LEAST_PAIRS {
            return None;
        }
        let mean_squares = |shift: usize| {
            let mut sums = vec![0.0; a.vectors.cols()];
            for (pair, shifted) in pairs.iter().zip(pairs.iter().cycle().skip(shift)) {
                let values = a.vectors.row(pair.0 as usize).iter().zip(b.vectors.row(shifted.1 as usize));
                sums.iter_mut()
                    .zip(values)
                    .for_each(|(sum, (x, y))| *sum += (x - y) * (x - y) / pairs.len() as f32);
            }
            sums
        };
        let (within, by_chance) = (mean_squares(0), mean_squares(pairs.len() / 2));
        let scale = |(&within, &by_chance): (&f32, &f32)| {
            // The bounds keep every column in play, and keep one that always agrees from drowning the rest.
            let within = within.min(0.98 * by_chance) + 0.01 * by_chance;
            if by_chance > 1e-12 { (1.0 / within - 1.0 / by_chance).sqrt() } else { 0.0 }
        };
        Some(within.iter().zip(&by_chance).map(scale).collect())
    }

    pub(crate) fn rescale(&mut self, scales: &[f32]) {
        self.vectors
            .update_rows(|_, row| row.iter_mut().zip(scales).for_each(|(value, scale)| *value *= scale));
        self.squared_lengths = squared_lengths(&self.vectors);
    }
}

fn squared_lengths(vectors: &Matrix) -> Vec<f32> {
    per_node(vectors.rows(), |node| simd::dot(vectors.row(node), vectors.row(node)))
}
