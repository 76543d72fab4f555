//! Which types and directions of edges meet in the conserved edges.

use std::collections::BTreeMap;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Direction, RelationMatch, Side};

use crate::solution::Solution;

/// Each side's type, and whether they point opposite ways.
type Key = ([u32; 2], bool);

/// The pairs of types that meet more often than by chance among the matches with a score above one half.
pub(super) fn relations(found: &Solution<'_>, scores: &[f32]) -> Vec<RelationMatch> {
    let graphs = found.graphs;
    if graphs.iter().all(|graph| graph.relations().is_none() && !graph.is_directed()) {
        return Vec::new();
    }
    let mut keys: Vec<Key> = Vec::new();
    let (mut totals, mut edges) =
        (graphs.map(|graph| vec![0usize; graph.relations().map_or(1, |names| names.len())]), 0);
    let likely = |&(from, to): &(u32, u32)| from < to && scores[from as usize].min(scores[to as usize]) > 0.5;
    for (from, to) in found.kept.entries().filter(likely) {
        let ends = [[from, to], [from, to].map(|source| found.partner(source as usize))];
        let labels = Side::BOTH.map(|side| {
            graphs[side]
                .entry(ends[side][0], ends[side][1])
                .map_or(&[][..], |entry| graphs[side].labels(entry))
        });
        for side in Side::BOTH {
            let types = labels[side].chunk_by(|a, b| a.relation() == b.relation());
            types.for_each(|same| totals[side][same[0].relation() as usize] += 1);
        }
        for own in labels[Source].chunk_by(|a, b| a.relation() == b.relation()) {
            for other in labels[Target].chunk_by(|a, b| a.relation() == b.relation()) {
                let ways = [own[0], other[0]].map(|label| label.direction());
                let reversed = own.len() + other.len() == 2
                    && ways[0] != ways[1]
                    && !ways.contains(&Direction::Undirected);
                keys.push(([own[0].relation(), other[0].relation()], reversed));
            }
        }
        edges += 1;
    }
    let mut counts = BTreeMap::<Key, usize>::new();
    keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
    let described = |((types, reversed), count): (Key, usize)| {
        let totals = Side::BOTH.map(|side| totals[side][types[side] as usize]);
        let names =
            Side::BOTH.map(|side| graphs[side].relations().map(|names| names.get(types[side]).to_owned()));
        let is_lone = totals.contains(&edges);
        let shares = totals.map(|total| count as f32 / total as f32);
        (is_lone || count * edges > totals[Source] * totals[Target]).then_some(RelationMatch {
            names,
            reversed,
            edges: count,
            shares,
        })
    };
    let mut relations: Vec<_> = counts.into_iter().filter_map(described).collect();
    relations.sort_by_key(|relation| std::cmp::Reverse(relation.edges));
    relations
}
