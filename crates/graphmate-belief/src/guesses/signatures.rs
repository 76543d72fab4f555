//! Guesses from what each node looks like within its own graph.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Matrix, Rows, Side};
use graphmate_linalg::{nearest_rows, simd};

use crate::given::{Given, Partners};
use crate::support::table::{Table, both_sides, merge, per_node};
use crate::terms::Terms;

/// The widest that each of the three feature blocks gets.
const BLOCK_WIDTH: usize = 32;

/// What the structural columns of the two graphs are measured against.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    /// Each graph's own mean and spread, which suits graphs of unequal density.
    Own,
    /// The source's, which suits a graph that is a part of the other.
    Shared,
}

/// Scores for the nodes without a fixed partner whose signatures are among each other's nearest, in either
/// direction.
pub(crate) fn scores(
    given: &Given<'_>,
    fixed: &Partners,
    terms: &Terms<'_>,
    with_vectors: bool,
    scale: Scale,
) -> Table {
    let tuning = given.tuning;
    let vectors =
        |side| terms.seeds.iter().filter_map(move |term| term.vectors(side).filter(|_| with_vectors));
    let most = if vectors(Source).next().is_some() { tuning.compared_with_vectors } else { tuning.compared };
    let nodes: [Vec<u32>; 2] = both_sides(|side| {
        given.graphs[side].nodes().filter(|&node| !fixed.has(side, node as usize)).take(most).collect()
    });
    if nodes.iter().any(Vec::is_empty) {
        return Rows::empty(given.sizes[Source]);
    }
    let structures = both_sides(|side| structure(given, side, &nodes[side]));
    let signatures = both_sides(|side| {
        let (values, scales) =
            (&structures[side].0, &structures[if scale == Scale::Own { side } else { Source }].1);
        let structure = Matrix::from_fn(values.rows(), values.cols(), |at, col| {
            (values[(at, col)] - scales[col].0) / scales[col].1
        });
        let blocks = |vectors| feature_blocks(given.graphs[side], vectors, &nodes[side], tuning.block_length);
        let blocks: Vec<Matrix> = vectors(side).flat_map(blocks).collect();
        let marks = Rows::build(nodes[side].len(), |at, row| {
            terms.seeds.iter().for_each(|term| term.marks(side, nodes[side][at], row))
        });
        let marks = Matrix::from_fn(marks.len(), marks.row(0).len(), |at, col| marks.row(at)[col]);
        Matrix::side_by_side(&[&structure, &marks].into_iter().chain(&blocks).collect::<Vec<_>>())
    });
    let mut nearest =
        both_sides(|side| nearest(&signatures[side], &signatures[side.other()], tuning.candidates));
    let reach: [Vec<f32>; 2] =
        both_sides(|side| nearest[side].iter().map(|row| row[row.len() - 1].1).collect());
    nearest[Source].update(|_, row| row.sort_unstable_by_key(|entry| entry.0));
    let backward = nearest[Target].transposed(nodes[Source].len());
    Rows::build(given.sizes[Source], |source, row| {
        let Ok(source) = nodes[Source].binary_search(&(source as u32)) else { return };
        merge(nearest[Source].row(source), backward.row(source), |target, forward, backward| {
            let reach = (reach[Source][source] + reach[Target][target as usize]) / 2.0;
            let distance = (forward.max(backward) + 1e-6) / (reach + 1e-6);
            row.push((nodes[Target][target as usize], tuning.top_score - tuning.score_fall * distance));
        });
    })
}

/// The nearest keys of each query. Keys in the order of their degrees would come ever nearer, and each would
/// displace an earlier one, so they are met in a scattered order.
fn nearest(queries: &Matrix, keys: &Matrix, count: usize) -> Table {
    let mut order: Vec<u32> = (0..keys.rows() as u32).map(u32::reverse_bits).collect();
    order.sort_unstable();
    order.iter_mut().for_each(|key| *key = key.reverse_bits());
    let mut found = nearest_rows(queries, &keys.select_rows(&order), count);
    found.items_mut().iter_mut().for_each(|entry| entry.0 = order[entry.0 as usize]);
    found
}

