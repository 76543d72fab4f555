use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use graphmate_linalg::{Rows, SparseMatrix, prefetch};

use crate::assemble::UpperHalf;
use crate::edge::by_strength;
use crate::error::{check_ends, check_node, check_weight};
use crate::links::Links;
use crate::{GraphError, Names, Repeats};

/// An immutable graph with at least one node, and optionally weights, directions, edge types and names.
///
/// It holds undirected rows of neighbours, which is all that most methods look at. Behind each pair of
/// neighbours may lie several directed, typed or signed edges, its [`links`](Self::links). The pair then
/// counts as one edge, and weighs as much as the strongest of them, without its sign.
///
/// Constructors merge repeated edges, keeping the largest weight. Self-loops are not among the edges, and
/// are [kept apart](Self::loops). Methods that take a node panic if there is no such node.
///
/// Memory: 8 bytes a node and 8 an edge, or 16 with weights. Directions or types add 16 bytes an edge,
/// or 24 with weights.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    pub(crate) neighbors: Rows<u32>,
    /// In the order of the neighbours.
    pub(crate) weights: Option<Vec<f32>>,
    pub(crate) links: Option<Links>,
    /// By rising node.
    pub(crate) loops: Vec<(u32, f32)>,
    pub(crate) names: Option<Arc<Names>>,
}

impl Graph {
    /// A graph on the nodes `0..nodes`.
    pub fn from_edges(
        nodes: usize,
        edges: impl IntoIterator<Item = (u32, u32), IntoIter: Clone>,
    ) -> Result<Self, GraphError> {
        let edges = edges.into_iter();
        check_ends(nodes, edges.clone())?;
        let loops = edges.clone().filter(|(a, b)| a == b).map(|(node, _)| (node, 1.0)).collect();
        let half = UpperHalf::new(nodes, edges.map(|(a, b)| (a, b, ())));
        Ok(Self::from_halves(nodes, vec![half]).looped(loops, Repeats::Largest))
    }

    /// A graph on the nodes `0..nodes` whose weights are finite and not negative.
    pub fn from_weighted_edges(
        nodes: usize,
        edges: impl IntoIterator<Item = (u32, u32, f32), IntoIter: Clone>,
    ) -> Result<Self, GraphError> {
        let edges = edges.into_iter();
        check_ends(nodes, edges.clone().map(|(a, b, _)| (a, b)))?;
        edges.clone().try_for_each(|edge| check_weight(edge.2))?;
        let loops =
            edges.clone().filter(|(a, b, _)| a == b).map(|(node, _, weight)| (node, weight)).collect();
        Ok(Self::from_weighted_halves(nodes, vec![UpperHalf::new(nodes, edges)])
            .looped(loops, Repeats::Largest))
    }

