//! The small graphs that FAROS trains on.

use graphmate_coarsen::Coarsener;
use graphmate_graph::{Features, Graph, Observer, SparseMatrix};
use graphmate_linalg::random::hash;

use super::Faros;
use super::network::View;
use super::node_inputs::node_inputs;
use crate::{AlignError, Problem};

/// A node keeps only its neighbours in the same part, and with more parts it would have too few to learn from.
const MOST_PARTS: usize = 8;

/// The two coarse graphs or, if they are large, pairs of their parts.
pub(super) fn coarse_parts(
    settings: &Faros,
    problem: &Problem<'_>,
    coarsener: &dyn Coarsener,
    observer: &dyn Observer,
) -> Result<Vec<[View; 2]>, AlignError> {
    let ([source, target], [source_input, target_input]) = (problem.graphs(), node_inputs(problem));
    let source = coarsen(source, source_input, coarsener, observer)?;
    let target = coarsen(target, target_input, coarsener, observer)?;
    let count = part_count(settings, source.0.node_count().min(target.0.node_count()));
    if count == 1 {
        return Ok(vec![View::balanced([&source.0, &target.0], [source.1, target.1])?]);
    }
    let orders = [&source.0, &target.0].map(|graph| shuffled(graph, settings.seed));
    let pair = |part| {
        let cut = |(graph, rows): &(Graph, SparseMatrix), order: &[u32]| {
            let nodes: Vec<u32> = order.iter().copied().skip(part).step_by(count).collect();
            graph.subgraph(&nodes).map(|graph| (graph, rows.select_rows(&nodes)))
        };
        let (source, target) = (cut(&source, &orders[0])?, cut(&target, &orders[1])?);
        Ok(View::balanced([&source.0, &target.0], [source.1, target.1])?)
    };
    (0..count).map(pair).collect()
}

/// The coarse graph and its rows. A supernode's is the sum of its nodes' rows over the root of their number.
fn coarsen(
    graph: &Graph,
    input: SparseMatrix,
    coarsener: &dyn Coarsener,
    observer: &dyn Observer,
) -> Result<(Graph, SparseMatrix), AlignError> {
    let coarsening = coarsener.coarsen_with(&graph.clone().plain().unweighted(), observer)?;
    let mut rows = coarsening.reduce_features(&Features::sparse(input)?)?.to_sparse().into_owned();
    rows.map_values(|supernode, _, mean| mean * (coarsening.members().row(supernode).len() as f32).sqrt());
    Ok((coarsening.graph().clone(), rows))
}

fn part_count(settings: &Faros, nodes: usize) -> usize {
    // Parts have no pseudo-anchors, so without the other loss they would teach nothing.
    let most = if settings.reconstruction_weight > 0.0 { MOST_PARTS } else { 1 };
    nodes.div_ceil(settings.part_nodes).clamp(1, most)
}

/// The nodes in the random order in which they are dealt to the parts.
fn shuffled(graph: &Graph, seed: u64) -> Vec<u32> {
    let mut nodes: Vec<u32> = graph.nodes().collect();
    nodes.sort_by_cached_key(|&node| hash(seed, node.into()));
    nodes
}
