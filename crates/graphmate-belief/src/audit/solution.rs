//! One way of pairing the nodes, and the edges that it conserves.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Rows, Side};

use crate::given::Partners;
use crate::support::look_ahead;
use crate::support::table::{NOBODY, Table, best, both_sides, per_node, value};

pub(super) struct Solution<'a> {
    pub(super) graphs: [&'a Graph; 2],
    pub(super) partners: Partners,
    /// Each source node's belief in its partner, or 0.
    pub(super) beliefs: Vec<f32>,
    /// For each source node, its neighbours whose partners are neighbours of its own.
    pub(super) kept: Rows<u32>,
}

impl<'a> Solution<'a> {
    pub(super) fn new(graphs: [&'a Graph; 2], partners: Partners, beliefs: &Table) -> Self {
        let of_source = partners.of(Source);
        let kept = Rows::build(of_source.len(), |source, row| {
            let partner_of =
                |later: usize| Some(of_source[later]).filter(|&target| target != NOBODY).into_iter();
            look_ahead::candidates_neighbors(graphs, source, partner_of, |_| ());
            row.extend(conserved(graphs, &partners, [source as u32, of_source[source]]));
        });
        let beliefs = per_node(beliefs.len(), |source| value(beliefs.row(source), of_source[source]));
        Self { graphs, partners, beliefs, kept }
    }

    /// The pairs in which each node is the other's likeliest.
    pub(super) fn likeliest(graphs: [&'a Graph; 2], beliefs: &Table) -> Self {
        let mut holders = vec![(NOBODY, 0.0); graphs[Target].node_count()];
        for (source, row) in (0..).zip(beliefs.iter()) {
            let (target, belief) = best(row);
            if target != NOBODY && belief > holders[target as usize].1 {
                holders[target as usize] = (source, belief);
            }
        }
        let pairs = (0..)
            .zip(holders)
            .filter(|(_, holder)| holder.0 != NOBODY)
            .map(|(target, holder)| (holder.0, target));
        Self::new(graphs, Partners::new(graphs.map(Graph::node_count), pairs), beliefs)
    }

    #[inline]
    pub(super) fn partner(&self, source: usize) -> u32 {
        self.partners.of(Source)[source]
    }

    /// The neighbours of a source node whose edges would be conserved if it were paired with a target.
    pub(super) fn kept_by(&self, pair: [u32; 2]) -> impl Iterator<Item = u32> {
        conserved(self.graphs, &self.partners, pair)
    }

    /// The sets of `open` source nodes that conserved edges hold together.
    pub(super) fn pieces(&self, mut open: Vec<bool>) -> impl Iterator<Item = Vec<u32>> {
        (0..open.len()).filter_map(move |first| {
            let (mut nodes, mut next) = (std::mem::take(&mut open[first]).then(|| vec![first as u32])?, 0);
            while let Some(&node) = nodes.get(next) {
                nodes.extend(
                    self.kept
                        .row(node as usize)
                        .iter()
                        .filter(|&&other| std::mem::take(&mut open[other as usize])),
                );
                next += 1;
            }
            Some(nodes)
        })
    }

    /// For each node of each side, the sum over its matched neighbours of their source nodes' `weights`.
    pub(super) fn sums_around(&self, weights: &[f32]) -> [Vec<f32>; 2] {
        both_sides(|side: Side| {
            let (graph, partners) = (self.graphs[side], self.partners.of(side));
            let weights = per_node(partners.len(), |node| match partners[node] {
                NOBODY => 0.0,
                partner => weights[[node, partner as usize][side]],
            });
            per_node(weights.len(), |node| {
                graph.neighbors(node as u32).iter().map(|&next| weights[next as usize]).sum()
            })
        })
    }

    /// Moves each source node's value halfway to the weighted mean over its conserved edges.
    pub(super) fn smoothed(&self, values: &[f32], weights: &[f32]) -> Vec<f32> {
        per_node(values.len(), |source| {
            let around =
                self.kept.row(source).iter().map(|&next| (values[next as usize], weights[next as usize]));
            let (sum, total) = around
                .fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + weight * value, total + weight));
            if total > 1e-6 { (values[source] + sum / total) / 2.0 } else { values[source] }
        })
    }
}

#[inline]
fn conserved<'a>(
    graphs: [&'a Graph; 2],
    partners: &'a Partners,
    [source, target]: [u32; 2],
) -> impl Iterator<Item = u32> {
    let (own, other) = if target == NOBODY {
        (&[][..], &[][..])
    } else {
        (graphs[Source].neighbors(source), graphs[Target].neighbors(target))
    };
    let partners = partners.of(Source);
    own.iter().copied().filter(move |&next| {
        partners[next as usize] != NOBODY && other.binary_search(&partners[next as usize]).is_ok()
    })
}
