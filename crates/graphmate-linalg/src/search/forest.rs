//! Random trees that bring similar rows together, so that a search need not compare all pairs.

use super::scan::{Query, Scorer};
use crate::random::hash;
use crate::{Matrix, parallel, prefetch, simd};

/// The trees see the rows through at most this many columns.
const SKETCH_WIDTH: usize = 48;
/// How many rows ahead a sketch is asked for.
const AHEAD: usize = 8;

/// How hard an approximate [`Search`](super::Search) tries.
///
/// Each tree halves the keys, again and again, across the line between two of them, and a query meets the keys
/// in its leaf of each. Time is O(queries × trees × (keys a leaf × columns + log keys)), and memory 200 bytes a
/// row beside the result. A key is the likelier to be found, the more it stands out from the others.
/// For the same work, more trees find more than larger leaves do, until making them takes most of the time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Forest {
    /// How many trees there are. 0 counts as 1.
    pub trees: usize,
    /// The most keys in a leaf. It holds at least half as many, and no fewer than are asked for.
    pub keys_per_leaf: usize,
}

impl Forest {
    /// The forest whose leaves have at least `k` keys.
    pub(super) fn holding(self, k: usize) -> Self {
        Self { trees: self.trees.max(1), keys_per_leaf: self.keys_per_leaf.max(k.max(1).saturating_mul(2)) }
    }

    /// Whether its leaves hold fewer keys than there are, and serve enough queries to pay for the trees.
    pub(super) fn saves_work(self, [queries, keys]: [usize; 2]) -> bool {
        queries.min(keys) > self.trees.saturating_mul(self.keys_per_leaf)
    }
}

pub(super) struct Trees<'a> {
    scorer: &'a Scorer<'a>,
    queries: Matrix,
    keys: Matrix,
    keys_per_leaf: usize,
}

impl<'a> Trees<'a> {
    pub(super) fn new(scorer: &'a Scorer<'a>, keys_per_leaf: usize) -> Self {
        Self { scorer, queries: sketch(scorer.queries), keys: sketch(scorer.keys), keys_per_leaf }
    }

    /// Offers each query the keys in its leaf of the tree with this number. It reorders the queries.
    pub(super) fn search(&self, tree: u64, queries: &mut [Query]) {
        let mut keys: Vec<u32> = (0..self.keys.rows() as u32).collect();
        self.split(queries, &mut keys, hash(0, tree), tree > 0);
    }

    fn split(&self, queries: &mut [Query], keys: &mut [u32], seed: u64, again: bool) {
        if keys.len() <= self.keys_per_leaf || queries.is_empty() {
            return self.scorer.scan(queries, keys, again);
        }
        let low = self.partition(queries, keys, seed);
        let (queries, keys) = (queries.split_at_mut(low), keys.split_at_mut(keys.len() / 2));
        parallel::both([(queries.0, keys.0, 2), (queries.1, keys.1, 3)], |(queries, keys, half)| {
            self.split(queries, keys, hash(seed, half), again);
        });
    }

    /// Moves the lower half of the keys to the front, and the queries on their side, whose number it returns.
    fn partition(&self, queries: &mut [Query], keys: &mut [u32], seed: u64) -> usize {
        // The line between two keys tends to follow the directions in which they all spread.
        let drawn = |draw| self.keys.row(keys[(hash(seed, draw) % keys.len() as u64) as usize] as usize);
        let mut direction = drawn(0).to_vec();
        simd::add_scaled(&mut direction, -1.0, drawn(1));

        let mut ranks = ranks_along(&direction, &self.keys, keys, seed);
        let middle = *ranks.select_nth_unstable(keys.len() / 2).1;
        keys.iter_mut().zip(ranks).for_each(|(key, rank)| *key = row_of(rank, seed));
        let rows: Vec<u32> = queries.iter().map(|query| query.row).collect();
        let mut low = 0;
        for (at, rank) in ranks_along(&direction, &self.queries, &rows, seed).into_iter().enumerate() {
            queries.swap(at, low);
            low += usize::from(rank < middle);
        }
        low
    }
}

/// Odd, so that multiplying by it can be undone.
const SCRAMBLE: u32 = 0x9e37_79b1;
const UNSCRAMBLE: u32 = 0x0e8b_2f51;

/// For each row, a number that rises with its place along the direction. Rows at one place are ordered by
/// lot, which deals equal queries and keys to both halves: otherwise all would compete for one leaf's keys.
fn ranks_along(direction: &[f32], sketches: &Matrix, rows: &[u32], seed: u64) -> Vec<i64> {
    let mut ranks = vec![0; rows.len()];
    simd::vectorized(
        #[inline(always)]
        || {
            for (at, (rank, &row)) in ranks.iter_mut().zip(rows).enumerate() {
                let ahead = rows.get(at + AHEAD).map_or(0, |&row| row as usize * sketches.cols());
                for line in 0..=SKETCH_WIDTH / 16 {
                    prefetch::item(sketches.values(), ahead + (16 * line).min(SKETCH_WIDTH - 1));
                }
                let bits = simd::dot(sketches.row(row as usize), direction).to_bits().cast_signed();
                let place = if bits < 0 { bits ^ i32::MAX } else { bits };
                *rank = i64::from(place) << 32 | i64::from((row ^ seed as u32).wrapping_mul(SCRAMBLE));
            }
        },
    );
    ranks
}

fn row_of(rank: i64, seed: u64) -> u32 {
    (rank as u32).wrapping_mul(UNSCRAMBLE) ^ seed as u32
}

/// Folds the columns onto a few, with random signs, which keeps distances on average.
fn sketch(rows: &Matrix) -> Matrix {
    let signs: Vec<f32> =
        (0..rows.cols() as u64).map(|col| if hash(1, col) & 1 == 0 { 1.0 } else { -1.0 }).collect();
    let mut sketches = Matrix::zeros(rows.rows(), rows.cols().min(SKETCH_WIDTH));
    sketches.update_rows(
        #[inline(always)]
        |row, sketch| {
            for (values, signs) in rows.row(row).chunks(SKETCH_WIDTH).zip(signs.chunks(SKETCH_WIDTH)) {
                for ((sum, value), sign) in sketch.iter_mut().zip(values).zip(signs) {
                    *sum += sign * value;
                }
            }
        },
    );
    sketches
}
