//! Picks a well-conserved part of an alignment that is small enough to draw.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graphmate_graph::{Alignment, Graph, Side};
use graphmate_metrics::{ConservedEdges, MetricError};
use rayon::prelude::*;

const MOST_NODES: usize = 30;
const MOST_EDGES: usize = 80;

/// Matched pairs, and the edges between them by their places in `pairs`.
#[derive(Default)]
pub(super) struct Region {
    pub(super) pairs: Vec<[u32; 2]>,
    pub(super) edges: Vec<Joint>,
}

/// Two matches that are joined in either graph.
pub(super) struct Joint {
    pub(super) ends: [usize; 2],
    /// Whether the source and the target join them.
    pub(super) present: [bool; 2],
    /// Whether they do so alike.
    pub(super) is_conserved: bool,
}

impl Region {
    /// Starts at the match with the most conserved edges net of lost ones, and keeps adding the match
    /// with the most conserved edges into the region. It is empty if no edge is conserved.
    pub(super) fn best(alignment: &Alignment, [source, target]: [&Graph; 2]) -> Result<Self, MetricError> {
        let image = |node: u32| alignment.match_of(node).map(|found| found.target);
        let conserved = ConservedEdges::new(alignment, source, target)?;
        let merit = |node: u32| {
            let own = image(node)?;
            let kept = conserved.neighbors(node).len();
            let lost = source.degree(node) + target.degree(own) - 2 * kept;
            (kept > 0).then_some((kept as i64 - lost as i64, Reverse(node)))
        };
        let start = source.nodes().into_par_iter().filter_map(merit).max();

        let mut region = Self::default();
        let mut frontier: BTreeMap<u32, usize> = start.map(|best| (best.1.0, 0)).into_iter().collect();
        while region.pairs.len() < MOST_NODES && region.edges.len() < MOST_EDGES {
            // Among equals, a node of low degree keeps the drawing local.
            let next = frontier.iter().max_by_key(|&(&node, &links)| (links, Reverse(source.degree(node))));
            let Some((node, own)) = next.and_then(|(&node, _)| Some((node, image(node)?))) else { break };
            frontier.remove(&node);
            region.add([node, own], [source, target], conserved.neighbors(node));
            for &other in conserved
                .neighbors(node)
                .iter()
                .filter(|&&other| region.pairs.iter().all(|pair| pair[Side::Source] != other))
            {
                *frontier.entry(other).or_default() += 1;
            }
        }
        Ok(region)
    }

    fn add(&mut self, pair: [u32; 2], graphs: [&Graph; 2], conserved: &[u32]) {
        for (place, other) in self.pairs.iter().enumerate() {
            let present = Side::BOTH.map(|side| graphs[side].has_edge(pair[side], other[side]));
            if present.contains(&true) {
                let is_conserved = conserved.binary_search(&other[Side::Source]).is_ok();
                self.edges.push(Joint { ends: [place, self.pairs.len()], present, is_conserved });
            }
        }
        self.pairs.push(pair);
    }
}
