//! What two nodes' features say about their being the same.

use graphmate_graph::Features;
use graphmate_linalg::{elementwise, simd};

use super::points::Points;
use super::table::{both_sides, per_node};

const BINS: usize = 16;
/// Bin 0 is for equal rows. The others end at these squared distances, relative to the rows' lengths.
const BIN_ENDS: [f32; BINS - 2] =
    [0.003, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/// How many nodes of the other graph show how common each distance is for a node.
const SAMPLE: usize = 96;
/// No distance counts against a pair by more than this ratio.
const LEAST_RATIO: f32 = 0.001;

/// A log-likelihood ratio for each bin of distance, learned from the beliefs. It is set against how
/// common the distance is for the two nodes, so that sharing a rare value counts for more.
pub(super) struct FeatureTerm {
    pub(super) points: [Points; 2],
    /// For each node, the share of the other graph's nodes in each bin.
    chance: [Vec<[f32; BINS]>; 2],
    ratios: [f32; BINS],
    /// For each node, half the log of its mean ratio over the other graph.
    norms: [Vec<f32>; 2],
}

impl FeatureTerm {
    pub(super) fn new(features: [&Features; 2]) -> Self {
        let points = both_sides(|side| Points::new(features[side]));
        let chance = both_sides(|side| chance(&points[side], &points[1 - side]));
        let norms = features.map(|features| vec![0.0; features.node_count()]);
        Self { points, chance, ratios: [0.0; BINS], norms }
    }

    #[inline(always)]
    fn is_known(&self, source: usize, target: usize) -> bool {
        !self.points[0].is_blank(source) && !self.points[1].is_blank(target)
    }

    /// The pair's log-likelihood ratio, or any value up to `bar` if it does not exceed that.
    #[inline(always)]
    pub(super) fn score(&self, source: u32, target: u32, bar: f32) -> f32 {
        let (source, target) = (source as usize, target as usize);
        if !self.is_known(source, target) {
            return 0.0;
        }
        let [a, b] = &self.points;
        let norm = self.norms[0][source] + self.norms[1][target];
        let at_most = self.ratios[usize::from(a.identities[source] != b.identities[target])] - norm;
        if at_most <= bar { at_most } else { self.ratios[bin(a, source, b, target)] - norm }
    }

    pub(super) fn learn(&mut self, pairs: impl Iterator<Item = (u32, u32, f32)>) {
        let (mut seen, mut expected) = ([0.05f32; BINS], [0.05f32; BINS]);
        for (source, target, weight) in pairs {
            let (source, target) = (source as usize, target as usize);
            if self.is_known(source, target) {
                seen[bin(&self.points[0], source, &self.points[1], target)] += weight;
                simd::add_scaled(&mut expected, weight / 2.0, &self.chance[0][source]);
                simd::add_scaled(&mut expected, weight / 2.0, &self.chance[1][target]);
            }
        }
        let ratios = falling_ratios(&seen, &expected).map(|ratio| ratio.max(LEAST_RATIO));
        self.ratios = ratios.map(f32::ln);
        self.norms = both_sides(|side| {
            // A node's counterpart is always there to be drawn, even if the sample missed it.
            let least = ratios[0] / self.chance[1 - side].len() as f32;
            let mean = |shares: &[f32; BINS]| simd::dot(shares, &ratios).max(least).sqrt();
            let mut norms: Vec<f32> = self.chance[side].iter().map(mean).collect();
            elementwise::ln(&mut norms);
            norms
        });
    }

    /// Weighs each column by how much better it agrees within the pairs than by chance.
    pub(super) fn learn_distance(&mut self, pairs: &[(u32, u32)]) {
        if let Some(scales) = Points::column_scales(&self.points, pairs) {
            self.points.iter_mut().for_each(|points| points.rescale(&scales));
            self.chance = both_sides(|side| chance(&self.points[side], &self.points[1 - side]));
        }
    }
}

#[inline(always)]
fn bin(a: &Points, in_a: usize, b: &Points, in_b: usize) -> usize {
    if a.identities[in_a] == b.identities[in_b] {
        return 0;
    }
    let distance = a.distance(in_a, b, in_b);
    1 + BIN_ENDS.iter().map(|&end| u32::from(distance >= end)).sum::<u32>() as usize
}

/// For each of the `own` nodes, the share of the `other` nodes in each bin.
fn chance(own: &Points, other: &Points) -> Vec<[f32; BINS]> {
    let known: Vec<usize> = (0..other.identities.len()).filter(|&node| !other.is_blank(node)).collect();
    let sample: Vec<usize> =
        (0..SAMPLE).filter_map(|at| known.get(at * known.len() / SAMPLE).copied()).collect();
    let mut identities: Vec<u64> = known.iter().map(|&node| other.identities[node]).collect();
    identities.sort_unstable();
    per_node(own.identities.len(), |node| {
        let mut shares = [0.0; BINS];
        simd::vectorized(
            #[inline(always)]
            || {
                for &drawn in &sample {
                    shares[bin(own, node, other, drawn)] += 1.0 / SAMPLE as f32;
                }
            },
        );
        // Equal rows can be too rare for a sample, so they are counted.
        let identity = own.identities[node];
        let equal = identities.partition_point(|&id| id <= identity)
            - identities.partition_point(|&id| id < identity);
        shares[0] = equal as f32 / known.len().max(1) as f32;
        shares
    })
}

/// `seen / expected`, with neighbouring bins pooled until the ratio never rises.
fn falling_ratios(seen: &[f32; BINS], expected: &[f32; BINS]) -> [f32; BINS] {
    let mut pools: Vec<(f32, f32, usize)> = Vec::new();
    for bin in 0..BINS {
        let mut pool = (seen[bin], expected[bin], bin);
        while let Some(last) = pools.pop_if(|last| last.0 / last.1 < pool.0 / pool.1) {
            pool = (pool.0 + last.0, pool.1 + last.1, last.2);
        }
        pools.push(pool);
    }
    let mut ratios = [0.0; BINS];
    pools.iter().for_each(|&(seen, expected, first)| ratios[first..].fill(seen / expected));
    ratios
}
