//! What two nodes' self-loops say about their being the same.

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Side};

use super::{Evidence, Example, Identity, Terms};
use crate::given::Given;
use crate::support::ratios::ByLevels;

/// No loop, a light one, and a heavy one.
const LEVELS: usize = 3;

/// A log-likelihood ratio for each two levels.
#[derive(Clone)]
struct Loops {
    levels: Arc<[Vec<u8>; 2]>,
    scores: ByLevels,
    pseudo_count: f32,
}

pub(super) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    if given.graphs.iter().all(|graph| !graph.loops().is_empty()) {
        let weighted = given.graphs.iter().all(|graph| graph.is_weighted());
        let levels = Arc::new(given.graphs.map(|graph| levels(graph, weighted)));
        terms.evidence.push(Box::new(Loops {
            levels,
            scores: ByLevels::filled(LEVELS, 0.0),
            pseudo_count: given.tuning.pseudo_count,
        }));
    }
}

/// A loop is heavy if it is above the median of its graph, so that the scales need not agree.
fn levels(graph: &Graph, weighted: bool) -> Vec<u8> {
    let mut weights: Vec<f32> = graph.loops().iter().map(|found| found.1).collect();
    let median = *weights.select_nth_unstable_by(graph.loops().len() / 2, f32::total_cmp).1;
    let mut levels = vec![0; graph.node_count()];
    for &(node, weight) in graph.loops() {
        levels[node as usize] = 1 + u8::from(weighted && weight > median);
    }
    levels
}

impl Loops {
    #[inline]
    fn cell(&self, source: u32, target: u32) -> [usize; 2] {
        [self.levels[Source][source as usize], self.levels[Target][target as usize]].map(usize::from)
    }
}

impl Evidence<'_> for Loops {
    fn score(&self, source: u32, target: u32, _: f32) -> f32 {
        self.scores[self.cell(source, target)]
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        let own = u32::from(self.levels[side][node as usize]);
        (0..LEVELS as u32)
            .map(|other| self.scores[side.pair(own, other).map(|level| level as usize)])
            .fold(0.0, f32::max)
    }

    fn learn(&mut self, examples: &[Example]) {
        let mut counts = ByLevels::filled(LEVELS, 0.0);
        examples
            .iter()
            .for_each(|example| counts[self.cell(example.source, example.target)] += example.weight);
        self.scores = counts.into_ratios(self.pseudo_count).map(f32::ln);
    }
}

impl Identity for Loops {
    fn identity(&self, side: Side, node: u32) -> u64 {
        self.levels[side][node as usize].into()
    }
}