/// Seven numbers for the place of each chosen node in its graph, and the mean and deviation of each.
fn structure(given: &Given<'_>, side: Side, chosen: &[u32]) -> (Matrix, [(f32, f32); 7]) {
    let (graph, triangles) = (given.graphs[side], &given.triangles[side]);
    let nodes = graph.node_count();
    let mean_around = |values: &[f32]| {
        per_node(nodes, |node| {
            let around = graph.neighbors(node as u32);
            around.iter().map(|&other| values[other as usize]).sum::<f32>() / around.len().max(1) as f32
        })
    };
    let degree = per_node(nodes, |node| (graph.degree(node as u32) as f32).ln_1p());
    let one_hop = mean_around(&degree);
    let two_hops = mean_around(&one_hop);
    let three_hops = mean_around(&two_hops);
    let squares = mean_around(&per_node(nodes, |node| degree[node] * degree[node]));
    let spread = per_node(nodes, |node| (squares[node] - one_hop[node] * one_hop[node]).max(0.0).sqrt());
    let first_neighbor = |node: usize| graph.neighbors(node as u32).first();
    let largest = per_node(nodes, |node| first_neighbor(node).map_or(0.0, |&hub| degree[hub as usize]));
    let triangles = per_node(nodes, |node| (triangles[node] as f32).ln_1p());

    let columns = [triangles, degree, one_hop, two_hops, three_hops, spread, largest];
    let values = Matrix::from_fn(chosen.len(), columns.len(), |at, col| columns[col][chosen[at] as usize]);
    (values, columns.each_ref().map(|column| mean_and_deviation(graph, column)))
}

/// Each node counts by its degree, so that a fringe of small nodes in one graph does not shift its scale.
fn mean_and_deviation(graph: &Graph, values: &[f32]) -> (f32, f32) {
    let mean_of = |term: &dyn Fn(f64) -> f64| {
        let terms =
            graph.nodes().zip(values).map(|(node, &value)| graph.degree(node) as f64 * term(value.into()));
        terms.sum::<f64>() / (2 * graph.edge_count()).max(1) as f64
    };
    let mean = mean_of(&|value| value);
    (mean as f32, (mean_of(&|value| (value - mean).powi(2)).sqrt() as f32).max(1e-3))
}

/// The features of `nodes`: their own, and mixed with their neighbours' once and twice.
fn feature_blocks(graph: &Graph, features: &Matrix, nodes: &[u32], length: f32) -> [Matrix; 3] {
    let width = features.cols().min(BLOCK_WIDTH);
    let mut own = Matrix::zeros(features.rows(), width);
    own.update_rows(|node, row| {
        features.row(node).chunks(width).for_each(|part| simd::add_scaled(row, 1.0, part))
    });
    let near = mixed(graph, &own, &graph.nodes().collect::<Vec<_>>());
    [own.select_rows(nodes), near.select_rows(nodes), mixed(graph, &near, nodes)].map(|mut block| {
        block.normalize_rows();
        block.values_mut().iter_mut().for_each(|value| *value *= length);
        block
    })
}

fn mixed(graph: &Graph, vectors: &Matrix, nodes: &[u32]) -> Matrix {
    let scale = |node: u32| (graph.degree(node) as f32 + 1.0).sqrt().recip();
    let mut mixed = Matrix::zeros(nodes.len(), vectors.cols());
    mixed.update_rows(
        #[inline(always)]
        |at, row| {
            for &other in graph.neighbors(nodes[at]).iter().chain([&nodes[at]]) {
                simd::add_scaled(row, scale(nodes[at]) * scale(other), vectors.row(other as usize));
            }
        },
    );
    mixed
}
