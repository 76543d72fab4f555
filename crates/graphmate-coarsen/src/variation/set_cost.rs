//! The local variation cost of a set of nodes, without its |S| by |S| matrix.

use graphmate_graph::{Graph, Rows};
use graphmate_linalg::{prefetch, simd};

use super::basis::{add_outer, add_scaled, difference};

const EDGES_PER_CACHE_LINE: usize = 8;
/// The processor fetches the rest of a longer row by itself.
const LINES_AHEAD: usize = 6;

/// Each edge once, at its end of lower degree, so that finding a set's edges never reads a hub's list.
pub(super) fn upward_edges(graph: &Graph) -> Rows<(u32, f32)> {
    let rank = |node: u32| (graph.degree(node), node);
    Rows::build(graph.node_count(), |node, row| {
        let own = rank(node as u32);
        row.extend(graph.weighted_neighbors(node as u32).filter(|&(other, _)| rank(other) > own));
    })
}

/// Prices sets on one thread.
pub(super) struct Pricer<'a, const WIDTH: usize> {
    upward: &'a Rows<(u32, f32)>,
    degrees: &'a [f64],
    basis: &'a [[f64; WIDTH]],
    /// One bit a node, set for the set in hand. Unlike `place`, it fits in the cache.
    inside: Vec<u64>,
    /// The place of each node of the set in hand.
    place: Vec<u32>,
    /// The set's inner edges, between places.
    edges: Vec<(u32, u32, f32)>,
    /// By place: Y, the rows of the basis less their mean.
    centered: Vec<[f64; WIDTH]>,
    /// By place: L_S · Y.
    image: Vec<[f64; WIDTH]>,
}

impl<'a, const WIDTH: usize> Pricer<'a, WIDTH> {
    pub(super) fn new(upward: &'a Rows<(u32, f32)>, degrees: &'a [f64], basis: &'a [[f64; WIDTH]]) -> Self {
        let (inside, place) = (vec![0; degrees.len().div_ceil(64)], vec![0; degrees.len()]);
        Self {
            upward,
            degrees,
            basis,
            inside,
            place,
            edges: Vec::new(),
            centered: Vec::new(),
            image: Vec::new(),
        }
    }

    /// ‖Yᵀ · L_S · Y‖_F / (|S| − 1), where L_S = diag(2 · degree − W_S · 1) − W_S, for two nodes or more.
    pub(super) fn cost(&mut self, set: &[u32]) -> f32 {
        set.iter().for_each(|&node| prefetch::item(self.basis, node as usize));
        self.find_edges(set);
        simd::vectorized(
            #[inline(always)]
            || {
                let mut mean = [0.0; WIDTH];
                for &node in set {
                    add_scaled(&mut mean, (set.len() as f64).recip(), &self.basis[node as usize]);
                }
                self.centered.resize(set.len(), [0.0; WIDTH]);
                self.image.resize(set.len(), [0.0; WIDTH]);
                let (centered, image) = (&mut self.centered[..], &mut self.image[..]);
                for (at, &node) in set.iter().enumerate() {
                    centered[at] = difference(&self.basis[node as usize], &mean);
                    image[at] = [0.0; WIDTH];
                    add_scaled(&mut image[at], 2.0 * self.degrees[node as usize], &centered[at]);
                }
                for &(a, b, weight) in &self.edges {
                    let mut both = centered[a as usize];
                    add_scaled(&mut both, 1.0, &centered[b as usize]);
                    add_scaled(&mut image[a as usize], -f64::from(weight), &both);
                    add_scaled(&mut image[b as usize], -f64::from(weight), &both);
                }
                let mut variation = [[0.0; WIDTH]; WIDTH];
                for (centered, image) in centered.iter().zip(&*image) {
                    add_outer(&mut variation, centered, image);
                }
                let mut squares = [0.0; WIDTH];
                for row in &variation {
                    squares = std::array::from_fn(|lane| squares[lane] + row[lane] * row[lane]);
                }
                (squares.iter().sum::<f64>().sqrt() / (set.len() - 1) as f64) as f32
            },
        )
    }

