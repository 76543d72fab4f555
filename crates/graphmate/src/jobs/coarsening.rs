use graphmate_coarsen::{CoarsenError, CoarsenMethod, Coarsener, Coarsening};
use graphmate_graph::{Graph, Observer};
use graphmate_io::counted;
use serde_json::json;

use super::note_plain_edges;
use crate::methods::{MethodError, Parameters};
use crate::summary::{Summary, percent};

/// The same method with some of its own parameters changed.
pub fn tuned_coarsener(method: CoarsenMethod, changes: &Parameters) -> Result<CoarsenMethod, MethodError> {
    use CoarsenMethod::*;
    // The changes lack the name that the enum would ask for.
    Ok(match method {
        VariationNeighborhoods(own) => VariationNeighborhoods(changes.apply(&own)?),
        VariationEdges(own) => VariationEdges(changes.apply(&own)?),
        HeavyEdge(own) => HeavyEdge(changes.apply(&own)?),
        AlgebraicDistance(own) => AlgebraicDistance(changes.apply(&own)?),
        Kron(own) => Kron(changes.apply(&own)?),
        other => changes.apply(&other)?,
    })
}

/// Coarsens a graph. The summary has the errors of the Laplacian's lowest `eigenvalues`, if that is given.
pub fn coarsen(
    graph: &Graph,
    method: &CoarsenMethod,
    eigenvalues: Option<usize>,
    observer: &dyn Observer,
) -> Result<(Coarsening, Summary), CoarsenError> {
    let coarsening = method.coarsen_with(graph, observer)?;
    let mut summary = describe(graph, &coarsening);
    note_plain_edges(&mut summary, graph, "coarsening");
    summary.set("method", method.name());
    if let Some(count) = eigenvalues {
        describe_errors(&mut summary, &coarsening.eigenvalue_errors_with(graph, count, observer)?);
    }
    Ok((coarsening, summary))
}

fn describe(graph: &Graph, coarsening: &Coarsening) -> Summary {
    let (nodes, edges) = (coarsening.graph().node_count(), coarsening.graph().edge_count());
    let (levels, largest) = (coarsening.levels().len(), coarsening.members().iter().map(<[u32]>::len).max());
    let mut summary = Summary::default();
    summary.say(format!(
        "Removed {} of the nodes in {}, which leaves {} and {}. The largest supernode holds {}.",
        percent(coarsening.ratio()),
        counted(levels, "level"),
        counted(nodes, "supernode"),
        counted(edges, "edge"),
        counted(largest.unwrap_or(0), "node"),
    ));
    if let Some(shortfall) = coarsening.shortfall() {
        summary.say(format!("The ratio is out of reach. {shortfall}."));
    }
    summary.set_all(json!({
        "original_nodes": graph.node_count(),
        "nodes": nodes,
        "edges": edges,
        "ratio": coarsening.ratio(),
        "levels": levels,
        "largest_supernode": largest,
        "shortfall": coarsening.shortfall(),
    }));
    summary
}

fn describe_errors(summary: &mut Summary, errors: &[f64]) {
    summary.set("eigenvalue_errors", errors);
    summary.say(match errors.iter().copied().reduce(f64::max) {
        None => "The coarse graph has no eigenvalue above 0.".into(),
        Some(worst) => format!(
            "Over the lowest {} above 0, the relative error is {:.2e} on average and {worst:.2e} at worst.",
            counted(errors.len(), "eigenvalue"),
            errors.iter().sum::<f64>() / errors.len() as f64,
        ),
    });
}
