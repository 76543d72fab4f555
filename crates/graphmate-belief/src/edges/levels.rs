//! What two edges' weights and triangles say about their being the same.

use std::sync::OnceLock;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Rows, Side};

use super::classes::Classes;
use super::lessons::Lesson;
use super::severities::Severity;
use crate::support::ratios::ByLevels;
use crate::support::table::both_sides;
use crate::tuning::Tuning;

/// An edge has one of this many levels of weight, and of triangles.
const LEVELS: usize = 16;

/// A level for each entry of each graph's neighbour rows.
pub(crate) type Levels = [Vec<u8>; 2];

/// All that tells one edge from another.
pub(crate) struct EdgeLevels<'a> {
    graphs: [&'a Graph; 2],
    weights: Vec<Levels>,
    triangles: OnceLock<Levels>,
    classes: Option<[Classes; 2]>,
}

impl<'a> EdgeLevels<'a> {
    pub(crate) fn new(graphs: [&'a Graph; 2], tuning: &Tuning) -> Self {
        let all = |has: fn(&Graph) -> bool| graphs.iter().all(|graph| has(graph) && graph.edge_count() > 0);
        let ranks = usize::from(all(Graph::is_weighted))
            << usize::from(all(|graph| graph.typed_edge_count() > graph.edge_count()));
        let weights = (0..ranks).map(|rank| both_sides(|side| weight_levels(graphs[side], rank))).collect();
        let is_labelled = all(|_| true) && graphs.iter().any(|graph| !graph.is_plain());
        let classes = is_labelled.then(|| both_sides(|side| Classes::new(graphs[side], tuning)));
        Self { graphs, weights, triangles: OnceLock::new(), classes }
    }

    /// If both graphs have weights, the levels of the strongest edge between two nodes, and maybe of the next.
    pub(crate) fn of_weights(&self) -> &[Levels] {
        &self.weights
    }

    /// The classes, if a graph has directions, types or signs.
    pub(crate) fn classes(&self) -> Option<&[Classes; 2]> {
        self.classes.as_ref()
    }

    pub(super) fn of_triangles(&self) -> &Levels {
        self.triangles.get_or_init(|| both_sides(|side| triangle_levels(self.graphs[side])))
    }
}

/// Something that each edge has a level of, and how much likelier than by chance two levels are to meet
/// in a conserved edge.
#[derive(Clone)]
pub(super) struct Measure<'a> {
    levels: [&'a [u8]; 2],
    /// The ratios count to this power.
    power: f32,
    ratios: ByLevels,
    /// For each two levels and each side, that ratio times the side's [`odds`](Self::odds).
    factors: Box<[[[f32; 2]; LEVELS]; LEVELS]>,
    severities: [Vec<Severity>; 2],
}

impl<'a> Measure<'a> {
    pub(super) fn new(levels: &'a Levels, power: f32) -> Self {
        Self {
            levels: [&levels[Source], &levels[Target]],
            power,
            ratios: ByLevels::filled(LEVELS, 1.0),
            factors: Box::new([[[1.0; 2]; LEVELS]; LEVELS]),
            severities: [(); 2].map(|()| vec![Severity::USUAL; LEVELS]),
        }
    }

    #[inline(always)]
    fn cell(&self, [source, target]: [usize; 2]) -> [usize; 2] {
        [self.levels[Source][source].into(), self.levels[Target][target].into()]
    }

    #[inline(always)]
    pub(super) fn source_level(&self, entry: usize) -> u8 {
        self.levels[Source][entry]
    }

    #[inline(always)]
    pub(super) fn ratios(&self, entries: [usize; 2]) -> [f32; 2] {
        let [source, target] = self.cell(entries);
        self.factors[source % LEVELS][target % LEVELS]
    }

    /// The odds that an edge is conserved, over those of any edge.
    #[inline(always)]
    pub(super) fn odds(&self, side: Side, entry: usize) -> f32 {
        self.severities[side][usize::from(self.levels[side][entry])].odds()
    }

    #[inline(always)]
    pub(super) fn extra_severity(&self, side: Side, entry: usize) -> f32 {
        self.severities[side][usize::from(self.levels[side][entry])].extra
    }

