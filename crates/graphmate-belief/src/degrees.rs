//! What two nodes' degrees say about their being the same.

use graphmate_graph::Graph;
use graphmate_linalg::prefetch;

use super::table::per_node;

/// Three bins for each doubling reach the largest degree that a graph can have.
const BINS: usize = 96;
/// No two degrees count against a pair by more than this ratio.
const LEAST_RATIO: f32 = 0.02;
/// The evidence from neighbours holds the rest of what degrees say.
const SHARE: f32 = 0.33;

/// A log-likelihood ratio for each pair of degree bins, learned from the beliefs.
pub(super) struct DegreeTerm {
    bins: [Vec<u8>; 2],
    /// The bins in use.
    used: usize,
    ratios: Vec<[f32; BINS]>,
    /// The highest ratio of each bin of each side.
    highest: [[f32; BINS]; 2],
}

impl DegreeTerm {
    pub(super) fn new(graphs: [&Graph; 2]) -> Self {
        let bin = |degree: usize| (degree as u128 + 1).pow(3).ilog2() as u8;
        let bins = graphs.map(|graph| per_node(graph.node_count(), |node| bin(graph.degree(node as u32))));
        let used = usize::from(bins[0][0].max(bins[1][0])) + 1;
        Self { bins, used, ratios: vec![[0.0; BINS]; used], highest: [[0.0; BINS]; 2] }
    }

    #[inline]
    pub(super) fn bin(&self, side: usize, node: u32) -> u8 {
        self.bins[side][node as usize]
    }

    /// Asks for a target's bin.
    #[inline]
    pub(super) fn prefetch(&self, target: u32) {
        prefetch::item(&self.bins[1], target as usize);
    }

    /// The score of a source node and a target node in these bins.
    #[inline]
    pub(super) fn score_of_bins(&self, [source, target]: [u8; 2]) -> f32 {
        self.ratios[usize::from(source)][usize::from(target)]
    }

    #[inline]
    pub(super) fn score(&self, source: u32, target: u32) -> f32 {
        self.score_of_bins([self.bin(0, source), self.bin(1, target)])
    }

    /// The highest score of any pair with this node.
    #[inline]
    pub(super) fn at_most(&self, side: usize, node: u32) -> f32 {
        self.highest[side][usize::from(self.bin(side, node))]
    }

    pub(super) fn learn(&mut self, pairs: impl Iterator<Item = (u32, u32, f32)>) {
        let used = self.used;
        let mut counts = vec![vec![0.0f32; used]; used];
        for (source, target, weight) in pairs {
            counts[usize::from(self.bins[0][source as usize])][usize::from(self.bins[1][target as usize])] +=
                weight;
        }
        for _ in 0..2 {
            // Smooths along one axis and transposes.
            let smooth = |row: &[f32], at: usize| {
                (row[at.max(1) - 1] + row[(at + 1).min(used - 1)]) / 4.0 + row[at] / 2.0
            };
            counts = (0..used).map(|at| counts.iter().map(|row| smooth(row, at)).collect()).collect();
        }
        let rows: Vec<f32> = counts.iter().map(|row| row.iter().sum()).collect();
        let cols: Vec<f32> = (0..used).map(|col| counts.iter().map(|row| row[col]).sum()).collect();
        let total = rows.iter().sum::<f32>().max(1e-9);
        self.highest = [[0.0; BINS]; 2];
        for (a, b) in (0..used).flat_map(|a| (0..used).map(move |b| (a, b))) {
            let ratio = (counts[a][b] + 0.1) / (rows[a] * cols[b] / total + 0.1);
            self.ratios[a][b] = SHARE * (LEAST_RATIO + (1.0 - LEAST_RATIO) * ratio).ln();
            for (side, bin) in [(0, a), (1, b)] {
                self.highest[side][bin] = self.highest[side][bin].max(self.ratios[a][b]);
            }
        }
    }
}
