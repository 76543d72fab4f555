//! Colour refinement: which nodes the input cannot tell apart.

use graphmate_graph::{Graph, Rows};
use graphmate_linalg::prefetch;
use graphmate_linalg::random::hash;
use rayon::prelude::*;

use super::model::Model;
use super::table::{NOBODY, both_sides, per_node};

/// Refinement stops after this many times the work of one step over the whole graph.
const EFFORT: usize = 24;
/// Work that is always allowed, so that small graphs are refined to the end.
const LEAST_WORK: usize = 1 << 22;
/// A graph is regular if this share of its nodes starts with one colour.
const REGULAR: f32 = 0.7;

/// Each node's colour: a hash of as much of its surroundings as sets it apart.
struct Colors {
    of_node: Vec<u64>,
    /// How many nodes, itself included, have each node's colour.
    peers: Vec<u32>,
}

impl Colors {
    /// Refines the given colours by those of the neighbours, until that splits no class.
    fn refine(graph: &Graph, mut of_node: Vec<u64>, edge_classes: Option<&[u8]>) -> Self {
        let rows = graph.neighbor_rows();
        let mut peers = vec![1; graph.node_count()];
        let mut open: Vec<(u64, u32)> = graph.nodes().map(|node| (0, node)).collect();
        let mut work = LEAST_WORK.max(EFFORT * (rows.len() + rows.items().len()));
        let mut open_classes = 0;
        while !open.is_empty() && work > 0 {
            open.par_iter_mut().with_min_len(1024).for_each(|(color, node)| {
                let around = rows.span(*node as usize).fold(0u64, |sum, at| {
                    let class = edge_classes.map_or(0, |classes| classes[at]);
                    sum.wrapping_add(of_node[rows.items()[at] as usize].rotate_left(class.into()))
                });
                *color = hash(of_node[*node as usize], around);
            });
            work = work.saturating_sub(open.iter().map(|entry| 4 + graph.degree(entry.1)).sum());
            open.par_sort_unstable();
            let (mut classes, mut shared) = (0, 0);
            for class in open.chunk_by(|a, b| a.0 == b.0) {
                classes += 1;
                shared += usize::from(class.len() > 1);
                for &(color, node) in class {
                    (of_node[node as usize], peers[node as usize]) = (color, class.len() as u32);
                }
            }
            if classes == open_classes {
                break;
            }
            open_classes = shared;
            open.retain(|entry| peers[entry.1 as usize] > 1);
        }
        Self { of_node, peers }
    }

    /// The nodes in the order of their colours.
    fn sorted(&self) -> Vec<(u64, u32)> {
        let mut nodes: Vec<(u64, u32)> = self.of_node.iter().copied().zip(0..).collect();
        nodes.par_sort_unstable();
        nodes
    }
}

/// Whether most of the nodes with these first colours have the same one.
fn is_regular(graph: &Graph, colors: &[u64]) -> bool {
    // Nodes are in the order of their degrees, so a colour that most have is all but surely the middle one's.
    let middle = colors.len() / 2;
    let typical = colors.iter().filter(|&&color| color == colors[middle]).count();
    graph.degree(middle as u32) > 1 && typical as f32 > REGULAR * colors.len() as f32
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

/// What the colours of both graphs say.
pub(super) struct Symmetry {
    /// For each node, how many nodes of its own graph, itself included, the input cannot tell from it.
    peers: [Vec<u32>; 2],
    pub(super) target_colors: Vec<u64>,
    /// For each source node, a target of its colour that no other has, or `NOBODY`.
    pub(super) alike: Vec<u32>,
    /// Whether both graphs have the same colours equally often, as a graph and its copy do.
    pub(super) identical: bool,
    /// Whether most nodes of a graph look the same up close, as in a lattice.
    pub(super) regular: bool,
}

impl Symmetry {
    pub(super) fn new(model: &Model<'_>) -> Self {
        let mut from_prior = model.sizes.map(|size| vec![0u64; size]);
        for (source, (target, score)) in model.prior.iter().flat_map(Rows::entries) {
            for (side, own, other) in [(0, source, target), (1, target, source)] {
                let sum = &mut from_prior[side][own as usize];
                *sum = sum.wrapping_add(hash(score.to_bits().into(), other.into()));
            }
        }
        let [(source, source_is_regular), (target, target_is_regular)] = both_sides(|side| {
            let first = per_node(model.sizes[side], |node| {
                let anchor = match model.anchors[side][node] {
                    NOBODY => NOBODY,
                    partner => [node as u32, partner][side],
                };
                let features = model.features.as_ref().map_or(0, |term| term.points[side].identities[node]);
                let degree = model.graphs[side].degree(node as u32) as u64;
                [degree, model.triangles[side][node], anchor.into(), features]
                    .into_iter()
                    .fold(from_prior[side][node], hash)
            });
            let classes = model.edges.classes.as_ref().map(|classes| &classes[side][..]);
            let regular = is_regular(model.graphs[side], &first[..model.joined[side]]);
            (Colors::refine(model.graphs[side], first, classes), regular)
        });
        let alike = pair_off(both_sides(|side| [&source, &target][side].sorted()));
        let regular = source_is_regular || target_is_regular;
        let identical = model.sizes[0] == model.sizes[1] && !alike.contains(&NOBODY);
        Self { peers: [source.peers, target.peers], target_colors: target.of_node, alike, identical, regular }
    }

    /// In identical graphs, anchors the pairs that have a colour to themselves: no other partner fits.
    pub(super) fn anchor_forced_pairs(&self, model: &mut Model<'_>) {
        for (source, &target) in self.alike.iter().enumerate().filter(|_| self.identical) {
            if self.equals(source, target) == 1 {
                (model.anchors[0][source], model.anchors[1][target as usize]) = (target, source as u32);
            }
        }
    }

    /// Asks for what is known of a target.
    #[inline]
    pub(super) fn prefetch(&self, target: u32) {
        prefetch::item(&self.target_colors, target as usize);
        prefetch::item(&self.peers[1], target as usize);
    }

    /// How many pairs, this one included, are exactly as good as this one.
    #[inline]
    pub(super) fn equals(&self, source: usize, target: u32) -> u32 {
        self.peers[0][source].max(self.peers[1][target as usize])
    }
}
