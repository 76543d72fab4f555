//! Random trees that bring similar rows together, so that a search need not compare all pairs.

use graphmate_graph::Matrix;
use graphmate_linalg::random::hash;
use graphmate_linalg::simd;

/// The trees see the rows through this many random directions.
const SKETCH_WIDTH: usize = 48;

/// The queries and keys that a tree did not separate, each in rising order.
pub(super) struct Leaf {
    pub(super) queries: Vec<u32>,
    pub(super) keys: Vec<u32>,
}

pub(super) struct Forest {
    queries: Matrix,
    keys: Matrix,
    keys_per_leaf: usize,
}

/// A row's place along the direction of a split, and its number.
type Placed = (f32, u32);

impl Forest {
    /// Trees whose leaves have at most `keys_per_leaf` keys, and at least half as many.
    pub(super) fn new(queries: &Matrix, keys: &Matrix, keys_per_leaf: usize) -> Self {
        let sign = |row, col| if hash(row as u64, col as u64) & 1 == 0 { 1.0 } else { -1.0 };
        let directions = Matrix::from_fn(keys.cols(), SKETCH_WIDTH, sign);
        Self { queries: queries.times(&directions), keys: keys.times(&directions), keys_per_leaf }
    }

    /// The leaves of the tree with this number, in O(rows × log(keys)).
    pub(super) fn leaves(&self, tree: u64) -> Vec<Leaf> {
        let all = |rows: &Matrix| (0..rows.rows() as u32).map(|row| (0.0, row)).collect::<Vec<Placed>>();
        self.split(&mut all(&self.queries), &mut all(&self.keys), tree)
    }

    fn split(&self, queries: &mut [Placed], keys: &mut [Placed], seed: u64) -> Vec<Leaf> {
        if queries.is_empty() {
            return Vec::new();
        }
        if keys.len() <= self.keys_per_leaf {
            return vec![Leaf { queries: numbers(queries), keys: numbers(keys) }];
        }
        // The line between two keys tends to follow the directions in which they all spread.
        let drawn = |draw| self.keys.row(keys[(hash(seed, draw) % keys.len() as u64) as usize].1 as usize);
        let mut direction = drawn(0).to_vec();
        simd::add_scaled(&mut direction, -1.0, drawn(1));
        place(queries, &self.queries, &direction);
        place(keys, &self.keys, &direction);

        // Equal rows are dealt to both halves, or all of them would compete for one leaf's keys.
        let lot = |row: &Placed| hash(seed, row.1.into());
        let half = keys.len() / 2;
        let by_order = |a: &Placed, b: &Placed| a.0.total_cmp(&b.0).then_with(|| lot(a).cmp(&lot(b)));
        let middle = *keys.select_nth_unstable_by(half, by_order).1;
        let mut low = 0;
        for at in 0..queries.len() {
            if by_order(&queries[at], &middle).is_lt() {
                queries.swap(at, low);
                low += 1;
            }
        }
        let (queries, keys) = (queries.split_at_mut(low), keys.split_at_mut(half));
        let (mut leaves, more) = rayon::join(
            || self.split(queries.0, keys.0, hash(seed, 2)),
            || self.split(queries.1, keys.1, hash(seed, 3)),
        );
        leaves.extend(more);
        leaves
    }
}

fn place(rows: &mut [Placed], sketches: &Matrix, direction: &[f32]) {
    simd::vectorized(
        #[inline(always)]
        || rows.iter_mut().for_each(|row| row.0 = simd::dot(sketches.row(row.1 as usize), direction)),
    );
}

fn numbers(rows: &[Placed]) -> Vec<u32> {
    let mut numbers: Vec<u32> = rows.iter().map(|row| row.1).collect();
    numbers.sort_unstable();
    numbers
}
