use std::path::PathBuf;

use clap::Args;
use graphmate::io::{Content, GraphFiles, counted};
use graphmate::summary::{Summary, percent, share};
use serde_json::json;

use crate::Result;
use crate::options::Common;
use crate::session::Session;

/// Show how a graph file is read: its size, what was skipped, its degrees and its components
#[derive(Args)]
#[command(after_help = "Example:\n  graphmate info network.csv --features nodes.csv")]
pub(crate) struct Info {
    /// An edge list, triples, a matrix, GraphML, GEXF, GML, JSON or RDF; - is standard input
    graph: PathBuf,
    /// Read the nodes' features too: a table, svmlight or .npy
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    /// Read the nodes' text too
    #[arg(long, value_name = "FILE")]
    text: Option<PathBuf>,
    /// Read the nodes' kinds too
    #[arg(long, value_name = "FILE")]
    kinds: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

impl Info {
    pub(crate) fn run(self) -> Result {
        let Self { graph, features, text, kinds, common } = self;
        let inputs = [&features, &text, &kinds].into_iter().flatten().chain([&graph]);
        let session = Session::start(&common, Content::Words, inputs)?;
        let files = GraphFiles { graph, features, text, kinds, columns: None };
        let (graph, attributes) = session.reader.graphs(&[files])?.swap_remove(0);
        let mut summary = Summary::default();
        attributes.features.iter().for_each(|features| summary.set("features", features.width()));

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
            "components": count, "largest_component": largest, "directed": graph.is_directed(),
            "typed_edges": graph.typed_edge_count(), "edge_types": graph.relations().map_or(0, |types| types.len()),
        }));
        if graph.is_weighted() && edges > 0 {
            let weights = graph.typed_edges().map(|edge| edge.weight);
            let (low, high) = (weights.clone().fold(f32::MAX, f32::min), weights.fold(f32::MIN, f32::max));
            summary.say(format!("Weights run from {low} to {high}."));
            summary.set_all(json!({ "min_weight": low, "max_weight": high }));
        }
        session.answer(&summary)
    }
}
