//! A k-d tree.
//!
//! Structural embeddings form tight clusters of few dimensions. Boxes rule out most of them, and the
//! distances within one are too small for a search by dot products to tell apart in `f32`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use graphmate_graph::Matrix;
use graphmate_linalg::{Best, simd};

/// Points in a leaf. They are measured together, one in each vector lane.
const LEAF: usize = 32;
/// A search ends after this many leaves, nearest first, so that it costs the same on any large graph.
const MOST_LEAVES: usize = 24;
/// Coordinates between two checks of whether a whole leaf is already too far.
const STRIDE: usize = 16;
/// About this many points decide where a branch splits.
const SAMPLE: usize = 64;

/// Of a branch's leaves, this many are in its first half.
fn first_half(leaves: usize) -> usize {
    leaves / 2
}

/// Orders groups of equal rows so that each branch of a tree over them is compact.
pub(super) fn arrange(points: &Matrix, groups: &mut [&[u32]]) {
    if groups.len() <= LEAF {
        return;
    }
    let point = |group: &[u32]| points.row(group[0] as usize);
    let sample = || groups.iter().step_by(groups.len().div_ceil(SAMPLE)).map(|group| point(group));
    let (mut mean, mut spread) = (vec![0.0; points.cols()], vec![0.0; points.cols()]);
    sample().for_each(|point| simd::add_scaled(&mut mean, 1.0 / sample().len() as f32, point));
    for point in sample() {
        spread
            .iter_mut()
            .zip(point.iter().zip(&mean))
            .for_each(|(sum, (x, mean))| *sum += (x - mean).powi(2));
    }
    let widest = (0..points.cols()).max_by(|&a, &b| f32::total_cmp(&spread[a], &spread[b])).unwrap_or(0);
    let middle = first_half(groups.len().div_ceil(LEAF)) * LEAF;
    groups.select_nth_unstable_by(middle, |a, b| point(a)[widest].total_cmp(&point(b)[widest]));
    let (low, high) = groups.split_at_mut(middle);
    rayon::join(|| arrange(points, low), || arrange(points, high));
}

/// A run of leaves. Branches are numbered depth first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    number: usize,
    first_leaf: usize,
    leaves: usize,
}

impl Branch {
    #[inline(always)]
    fn halves(self) -> [Self; 2] {
        let (Self { number, first_leaf, leaves }, half) = (self, first_half(self.leaves));
        [
            Self { number: number + 1, first_leaf, leaves: half },
            Self { number: number + 2 * half, first_leaf: first_leaf + half, leaves: leaves - half },
        ]
    }
}

pub(super) struct Tree {
    /// One row a leaf, coordinate after coordinate. Unused lanes are infinitely far away.
    leaves: Matrix,
    /// One row a branch: the corners of its box.
    lows: Matrix,
    highs: Matrix,
}

impl Tree {
    /// A tree over at least one row, given in the order of [`arrange`].
    pub(super) fn new(points: &Matrix, rows: &[u32]) -> Self {
        let mut leaves = Matrix::zeros(rows.len().div_ceil(LEAF), points.cols() * LEAF);
        leaves.update_rows(|leaf, values| {
            values.fill(f32::INFINITY);
            for (lane, &row) in rows[leaf * LEAF..].iter().take(LEAF).enumerate() {
                values[lane..]
                    .iter_mut()
                    .step_by(LEAF)
                    .zip(points.row(row as usize))
                    .for_each(|(to, x)| *to = *x);
            }
        });
        let corners = Matrix::zeros(2 * leaves.rows() - 1, points.cols());
        let mut tree = Self { leaves, lows: corners.clone(), highs: corners };
        tree.fit_box(tree.root(), rows.len());
        tree
    }

    fn root(&self) -> Branch {
        Branch { number: 0, first_leaf: 0, leaves: self.leaves.rows() }
    }

    fn fit_box(&mut self, branch: Branch, points: usize) {
        if branch.leaves == 1 {
            let used = LEAF.min(points - branch.first_leaf * LEAF);
            for (col, lanes) in self.leaves.row(branch.first_leaf).chunks(LEAF).enumerate() {
                self.lows[(branch.number, col)] = lanes[..used].iter().copied().fold(f32::MAX, f32::min);
                self.highs[(branch.number, col)] = lanes[..used].iter().copied().fold(f32::MIN, f32::max);
            }
            return;
        }
        branch.halves().into_iter().for_each(|half| self.fit_box(half, points));
        let [a, b] = branch.halves().map(|half| half.number);
        for col in 0..self.lows.cols() {
            self.lows[(branch.number, col)] = self.lows[(a, col)].min(self.lows[(b, col)]);
            self.highs[(branch.number, col)] = self.highs[(a, col)].max(self.highs[(b, col)]);
        }
    }

    /// Leaves in `best` the nearest points' places in the tree, each with minus its squared distance.
    pub(super) fn search(&self, query: &[f32], best: &mut Best) {
        best.clear();
        // Distances are not negative, so their bits have their order.
        let (mut pending, mut gaps) = (BinaryHeap::with_capacity(64), vec![0.0; query.len()]);
        pending.push(Reverse((0, self.root())));
        let mut leaves = 0;
        simd::vectorized(
            #[inline(always)]
            || {
                while let Some(Reverse((bound, branch))) = pending.pop() {
                    let is_full = best.bar() > f32::NEG_INFINITY;
                    if -f32::from_bits(bound) <= best.bar() || (is_full && leaves >= MOST_LEAVES) {
                        break;
                    }
                    let mut near = (bound, branch);
                    while near.1.leaves > 1 && -f32::from_bits(near.0) > best.bar() {
                        let [a, b] = near.1.halves();
                        let a = (self.bound(a, query, &mut gaps).to_bits(), a);
                        let b = (self.bound(b, query, &mut gaps).to_bits(), b);
                        pending.push(Reverse(a.max(b)));
                        near = a.min(b);
                    }
                    if -f32::from_bits(near.0) > best.bar() {
                        self.scan(near.1.first_leaf, query, best);
                    }
                    leaves += 1;
                }
            },
        );
    }

    /// The squared distance to the branch's box.
    #[inline(always)]
    fn bound(&self, branch: Branch, query: &[f32], gaps: &mut [f32]) -> f32 {
        let corners = self.lows.row(branch.number).iter().zip(self.highs.row(branch.number));
        for ((gap, &x), (&low, &high)) in gaps.iter_mut().zip(query).zip(corners) {
            let raised = if x > low { x } else { low };
            *gap = x - if raised < high { raised } else { high };
        }
        simd::dot(gaps, gaps)
    }

    #[inline(always)]
    fn scan(&self, leaf: usize, query: &[f32], best: &mut Best) {
        let (coordinates, bar) = (self.leaves.row(leaf).as_chunks::<LEAF>().0, best.bar());
        let mut scores = [0.0f32; LEAF];
        for (query, coordinates) in query.chunks(STRIDE).zip(coordinates.chunks(STRIDE)) {
            for (x, lanes) in query.iter().zip(coordinates) {
                for lane in 0..LEAF {
                    scores[lane] -= (x - lanes[lane]) * (x - lanes[lane]);
                }
            }
            if !scores.iter().fold(false, |any, &score| any | (score > bar)) {
                return;
            }
        }
        best.offer_all((leaf * LEAF) as u32, &scores);
    }
}
