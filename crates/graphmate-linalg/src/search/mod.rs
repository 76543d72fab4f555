//! For each row of one matrix, the best rows of another: among all of them, or in a forest of random trees.

mod best;
mod forest;
mod scan;

use std::convert::Infallible;

pub use best::Best;
pub use forest::Forest;
use forest::Trees;
use scan::{Measure, Query, Scorer};

use crate::{Matrix, Rows, SparseMatrix, simd};

/// Queries between two reports of progress, in a search of all keys.
const QUERIES_PER_WAVE: usize = 1 << 14;

/// For each row of `queries`, the `k` rows of `keys` with the largest dot product, as `(row, product)`,
/// best first. Of equals the lower row wins, so shuffle keys whose order means something.
///
/// Time O(queries × keys × columns), memory O(queries × k).
pub fn top_k_products(queries: &Matrix, keys: &Matrix, k: usize) -> Rows<(u32, f32)> {
    Search::products(queries, keys).top(k)
}

/// For each row of `queries`, the `k` nearest rows of `keys`, as `(row, Euclidean distance)`, nearest
/// first. Costs and ties are those of [`top_k_products`].
pub fn nearest_rows(queries: &Matrix, keys: &Matrix, k: usize) -> Rows<(u32, f32)> {
    // One more column makes q·x − |x|²/2, which is largest for the nearest x, a plain dot product.
    let ones = Matrix::from_fn(queries.rows(), 1, |_, _| 1.0);
    let halves = Matrix::from_fn(keys.rows(), 1, |row, _| -0.5 * simd::dot(keys.row(row), keys.row(row)));
    let widened = [[queries, &ones], [keys, &halves]].map(|parts| Matrix::side_by_side(&parts));
    let mut found = top_k_products(&widened[0], &widened[1], k);
    // The products lose small distances to cancellation, so the few that are kept are measured again.
    found.update(|query, row| {
        for (key, distance) in row.iter_mut() {
            let pairs = queries.row(query).iter().zip(keys.row(*key as usize));
            *distance = pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt();
        }
        row.sort_by(|a, b| a.1.total_cmp(&b.1));
    });
    found
}

/// A search like [`top_k_products`] or [`nearest_rows`] that can also be approximate, or report its progress.
///
/// ```
/// use graphmate_linalg::{Forest, Matrix, Search};
///
/// let keys = Matrix::from_fn(5000, 2, |row, col| [row / 100, row % 100][col] as f32);
/// let queries = Matrix::from_fn(5000, 2, |row, col| keys[(row, col)] + 0.1);
/// let found = Search::distances(&queries, &keys).within(Forest { trees: 4, keys_per_leaf: 128 }).top(1);
/// assert_eq!(found.row(1234)[0].0, 1234);
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    scorer: Scorer<'a>,
    forest: Option<Forest>,
}

impl<'a> Search<'a> {
    /// A search for the largest dot products.
    pub fn products(queries: &'a Matrix, keys: &'a Matrix) -> Self {
        Self::new(Measure::Product, queries, keys)
    }

    /// A search for the least Euclidean distances. Unlike [`nearest_rows`], it tells apart distances that
    /// are tiny beside the rows' lengths, for up to twice the arithmetic.
    pub fn distances(queries: &'a Matrix, keys: &'a Matrix) -> Self {
        Self::new(Measure::Distance, queries, keys)
    }

    /// A search for the largest dot products of rows that go on in sparse columns. A forest's trees see
    /// only the dense ones.
    pub fn mixed_products(
        queries: (&'a Matrix, &'a SparseMatrix),
        keys: (&'a Matrix, &'a SparseMatrix),
    ) -> Self {
        assert_eq!((queries.0.rows(), keys.0.rows()), (queries.1.rows(), keys.1.rows()), "row counts differ");
        assert_eq!(queries.1.cols(), keys.1.cols(), "widths differ");
        let mut search = Self::products(queries.0, keys.0);
        search.scorer.sparse = (keys.1.cols() > 0).then_some((queries.1, keys.1));
        search
    }

    fn new(measure: Measure, queries: &'a Matrix, keys: &'a Matrix) -> Self {
        assert_eq!(queries.cols(), keys.cols(), "widths differ");
        Self { scorer: Scorer { measure, queries, keys, sparse: None }, forest: None }
    }

    /// Lets a query meet only the keys in its leaves of a forest, wherever that saves work.
    pub fn within(self, forest: Forest) -> Self {
        Self { forest: Some(forest), ..self }
    }

    /// Each query's best `k` keys, as `(row, product or distance)`, best first.
    pub fn top(&self, k: usize) -> Rows<(u32, f32)> {
        let Ok(found) = self.top_with(k, |_, _| Ok::<_, Infallible>(()));
        found
    }

    /// As [`top`](Self::top). It calls `report(steps done, steps)` after each step, and ends at its first error.
    pub fn top_with<E>(
        &self,
        k: usize,
        mut report: impl FnMut(usize, usize) -> Result<(), E>,
    ) -> Result<Rows<(u32, f32)>, E> {
        let mut failure = None;
        let found = self.run(k, &mut |done, steps| {
            failure = report(done, steps).err();
            failure.is_none()
        });
        failure.map_or(Ok(found), Err)
    }

    fn run(&self, k: usize, go_on: &mut dyn FnMut(usize, usize) -> bool) -> Rows<(u32, f32)> {
        let scorer = &self.scorer;
        let sizes = [scorer.queries.rows(), scorer.keys.rows()];
        let mut best = vec![Best::new(k); sizes[0]];
        let mut queries: Vec<Query> = (0..).zip(&mut best).map(|(row, best)| Query { row, best }).collect();
        match self.forest.map(|forest| forest.holding(k)).filter(|forest| forest.saves_work(sizes)) {
            Some(forest) => {
                let trees = Trees::new(scorer, forest.keys_per_leaf);
                for tree in 0..forest.trees {
                    trees.search(tree as u64, &mut queries);
                    if !go_on(tree + 1, forest.trees) {
                        break;
                    }
                }
            }
            None => {
                let keys: Vec<u32> = (0..sizes[1] as u32).collect();
                for (wave, queries) in queries.chunks_mut(QUERIES_PER_WAVE).enumerate() {
                    scorer.scan(queries, &keys, false);
                    if !go_on(wave * QUERIES_PER_WAVE + queries.len(), sizes[0]) {
                        break;
                    }
                }
            }
        }
        let mut found = Rows::default();
        for best in best {
            found.push(best.items().iter().map(|&(key, score)| (key, scorer.measure.value(score))));
        }
        found
    }
}
