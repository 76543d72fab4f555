//! Multi-order embeddings, and the search for the most similar rows.

use graphmate_gnn::Input;
use graphmate_graph::{Alignment, Cancelled, Matrix, Observer, Progress, Rows, Silent, SparseMatrix};
use graphmate_linalg::{Forest, Search};

use crate::AlignError;

/// With more queries and more keys than this, a query meets only the keys in its leaves of the forest.
const EXACT_UP_TO: usize = 20_000;
const FOREST: Forest = Forest { trees: 16, keys_per_leaf: 1024 };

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
        let mut search = Search::mixed_products((&self.dense, &self.sparse), (&keys.dense, &keys.sparse));
        if self.node_count().min(keys.node_count()) > EXACT_UP_TO {
            search = search.within(FOREST);
        }
        let mut found =
            search.top_with(k, |done, steps| Progress::new("searching", done, steps).report(observer))?;
        found.items_mut().iter_mut().for_each(|(_, sum)| *sum /= self.layers as f32);
        Ok(found)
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
}
