use std::path::PathBuf;

use clap::Args;
use graphmate::io::counted;
use graphmate::summary::{Summary, percent, share};
use serde_json::json;

use crate::Result;
use crate::options::Common;
use crate::session::Session;

/// Show how a graph file is read: its size, what was skipped, its degrees and its components
#[derive(Args)]
#[command(after_help = "Example:\n  graphmate info network.csv --features nodes.csv")]
pub(crate) struct Info {
    /// An edge list, Matrix Market, SciPy .npz, GraphML, LEDA or SIF file; - is standard input
    graph: PathBuf,
    /// Read the nodes' features too: a table, svmlight or .npy
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

impl Info {
    pub(crate) fn run(self) -> Result {
        let session = Session::start(&self.common, [&self.graph].into_iter().chain(&self.features))?;
        let mut summary = Summary::default();
        let graph = match &self.features {
            Some(path) => {
                let (graph, features) = session.reader.graph_with_features(&self.graph, path)?;
                summary.set("features", features.width());
                graph
            }
            None => session.reader.graph(&self.graph)?,
        };

        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        let mut degrees: Vec<usize> = graph.nodes().map(|node| graph.degree(node)).collect();
        degrees.sort_unstable();
        let (least, median, most) = (degrees[0], degrees[nodes / 2], degrees[nodes - 1]);
        let (mean, isolated) = (share(2 * edges, nodes), degrees.partition_point(|&degree| degree == 0));
        summary.say(format!(
            "Degrees run from {least} to {most}, with a median of {median} and a mean of {mean:.2}."
        ));
        let components = graph.components();
        let (count, largest) = (components.members.len(), components.largest().len());
        summary.say(match count {
            1 => "The graph is connected.".into(),
            _ => format!(
                "It has {}, with {}. The largest holds {} ({}).",
                counted(count, "component"),
                counted(isolated, "isolated node"),
                counted(largest, "node"),
                percent(share(largest, nodes))
            ),
        });
        summary.set_all(json!({
            "nodes": nodes, "edges": edges, "weighted": graph.is_weighted(), "isolated_nodes": isolated,
            "min_degree": least, "median_degree": median, "mean_degree": mean, "max_degree": most,
            "components": count, "largest_component": largest,
        }));
        if graph.is_weighted() && edges > 0 {
            let weights = graph.weighted_edges().map(|edge| edge.2);
            let (low, high) = (weights.clone().fold(f32::MAX, f32::min), weights.fold(0.0, f32::max));
            summary.say(format!("Weights run from {low} to {high}."));
            summary.set_all(json!({ "min_weight": low, "max_weight": high }));
        }
        session.answer(&summary)
    }
}
