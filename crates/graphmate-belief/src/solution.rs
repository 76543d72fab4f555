//! One way of pairing the nodes, and the edges that it conserves.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Rows, Side};

use crate::given::{Given, Partners};
use crate::support::look_ahead;
use crate::support::table::{NOBODY, Table, best, both_sides, per_node};

pub(crate) struct Solution<'a> {
    pub(crate) graphs: [&'a Graph; 2],
    pub(crate) partners: Partners,
    /// Each source node's belief in its partner, or 0.
    pub(crate) beliefs: Vec<f32>,
    /// For each source node, its neighbours whose partners are neighbours of its own.
    pub(crate) kept: Rows<u32>,
}

impl<'a> Solution<'a> {
    pub(crate) fn new(graphs: [&'a Graph; 2], partners: Partners, beliefs: Vec<f32>) -> Self {
        let of_source = partners.of(Source);
        let kept = Rows::build(of_source.len(), |source, row| {
            let partner_of =
                |later: usize| Some(of_source[later]).filter(|&target| target != NOBODY).into_iter();
            look_ahead::candidates_neighbors(graphs, source, partner_of, |_| ());
            row.extend(conserved(graphs, &partners, [source as u32, of_source[source]]));
        });
        Self { graphs, partners, beliefs, kept }
    }

    /// Each source node with its likeliest target, unless that has room only for a likelier one.
    pub(crate) fn likeliest(given: &Given<'a>, beliefs: &Table) -> Self {
        let (mut likeliest, mut holders) =
            (per_node(beliefs.len(), |source| best(beliefs.row(source))), vec![NOBODY; given.sizes[Target]]);
        for source in (0..likeliest.len()).filter(|_| given.is_one_to_one()) {
            let Some(holder) = holders.get_mut(likeliest[source].0 as usize) else { continue };
            let loses = likeliest.get(*holder as usize).is_some_and(|held| held.1 >= likeliest[source].1);
            let loser = if loses { source } else { std::mem::replace(holder, source as u32) as usize };
            likeliest.get_mut(loser).into_iter().for_each(|pair| *pair = (NOBODY, 0.0));
        }
        let pairs = (0..).zip(likeliest.iter().map(|pair| pair.0)).filter(|pair| pair.1 != NOBODY);
        Self::new(
            given.graphs,
            Partners::new(given.sizes, pairs),
            likeliest.iter().map(|pair| pair.1).collect(),
        )
    }

    #[inline]
    pub(crate) fn partner(&self, source: usize) -> u32 {
        self.partners.of(Source)[source]
    }

    /// The neighbours of a source node whose edges would be conserved if it were paired with a target.
    pub(crate) fn kept_by(&self, pair: [u32; 2]) -> impl Iterator<Item = u32> {
        conserved(self.graphs, &self.partners, pair)
    }

    /// The sets of `open` source nodes that conserved edges hold together.
    pub(crate) fn pieces(&self, mut open: Vec<bool>) -> impl Iterator<Item = Vec<u32>> {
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
    pub(crate) fn sums_around(&self, weights: &[f32]) -> [Vec<f32>; 2] {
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

    /// Twice moves each source node's value halfway to the mean over its conserved edges, which may have `weights`.
    pub(crate) fn smoothed(&self, values: &[f32], weights: Option<&[f32]>) -> Vec<f32> {
        self.smoothed_once(&self.smoothed_once(values, weights), weights)
    }

    pub(crate) fn smoothed_once(&self, values: &[f32], weights: Option<&[f32]>) -> Vec<f32> {
        let weight = |node: u32| weights.map_or(1.0, |weights| weights[node as usize]);
        per_node(values.len(), |source| {
            let around = self.kept.row(source).iter().map(|&next| (values[next as usize], weight(next)));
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
