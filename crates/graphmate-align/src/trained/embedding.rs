//! Multi-order embeddings, and the search for the most similar rows.

use std::ops::Range;

use graphmate_gnn::Input;
use graphmate_graph::{Alignment, Cancelled, Matrix, Observer, Progress, Rows, Silent, SparseMatrix};
use graphmate_linalg::{Best, Operand, multiply, simd};
use rayon::prelude::*;

use super::forest::{Forest, Leaf};
use crate::AlignError;

const QUERIES_PER_TILE: usize = 192;
const KEYS_PER_TILE: usize = 512;
/// Queries between two reports of progress.
const QUERIES_PER_WAVE: usize = 64 * QUERIES_PER_TILE;
/// With more queries and more keys than this, a query meets only the keys in its leaves of a [`Forest`].
const EXACT_UP_TO: usize = 20_000;
const TREES: usize = 16;
const KEYS_PER_LEAF: usize = 1024;

/// A graph's input, as layer 0, beside each layer's output, all with rows of unit length. The dot
/// product of two nodes is the sum of their cosines over the layers.
pub(super) struct Embedding {
    dense: Matrix,
    /// Layer 0 if it is sparse, and else without columns. Written out, it could dwarf the rest.
    sparse: SparseMatrix,
    layers: usize,
}

impl Embedding {
    pub(super) fn new(input: &Input, outputs: &[&Matrix]) -> Self {
        let layers = outputs.len() + 1;
        if let Some(sparse) = input.sparse() {
            let mut sparse = sparse.matrix().clone();
            let length = |row: &[(u32, f32)]| row.iter().map(|entry| entry.1 * entry.1).sum::<f32>().sqrt();
            let lengths: Vec<f32> = sparse.entries().iter().map(length).collect();
            sparse.map_values(|node, _, value| value / lengths[node].max(f32::MIN_POSITIVE.sqrt()));
            return Self { dense: Matrix::side_by_side(outputs), sparse, layers };
        }
        let mut first = input.dense().clone();
        first.normalize_rows();
        let dense = Matrix::side_by_side(&[&[&first], outputs].concat());
        Self { sparse: SparseMatrix::zeros(dense.rows(), 0), dense, layers }
    }

    /// A single layer.
    pub(super) fn of_layer(output: &Matrix) -> Self {
        Self { dense: output.clone(), sparse: SparseMatrix::zeros(output.rows(), 0), layers: 1 }
    }

    pub(super) fn node_count(&self) -> usize {
        self.dense.rows()
    }

    fn select(&self, nodes: &[u32]) -> Self {
        Self {
            dense: self.dense.select_rows(nodes),
            sparse: self.sparse.select_rows(nodes),
            layers: self.layers,
        }
    }

    /// The given nodes' most similar `(node of keys, mean cosine)`.
    pub(super) fn best_matches(&self, nodes: &[u32], keys: &Self) -> Vec<(u32, f32)> {
        let found = self.select(nodes).most_similar(keys, 1, &Silent).expect("nothing cancels");
        found.iter().map(|row| row.first().copied().unwrap_or((0, 0.0))).collect()
    }

    /// Ranks each node's `top_k` most similar targets by their mean cosine, and matches one to one.
    pub(super) fn align(
        &self,
        targets: &Self,
        top_k: usize,
        observer: &dyn Observer,
    ) -> Result<Alignment, AlignError> {
        Ok(Alignment::from_candidates(self.most_similar(targets, top_k, observer)?, targets.node_count())?)
    }

    fn most_similar(
        &self,
        keys: &Self,
        k: usize,
        observer: &dyn Observer,
    ) -> Result<Rows<(u32, f32)>, Cancelled> {
        let best = if self.node_count().min(keys.node_count()) <= EXACT_UP_TO {
            self.search_all(keys, k, observer)?
        } else {
            self.search_forest(keys, k, observer)?
        };
        Ok(Rows::build(best.len(), |node, row| {
            row.extend(best[node].items().iter().map(|&(key, sum)| (key, sum / self.layers as f32)));
        }))
    }

    fn search_all(&self, keys: &Self, k: usize, observer: &dyn Observer) -> Result<Vec<Best>, Cancelled> {
        let (nodes, holders, mut best) = (self.node_count(), keys.sparse.transpose(), Vec::new());
        for first in (0..nodes).step_by(QUERIES_PER_WAVE) {
            let end = nodes.min(first + QUERIES_PER_WAVE);
            best.extend(self.search(first..end, keys, &holders, k));
            Progress::new("searching", end, nodes).report(observer)?;
        }
        Ok(best)
    }

    fn search_forest(&self, keys: &Self, k: usize, observer: &dyn Observer) -> Result<Vec<Best>, Cancelled> {
        let forest = Forest::new(&self.dense, &keys.dense, KEYS_PER_LEAF.max(k.saturating_mul(2)));
        let search_leaf = |leaf: &Leaf| {
            let (queries, keys) = (self.select(&leaf.queries), keys.select(&leaf.keys));
            queries.search(0..leaf.queries.len(), &keys, &keys.sparse.transpose(), k)
        };
        let mut best = vec![Best::new(k); self.node_count()];
        for tree in 0..TREES {
            let leaves = forest.leaves(tree as u64);
            let found: Vec<Vec<Best>> = leaves.par_iter().map(search_leaf).collect();
            for (leaf, found) in leaves.iter().zip(found) {
                for (&query, found) in leaf.queries.iter().zip(found) {
                    let best = &mut best[query as usize];
                    for &(place, sum) in found.items() {
                        let key = leaf.keys[place as usize];
                        if sum > best.bar() && best.items().iter().all(|item| item.0 != key) {
                            best.offer(key, sum);
                        }
                    }
                }
            }
            Progress::new("searching", tree + 1, TREES).report(observer)?;
        }
        Ok(best)
    }

