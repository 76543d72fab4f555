//! A graph in the forms that layers use.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use graphmate_graph::{Graph, ParameterError};
use graphmate_linalg::{Rows, SparseMatrix};

use crate::{GnnError, Operator};

/// A graph as layers see it. Each form is made on first use, in O(nodes + edges), and kept.
///
/// Layers hold no graph, so one layer can run on any number of topologies.
#[derive(Debug, Clone)]
pub struct Topology {
    adjacency: Operator,
    /// Whether the diagonal holds self-loops, rather than the weight within clusters.
    has_own_loops: bool,
    mean: OnceLock<Operator>,
    normalized: OnceLock<Operator>,
    edges: OnceLock<Edges>,
}

impl Topology {
    /// The topology of a graph, with its weights.
    pub fn new(graph: &Graph) -> Self {
        Self::of_checked(graph.adjacency())
    }

    /// The topology of a graph in which every edge weighs `weight`, whatever the graph says.
    pub fn uniform(graph: &Graph, weight: f32) -> Result<Self, GnnError> {
        ParameterError::check_non_negative("the edge weight", weight)?;
        let mut adjacency = graph.adjacency();
        adjacency.map_values(|_, _, _| weight);
        Ok(Self::of_checked(adjacency))
    }

    /// The topology of a symmetric matrix without negative entries. An entry on the diagonal is a
    /// self-loop, and the forms that give each node one keep it as it is.
    pub fn from_adjacency(adjacency: SparseMatrix) -> Result<Self, GnnError> {
        let (rows, cols) = (adjacency.rows(), adjacency.cols());
        GnnError::check_shapes(
            "an adjacency matrix and its transpose",
            (rows, cols),
            (cols, rows),
            rows == cols,
        )?;
        let is_bad = |weight: f32| !(weight >= 0.0 && weight.is_finite());
        if let Some((from, to, weight)) = adjacency.triplets().find(|entry| is_bad(entry.2)) {
            return Err(GnnError::EdgeWeight { from, to, weight });
        }
        for (from, to, weight) in adjacency.triplets() {
            // A product such as SᵀAS is symmetric only up to rounding.
            if adjacency.get(to as usize, from).is_none_or(|mirror| (mirror - weight).abs() > 1e-4 * weight) {
                return Err(GnnError::NotSymmetric(from, to));
            }
        }
        Ok(Self::of_checked(adjacency))
    }

    /// The topology of clusters, whose diagonal is the weight within each. Self-loops come on top of it.
    pub(crate) fn of_clusters(adjacency: SparseMatrix) -> Result<Self, GnnError> {
        Ok(Self { has_own_loops: false, ..Self::from_adjacency(adjacency)? })
    }

    fn of_checked(adjacency: SparseMatrix) -> Self {
        let adjacency = Operator::symmetric(adjacency);
        Self {
            adjacency,
            has_own_loops: true,
            mean: OnceLock::new(),
            normalized: OnceLock::new(),
            edges: OnceLock::new(),
        }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.adjacency.shape().0
    }

    /// `A`, which sums over a node's neighbours.
    pub fn adjacency(&self) -> &Operator {
        &self.adjacency
    }

    /// `D⁻¹·A`, which averages over a node's neighbours. A node without any gets zeros.
    pub fn mean(&self) -> &Operator {
        self.mean.get_or_init(|| {
            let (mut mean, degrees) = (self.adjacency.matrix().clone(), self.degrees());
            mean.map_values(|row, _, weight| {
                (f64::from(weight) / degrees[row].max(f64::MIN_POSITIVE)) as f32
            });
            mean.into()
        })
    }

    /// `(D + I)^-½·(A + I)·(D + I)^-½`, the operator of a GCN.
    pub fn normalized(&self) -> &Operator {
        self.normalized.get_or_init(|| {
            let scale =
                |(node, degree): (usize, &f64)| (degree + f64::from(self.added_loop(node))).sqrt().recip();
            let scales: Vec<f64> = self.degrees().iter().enumerate().map(scale).collect();
            let mut looped = self.with_self_loops();
            looped.map_values(|row, col, weight| {
                (f64::from(weight) * (scales[row] * scales[col as usize])) as f32
            });
            Operator::symmetric(looped)
        })
    }

    /// The same graph, in whose [`normalized`](Self::normalized) operator each node sends and receives
    /// `influence[node]` times as much.
    pub fn with_influence(&self, influence: &[f32]) -> Result<Self, GnnError> {
        let (given, needed) = ((influence.len(), 1), (self.node_count(), 1));
        GnnError::check_shapes("influences for a graph", given, needed, given == needed)?;
        let mut scaled = self.normalized().matrix().clone();
        scaled.map_values(|row, col, weight| weight * (influence[row] * influence[col as usize]));
        Ok(Self { normalized: Operator::symmetric(scaled).into(), ..self.clone() })
    }

