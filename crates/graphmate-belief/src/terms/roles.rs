//! What the directions and types of two nodes' edges say, wherever those edges lead.

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Direction, Graph, Side};

use super::{Evidence, Example, Identity, Seeds, Terms};
use crate::edges::classes::Classes;
use crate::given::Given;
use crate::support::meetings::Meetings;
use crate::support::table::{both_sides, per_node};

/// A node's role is the commonest class among its edges. The class after the last is for nodes without any.
#[derive(Clone)]
struct Roles<'a> {
    given: &'a Given<'a>,
    of_node: Arc<[Vec<u32>; 2]>,
    /// For each role of each side, 1 over its share of the examples.
    rarities: [Vec<f32>; 2],
    meetings: Meetings,
    /// The highest score of each role of each side.
    highest: [Vec<f32>; 2],
}

pub(super) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    let Some(classes) = given.levels.classes() else { return };
    let of_node = Arc::new(both_sides(|side| {
        per_node(given.sizes[side], |node| role(given.graphs[side], &classes[side], node))
    }));
    let counts = classes.each_ref().map(|classes| classes.names.len() + 1);
    let (zeros, meetings) = (counts.map(|count| vec![0.0; count]), Meetings::new(counts, &[], 0.0, 1.0));
    let roles = Roles { given, of_node, rarities: zeros.clone(), meetings, highest: zeros };
    terms.seeds.push(Arc::new(roles.clone()));
    terms.evidence.push(Box::new(roles));
}

fn role(graph: &Graph, classes: &Classes, node: usize) -> u32 {
    let mut own: Vec<u32> =
        graph.neighbor_rows().span(node).flat_map(|entry| classes.of(entry)).copied().collect();
    own.sort_unstable();
    let standing = |equals: &&[u32]| {
        (equals.len(), classes.shares[equals[0] as usize].to_bits(), classes.names[equals[0] as usize])
    };
    own.chunk_by(|a, b| a == b).max_by_key(standing).map_or(classes.names.len() as u32, |equals| equals[0])
}

impl Roles<'_> {
    #[inline]
    fn roles(&self, pair: [u32; 2]) -> [u32; 2] {
        Side::BOTH.map(|side| self.of_node[side][pair[side] as usize])
    }

    #[inline]
    fn score_of(&self, roles: [u32; 2]) -> f32 {
        let ratios =
            self.meetings.ratios(roles, Side::BOTH.map(|side| self.rarities[side][roles[side] as usize]));
        self.given.tuning.role_share * ((ratios[Source] + ratios[Target]) / 2.0).ln()
    }
}

impl<'a> Evidence<'a> for Roles<'a> {
    fn score(&self, source: u32, target: u32, _: f32) -> f32 {
        self.score_of(self.roles([source, target]))
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        self.highest[side][self.of_node[side][node as usize] as usize]
    }

    fn learn(&mut self, examples: &[Example]) {
        let tuning = self.given.tuning;
        // An example that stands for many pairs is still one sighting.
        let sighting =
            |example: &Example| (self.roles([example.source, example.target]), example.weight.min(1.0));
        let seen: Vec<_> = examples.iter().map(sighting).collect();
        let total: f32 = seen.iter().map(|seen| seen.1).sum();
        for side in Side::BOTH {
            self.rarities[side].fill(tuning.pseudo_count);
            seen.iter().for_each(|&(roles, weight)| self.rarities[side][roles[side] as usize] += weight);
            self.rarities[side].iter_mut().for_each(|count| *count = (total / *count).max(1.0));
        }
        self.meetings = Meetings::new(
            self.rarities.each_ref().map(Vec::len),
            &seen,
            tuning.class_discount,
            tuning.pseudo_count,
        );
        self.highest.iter_mut().for_each(|highest| highest.fill(0.0));
        for (roles, _) in self.meetings.counts() {
            let score = self.score_of(roles);
            for (highest, role) in self.highest.iter_mut().zip(roles) {
                highest[role as usize] = highest[role as usize].max(score);
            }
        }
    }
}

impl Identity for Roles<'_> {
    fn identity(&self, _: Side, _: u32) -> u64 {
        // The colours already hold the classes of a node's edges.
        0
    }
}

impl Seeds for Roles<'_> {
    /// How far a node's edges point away from it, and how many classes they have. Neither needs their names.
    fn marks(&self, side: Side, node: u32, marks: &mut Vec<f32>) {
        let (given, graph) = (self.given, self.given.graphs[side]);
        let entries = graph.neighbor_rows().span(node as usize);
        if given.graphs.iter().all(|graph| graph.is_directed()) {
            let labels = || entries.clone().flat_map(|entry| graph.labels(entry));
            let count = |way: Direction| labels().filter(|label| label.direction() == way).count() as f32;
            let (out, into) = (count(Direction::Outgoing), count(Direction::Incoming));
            marks.push(given.tuning.direction_mark * (out - into) / (out + into + 4.0));
        }
        if given.graphs.iter().all(|graph| graph.relations().is_some()) {
            let mut types: Vec<u32> =
                entries.flat_map(|entry| graph.labels(entry)).map(|label| label.relation()).collect();
            types.sort_unstable();
            let squares: usize = types.chunk_by(|a, b| a == b).map(|equals| equals.len().pow(2)).sum();
            marks.push(((types.len().pow(2) + 1) as f32 / (squares + 1) as f32).ln());
        }
    }
}
