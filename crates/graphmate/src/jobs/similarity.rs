use graphmate_graph::Graph;
use graphmate_io::counted;
use graphmate_similarity::{AdamicAdar, IndexMethod, SimilarityIndex};
use serde_json::json;

use super::note_plain_edges;
use crate::methods::MethodError;
use crate::summary::Summary;

/// How many partners are listed for each node, unless other pairs are asked for.
pub const DEFAULT_TOP_K: usize = 10;

/// The index with another `base` for its logarithm. It is an error if it takes none.
pub fn similarity_index(index: IndexMethod, base: Option<f64>) -> Result<IndexMethod, MethodError> {
    match (index, base) {
        (index, None) => Ok(index),
        (IndexMethod::AdamicAdar(_), Some(base)) => Ok(IndexMethod::AdamicAdar(AdamicAdar { base })),
        (index, Some(_)) => Err(MethodError::Parameters(format!(
            "base is for adamic-adar: {} takes no logarithm",
            index.name()
        ))),
    }
}

/// That so many `pairs` of a graph were scored, and what the index left aside.
pub fn describe_similarity(graph: &Graph, index: &dyn SimilarityIndex, pairs: usize) -> Summary {
    let mut summary = Summary::default();
    summary.say(format!("Scored {} by {}.", counted(pairs, "pair"), index.name()));
    if graph.is_weighted() {
        summary.say("The edge weights play no part in this index.");
    }
    note_plain_edges(&mut summary, graph, index.name());
    summary.set_all(json!({ "index": index.name(), "pairs": pairs }));
    summary
}
