//! The problem, and all that is learned about how its two graphs relate.

use graphmate_graph::Graph;

use super::degrees::DegreeTerm;
use super::edges::{EdgeTerm, Pairs};
use super::features::FeatureTerm;
use super::prior;
use super::table::{NOBODY, Table, both_sides, per_node, value};
use graphmate_problem::Problem;

/// The degree and feature terms are learned from the hubs and about this many other source nodes.
const PAIR_SAMPLE: usize = 8_000;
/// The hubs all count, since they are few and each has a degree of its own.
const HUBS: usize = 2_000;
/// The edge term is learned from about this many source nodes.
const EDGE_SAMPLE: usize = 600;
/// A node with this many unconnected neighbours teaches in full about features.
const WIDE_SPREAD: f32 = 16.0;
/// However few they have, all nodes together teach as much as this many of those.
const LEAST_TEACHERS: f32 = 20.0;
/// A belief under this teaches too little to be worth the time.
const LEAST_LESSON: f32 = 0.02;

pub(super) struct Model<'a> {
    pub(super) graphs: [&'a Graph; 2],
    pub(super) sizes: [usize; 2],
    /// How many nodes have an edge, or 1. Isolated nodes come last, and no measure of structure counts them.
    pub(super) joined: [usize; 2],
    /// How many nodes the input says anything about.
    pub(super) in_play: [f32; 2],
    /// The log odds against a pair that is drawn at random.
    pub(super) log_size: f32,
    /// Each node's anchored partner, or `NOBODY`.
    pub(super) anchors: [Vec<u32>; 2],
    pub(super) triangles: [Vec<u64>; 2],
    /// The share of each node's pairs of neighbours that are joined.
    pub(super) clustering: [Vec<f32>; 2],
    pub(super) prior: Option<Table>,
    pub(super) degrees: DegreeTerm,
    pub(super) features: Option<FeatureTerm>,
    pub(super) edges: EdgeTerm,
}

impl<'a> Model<'a> {
    pub(super) fn new(problem: &'a Problem<'a>) -> Self {
        let (graphs, sizes) = (problem.graphs(), problem.sizes());
        let mut anchors = sizes.map(|size| vec![NOBODY; size]);
        for &(source, target) in problem.anchors() {
            (anchors[0][source as usize], anchors[1][target as usize]) = (target, source);
        }
        let joined =
            graphs.map(|graph| graph.nodes().rfind(|&node| graph.degree(node) > 0).unwrap_or(0) as usize + 1);
        let is_bare = problem.features().is_none() && problem.prior().is_none();
        let in_play = if is_bare { joined } else { sizes }.map(|count| count as f32);
        let triangles = both_sides(|side| graphs[side].triangles());
        let clustering = both_sides(|side| {
            per_node(sizes[side], |node| {
                let degree = graphs[side].degree(node as u32) as f32;
                2.0 * triangles[side][node] as f32 / (degree * (degree - 1.0)).max(1.0)
            })
        });
        Self {
            graphs,
            sizes,
            joined,
            in_play,
            log_size: in_play[0].max(in_play[1]).ln(),
            anchors,
            triangles,
            clustering,
            prior: problem.prior().map(prior::scores),
            degrees: DegreeTerm::new(graphs),
            features: problem.features().map(FeatureTerm::new),
            edges: EdgeTerm::new(graphs),
        }
    }

    /// The number of nodes in play in the smaller graph.
    pub(super) fn smaller_size(&self) -> f32 {
        self.in_play[0].min(self.in_play[1])
    }

    /// Fits the terms to the beliefs, of which each node holds `mass`.
    pub(super) fn learn(&mut self, beliefs: &Table, mass: &[Vec<f32>; 2], with_edges: bool) {
        let voiced: Vec<u32> =
            self.graphs[0].nodes().filter(|&node| mass[0][node as usize] > LEAST_LESSON).collect();
        let (hubs, others) = voiced.split_at(voiced.len().min(HUBS));
        let step = others.len().div_ceil(PAIR_SAMPLE).max(1);
        let others = others.iter().step_by(step).map(|&node| (node, step as f32));
        let pairs = hubs.iter().map(|&node| (node, 1.0)).chain(others).flat_map(|(source, weight)| {
            let likely = beliefs.row(source as usize).iter().filter(|entry| entry.1 > LEAST_LESSON);
            likely.map(move |&(target, belief)| (source, target, weight * belief * belief))
        });
        let least_credit = if self.edges.is_detailed() { LEAST_TEACHERS / voiced.len() as f32 } else { 1.0 };
        let nodes = || {
            self.degrees.learn(pairs.clone());
            if let Some(features) = &mut self.features {
                // Leftover nodes in a close-knit group get paired with each other and would teach that features
                // often differ. A node with many unconnected neighbours has no such stand-in.
                let (graph, clustering) = (self.graphs[0], &self.clustering[0]);
                let spread = |node: u32| graph.degree(node) as f32 * (1.0 - clustering[node as usize]);
                let credit = |node: u32| (spread(node) / WIDE_SPREAD).powi(3).max(least_credit).min(1.0);
                features.learn(
                    pairs.clone().map(|(source, target, weight)| (source, target, weight * credit(source))),
                );
            }
        };
        let edges = || {
            if with_edges {
                let sample = voiced.iter().copied().step_by(voiced.len().div_ceil(EDGE_SAMPLE).max(1));
                self.edges.learn(Pairs { graphs: self.graphs, beliefs, mass }, sample);
            }
        };
        rayon::join(nodes, edges);
    }

    /// The log-likelihood ratio of a pair from all but its neighbours.
    #[inline(always)]
    pub(super) fn own_evidence(&self, source: u32, target: u32) -> f32 {
        let prior = self.prior.as_ref().map_or(0.0, |prior| value(prior.row(source as usize), target));
        let features = self.features.as_ref().map_or(0.0, |term| term.score(source, target, f32::MIN));
        prior + features + self.degrees.score(source, target)
    }
}
