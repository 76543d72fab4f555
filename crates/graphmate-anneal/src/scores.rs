//! From a matching to an alignment with scores and candidates.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Alignment, GraphError, Match, Rows};
use graphmate_problem::Problem;

use crate::rules::NOBODY;

/// Scores each pair by the Jaccard similarity of its nodes' matched neighbours, and an anchor by 1. After
/// its match, a node's candidates are those of the start that score less.
pub(crate) fn alignment(
    problem: &Problem<'_>,
    pairs: &[(u32, u32)],
    start: Option<&Alignment>,
    allows: impl Fn(u32, u32) -> bool + Sync,
    top_k: usize,
) -> Result<Alignment, GraphError> {
    let (graphs, sizes) = (problem.graphs(), problem.sizes());
    let (mut partners, mut is_anchored) = (sizes.map(|size| vec![NOBODY; size]), vec![false; sizes[Target]]);
    for &(source, target) in pairs {
        (partners[Source][source as usize], partners[Target][target as usize]) = (target, source);
    }
    problem.anchors().iter().for_each(|anchor| is_anchored[anchor.1 as usize] = true);
    let matched_degrees = [Source, Target].map(|side| {
        let is_matched = |other: &&u32| partners[side][**other as usize] != NOBODY;
        Vec::from_iter(graphs[side].neighbor_rows().iter().map(|row| row.iter().filter(is_matched).count()))
    });
    let score = |pair: [u32; 2]| {
        let side = if graphs[Source].degree(pair[Source]) <= graphs[Target].degree(pair[Target]) {
            Source
        } else {
            Target
        };
        let (own, across) =
            (graphs[side].neighbors(pair[side]), graphs[side.other()].neighbors(pair[side.other()]));
        let shared = own
            .iter()
            .filter(|&&other| across.binary_search(&partners[side][other as usize]).is_ok())
            .count();
        let both =
            matched_degrees[Source][pair[Source] as usize] + matched_degrees[Target][pair[Target] as usize];
        shared as f32 / (both - shared).max(1) as f32
    };
    let candidates = Rows::build(sizes[Source], |source, row: &mut Vec<(u32, f32)>| {
        let (source, target) = (source as u32, partners[Source][source]);
        match target {
            NOBODY => {}
            _ if is_anchored[target as usize] => row.push((target, 1.0)),
            _ => {
                let own = score([source, target]);
                let others = start.into_iter().flat_map(|start| start.candidates(source));
                let open = others.filter(|other| !is_anchored[other.0 as usize] && allows(source, other.0));
                row.push((target, own));
                row.extend(
                    open.map(|other| (other.0, score([source, other.0]))).filter(|other| other.1 < own),
                );
                row.sort_by(|a, b| b.1.total_cmp(&a.1));
                row.truncate(top_k);
            }
        }
    });
    let matches: Vec<Match> = pairs
        .iter()
        .map(|&(source, target)| Match { source, target, score: candidates.row(source as usize)[0].1 })
        .collect();
    Alignment::from_matching(candidates, sizes[Target], matches)
}
