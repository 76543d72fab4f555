use graphmate_linalg::random::{Rng, rng};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};

use crate::error::check_edge_count;
use crate::generate::pair_count;
use crate::{Edge, Graph, GraphError, Names, ParameterError, Repeats};

/// Makes a damaged, shuffled copy of a graph, to test an aligner on. The default only shuffles.
///
/// Nodes are removed first. Both shares of edges are then of the edges between the remaining nodes.
/// Counts are rounded to the nearest whole number, and met exactly. Edges that join the same two nodes
/// with other types or directions count, and are removed, each on its own.
///
/// ```
/// use graphmate_graph::{Noise, generate};
///
/// let graph = generate::grid(10, 10)?;
/// let copy = Noise { remove_edges: 0.1, seed: 1, ..Noise::default() }.apply(&graph)?;
/// assert_eq!((graph.edge_count(), copy.graph.edge_count()), (180, 162));
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    /// The share of edges to remove, from 0 to 1.
    pub remove_edges: f64,
    /// How many edges to add, as a share of those there were, up to 10. They join uniformly chosen nodes that
    /// the original does not join. Each is like a random edge in its weight, its type and in whether
    /// it has a direction, which is then random.
    pub add_edges: f64,
    /// The share of nodes to remove with their edges, from 0 to 1. One node always stays.
    pub remove_nodes: f64,
    /// The seed of every choice.
    pub seed: u64,
}

/// What [`Noise`] makes.
#[derive(Debug, Clone, PartialEq)]
pub struct NoisyCopy {
    /// The copy, in a random node order. If the original has names, it has fresh ones (`n0`, `n1` and so
    /// on, with more `n`s if need be), none of which the original uses.
    pub graph: Graph,
    /// `(node of the original, node of the copy)` for every node that stayed, by the former.
    pub truth: Vec<(u32, u32)>,
}

impl Noise {
    /// Makes the copy, in O((nodes + edges) × log edges). Weights, directions, types and self-loops are kept.
    pub fn apply(&self, graph: &Graph) -> Result<NoisyCopy, GraphError> {
        ParameterError::check_share("remove_edges", self.remove_edges)?;
        let expected = "a share of the edges from 0 to 10, not a count";
        ParameterError::check("add_edges", self.add_edges, (0.0..=10.0).contains(&self.add_edges), expected)?;
        ParameterError::check_share("remove_nodes", self.remove_nodes)?;
        // The generators use the low streams, and may be given the same seed.
        let mut random = rng(self.seed, u64::MAX);

        let mut kept: Vec<u32> = graph.nodes().collect();
        kept.shuffle(&mut random);
        kept.truncate((kept.len() - share_of(self.remove_nodes, kept.len())).max(1));
        let mut copy = graph.subgraph(&kept)?;
        if self.remove_edges > 0.0 || self.add_edges > 0.0 {
            copy = self.change_edges(&copy, &mut random)?;
        }
        if let Some(taken) = graph.names() {
            copy = copy.with_names(fresh_names(kept.len(), taken))?;
        }
        let mut truth: Vec<_> = kept.into_iter().zip(0..).collect();
        truth.sort_unstable();
        Ok(NoisyCopy { graph: copy, truth })
    }

    fn change_edges(&self, graph: &Graph, random: &mut Rng) -> Result<Graph, GraphError> {
        let additions = share_of(self.add_edges, graph.typed_edge_count());
        let room = pair_count(graph.node_count()) - graph.edge_count() as f64;
        let expected = "small enough for the pairs that are not joined yet";
        ParameterError::check("add_edges", self.add_edges, additions as f64 <= room, expected)?;
        check_edge_count(additions as f64)?;

        let mut edges: Vec<Edge> = graph.typed_edges().collect();
        let pairs = absent_pairs(graph, additions, room, random);
        let like_any = |(a, b)| {
            let model = *edges.choose(random).expect("additions are a share of the edges");
            let (from, to) = if model.directed && random.random() { (b, a) } else { (a, b) };
            Edge { from, to, ..model }
        };
        let added: Vec<Edge> = pairs.into_iter().map(like_any).collect();
        // Selection sampling removes an exact count in one pass, and keeps the edges in order.
        let (mut unseen, mut removals) = (edges.len(), share_of(self.remove_edges, edges.len()));
        edges.retain(|_| {
            let removed = random.random_range(0..unseen) < removals;
            (unseen, removals) = (unseen - 1, removals - usize::from(removed));
            !removed
        });
        edges.extend(added);
        let changed = Graph::from_any_edges(graph.node_count(), &edges, graph.schema())?;
        Ok(changed.looped(graph.loops().to_vec(), Repeats::Largest))
    }
}

fn share_of(share: f64, count: usize) -> usize {
    (share * count as f64).round() as usize
}

/// `count` distinct pairs, chosen uniformly from the `room` pairs that the graph does not join.
fn absent_pairs(graph: &Graph, count: usize, room: f64, random: &mut Rng) -> Vec<(u32, u32)> {
    let is_absent = |&(a, b): &(u32, u32)| a < b && !graph.has_edge(a, b);
    let mut pairs = Vec::new();
    if count > 0 && room - count as f64 <= pair_count(graph.node_count()) / 2.0 {
        // Most draws would fail, and listing all pairs costs no more than twice the result.
        pairs.extend(graph.nodes().flat_map(|b| (0..b).map(move |a| (a, b))).filter(is_absent));
        pairs.shuffle(random);
        pairs.truncate(count);
    }
    while pairs.len() < count {
        let draw = || (random.random_range(graph.nodes()), random.random_range(graph.nodes()));
        let drawn = std::iter::repeat_with(draw).map(|(a, b)| (a.min(b), a.max(b)));
        pairs.extend(drawn.filter(is_absent).take(count - pairs.len()));
        pairs.sort();
        pairs.dedup();
    }
    pairs
}

fn fresh_names(count: usize, taken: &Names) -> Names {
    let prefix_length = |name: &str| {
        let number = name.trim_start_matches('n');
        if number.parse::<u32>().is_ok() { name.len() - number.len() } else { 0 }
    };
    let prefix = "n".repeat(taken.iter().map(prefix_length).max().unwrap_or(0) + 1);
    (0..count).map(|node| format!("{prefix}{node}")).collect()
}
