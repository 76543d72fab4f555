//! What edges say: how often they are conserved, overall and at each node.

use graphmate_graph::Graph;

use super::edge_classes::{self, ByLevels, Class};
use super::table::{Table, best, per_node};

/// The range of the share of conserved edges. At 1, a single missing edge would rule a pair out.
const CONSERVED: (f32, f32) = (0.1, 0.998);
/// How many of a node's edges are looked at when learning.
const EDGES_SEEN: usize = 128;
/// A pair has habits of its own from this belief, and if one of its nodes has this degree.
const HABITS_FROM: (f32, usize) = (0.3, 8);
/// Sets how many edges it takes to move a node's share halfway from its graph's: 8 at a share of one half.
const INERTIA: f32 = 2.0;

pub(super) struct EdgeTerm {
    /// For each side, the share of its edges between matched nodes that the other side has too.
    pub(super) conserved: [f32; 2],
    /// Once the term is detailed, how each node's pair departs from those shares.
    habits: Option<[Vec<Habit>; 2]>,
    /// The class of each entry of each graph's neighbour rows, if edges differ in weight or detail.
    pub(super) classes: Option<[Vec<Class>; 2]>,
    pub(super) ratios: ByLevels,
}

/// The shares of a node's and of its partner's edges that are conserved, each divided by that of its graph.
#[derive(Clone, Copy)]
pub(super) struct Habit {
    pub(super) own: f32,
    pub(super) partner: f32,
}

const USUAL: Habit = Habit { own: 1.0, partner: 1.0 };

/// The edges of a source node and of its best partner.
#[derive(Clone, Copy)]
struct Census {
    target: u32,
    belief: f32,
    /// For each side, the edges that lead to a matched node.
    matched: [f32; 2],
    kept: f32,
}

/// What a census is taken from.
#[derive(Clone, Copy)]
pub(super) struct Pairs<'a> {
    pub(super) graphs: [&'a Graph; 2],
    pub(super) beliefs: &'a Table,
    /// Each node's belief that it has a counterpart.
    pub(super) mass: &'a [Vec<f32>; 2],
}

impl Pairs<'_> {
    /// Calls `conserved(the edge's place at the source, at the target, belief)` for the edges looked at.
    /// A hub is looked at in part, and counts for that part alone.
    #[inline]
    fn census(&self, source: u32, mut conserved: impl FnMut(usize, usize, f32)) -> Census {
        let (target, belief) = best(self.beliefs.row(source as usize));
        let around = [self.graphs[0].neighbors(source), self.graphs[1].neighbors(target)];
        let steps = around.map(|around| around.len().div_ceil(EDGES_SEEN).max(1));
        let scales = steps.map(|step| step as f32 / steps[0].max(steps[1]) as f32);
        let matched = [0, 1].map(|side| {
            let seen = around[side].iter().step_by(steps[side]).map(|&node| self.mass[side][node as usize]);
            scales[side] * seen.sum::<f32>()
        });
        let mut kept = 0.0;
        for (at, &neighbor) in around[0].iter().enumerate().step_by(steps[0]) {
            for &(partner, belief) in self.beliefs.row(neighbor as usize) {
                if let Ok(other_at) = around[1].binary_search(&partner) {
                    kept += scales[0] * belief;
                    conserved(at, other_at, belief);
                }
            }
        }
        Census { target, belief, matched, kept }
    }
}

impl EdgeTerm {
    pub(super) fn new(graphs: [&Graph; 2]) -> Self {
        let classes = edge_classes::by_weight(graphs);
        Self { conserved: [0.5; 2], habits: None, classes, ratios: ByLevels::filled(1.0) }
    }

    /// From now on, also learns from triangles and about single nodes. Easy pairs do without.
    pub(super) fn add_detail(&mut self, graphs: [&Graph; 2]) {
        if !self.is_detailed() {
            self.habits = Some(graphs.map(|graph| vec![USUAL; graph.node_count()]));
            self.classes = Some(edge_classes::by_triangles(graphs, self.classes.as_ref()));
        }
    }

    pub(super) fn is_detailed(&self) -> bool {
        self.habits.is_some()
    }

    #[inline]
    pub(super) fn habit(&self, side: usize, node: usize) -> Habit {
        self.habits.as_ref().map_or(USUAL, |habits| habits[side][node])
    }

    /// Whether so few edges are conserved that they say nothing.
    pub(super) fn is_silent(&self) -> bool {
        self.conserved.iter().all(|&share| share < 1.5 * CONSERVED.0)
    }

    /// Forgets what was learned.
    pub(super) fn forget(&mut self) {
        (self.conserved, self.ratios) = ([0.5; 2], ByLevels::filled(1.0));
        self.habits.iter_mut().flatten().for_each(|habits| habits.fill(USUAL));
    }

    /// Learns from the edges of a `sample` of the source nodes that have beliefs.
    pub(super) fn learn(&mut self, pairs: Pairs<'_>, sample: impl Iterator<Item = u32>) {
        let (mut kept, mut matched, mut counts) = (0.0, [0.0; 2], ByLevels::filled(0.0));
        for source in sample {
            let (target, sureness) = best(pairs.beliefs.row(source as usize));
            let weight = sureness * sureness;
            let classes = self.classes.as_ref().map(|classes| {
                let edges = |side: usize, node: u32| pairs.graphs[side].neighbor_rows().span(node as usize);
                [&classes[0][edges(0, source)], &classes[1][edges(1, target)]]
            });
            let census = pairs.census(source, |at, other_at, belief| {
                if let Some([own, other]) = classes {
                    counts.count(own[at], other[other_at], weight * belief * belief);
                }
            });
            kept += weight * census.kept;
            matched = [0, 1].map(|side| matched[side] + weight * census.matched[side]);
        }
        self.conserved =
            matched.map(|matched| ((kept + 1.0) / (matched + 2.0)).clamp(CONSERVED.0, CONSERVED.1));
        if self.classes.is_some() {
            self.ratios = counts.into_ratios();
        }
        self.learn_habits(pairs);
    }

    /// An account can be busy on one network and idle on the other, and a wrong pair conserves little.
    /// Missing such a neighbour says little against a pair.
    fn learn_habits(&mut self, pairs: Pairs<'_>) {
        let Some(habits) = &mut self.habits else { return };
        let censuses = per_node(pairs.beliefs.len(), |source| {
            let (target, belief) = best(pairs.beliefs.row(source));
            let degree = || pairs.graphs[0].degree(source as u32).max(pairs.graphs[1].degree(target));
            (belief > HABITS_FROM.0 && degree() >= HABITS_FROM.1)
                .then(|| pairs.census(source as u32, |_, _, _| ()))
        });
        habits.iter_mut().for_each(|habits| habits.fill(USUAL));
        let mut strongest = vec![0.0; habits[1].len()];
        for (source, census) in censuses.iter().enumerate() {
            let Some(Census { target, belief, matched, kept }) = *census else { continue };
            let [own, partner] = [0, 1].map(|side| {
                let usual = self.conserved[side];
                let inertia = INERTIA / (usual * (1.0 - usual));
                ((kept + inertia * usual) / (matched[side] + inertia)).min(CONSERVED.1) / usual
            });
            habits[0][source] = Habit { own, partner };
            if belief > strongest[target as usize] {
                strongest[target as usize] = belief;
                habits[1][target as usize] = Habit { own: partner, partner: own };
            }
        }
    }
}
