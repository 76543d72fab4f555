use std::path::PathBuf;

use clap::Args;
use graphmate::graph::Noise;
use graphmate::io::Content;
use graphmate::jobs::describe_copy;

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
    /// How many edges to add, as a share of those there are, up to 10
    #[arg(long, value_name = "SHARE")]
    add_edges: Option<f64>,
    /// The share of nodes to remove, from 0 to 1
    #[arg(long, value_name = "SHARE")]
    remove_nodes: Option<f64>,
    /// Write each node's name in the graph and in the copy to this file; only its own may be replaced
    #[arg(long, value_name = "FILE")]
    truth: PathBuf,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

impl Perturb {
    pub(crate) fn run(self) -> Result {
        let mut session = Session::start(
            &self.common,
            Content::Graph,
            [&self.graph].into_iter().chain(&self.tuning.config),
        )?;
        let truth = session.add_output(Some(&self.truth), Content::Table)?.expect("a path was given");
        if truth.would_replace_other_truth() {
            let path = self.truth.display();
            return Err(format!("{path}: perturb writes --truth, and would replace a file that it did not write: choose another name, or delete it").into());
        }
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

        session.output().write_graph(&copy.graph)?;
        truth.write_truth_of_copy(&graph, &copy)?;
        session.finish(&describe_copy(&copy))
    }
}
