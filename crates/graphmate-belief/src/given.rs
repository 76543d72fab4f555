//! The problem, with what is computed from it once.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cardinality, Graph, Side};
use graphmate_linalg::Sinkhorn;
use graphmate_problem::{InputKind, Problem};

use crate::edges::levels::EdgeLevels;
use crate::names::TellingNames;
use crate::support::table::{NOBODY, Table, both_sides, per_node};
use crate::tuning::Tuning;

/// All that no attempt changes. Nodes are numbered by falling degree.
pub(crate) struct Given<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) tuning: &'a Tuning,
    pub(crate) graphs: [&'a Graph; 2],
    pub(crate) sizes: [usize; 2],
    /// How many nodes have an edge, or 1. Isolated nodes come last, and no measure of structure counts them.
    pub(crate) joined: [usize; 2],
    /// Whether nothing is known of the nodes but their edges, and rules on which may be matched.
    pub(crate) is_bare: bool,
    /// How many nodes the input says anything about.
    pub(crate) in_play: [f32; 2],
    /// The log odds against a pair that is drawn at random.
    pub(crate) log_size: f32,
    /// How many source nodes a target can have.
    pub(crate) capacity: f32,
    pub(crate) anchors: Partners,
    pub(crate) names: Option<TellingNames<'a>>,
    pub(crate) levels: EdgeLevels<'a>,
    pub(crate) triangles: [Vec<u64>; 2],
    /// The share of each node's pairs of neighbours that are joined.
    pub(crate) clustering: [Vec<f32>; 2],
}

impl<'a> Given<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, tuning: &'a Tuning) -> Self {
        let (graphs, sizes) = (problem.graphs(), problem.sizes());
        let joined =
            graphs.map(|graph| graph.nodes().rfind(|&node| graph.degree(node) > 0).unwrap_or(0) as usize + 1);
        let names = TellingNames::new(problem);
        let is_bare = ![InputKind::Fields, InputKind::Features, InputKind::Prior, InputKind::Text]
            .into_iter()
            .any(|input| problem.has(input))
            && names.is_none();
        let in_play = if is_bare { joined } else { sizes }.map(|count| count as f32);
        let triangles = both_sides(|side| graphs[side].triangles());
        let clustering = both_sides(|side| {
            per_node(sizes[side], |node| {
                let degree = graphs[side].degree(node as u32) as f32;
                2.0 * triangles[side][node] as f32 / (degree * (degree - 1.0)).max(1.0)
            })
        });
        Self {
            problem,
            tuning,
            graphs,
            sizes,
            joined,
            is_bare,
            in_play,
            log_size: in_play[Source].max(in_play[Target]).ln(),
            capacity: match problem.cardinality() {
                Cardinality::OneToOne => 1.0,
                Cardinality::ManyToOne => f32::INFINITY,
            },
            anchors: Partners::new(sizes, problem.anchors().iter().copied()),
            names,
            levels: EdgeLevels::new(graphs, tuning),
            triangles,
            clustering,
        }
    }

    pub(crate) fn is_one_to_one(&self) -> bool {
        self.capacity == 1.0
    }

    /// How many candidates of each node the matching chooses among.
    pub(crate) fn list_length(&self) -> usize {
        self.tuning.candidates.min(self.sizes[Target])
    }

    /// The most pairs that the nodes in play can form.
    pub(crate) fn smaller_size(&self) -> f32 {
        self.in_play[Source].min(self.capacity * self.in_play[Target])
    }

    /// Turns log odds into beliefs in which no node has more partners than it may. Updates the targets'
    /// `prices`, and returns the sources'. Nodes may stand for classes of these `sizes`.
    pub(crate) fn balance(
        &self,
        log_odds: &mut Table,
        sizes: Option<&[Vec<u32>; 2]>,
        sharpness: f32,
        prices: &mut [f32],
    ) -> Vec<f32> {
        let sinkhorn = Sinkhorn { sweeps: self.tuning.sweeps, sharpness };
        match sizes.filter(|_| self.is_one_to_one()) {
            Some([rows, columns]) => sinkhorn.balance_classes([rows, columns], log_odds, prices),
            None => sinkhorn.balance_up_to(self.capacity, log_odds, prices),
        }
    }
}

/// Pairs, as each node's partner or `NOBODY`. A target with several has the last.
#[derive(Clone)]
pub(crate) struct Partners([Vec<u32>; 2]);

impl Partners {
    pub(crate) fn new(sizes: [usize; 2], pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut partners = sizes.map(|size| vec![NOBODY; size]);
        for (source, target) in pairs {
            (partners[Source][source as usize], partners[Target][target as usize]) = (target, source);
        }
        Self(partners)
    }

    #[inline]
    pub(crate) fn of(&self, side: Side) -> &[u32] {
        &self.0[side]
    }

    #[inline]
    pub(crate) fn has(&self, side: Side, node: usize) -> bool {
        self.0[side][node] != NOBODY
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..).zip(self.0[Source].iter().copied()).filter(|&(_, target)| target != NOBODY)
    }
}
