//! What two nodes' degrees say about their being the same.

use std::sync::Arc;

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};

use super::{Evidence, Example, Identity, Terms};
use crate::given::Given;
use crate::learned::Learned;
use crate::support::ratios::ByLevels;
use crate::support::table::per_node;
use crate::tuning::Tuning;

const NAME: &str = "degrees";

/// A log-likelihood ratio for each pair of levels of degree, three to each doubling.
#[derive(Clone)]
struct Degrees<'a> {
    tuning: &'a Tuning,
    levels: Arc<[Vec<u8>; 2]>,
    scores: ByLevels,
    /// The highest score of each level of each side.
    highest: [Vec<f32>; 2],
}

pub(super) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    let level = |degree: usize| (degree as u128 + 1).pow(3).ilog2() as u8;
    let levels =
        given.graphs.map(|graph| per_node(graph.node_count(), |node| level(graph.degree(node as u32))));
    let used = usize::from(levels[Source][0].max(levels[Target][0])) + 1;
    let (scores, highest) = (ByLevels::filled(used, 0.0), [vec![0.0; used], vec![0.0; used]]);
    terms.evidence.push(Box::new(Degrees {
        tuning: given.tuning,
        levels: Arc::new(levels),
        scores,
        highest,
    }));
}

impl Degrees<'_> {
    fn find_highest(&mut self) {
        for (side, highest) in self.highest.iter_mut().enumerate() {
            highest.fill(0.0);
            self.scores
                .cells()
                .for_each(|cell| highest[cell[side]] = highest[cell[side]].max(self.scores[cell]));
        }
    }

    #[inline]
    fn level(&self, side: Side, node: u32) -> usize {
        self.levels[side][node as usize].into()
    }
}

impl<'a> Evidence<'a> for Degrees<'a> {
    fn score(&self, source: u32, target: u32, _: f32) -> f32 {
        self.scores[[self.level(Source, source), self.level(Target, target)]]
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        self.highest[side][self.level(side, node)]
    }

    fn learn(&mut self, examples: &[Example]) {
        let Tuning { degree_share, degree_pseudo_count, .. } = *self.tuning;
        let mut counts = self.scores.clone().map(|_| 0.0);
        for example in examples {
            counts[[self.level(Source, example.source), self.level(Target, example.target)]] +=
                example.weight;
        }
        let ratios = counts.smoothed().into_ratios(degree_pseudo_count);
        self.scores = ratios.map(|ratio| degree_share * ratio.ln());
        self.find_highest();
    }

    fn record(&self, learned: &mut Learned) {
        learned.evidence.insert(NAME.into(), self.scores.cells().map(|cell| self.scores[cell]).collect());
    }

    fn recall(&mut self, learned: &Learned) {
        let scores = learned.evidence.get(NAME).map_or(&[][..], Vec::as_slice);
        let levels = scores.len().isqrt();
        for cell in self.scores.cells().filter(|cell| cell.iter().all(|&level| level < levels)) {
            self.scores[cell] = scores[cell[Source] * levels + cell[Target]];
        }
        self.find_highest();
    }
}

impl Identity for Degrees<'_> {
    fn identity(&self, side: Side, node: u32) -> u64 {
        self.level(side, node) as u64
    }
}
