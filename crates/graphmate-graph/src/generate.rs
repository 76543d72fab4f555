//! Graphs of known shapes, and seeded random graphs.
//!
//! A seed gives the same graph on any number of threads. Time and memory are linear in the result.
//!
//! ```
//! use graphmate_graph::{Noise, generate};
//!
//! let graph = generate::power_law(1000, 7)?;
//! let copy = Noise { remove_edges: 0.1, ..Noise::default() }.apply(&graph)?;
//! assert_eq!(copy.truth.len(), 1000);
//! # Ok::<(), graphmate_graph::GraphError>(())
//! ```

use graphmate_linalg::parallel;
use graphmate_linalg::random::{Rng, hash, rng};
use rand::RngExt;

use crate::error::check_edge_count;
pub use crate::limits::MAX_EDGES;
use crate::{
    Edge, EdgeSchema, Graph, GraphError, MAX_NODES, MAX_RELATIONS, Names, ParameterError, Repeats, Rows,
};

const DRAWS_PER_STREAM: usize = 1 << 14;

/// Nodes without edges.
pub fn empty(nodes: usize) -> Result<Graph, GraphError> {
    Graph::from_edges(nodes, [])
}

/// The path 0, 1, 2 and so on.
pub fn path(nodes: usize) -> Result<Graph, GraphError> {
    Graph::from_edges(nodes, (1..node_count(nodes)?).map(|node| (node - 1, node)))
}

/// The path with its ends joined.
pub fn cycle(nodes: usize) -> Result<Graph, GraphError> {
    let count = node_count(nodes)?;
    Graph::from_edges(nodes, (0..count).map(|node| (node, (node + 1) % count)))
}

/// Node 0 joined to the `nodes - 1` others.
pub fn star(nodes: usize) -> Result<Graph, GraphError> {
    Graph::from_edges(nodes, (1..node_count(nodes)?).map(|leaf| (0, leaf)))
}

/// Every node joined to every other.
pub fn clique(nodes: usize) -> Result<Graph, GraphError> {
    let count = node_count(nodes)?;
    check_edge_count(pair_count(nodes))?;
    Graph::from_edges(nodes, (0..count).flat_map(|a| (0..a).map(move |b| (a, b))))
}

/// A lattice, numbered row after row.
pub fn grid(rows: usize, cols: usize) -> Result<Graph, GraphError> {
    let (count, cols) = (node_count(rows.saturating_mul(cols))?, cols as u32);
    let across = (0..count).filter(|node| node % cols > 0).map(|node| (node - 1, node));
    Graph::from_edges(count as usize, across.chain((cols..count).map(|node| (node - cols, node))))
}

/// The graphs side by side, numbered one after another, without names. Weights, directions and types are
/// kept. Types of one name are one type, and edges without any get the one whose name is empty.
pub fn disjoint_union(parts: &[&Graph]) -> Result<Graph, GraphError> {
    let nodes = node_count(parts.iter().map(|part| part.node_count()).sum())? as usize;
    let (mut relations, mut edges, mut first) = (Names::default(), Vec::new(), 0);
    let mut loops = Vec::new();
    edges.reserve_exact(parts.iter().map(|part| part.typed_edge_count()).sum());
    for part in parts {
        let names = part.relations().map_or(vec![""], |names| names.iter().collect());
        let relations: Vec<u32> = names.into_iter().map(|name| relations.intern(name)).collect();
        edges.extend(part.typed_edges().map(|edge| Edge {
            from: first + edge.from,
            to: first + edge.to,
            relation: relations[edge.relation as usize],
            ..edge
        }));
        loops.extend(part.loops().iter().map(|&(node, weight)| (first + node, weight)));
        first += part.nodes().end;
    }
    let mut schema = EdgeSchema::default().with_weights(parts.iter().any(|part| part.is_weighted()));
    schema.relations = parts.iter().any(|part| part.relations().is_some()).then_some(relations);
    Ok(Graph::from_any_edges(nodes, &edges, schema)?.looped(loops, Repeats::Largest))
}

/// The same graph with each edge pointing one way or the other by the toss of a coin.
pub fn random_directions(graph: &Graph, seed: u64) -> Graph {
    graph.with_each_edge(graph.schema(), &|edge| {
        let (from, to) =
            if lot(edge, hash(seed, 0)) & 1 == 0 { (edge.from, edge.to) } else { (edge.to, edge.from) };
        Edge { from, to, directed: true, ..edge }
    })
}

/// The same graph with each edge's type drawn uniformly from `types` of them, named `t0`, `t1` and so on.
///
/// ```
/// use graphmate_graph::generate::{power_law, random_directions, random_types};
///
/// let graph = random_directions(&random_types(&power_law(100, 1)?, 5, 1)?, 1);
/// assert!(graph.is_directed() && graph.relations().is_some_and(|names| names.len() == 5));
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
pub fn random_types(graph: &Graph, types: usize, seed: u64) -> Result<Graph, GraphError> {
    ParameterError::check(
        "types",
        types as f64,
        (1..=MAX_RELATIONS).contains(&types),
        "from 1 to 536,870,912",
    )?;
    let schema = graph.schema().with_relations((0..types).map(|number| format!("t{number}")).collect());
    Ok(graph.with_each_edge(schema, &|edge| Edge {
        relation: (lot(edge, hash(seed, 1)) % types as u64) as u32,
        ..edge
    }))
}

