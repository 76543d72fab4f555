//! Lists of edges that are in memory.

use std::path::Path;

use graphmate_graph::GraphBuilder;

use crate::error::Result;
use crate::graph::contents::{Contents, check_size};
use crate::{Cause, FileReport, HeldEdges, ReadOptions};

pub(in crate::graph) fn read(
    edges: &HeldEdges,
    name: &Path,
    options: &ReadOptions,
) -> Result<Contents, Cause> {
    let HeldEdges { nodes, ends, weights, types, directed } = edges;
    let weights = if options.unweighted { &[] } else { &weights[..] };
    if let Some(weight) = weights.iter().find(|weight| !weight.is_finite()) {
        return Err(Cause::BadWeight(weight.to_string()));
    }
    // This checks the ends, also for edges that are then added by name.
    let mut builder = GraphBuilder::from_numbered(nodes.clone(), ends.clone(), weights.to_vec())?;
    if types.is_some() || directed.len() > 1 {
        builder = GraphBuilder::default();
        nodes.iter().for_each(|node| builder.add_node(node));
        for (at, &(from, to)) in ends.iter().enumerate() {
            let relation = types.as_ref().and_then(|(names, of_edge)| {
                of_edge
                    .get(at)
                    .filter(|&&number| (number as usize) < names.len())
                    .map(|&number| names.get(number))
            });
            let is_directed = directed.get(at) == Some(&true);
            builder.add_typed_edge(
                nodes.get(from),
                nodes.get(to),
                is_directed,
                relation,
                weights.get(at).copied(),
            )?;
        }
    }
    if directed[..] == [true] {
        builder.direct_all();
    }
    check_size(&builder)?;
    Ok(Contents::new(builder, FileReport::new(name, "edges"), !directed.is_empty()))
}