    /// `holders` lists, for each sparse column, the keys that have a value there.
    fn search(&self, nodes: Range<usize>, keys: &Self, holders: &SparseMatrix, k: usize) -> Vec<Best> {
        let search_tile = |scores: &mut Matrix, first: usize| {
            let queries = first..nodes.end.min(first + QUERIES_PER_TILE);
            let mut best = vec![Best::new(k); queries.len()];
            // For each sparse value of these queries: its row, and the holders that are still to come.
            let values =
                queries.clone().flat_map(|node| self.sparse.row(node).iter().map(move |entry| (node, entry)));
            let mut cursors: Vec<_> = values
                .map(|(node, &(col, value))| (node - first, value, holders.row(col as usize)))
                .collect();
            for start in (0..keys.node_count()).step_by(KEYS_PER_TILE) {
                let end = keys.node_count().min(start + KEYS_PER_TILE);
                let right = Operand::from(&keys.dense).row_range(start..end).transposed();
                multiply(scores, Operand::from(&self.dense).row_range(queries.clone()), right, false);
                for (row, value, rest) in &mut cursors {
                    let scores = scores.row_mut(*row);
                    while let Some((&(key, other), later)) =
                        rest.split_first().filter(|next| (next.0.0 as usize) < end)
                    {
                        scores[key as usize - start] += *value * other;
                        *rest = later;
                    }
                }
                simd::vectorized(
                    #[inline(always)]
                    || {
                        best.iter_mut()
                            .enumerate()
                            .for_each(|(row, best)| best.offer_all(start as u32, scores.row(row)))
                    },
                );
            }
            best
        };
        let firsts = nodes.clone().into_par_iter().step_by(QUERIES_PER_TILE);
        firsts.map_init(Matrix::default, search_tile).flatten_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use graphmate_linalg::random::hash;

    use super::*;

    #[test]
    fn the_search_agrees_with_all_cosines_in_either_storage() {
        let random = |rows, cols, seed, zeros: u64| {
            Matrix::from_fn(rows, cols, |row, col| {
                (hash(seed, (row * cols + col) as u64) % 1000).saturating_sub(zeros) as f32
            })
        };
        let unit = |mut rows: Matrix| {
            rows.normalize_rows();
            rows
        };
        let inputs = [random(200, 30, 1, 900), random(600, 30, 2, 900)];
        let outputs = [unit(random(200, 5, 3, 0)), unit(random(600, 5, 4, 0))];
        let [source, target] =
            [0, 1].map(|side| Matrix::side_by_side(&[&unit(inputs[side].clone()), &outputs[side]]));
        let sums = source.times(target.t());
        for dense in [false, true] {
            let [source, target] = [0, 1].map(|side| {
                let input = super::super::node_inputs::stored(SparseMatrix::from_dense(&inputs[side]), dense);
                Embedding::new(&input, &[&outputs[side]])
            });
            let alignment = source.align(&target, 3, &Silent).unwrap();
            for node in 0..200 {
                let mut expected = sums.row(node).to_vec();
                expected.sort_by(|a, b| b.total_cmp(a));
                assert_eq!(alignment.candidates(node as u32).len(), 3);
                for (&(key, mean), expected) in alignment.candidates(node as u32).iter().zip(expected) {
                    assert!((2.0 * mean - expected).abs() < 1e-5);
                    assert!((sums[(node, key as usize)] - expected).abs() < 1e-5);
                }
            }
        }
    }

    #[test]
    fn the_forest_finds_what_the_full_search_finds() {
        let value =
            |seed, row: usize, col: usize| (hash(hash(seed, row as u64), col as u64) % 1000) as f32 - 499.5;
        let [queries, keys] = [(1, 400), (2, 5000)].map(|(seed, rows)| {
            let mut output =
                Matrix::from_fn(rows, 16, |row, col| value(0, row, col) + 0.2 * value(seed, row, col));
            output.normalize_rows();
            Embedding::of_layer(&output)
        });
        let full = queries.search_all(&keys, 5, &Silent).unwrap();
        let mut shared = 0;
        for (full, found) in full.iter().zip(queries.search_forest(&keys, 5, &Silent).unwrap()) {
            let [full, found] =
                [full, &found].map(|best| best.items().iter().map(|item| item.0).collect::<Vec<_>>());
            assert_eq!((found.len(), found[0]), (5, full[0]));
            assert!((1..5).all(|at| !found[..at].contains(&found[at])), "{found:?}");
            shared += found.iter().filter(|key| full.contains(key)).count();
        }
        assert!(shared > 1950, "{shared} of 2000");
    }
}
