//! Lists of edges that are in memory.

use std::path::Path;

use graphmate_graph::GraphBuilder;

use crate::error::Result;
use crate::graph::contents::{Contents, check_size};
use crate::{Cause, FileReport, HeldEdges, ReadOptions};

pub(crate) fn read(edges: &HeldEdges, name: &Path, options: &ReadOptions) -> Result<Contents, Cause> {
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
        let names = Vec::from_iter(types.iter().flat_map(|types| types.0.iter()));
        for (at, &(from, to)) in ends.iter().enumerate() {
            let relation = types.as_ref().and_then(|types| names.get(*types.1.get(at)? as usize)).copied();
            let (is_directed, weight) = (directed.get(at) == Some(&true), weights.get(at).copied());
            builder.add_typed_edge(nodes.get(from), nodes.get(to), is_directed, relation, weight)?;
        }
    }
    if directed[..] == [true] {
        builder.direct_all();
    }
    check_size(&builder)?;
    Ok(Contents::new(builder, FileReport::new(name, "edges"), !directed.is_empty()))
}
