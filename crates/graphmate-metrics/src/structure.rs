use graphmate_graph::{Alignment, Components, Graph, Side};
use rayon::prelude::*;

use crate::{ConservedEdges, MetricError, share};

/// How much of the graphs' structure the matching keeps. It needs no truth, and ignores weights.
///
/// [`ConservedEdges`] says which edges are conserved, and how directions and types count.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct StructureScores {
    /// The number of conserved edges.
    pub conserved_edges: usize,
    /// The number of source edges. Several that join two nodes are one, unless directions or types count.
    pub compared_edges: usize,
    /// EC: conserved edges over source edges.
    pub edge_correctness: f64,
    /// ICS: conserved edges over the target edges between matched nodes. Edges that lie on one count once.
    pub induced_conserved_structure: f64,
    /// S3: conserved edges over the union of those two sets of edges.
    pub s3: f64,
    /// MNC: the Jaccard similarity of the matches of a node's neighbours and its match's neighbours,
    /// averaged over the matches for which either set has a node.
    pub neighborhood_consistency: f64,
    /// The nodes of the largest common connected subgraph: the component of the conserved edges that
    /// has the most edges and, among equals, the most nodes.
    pub largest_common_nodes: usize,
    /// The edges of that subgraph.
    pub largest_common_edges: usize,
}

impl StructureScores {
    /// Scores the matching, in parallel and in O(nodes + edges × log degree).
    pub fn new(alignment: &Alignment, source: &Graph, target: &Graph) -> Result<Self, MetricError> {
        Ok(ConservedEdges::new(alignment, source, target)?.scores())
    }
}

impl ConservedEdges<'_> {
    /// The scores that follow from these edges.
    pub fn scores(&self) -> StructureScores {
        let [source, target] = self.graphs();
        let mut is_image = vec![false; target.node_count()];
        self.images.iter().flatten().for_each(|&image| is_image[image as usize] = true);
        let is_image = |node: u32| is_image[node as usize];

        let images = target.nodes().into_par_iter().filter(|&node| is_image(node));
        let induced_edges = images.map(|node| self.edges_of(Side::Target, node, is_image)).sum::<usize>() / 2;
        let jaccard = |node: u32| {
            let own = self.images[node as usize]?;
            let [mapped, shared] =
                [source.neighbors(node), self.neighbors(node)].map(|all| self.count_images(all));
            let union = mapped + target.degree(own) - shared;
            (union > 0).then(|| shared as f64 / union as f64)
        };
        let similarities: Vec<f64> = source.nodes().into_par_iter().filter_map(jaccard).collect();

        let components = Components::of(&self.neighbors);
        let size =
            |nodes: &[u32]| (nodes.iter().map(|&node| self.degree(node)).sum::<usize>() / 2, nodes.len());
        let sizes = components.members.iter().map(size).filter(|size| size.0 > 0);
        let (largest_common_edges, largest_common_nodes) = sizes.max().unwrap_or_default();
        let conserved_edges = source.nodes().map(|node| self.degree(node)).sum::<usize>() / 2;
        let (compared_edges, over) =
            (self.source_edges(), |edges: usize| share(conserved_edges as f64, edges));
        let covered = self.covered(conserved_edges);
        StructureScores {
            conserved_edges,
            compared_edges,
            edge_correctness: over(compared_edges),
            induced_conserved_structure: share(covered as f64, induced_edges),
            s3: over(compared_edges + induced_edges - covered),
            neighborhood_consistency: share(similarities.iter().sum(), similarities.len()),
            largest_common_nodes,
            largest_common_edges,
        }
    }
}