    /// The same graph with these `(node, weight)` as its self-loops, but for those that only name a node.
    pub(crate) fn looped(self, mut loops: Vec<(u32, f32)>, repeats: Repeats) -> Self {
        loops.retain(|&(node, _)| self.degree(node) > 0);
        loops.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(by_strength(a.1, b.1)));
        loops.dedup_by(|later, kept| {
            if later.0 == kept.0 {
                kept.1 = repeats.merge(kept.1, later.1).clamp(f32::MIN, f32::MAX);
            }
            later.0 == kept.0
        });
        loops.retain(|&(_, weight)| weight != 0.0);
        loops.iter_mut().for_each(|(_, weight)| *weight = weight.abs());
        Self { loops, ..self }
    }

    pub(crate) fn from_halves(nodes: usize, halves: Vec<UpperHalf<()>>) -> Self {
        Self::from_parts(UpperHalf::join(nodes, halves).0, None, None)
    }

    pub(crate) fn from_parts(neighbors: Rows<u32>, weights: Option<Vec<f32>>, links: Option<Links>) -> Self {
        Self { neighbors, weights, links, loops: Vec::new(), names: None }
    }

    pub(crate) fn from_weighted_halves(nodes: usize, halves: Vec<UpperHalf<f32>>) -> Self {
        let (neighbors, weights) = UpperHalf::join(nodes, halves);
        Self::from_parts(neighbors, Some(weights), None)
    }

    /// The same graph with one name for each node.
    pub fn with_names(self, names: Names) -> Result<Self, GraphError> {
        if names.len() != self.node_count() {
            let (found, nodes) = (names.len(), self.node_count());
            return Err(GraphError::Count { what: "distinct names", found, nodes });
        }
        Ok(Self { names: Some(Arc::new(names)), ..self })
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.neighbors.len()
    }

    /// The number of edges, where all that join the same two nodes count as one.
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.neighbors.items().len() / 2
    }

    /// All nodes.
    #[inline]
    pub fn nodes(&self) -> Range<u32> {
        0..self.node_count() as u32
    }

    /// A node's neighbours, in rising order.
    #[inline]
    pub fn neighbors(&self, node: u32) -> &[u32] {
        self.neighbors.row(node as usize)
    }

    /// Every node's neighbours.
    #[inline]
    pub fn neighbor_rows(&self) -> &Rows<u32> {
        &self.neighbors
    }

    /// How many neighbours a node has.
    #[inline]
    pub fn degree(&self, node: u32) -> usize {
        self.neighbors.span(node as usize).len()
    }

    /// Whether two nodes are joined, by binary search.
    #[inline]
    pub fn has_edge(&self, a: u32, b: u32) -> bool {
        self.neighbors(a).binary_search(&b).is_ok()
    }

    /// The place of `b` as a neighbour of `a` among the items of the [neighbour rows](Self::neighbor_rows).
    #[inline]
    pub fn entry(&self, a: u32, b: u32) -> Option<usize> {
        Some(self.neighbor_rows().span(a as usize).start + self.neighbors(a).binary_search(&b).ok()?)
    }

    /// Whether the edges have weights.
    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The weights of a node's edges, in the order of its neighbours, if the graph has weights.
    #[inline]
    pub fn weights(&self, node: u32) -> Option<&[f32]> {
        self.weights.as_ref().map(|weights| &weights[self.neighbors.span(node as usize)])
    }

    /// A node's `(neighbour, weight)`. Without weights, each edge weighs 1.
    #[inline]
    pub fn weighted_neighbors(&self, node: u32) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone {
        let weights = self.weights(node);
        let neighbors = self.neighbors(node).iter().enumerate();
        neighbors.map(move |(at, &other)| (other, weights.map_or(1.0, |weights| weights[at])))
    }

    /// Each edge once, lower end first, in rising order.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.neighbors.entries().filter(|(a, b)| a < b)
    }

    /// As [`edges`](Self::edges), with the weights. Without weights, each edge weighs 1.
    pub fn weighted_edges(&self) -> impl Iterator<Item = (u32, u32, f32)> + Clone {
        let from = |a| self.weighted_neighbors(a).map(move |(b, weight)| (a, b, weight));
        self.nodes().flat_map(from).filter(|(a, b, _)| a < b)
    }

    /// The `(node, weight)` of each self-loop, by rising node. Without weights, each weighs 1.
    ///
    /// A node has one at most, without a direction, a type or a sign. A loop of weight 0, or at a node
    /// without neighbours, is how an edge list names a lone node, and is not kept.
    ///
    /// ```
    /// let graph = graphmate_graph::Graph::from_edges(3, [(0, 1), (1, 1), (2, 2)])?;
    /// assert_eq!((graph.edge_count(), graph.loops()), (1, &[(1, 1.0)][..]));
    /// # Ok::<(), graphmate_graph::GraphError>(())
    /// ```
    pub fn loops(&self) -> &[(u32, f32)] {
        &self.loops
    }

    /// The weight of a node's [self-loop](Self::loops), if it has one, by binary search.
    pub fn loop_at(&self, node: u32) -> Option<f32> {
        Some(self.loops[self.loops.binary_search_by_key(&node, |found| found.0).ok()?].1)
    }

    /// The symmetric matrix of the weights.
    pub fn adjacency(&self) -> SparseMatrix {
        let nodes = self.node_count();
        SparseMatrix::build(nodes, nodes, |node, row| row.extend(self.weighted_neighbors(node as u32)))
    }

    /// The names, if the graph has them.
    pub fn names(&self) -> Option<&Names> {
        self.names.as_deref()
    }

    /// A node's name or, in a graph without names, its number.
    pub fn name(&self, node: u32) -> Cow<'_, str> {
        self.names().map_or_else(|| node.to_string().into(), |names| names.get(node).into())
    }

    /// The node that [`name`](Self::name) calls so.
    pub fn find(&self, name: &str) -> Option<u32> {
        match self.names() {
            Some(names) => names.find(name),
            None => name.parse().ok().filter(|node| self.nodes().contains(node) && self.name(*node) == name),
        }
    }

    /// The graph, without names, on the given distinct nodes: its node `n` is `nodes[n]` here.
    /// Given all nodes, it renumbers the graph.
    pub fn subgraph(&self, nodes: &[u32]) -> Result<Self, GraphError> {
        check_ends(nodes.len(), std::iter::empty())?;
        let place = places(nodes, self.node_count())?;
        let neighbors = Rows::build(nodes.len(), |new, row| {
            // Each of the three look-ups lands anywhere in memory, and waits for the one before.
            let ahead = |steps: usize| nodes[(new + steps).min(nodes.len() - 1)];
            prefetch::start(self.neighbor_rows(), ahead(12));
            prefetch::row(self.neighbor_rows(), ahead(6));
            self.neighbors(ahead(2)).iter().for_each(|&old| prefetch::item(&place, old as usize));
            let renumbered = self.neighbors(nodes[new]).iter().map(|&old| place[old as usize]);
            row.extend(renumbered.filter(|&other| other != ABSENT));
            row.sort_unstable();
        });
        let loops = self.loops.iter().map(|&(old, weight)| (place[old as usize], weight));
        let loops = loops.filter(|&(new, _)| new != ABSENT).collect();
        if self.links.is_none() && !self.is_weighted() {
            return Ok(Self::from_parts(neighbors, None, None).looped(loops, Repeats::Largest));
        }
        let former = Rows::build(nodes.len(), |new, row: &mut Vec<usize>| {
            let entry = |&other: &u32| self.entry(nodes[new], nodes[other as usize]);
            row.extend(neighbors.row(new).iter().filter_map(entry));
        });
        let weights = self.weights.as_ref().map(|all| former.items().iter().map(|&at| all[at]).collect());
        let links = self.links.as_ref().map(|links| links.select(former.items()));
        Ok(Self::from_parts(neighbors, weights, links).looped(loops, Repeats::Largest))
    }
}

const ABSENT: u32 = u32::MAX;

/// For each of `count` nodes, its place in a list of distinct `nodes`, or `ABSENT`.
pub(crate) fn places(nodes: &[u32], count: usize) -> Result<Vec<u32>, GraphError> {
    let mut place = vec![ABSENT; count];
    for (new, &old) in (0..).zip(nodes) {
        check_node(old, count)?;
        if std::mem::replace(&mut place[old as usize], new) != ABSENT {
            return Err(GraphError::RepeatedNode(old));
        }
    }
    Ok(place)
}
