//! What two nodes' vectors say about their being the same.

mod points;
mod seeds;

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{ComparedColumns, Features, Findings, LevelWorth, Matrix, Side};
use graphmate_linalg::{elementwise, simd};
use graphmate_link::falling_ratios;
use graphmate_link::vectors::{self, LEVELS};

use self::points::Points;
use super::{Evidence, Example, Identity, Seeds, Terms};
use crate::given::Given;
use crate::support::table::{Table, both_sides, per_node};

/// How many nodes of the other graph show how common each distance is for a node.
const SAMPLE: usize = 96;

/// A log-likelihood ratio for each bin of distance, learned from the beliefs. It is set against how
/// common the distance is for the two nodes, so that sharing a rare value counts for more.
#[derive(Clone)]
pub(super) struct Distances<'a> {
    given: &'a Given<'a>,
    name: [String; 1],
    /// The columns that the vectors are made of, if they are.
    columns: Option<ComparedColumns>,
    /// The share of the likely pairs in each bin.
    shares: [f32; LEVELS],
    points: Arc<[Points; 2]>,
    /// For each node, the share of the other graph's nodes in each bin.
    chance: Arc<[Vec<[f32; LEVELS]>; 2]>,
    scores: [f32; LEVELS],
    /// For each node, half the log of its mean ratio over the other graph.
    norms: [Vec<f32>; 2],
    least_norms: [f32; 2],
}

pub(super) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    if let Some(features) = given.problem.features() {
        named(given, "features", features).add_to(terms);
    }
}

pub(super) fn named<'a>(given: &'a Given<'a>, name: &str, features: [&Features; 2]) -> Distances<'a> {
    let points = Arc::new(both_sides(|side| Points::new(features[side])));
    let chance = Arc::new(both_sides(|side| chance(&points[side], &points[side.other()])));
    let norms = given.sizes.map(|size| vec![0.0; size]);
    Distances {
        given,
        name: [name.into()],
        columns: None,
        shares: [0.0; LEVELS],
        points,
        chance,
        scores: [0.0; LEVELS],
        norms,
        least_norms: [0.0; 2],
    }
}

impl<'a> Distances<'a> {
    pub(super) fn of_columns(self, columns: ComparedColumns) -> Self {
        Self { columns: Some(columns), ..self }
    }

    pub(super) fn add_to(self, terms: &mut Terms<'a>) {
        terms.seeds.push(Arc::new(self.clone()));
        terms.evidence.push(Box::new(self));
    }

    #[inline(always)]
    fn is_known(&self, source: usize, target: usize) -> bool {
        !self.points[Source].is_blank(source) && !self.points[Target].is_blank(target)
    }
}

impl<'a> Evidence<'a> for Distances<'a> {
    fn parts(&self) -> &[String] {
        &self.name
    }

    fn score(&self, source: u32, target: u32, bar: f32) -> f32 {
        let (source, target) = (source as usize, target as usize);
        if !self.is_known(source, target) {
            return 0.0;
        }
        let [a, b] = &*self.points;
        let norm = self.norms[Source][source] + self.norms[Target][target];
        let at_most = self.scores[usize::from(a.identities[source] != b.identities[target])] - norm;
        if at_most <= bar { at_most } else { self.scores[bin(a, source, b, target)] - norm }
    }

    fn report(&self, findings: &mut Findings) {
        let level = |bin: usize| LevelWorth {
            name: vectors::level_name(bin),
            share: self.shares[bin],
            worth: self.scores[bin],
        };
        let levels =
            (0..LEVELS).filter(|&bin| self.shares[bin] >= 0.005 || bin % (LEVELS - 1) == 0).map(level);
        findings.columns.extend(
            self.columns.clone().map(|columns| ComparedColumns { levels: levels.collect(), ..columns }),
        );
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        let has_equal = self.chance[side][node as usize][0] > 0.0;
        let score = self.scores[usize::from(!has_equal)];
        (score - self.norms[side][node as usize] - self.least_norms[side.other()]).max(0.0)
    }

    fn learn(&mut self, examples: &[Example]) {
        let (mut seen, mut expected) = ([0.05f32; LEVELS], [0.05f32; LEVELS]);
        for &Example { source, target, weight, .. } in examples {
            let (source, target) = (source as usize, target as usize);
            if self.is_known(source, target) {
                seen[bin(&self.points[Source], source, &self.points[Target], target)] += weight;
                simd::add_scaled(&mut expected, weight / 2.0, &self.chance[Source][source]);
                simd::add_scaled(&mut expected, weight / 2.0, &self.chance[Target][target]);
            }
        }
        self.shares = seen.map(|count| count / seen.iter().sum::<f32>());
        let ratios = falling_ratios(&seen, &expected);
        let ratios: [f32; LEVELS] = std::array::from_fn(|bin| ratios[bin].max(self.given.tuning.least_ratio));
        self.scores = ratios.map(f32::ln);
        self.norms = both_sides(|side| {
            // A node's counterpart is always there to be drawn, even if the sample missed it.
            let least = ratios[0] / self.chance[side.other()].len() as f32;
            let mean = |shares: &[f32; LEVELS]| simd::dot(shares, &ratios).max(least).sqrt();
            let mut norms: Vec<f32> = self.chance[side].iter().map(mean).collect();
            elementwise::ln(&mut norms);
            norms
        });
        self.least_norms = self.norms.each_ref().map(|norms| norms.iter().copied().fold(f32::MAX, f32::min));
    }

    /// Weighs each column by how much better it agrees within the pairs than by chance.
    fn refine(&mut self, pairs: &[(u32, u32)]) {
        if let Some(scales) = Points::column_scales(&self.points, pairs) {
            Arc::make_mut(&mut self.points).iter_mut().for_each(|points| points.rescale(&scales));
            self.chance = Arc::new(both_sides(|side| chance(&self.points[side], &self.points[side.other()])));
        }
    }
}

impl Identity for Distances<'_> {
    fn identity(&self, side: Side, node: u32) -> u64 {
        self.points[side].identities[node as usize]
    }
}

impl Seeds for Distances<'_> {
    fn pairs(&self) -> Option<Table> {
        seeds::standing_out(self.given, &self.points)
    }

    fn vectors(&self, side: Side) -> Option<&Matrix> {
        Some(&self.points[side].vectors)
    }
}

#[inline(always)]
fn bin(a: &Points, in_a: usize, b: &Points, in_b: usize) -> usize {
    if a.identities[in_a] == b.identities[in_b] {
        return 0;
    }
    vectors::level(a.distance(in_a, b, in_b))
}

/// For each of the `own` nodes, the share of the `other` nodes in each bin.
fn chance(own: &Points, other: &Points) -> Vec<[f32; LEVELS]> {
    let known: Vec<usize> = (0..other.identities.len()).filter(|&node| !other.is_blank(node)).collect();
    let sample: Vec<usize> =
        (0..SAMPLE).filter_map(|at| known.get(at * known.len() / SAMPLE).copied()).collect();
    let mut identities: Vec<u64> = known.iter().map(|&node| other.identities[node]).collect();
    identities.sort_unstable();
    per_node(own.identities.len(), |node| {
        let mut shares = [0.0; LEVELS];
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