    /// The part that one layer reads to give these nodes their rows, and its nodes in rising order: they and
    /// their neighbours. In it, each form has the same rows for the given nodes as here.
    pub fn around(&self, nodes: &[u32]) -> Result<(Self, Vec<u32>), GnnError> {
        GnnError::check_indices("node", nodes.iter().copied(), self.node_count())?;
        let mut is_given = vec![false; self.node_count()];
        nodes.iter().for_each(|&node| is_given[node as usize] = true);
        let is_read = |&node: &u32| {
            let mut neighbors = self.adjacency.matrix().row(node as usize).iter();
            is_given[node as usize] || neighbors.any(|entry| is_given[entry.0 as usize])
        };
        let members: Vec<u32> = (0..self.node_count() as u32).filter(is_read).collect();
        let mut places = vec![0; self.node_count()];
        (0..).zip(&members).for_each(|(place, &node)| places[node as usize] = place);
        let cut = |whole: &Operator| {
            Operator::symmetric(SparseMatrix::build(members.len(), members.len(), |place, row| {
                let node = members[place] as usize;
                let entries = whole.matrix().row(node).iter();
                let kept = entries.filter(|entry| is_given[node] || is_given[entry.0 as usize]);
                row.extend(kept.map(|&(other, weight)| (places[other as usize], weight)));
            }))
        };
        let part = Self {
            adjacency: cut(&self.adjacency),
            has_own_loops: self.has_own_loops,
            mean: OnceLock::new(),
            // It depends on the neighbours' degrees, which the part does not show.
            normalized: cut(self.normalized()).into(),
            edges: OnceLock::new(),
        };
        Ok((part, members))
    }

    /// The edges in both directions and one self-loop a node, for attention.
    pub fn edges(&self) -> &Edges {
        self.edges.get_or_init(|| {
            let looped = self.with_self_loops();
            let pairs: Vec<(u32, u32)> =
                looped.triplets().map(|(receiver, sender, _)| (receiver, sender)).collect();
            let outgoing =
                Rows::group(looped.rows(), pairs.iter().enumerate().map(|(edge, pair)| (pair.1, edge)));
            Edges(Arc::new(EdgeLists { pairs, outgoing }))
        })
    }

    /// Each node's total edge weight.
    pub fn degrees(&self) -> Vec<f64> {
        let rows = self.adjacency.matrix().entries().iter();
        rows.map(|row| row.iter().map(|entry| f64::from(entry.1)).sum()).collect()
    }

    pub(crate) fn with_self_loops(&self) -> SparseMatrix {
        SparseMatrix::build(self.node_count(), self.node_count(), |node, row| {
            row.extend_from_slice(self.adjacency.matrix().row(node));
            row.push((node as u32, self.added_loop(node)));
        })
    }

    fn added_loop(&self, node: usize) -> f32 {
        let has_one = self.has_own_loops && self.adjacency.matrix().get(node, node as u32) > Some(0.0);
        if has_one { 0.0 } else { 1.0 }
    }
}

/// Directed edges, numbered by receiver and then by sender. A matrix of edge values has one row an
/// edge, in that order. Clones share the lists.
#[derive(Debug, Clone)]
pub struct Edges(Arc<EdgeLists>);

#[derive(Debug)]
struct EdgeLists {
    pairs: Vec<(u32, u32)>,
    outgoing: Rows<usize>,
}

impl Edges {
    /// Each edge's `(receiver, sender)`.
    #[inline]
    pub fn pairs(&self) -> &[(u32, u32)] {
        &self.0.pairs
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.0.outgoing.len()
    }

    /// The edges that a node receives.
    #[inline]
    pub fn incoming(&self, node: usize) -> Range<usize> {
        // Every edge has its reverse, so a node receives as many as it sends.
        self.0.outgoing.span(node)
    }

    /// The edges that a node sends.
    #[inline]
    pub fn outgoing(&self, node: usize) -> &[usize] {
        self.0.outgoing.row(node)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_self_loop_that_is_there_is_not_added_again() {
        let normalized = |loops: &[(u32, u32, f32)]| {
            let entries = [(0, 1, 1.0), (1, 0, 1.0)].iter().chain(loops).copied();
            let graph =
                Topology::from_adjacency(SparseMatrix::from_triplets(2, 2, entries).unwrap()).unwrap();
            graph.normalized().matrix().to_dense().into_values()
        };
        assert_eq!([normalized(&[]), normalized(&[(0, 0, 1.0)])], [[0.5; 4]; 2]);
        assert_eq!(normalized(&[(0, 0, 7.0)]), [0.875, 0.25, 0.25, 0.5]);
    }
}
