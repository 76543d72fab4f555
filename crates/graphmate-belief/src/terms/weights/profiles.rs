//! How a node's weights are spread, as features. That needs no common scale, and bears noise on many edges.

use graphmate_graph::{Features, Graph, Matrix};

use graphmate_linalg::simd::add_scaled;

use super::{are_telling, landmarks, ranked, sorted};
use crate::given::Given;
use crate::support::table::both_sides;
use crate::terms::{Seeds, Terms, vectors};

const QUANTILES: usize = 32;
/// In a graph with this share of all possible edges, which nodes are joined says little.
const DENSE: f32 = 0.5;

pub(in crate::terms) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    let has_many = |graph: &&Graph| 2 * graph.edge_count() >= QUANTILES * graph.node_count();
    if !given.graphs.iter().all(|graph| has_many(graph) || is_dense(graph)) || !are_telling(given) {
        return;
    }
    let (profiles, are_dense) =
        (both_sides(|side| profiles(given.graphs[side])), given.graphs.into_iter().all(is_dense));
    let described = if are_dense { landmarks::extended(given.graphs, profiles) } else { profiles };
    let [Ok(source), Ok(target)] = described.map(Features::dense) else { return };
    let term = vectors::named(given, "weight profiles", [&source, &target]);
    if are_dense || term.pairs().is_some() {
        term.add_to(terms);
    }
}

fn is_dense(graph: &Graph) -> bool {
    2.0 * graph.edge_count() as f32 >= DENSE * (graph.node_count() as f32).powi(2)
}

/// For each node, the mean rank within its graph of each slice of its sorted weights, less what is usual.
fn profiles(graph: &Graph) -> Matrix {
    let (ranks, mut profiles) =
        (ranked(graph, &sorted(&[graph])), Matrix::zeros(graph.node_count(), QUANTILES));
    let share =
        |&[below, equals]: &[u32; 2]| (below as f32 + equals as f32 / 2.0) / graph.edge_count() as f32;
    profiles.update_rows(|node, profile| {
        let ranks = ranks.row(node);
        for (at, mean) in profile.iter_mut().enumerate().filter(|_| !ranks.is_empty()) {
            let slice = &ranks[at * ranks.len() / QUANTILES..((at + 1) * ranks.len()).div_ceil(QUANTILES)];
            *mean = slice.iter().map(share).sum::<f32>() / slice.len() as f32;
        }
    });
    let mut means = [0.0; QUANTILES];
    profiles
        .values()
        .chunks(QUANTILES)
        .for_each(|profile| add_scaled(&mut means, 1.0 / graph.node_count() as f32, profile));
    profiles.update_rows(|_, profile| add_scaled(profile, -1.0, &means));
    profiles
}
