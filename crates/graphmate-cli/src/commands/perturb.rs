use std::path::PathBuf;

use clap::Args;
use graphmate::graph::Noise;
use graphmate::io::counted;
use graphmate::summary::Summary;
use serde_json::json;

use crate::Result;
use crate::options::{Common, Tuning};
use crate::session::Session;

const EXAMPLE: &str = "\
Example:
  graphmate perturb network.edges --remove-edges 0.1 -o copy.edges --truth truth.tsv
  graphmate align network.edges copy.edges --truth truth.tsv -o matches.tsv";

/// Make a damaged, renamed copy of a graph, to test an aligner on
#[derive(Args)]
#[command(after_help = EXAMPLE, allow_negative_numbers = true)]
pub(crate) struct Perturb {
    /// The graph to copy
    graph: PathBuf,
    /// The share of edges to remove, from 0 to 1
    #[arg(long, value_name = "SHARE")]
    remove_edges: Option<f64>,
    /// How many edges to add, as a share of those there are
    #[arg(long, value_name = "SHARE")]
    add_edges: Option<f64>,
    /// The share of nodes to remove, from 0 to 1
    #[arg(long, value_name = "SHARE")]
    remove_nodes: Option<f64>,
    /// Write each node's name in the graph and in the copy to this file
    #[arg(long, value_name = "FILE")]
    truth: PathBuf,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

impl Perturb {
    pub(crate) fn run(self) -> Result {
        let mut session = Session::start(&self.common, [&self.graph].into_iter().chain(&self.tuning.config))?;
        let truth = session.add_output(Some(&self.truth))?.expect("a path was given");
        let configured = self.tuning.parameters(Noise::default())?;
        let noise = Noise {
            remove_edges: self.remove_edges.unwrap_or(configured.remove_edges),
            add_edges: self.add_edges.unwrap_or(configured.add_edges),
            remove_nodes: self.remove_nodes.unwrap_or(configured.remove_nodes),
            ..configured
        };
        let graph = session.reader.graph(&self.graph)?;
        session.progress.stage("copying");
        let copy = noise.apply(&graph)?;

        // A copy that fails leaves the old truth with the old copy. A closed pipe is no failure.
        let written = match session.output().write_graph(&copy.graph) {
            Err(error) if !error.is_closed_pipe() => return Err(error.into()),
            written => written,
        };
        truth.write_table(&["source", "target"], |table| {
            let mut pairs = copy.truth.iter();
            pairs.try_for_each(|&(old, new)| {
                table.text(&graph.name(old)).text(&copy.graph.name(new)).end_row()
            })
        })?;
        written?;

        let (nodes, edges) = (copy.graph.node_count(), copy.graph.edge_count());
        let mut summary = Summary::default();
        summary.say(format!("The copy has {} and {}.", counted(nodes, "node"), counted(edges, "edge")));
        summary.set_all(json!({ "nodes": nodes, "edges": edges }));
        session.finish(&summary)
    }
}
