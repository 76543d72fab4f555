use graphmate_graph::ParameterError;
use graphmate_linalg::SparseMatrix;
use rayon::prelude::*;

use crate::{GnnError, Operator, Topology};

/// The nodes that a [`Pooling`](crate::Pooling) keeps, and the clusters around them.
#[derive(Debug, Clone)]
pub struct Clusters {
    kept: Vec<u32>,
    assignment: Operator,
}

impl Clusters {
    /// Keeps each peak, a node that scores above all its neighbours, and each node that has no peak
    /// beside it. Any other node joins the `max_clusters` highest peaks beside it. Time O(nodes + edges).
    pub fn select(graph: &Topology, scores: &[f32], max_clusters: usize) -> Result<Self, GnnError> {
        let nodes = graph.node_count();
        GnnError::check_shapes(
            "node scores for a graph",
            (scores.len(), 1),
            (nodes, 1),
            scores.len() == nodes,
        )?;
        ParameterError::check_count("max_clusters", max_clusters)?;
        let neighbors = |node: usize| {
            let row = graph.adjacency().matrix().row(node).iter();
            row.map(|entry| entry.0 as usize).filter(move |&other| other != node)
        };
        let beats_all = |node: usize| neighbors(node).all(|other| scores[node] > scores[other]);
        let is_peak: Vec<bool> = (0..nodes).into_par_iter().map(beats_all).collect();
        let peaks_beside = |node: usize| neighbors(node).filter(|&other| is_peak[other]);
        // No two peaks are neighbours, so this takes in the peaks too.
        let is_kept = |&node: &u32| peaks_beside(node as usize).next().is_none();
        let kept: Vec<u32> = (0..nodes as u32).into_par_iter().filter(is_kept).collect();

        let mut cluster_of = vec![None; nodes];
        (0..).zip(&kept).for_each(|(cluster, &node)| cluster_of[node as usize] = Some(cluster));
        let assignment = SparseMatrix::build(nodes, kept.len(), |node, row| {
            let heads = peaks_beside(node).chain([node]);
            row.extend(heads.filter_map(|head| Some((cluster_of[head]?, scores[head]))));
            if row.len() > max_clusters {
                row.select_nth_unstable_by(max_clusters, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
                row.truncate(max_clusters);
            }
            row.iter_mut().for_each(|entry| entry.1 = 1.0);
        });
        Ok(Self { kept, assignment: assignment.into() })
    }

    /// Each cluster's own node, in rising order.
    pub fn kept(&self) -> &[u32] {
        &self.kept
    }

    /// `S`, which has a row a node, a column a cluster, and a 1 where the node is in the cluster.
    pub fn assignment(&self) -> &Operator {
        &self.assignment
    }

    /// The graph of the clusters, `Sᵀ·A·S`, from the graph in which they were selected. Its diagonal is
    /// the weight within each cluster, to which a layer adds its self-loops.
    pub fn coarse_graph(&self, graph: &Topology) -> Result<Topology, GnnError> {
        let (adjacency, shape) = (graph.adjacency(), self.assignment.shape());
        GnnError::check_shapes(
            "clusters of a graph",
            adjacency.shape(),
            shape,
            graph.node_count() == shape.0,
        )?;
        let (clusters_of, members) = (self.assignment.matrix(), self.assignment.matrix().transpose());
        Topology::of_clusters(SparseMatrix::build(shape.1, shape.1, |cluster, row| {
            for &(member, _) in members.row(cluster) {
                for &(neighbor, weight) in adjacency.matrix().row(member as usize) {
                    row.extend(clusters_of.row(neighbor as usize).iter().map(|&(other, _)| (other, weight)));
                }
            }
        }))
    }
}
