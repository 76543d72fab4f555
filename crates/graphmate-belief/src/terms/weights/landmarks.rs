//! In a dense graph, a node is known best by its weights to a few nodes whose counterparts are known.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Matrix, Side};
use graphmate_linalg::{nearest_rows, simd};

use super::{key, sorted};
use crate::support::table::both_sides;

const LANDMARKS: usize = 96;
/// Each round's landmarks come from the descriptions of the one before, and more of them are right.
const ROUNDS: usize = 3;
/// Squared distances that differ by less than this share of a row's squared length are tied.
const TIE: f32 = 1e-3;

/// Each node's profile, and beside it the ranks of its weights to the pairs that stand out most.
pub(super) fn extended(graphs: [&Graph; 2], profiles: [Matrix; 2]) -> [Matrix; 2] {
    let sorted = both_sides(|side| sorted(&[graphs[side]]));
    (0..ROUNDS).fold(profiles.clone(), |described, _| {
        let landmarks = clearest(&described);
        both_sides(|side| {
            let mut ranks = Matrix::zeros(graphs[side].node_count(), landmarks.len());
            for (col, pair) in landmarks.iter().enumerate() {
                for (node, weight) in graphs[side].weighted_neighbors(pair[side]) {
                    let below = sorted[side].partition_point(|&other| other < key(weight));
                    ranks.row_mut(node as usize)[col] = below as f32 / sorted[side].len() as f32 - 0.5;
                }
            }
            Matrix::side_by_side(&[&profiles[side], &ranks])
        })
    })
}

/// The pairs that are each other's nearest by the widest margin.
fn clearest(described: &[Matrix; 2]) -> Vec<[u32; 2]> {
    let nearest = both_sides(|side| nearest_rows(&described[side], &described[side.other()], 2));
    let margin = |side: Side, node: u32| {
        let (own, &[first, second]) =
            (described[side].row(node as usize), nearest[side].row(node as usize).first_chunk()?);
        (second.1.powi(2) - first.1.powi(2) > TIE * simd::dot(own, own))
            .then(|| (first.0, first.1 / second.1))
    };
    let mutual = |source: u32| {
        let (target, forward) = margin(Source, source)?;
        let (_, backward) = margin(Target, target).filter(|back| back.0 == source)?;
        // The bits of positive floats rise with them.
        Some(u64::from(key(forward + backward)) << 32 | u64::from(source))
    };
    let mut pairs: Vec<u64> = (0..described[Source].rows() as u32).filter_map(mutual).collect();
    pairs.sort_unstable();
    let pair = |&keyed: &u64| [keyed as u32, nearest[Source].row(keyed as u32 as usize)[0].0];
    pairs.iter().take(LANDMARKS).map(pair).collect()
}