    /// Sorts a set into its connected parts, and appends their sizes to `sizes`.
    pub(super) fn split(&mut self, set: &mut [u32], sizes: &mut Vec<usize>) {
        fn root(parent: &mut [u32], mut at: u32) -> u32 {
            while parent[at as usize] != at {
                parent[at as usize] = parent[parent[at as usize] as usize];
                at = parent[at as usize];
            }
            at
        }
        self.find_edges(set);
        let mut parent: Vec<u32> = (0..set.len() as u32).collect();
        for &(a, b, _) in &self.edges {
            let (a, b) = (root(&mut parent, a), root(&mut parent, b));
            parent[a as usize] = b;
        }
        let mut by_part: Vec<_> = (0..).zip(&*set).map(|(at, &node)| (root(&mut parent, at), node)).collect();
        by_part.sort_unstable();
        set.iter_mut().zip(&by_part).for_each(|(node, sorted)| *node = sorted.1);
        sizes.extend(by_part.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len));
    }

    fn find_edges(&mut self, set: &[u32]) {
        let mut most = 0;
        for (at, &node) in (0..).zip(set) {
            self.inside[node as usize / 64] |= 1 << (node % 64);
            self.place[node as usize] = at;
            let row = self.upward.row(node as usize);
            row.chunks(EDGES_PER_CACHE_LINE).take(LINES_AHEAD).for_each(|line| prefetch::item(line, 0));
            most += row.len();
        }
        self.edges.resize(most, (0, 0, 0.0));
        let (edges, mut count) = (&mut self.edges[..], 0);
        for (at, &node) in (0..).zip(set) {
            // Whether an edge is inside cannot be predicted, so each is written and only then counted.
            for &(other, weight) in self.upward.row(node as usize) {
                edges[count] = (at, other, weight);
                count += (self.inside[other as usize / 64] >> (other % 64)) as usize & 1;
            }
        }
        self.edges.truncate(count);
        self.edges.iter_mut().for_each(|edge| edge.1 = self.place[edge.1 as usize]);
        set.iter().for_each(|&node| self.inside[node as usize / 64] = 0);
    }
}

#[cfg(test)]
mod tests {
    use graphmate_graph::generate;
    use nalgebra::DMatrix;

    use super::*;
    use crate::level::weighted_degrees;

    #[test]
    fn the_cost_is_that_of_the_dense_formula() {
        let shape = generate::erdos_renyi(30, 10.0, 1).unwrap();
        let graph =
            Graph::from_weighted_edges(30, shape.edges().map(|(a, b)| (a, b, (1 + a * b % 5) as f32)))
                .unwrap();
        let basis: Vec<[f64; 3]> =
            graph.nodes().map(|node| [1.0, 2.0, 5.0].map(|f| (f * f64::from(node)).sin())).collect();
        let (upward, degrees) = (upward_edges(&graph), weighted_degrees(&graph));
        let (mut pricer, weights) = (Pricer::new(&upward, &degrees, &basis), graph.adjacency());
        for center in graph.nodes() {
            let set = [&[center], graph.neighbors(center)].concat();
            let size = set.len();
            let inner = DMatrix::from_fn(size, size, |a, b| {
                f64::from(weights.get(set[a] as usize, set[b]).unwrap_or(0.0))
            });
            let diagonal = |at: usize| 2.0 * degrees[set[at] as usize] - inner.row(at).sum();
            let laplacian =
                DMatrix::from_fn(size, size, |a, b| if a == b { diagonal(a) } else { -inner[(a, b)] });
            let centering = DMatrix::identity(size, size).add_scalar(-1.0 / size as f64);
            let centered = centering * DMatrix::from_fn(size, 3, |at, col| basis[set[at] as usize][col]);
            let exact = (centered.transpose() * laplacian * &centered).norm() / (size - 1) as f64;
            assert!((f64::from(pricer.cost(&set)) / exact - 1.0).abs() < 1e-6);
        }
    }
}