/// A random number that is fixed by the seed and the edge.
fn lot(edge: Edge, seed: u64) -> u64 {
    [edge.from, edge.to, edge.label().index() as u32]
        .into_iter()
        .fold(seed, |state, part| hash(state, part.into()))
}

/// A tree in which each node hangs from an earlier one, chosen uniformly.
pub fn random_tree(nodes: usize, seed: u64) -> Result<Graph, GraphError> {
    let mut random = rng(seed, 0);
    let edges: Vec<_> = (1..node_count(nodes)?).map(|node| (random.random_range(0..node), node)).collect();
    Graph::from_edges(nodes, edges.iter().copied())
}

/// An Erdős-Rényi graph: each pair is joined with the chance `average_degree / (nodes - 1)`, or 1 at most.
pub fn erdos_renyi(nodes: usize, average_degree: f64, seed: u64) -> Result<Graph, GraphError> {
    ParameterError::check_non_negative("average_degree", average_degree)?;
    planted_communities(1, nodes, average_degree, 0.0, seed)
}

/// `communities` groups of `size` nodes, where node `n` is in group `n / size`. A node has on average
/// `inner_degree` neighbours in its group and `outer_degree` elsewhere, as far as there are such nodes.
pub fn planted_communities(
    communities: usize,
    size: usize,
    inner_degree: f64,
    outer_degree: f64,
    seed: u64,
) -> Result<Graph, GraphError> {
    let nodes = node_count(communities.saturating_mul(size))? as usize;
    ParameterError::check_non_negative("inner_degree", inner_degree)?;
    ParameterError::check_non_negative("outer_degree", outer_degree)?;
    let (inner_others, outer_others) = ((size - 1) as f64, (nodes - size) as f64);
    check_edge_count(nodes as f64 * (inner_degree.min(inner_others) + outer_degree.min(outer_others)) / 2.0)?;
    let earlier = Rows::build(nodes, |node, row| {
        let (mut random, group_start) = (rng(seed, node as u64), node - node % size);
        sample_range(&mut random, 0..group_start, outer_degree / outer_others.max(1.0), row);
        sample_range(&mut random, group_start..node, inner_degree / inner_others.max(1.0), row);
    });
    Graph::from_edges(nodes, earlier.entries())
}

/// The usual test graph: [`chung_lu`] with exponent 2.5 and average degree 10.
pub fn power_law(nodes: usize, seed: u64) -> Result<Graph, GraphError> {
    chung_lu(nodes, 10.0, 2.5, seed)
}

/// A Chung-Lu graph whose degrees follow a power law. Node 0 is the largest hub.
///
/// It draws `nodes × average_degree / 2` edges, each end being node `n` with a chance proportional to
/// `(n + 1)^(-1 / (exponent - 1))`. Loops and repeats are dropped, so the average falls a little short.
pub fn chung_lu(nodes: usize, average_degree: f64, exponent: f64, seed: u64) -> Result<Graph, GraphError> {
    node_count(nodes)?;
    ParameterError::check_non_negative("average_degree", average_degree)?;
    ParameterError::check(
        "exponent",
        exponent,
        exponent > 1.0 && exponent.is_finite(),
        "a finite number above 1",
    )?;
    let draws = (nodes as f64 * average_degree / 2.0).round();
    check_edge_count(draws)?;
    // Rejection sampling needs no table, whose cache misses would be most of the time on a large graph.
    let ranks =
        rand_distr::Zipf::new(nodes as f64, 1.0 / (exponent - 1.0)).expect("the parameters were checked");
    let mut edges = vec![(0, 0); draws as usize];
    parallel::for_each(edges.chunks_mut(DRAWS_PER_STREAM).enumerate(), |(stream, edges)| {
        let mut random = rng(seed, stream as u64);
        let mut end = || (random.sample(ranks) as u32).min(nodes as u32) - 1;
        edges.fill_with(|| (end(), end()));
    });
    Graph::from_edges(nodes, edges.iter().copied().filter(|(a, b)| a != b))
}

/// Appends each node of the range with the given chance, by jumping over the gaps between them.
fn sample_range(random: &mut Rng, range: std::ops::Range<usize>, chance: f64, chosen: &mut Vec<u32>) {
    if chance == 0.0 {
        return;
    }
    let log_miss = (-chance.min(1.0)).ln_1p();
    let mut next = range.start;
    while next < range.end {
        let gap = (1.0 - random.random::<f64>()).ln() / log_miss;
        next = next.saturating_add(gap as usize);
        if next < range.end {
            chosen.push(next as u32);
            next += 1;
        }
    }
}

fn node_count(nodes: usize) -> Result<u32, GraphError> {
    match nodes {
        0 => Err(GraphError::Empty),
        1..=MAX_NODES => Ok(nodes as u32),
        _ => Err(GraphError::TooManyNodes(nodes)),
    }
}

pub(crate) fn pair_count(nodes: usize) -> f64 {
    nodes as f64 * (nodes as f64 - 1.0) / 2.0
}
