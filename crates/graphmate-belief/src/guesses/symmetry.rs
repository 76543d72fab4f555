//! Which nodes the input cannot tell apart.

use std::sync::Arc;

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::random::hash;

use super::colors::Colors;
use super::twins::{TwinClasses, Twins};
use crate::edges::classes::Classes;
use crate::given::{Given, Partners};
use crate::support::table::{NOBODY, both_sides, per_node};
use crate::terms::Terms;

/// What the colours of both graphs say.
pub(crate) struct Symmetry {
    /// For each node, how many nodes of its own graph, itself included, the input cannot tell from it.
    peers: [Vec<u32>; 2],
    /// Nodes of one graph and one colour are such peers.
    pub(crate) colors: [Vec<u64>; 2],
    /// The peers that also have the same neighbours.
    pub(crate) twins: Arc<Twins>,
    /// For each source node, a target of its colour that no other has, or `NOBODY`.
    pub(crate) alike: Vec<u32>,
    /// Whether the input is the same for both graphs, as far as colours can tell.
    pub(crate) identical: bool,
    /// The anchors and, in identical graphs, the pairs that have a colour to themselves.
    pub(crate) fixed: Partners,
}

impl Symmetry {
    pub(crate) fn new(given: &Given<'_>, terms: &Terms<'_>) -> Self {
        // Types whose names the other graph lacks tell a graph's nodes apart, but give them no colours that it shares.
        let has_own_names = given.levels.classes().is_some_and(|classes| {
            let shared = Classes::namesakes(classes).len();
            classes.iter().any(|classes| classes.names.len() > shared)
        });
        let of_edges = both_sides(|side| edge_colors(given, side, true));
        let refined = |side: Side, start: &(dyn Fn(usize) -> u64 + Sync), pairwise: bool| {
            let first = per_node(given.sizes[side], |node| {
                let terms = terms.identities().filter(|term| term.is_pairwise() == pairwise);
                terms.map(|term| term.identity(side, node as u32)).fold(start(node), hash)
            });
            let unnamed = (has_own_names && !pairwise).then(|| edge_colors(given, side, false));
            Colors::refine(given.graphs[side], first, unnamed.as_ref().unwrap_or(&of_edges[side]).as_deref())
        };
        let mut colors = both_sides(|side| {
            let start = |node: usize| {
                let anchor = match given.anchors.of(side)[node] {
                    NOBODY => NOBODY,
                    partner => [node as u32, partner][side],
                };
                hash(
                    hash(given.graphs[side].degree(node as u32) as u64, given.triangles[side][node]),
                    anchor.into(),
                )
            };
            refined(side, &start, false)
        });
        let alike = pair_off(both_sides(|side| colors[side].sorted()));
        // The same goes for what is said of pairs.
        let has_pairwise = has_own_names || terms.identities().any(|term| term.is_pairwise());
        if has_pairwise {
            colors = both_sides(|side| refined(side, &|node| colors[side].of_node[node], true));
        }
        let identical =
            !has_pairwise && given.sizes[Source] == given.sizes[Target] && !alike.contains(&NOBODY);
        // Twins need not compete for a target that takes any number.
        let twins = Arc::new(Twins(both_sides(|side| {
            if given.is_one_to_one() {
                TwinClasses::find(given.graphs[side], &colors[side], of_edges[side].as_deref())
            } else {
                TwinClasses::none(given.sizes[side])
            }
        })));
        let [mut source, target] = colors;
        let is_forced = |&(node, _): &(u32, u32)| identical && source.peers[node as usize] == 1;
        let forced = (0..).zip(alike.iter().copied()).filter(is_forced);
        let fixed = Partners::new(given.sizes, forced.chain(given.anchors.pairs()));
        if !given.is_one_to_one() {
            source.peers.fill(1);
        }
        Self {
            peers: [source.peers, target.peers],
            colors: [source.of_node, target.of_node],
            twins,
            alike,
            identical,
            fixed,
        }
    }

    /// How many pairs, this one included, are exactly as good as this one.
    #[inline]
    pub(crate) fn equals(&self, source: usize, target: u32) -> u32 {
        self.peers[Source][source].max(self.peers[Target][target as usize])
    }
}

/// A hash for each entry of a graph's rows, if anything tells its edges apart.
fn edge_colors(given: &Given<'_>, side: Side, with_classes: bool) -> Option<Vec<u64>> {
    let (weights, classes) = (given.levels.of_weights(), given.levels.classes().filter(|_| with_classes));
    let color = |entry: usize| {
        let class = classes.map_or(0, |classes| classes[side].name(entry));
        weights.iter().fold(class, |color, levels| hash(color, levels[side][entry].into()))
    };
    (classes.is_some() || !weights.is_empty()).then(|| per_node(2 * given.graphs[side].edge_count(), color))
}

/// Pairs off the nodes of each colour, as far as both graphs have them: each source's target, or `NOBODY`.
fn pair_off([sources, targets]: [Vec<(u64, u32)>; 2]) -> Vec<u32> {
    let (mut partners, mut targets) = (vec![NOBODY; sources.len()], targets.into_iter().peekable());
    for (color, source) in sources {
        while targets.next_if(|target| target.0 < color).is_some() {}
        if let Some((_, target)) = targets.next_if(|target| target.0 == color) {
            partners[source as usize] = target;
        }
    }
    partners
}
