//! What makes one graph a copy of the other, and the alignment of such a pair.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{
    Alignment, Findings, Graph, GraphError, Link, Match, RelationMatch, Rows, Side, StopReason,
};
use graphmate_linalg::random::hash;

use super::isomorphism::Isomorphism;
use crate::given::Given;
use crate::support::table::{NOBODY, per_node};
use crate::terms::Terms;
use crate::verdict::verdict;

/// Whether the graphs have the same degrees, which takes next to no time.
pub(super) fn is_possible(given: &Given<'_>) -> bool {
    let [source, target] = given.graphs.map(|graph| graph.neighbor_rows().offsets());
    source == target
}

/// Each node's colour: its triangles, its partner if it has a `fixed` one, and whatever else must agree.
pub(super) fn colors(
    given: &Given<'_>,
    fixed: impl Iterator<Item = (u32, u32)>,
    rest: &(dyn Fn(Side, u32) -> u64 + Sync),
) -> [Vec<u64>; 2] {
    let mut colors = Side::BOTH.map(|side| {
        per_node(given.sizes[side], |node| hash(rest(side, node as u32), given.triangles[side][node]))
    });
    for (source, target) in fixed {
        let color = hash(source.into(), NOBODY.into());
        (colors[Source][source as usize], colors[Target][target as usize]) = (color, color);
    }
    colors
}

/// An odd hash of the edges behind each entry, if anything that both graphs have tells edges apart.
pub(super) fn edge_colors(graphs: [&Graph; 2], with_weights: bool) -> Option<[Vec<u64>; 2]> {
    let all = |has: fn(&Graph) -> bool| graphs.into_iter().all(has);
    let (directed, weighted) = (all(Graph::is_directed), with_weights && all(Graph::is_weighted));
    let types = type_colors(graphs);
    let of_side = |side: Side| {
        let color = |link: Link| {
            let of_type = types.as_ref().map_or(0, |types| types[side][link.label.relation() as usize]);
            let direction = if directed { link.label.direction() as u64 } else { 0 };
            hash(hash(of_type, direction), if weighted { link.weight.to_bits().into() } else { 0 })
        };
        per_node(2 * graphs[side].edge_count(), |entry| {
            let mut colors: Vec<u64> = graphs[side].links(entry).map(color).collect();
            colors.sort_unstable();
            // Edges that differ only in what the other graph lacks are one.
            colors.dedup();
            colors.into_iter().fold(0, hash) | 1
        })
    };
    (directed || weighted || types.is_some()).then(|| Side::BOTH.map(of_side))
}

/// Types go by their names if the graphs have equally many edges of each, and else by that number.
fn type_colors(graphs: [&Graph; 2]) -> Option<[Vec<u64>; 2]> {
    let names = [graphs[Source].relations()?, graphs[Target].relations()?];
    let counts = Side::BOTH.map(|side| {
        let mut counts = vec![0; names[side].len()];
        graphs[side].typed_edges().for_each(|edge| counts[edge.relation as usize] += 1);
        counts
    });
    let namesake = |(name, &count): (&str, &u64)| {
        names[Source].find(name).filter(|&own| counts[Source][own as usize] == count).map(u64::from)
    };
    let namesakes: Option<Vec<u64>> = names[Target].iter().zip(&counts[Target]).map(namesake).collect();
    Some(namesakes.map_or(counts, |namesakes| [(0..names[Source].len() as u64).collect(), namesakes]))
}

/// The type that each type meets in an isomorphism, or `None` if one meets several.
pub(super) fn relations(graphs: [&Graph; 2], partners: &[u32]) -> Option<Vec<RelationMatch>> {
    let all = |has: fn(&Graph) -> bool| graphs.into_iter().all(has);
    let same = |names, edges| RelationMatch { names, reversed: false, edges, shares: [1.0; 2] };
    let (Some(types), [Some(own), Some(other)]) = (type_colors(graphs), graphs.map(Graph::relations)) else {
        return Some(Vec::from_iter(
            all(Graph::is_directed).then(|| same([None, None], graphs[Source].edge_count())),
        ));
    };
    let mut met = vec![(NOBODY, 0); own.len()];
    for edge in graphs[Source].typed_edges() {
        let (partner, edges) = &mut met[edge.relation as usize];
        let links = graphs[Target].links_between(partners[edge.from as usize], partners[edge.to as usize]);
        let mut alike = links
            .map(|link| link.label.relation())
            .filter(|&other| types[Target][other as usize] == types[Source][edge.relation as usize]);
        (*partner, *edges) = (alike.find(|other| [NOBODY, *other].contains(partner))?, *edges + 1);
    }
    let used = own.iter().zip(met).filter(|(_, (_, edges))| *edges > 0);
    let mut relations: Vec<_> = used
        .map(|(name, (partner, edges))| same([name, other.get(partner)].map(|name| Some(name.into())), edges))
        .collect();
    relations.sort_by_key(|relation| std::cmp::Reverse(relation.edges));
    Some(relations)
}

/// The isomorphism as the matching. A node's score is shared evenly among the targets that look like its own.
pub(super) fn alignment(
    given: &Given<'_>,
    terms: &Terms<'_>,
    Isomorphism { partners, classes, lookalikes }: &Isomorphism,
    relations: Vec<RelationMatch>,
    top_k: usize,
) -> Result<Alignment, GraphError> {
    let (nodes, alike) = (partners.len(), |source: usize| lookalikes.row(classes[source] as usize));
    let candidates = Rows::build(nodes, |source, row| {
        let (before, after) = alike(source).split_at(hash(0, source as u64) as usize % alike(source).len());
        let others = after
            .iter()
            .chain(before)
            .filter(|&&target| target != partners[source] && terms.allow(source as u32, target));
        let score = 1.0 / alike(source).len() as f32;
        row.extend([&partners[source]].into_iter().chain(others).take(top_k).map(|&target| (target, score)));
    });
    let matches =
        (0..).zip(candidates.iter()).map(|(source, row)| Match { source, target: row[0].0, score: row[0].1 });
    let matches: Vec<Match> = matches.collect();

    let mut findings = Findings::default();
    findings.verdict = verdict(given, matches.iter().map(|&found| (found, found.score)), 1.0);
    (findings.overlap, findings.has_counterpart) = (Some(nodes as f32), [vec![1.0; nodes], vec![1.0; nodes]]);
    findings.relations = relations;
    let alignment = Alignment::from_matching_as(given.problem.cardinality(), candidates, nodes, matches)?;
    alignment.with_confidences().with_stop_reason(StopReason::Converged).with_findings(findings)
}
