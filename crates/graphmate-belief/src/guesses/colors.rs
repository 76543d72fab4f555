//! Colour refinement within one graph.

use graphmate_graph::Graph;
use graphmate_linalg::random::hash;
use rayon::prelude::*;

/// Refinement stops after this many times the work of one step over the whole graph.
const EFFORT: usize = 24;
/// Work that is always allowed, so that small graphs are refined to the end.
const LEAST_WORK: usize = 1 << 22;

/// Each node's colour: a hash of as much of its surroundings as sets it apart.
pub(super) struct Colors {
    pub(super) of_node: Vec<u64>,
    /// How many nodes, itself included, have each node's colour.
    pub(super) peers: Vec<u32>,
}

impl Colors {
    /// Refines the given colours by those of the neighbours and of the `edges` to them, until that splits no class.
    pub(super) fn refine(graph: &Graph, mut of_node: Vec<u64>, edges: Option<&[u64]>) -> Self {
        let rows = graph.neighbor_rows();
        let mut peers = vec![1; graph.node_count()];
        let mut open: Vec<(u64, u32)> = graph.nodes().map(|node| (0, node)).collect();
        let mut work = LEAST_WORK.max(EFFORT * (rows.len() + rows.items().len()));
        let mut open_classes = 0;
        while !open.is_empty() && work > 0 {
            open.par_iter_mut().with_min_len(1024).for_each(|(color, node)| {
                let around = rows.span(*node as usize).fold(0u64, |sum, at| {
                    let color = of_node[rows.items()[at] as usize];
                    sum.wrapping_add(edges.map_or(color, |edges| hash(color, edges[at])))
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
    pub(super) fn sorted(&self) -> Vec<(u64, u32)> {
        let mut nodes: Vec<(u64, u32)> = self.of_node.iter().copied().zip(0..).collect();
        nodes.par_sort_unstable();
        nodes
    }
}