    /// Learns how the levels meet in the `conserved` edges.
    pub(super) fn learn(&mut self, conserved: &[([usize; 2], f32)], tuning: &Tuning) {
        let mut counts = ByLevels::filled(LEVELS, 0.0);
        conserved.iter().for_each(|&(entries, weight)| counts[self.cell(entries)] += weight);
        self.ratios = counts.into_ratios(tuning.pseudo_count).map(|ratio| ratio.powf(self.power));
        self.tabulate();
    }

    /// Learns how often each level is missed.
    pub(super) fn learn_severities(&mut self, lessons: &[Lesson], conserved: [f32; 2], tuning: &Tuning) {
        self.severities = Side::BOTH.map(|side| {
            let (mut kept, mut matched) = ([0.0; LEVELS], [0.0; LEVELS]);
            let level = |entry: usize| usize::from(self.levels[side][entry]);
            lessons
                .iter()
                .flat_map(|lesson| &lesson.conserved)
                .for_each(|&(entries, weight)| kept[level(entries[side])] += weight);
            lessons
                .iter()
                .flat_map(|lesson| &lesson.matched[side])
                .for_each(|&(entry, weight)| matched[level(entry)] += weight);
            Severity::of_sorts(&kept, &matched, conserved[side], tuning)
        });
        self.tabulate();
    }

    fn tabulate(&mut self) {
        for cell in (0..LEVELS).flat_map(|source| (0..LEVELS).map(move |target| [source, target])) {
            self.factors[cell[Source]][cell[Target]] =
                Side::BOTH.map(|side| self.ratios[cell] * self.severities[side][cell[side]].odds());
        }
    }
}

/// Weights count by their rank within their own graph, so that the scales need not agree.
fn weight_levels(graph: &Graph, rank: usize) -> Vec<u8> {
    let of_entry = |entry: usize| {
        let strengths = graph.links(entry).map(|link| link.weight.abs());
        strengths.fold([0.0f32; 2], |[first, second], next| [first.max(next), second.max(first.min(next))])
            [rank]
    };
    let weights = || (0..2 * graph.edge_count()).map(of_entry);
    let mut sorted: Vec<f32> = weights().step_by(graph.edge_count().div_ceil(1 << 16)).collect();
    sorted.sort_unstable_by(f32::total_cmp);
    let ends: Vec<f32> = (1..LEVELS).map(|level| sorted[level * sorted.len() / LEVELS]).collect();
    weights().map(|weight| ends.iter().filter(|&&end| end < weight).count() as u8).collect()
}

/// Two levels for each doubling of the number of neighbours that an edge's ends share.
fn triangle_levels(graph: &Graph) -> Vec<u8> {
    let nodes = graph.node_count();
    // Later nodes have fewer neighbours, so each edge costs the degree of its lesser end.
    let to_later = |marks: &mut Vec<bool>, node: usize, row: &mut Vec<(u32, u8)>| {
        let around = graph.neighbors(node as u32);
        around.iter().for_each(|&other| marks[other as usize] = true);
        for &later in around.iter().filter(|&&other| other as usize > node) {
            let shared = graph.neighbors(later).iter().filter(|&&third| marks[third as usize]).count();
            row.push((later, (shared as u64 + 1).pow(2).ilog2().min(LEVELS as u32 - 1) as u8));
        }
        around.iter().for_each(|&other| marks[other as usize] = false);
    };
    let to_later = Rows::build_with(nodes, || vec![false; nodes], to_later);
    let to_earlier = to_later.transposed(nodes);
    let both = to_earlier.iter().zip(to_later.iter());
    both.flat_map(|(earlier, later)| earlier.iter().chain(later).map(|entry| entry.1)).collect()
}

#[cfg(test)]
mod tests {
    use graphmate_graph::generate;

    use super::*;

    #[test]
    fn triangle_levels_follow_the_shared_neighbors_of_each_edge() {
        let graph = generate::chung_lu(300, 30.0, 2.3, 1).unwrap();
        let level = |(a, b): (u32, u32)| {
            let shared = graph.nodes().filter(|&third| graph.has_edge(a, third) && graph.has_edge(b, third));
            ((2.0 * (shared.count() as f64 + 1.0).log2()) as u8).min(15)
        };
        assert_eq!(triangle_levels(&graph), graph.neighbor_rows().entries().map(level).collect::<Vec<_>>());
    }
}
