use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use graphmate::coarsen::CoarsenMethod;
use graphmate::io::Content;
use graphmate::jobs;

use crate::Result;
use crate::options::{Common, Tuning, count};
use crate::session::Session;

const EXAMPLE: &str = "\
Example:
  graphmate coarsen network.edges --ratio 0.7 -o coarse.edges --map supernodes.tsv";

/// Make a graph smaller by merging connected nodes into supernodes
#[derive(Args)]
#[command(after_help = EXAMPLE, allow_negative_numbers = true)]
pub(crate) struct Coarsen {
    /// The graph to coarsen
    graph: PathBuf,
    /// The share of nodes to remove, from 0 to 1 [default: 0.7]
    #[arg(long, value_name = "SHARE")]
    ratio: Option<f64>,
    /// How to choose the nodes to merge
    #[arg(long, default_value = CoarsenMethod::NAMES[0], value_parser = PossibleValuesParser::new(CoarsenMethod::NAMES))]
    method: String,
    /// Write each node's supernode to this file
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Report the relative errors of the Laplacian's lowest K eigenvalues above 0
    #[arg(long, value_name = "K", value_parser = count)]
    eigenvalues: Option<usize>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

impl Coarsen {
    pub(crate) fn run(self) -> Result {
        let mut session = Session::start(
            &self.common,
            Content::Graph,
            [&self.graph].into_iter().chain(&self.tuning.config),
        )?;
        let map = session.add_output(self.map.as_deref(), Content::Table)?;
        let named: CoarsenMethod = self.method.parse()?;
        let method = self.tuning.apply(|changes| jobs::tuned_coarsener(named, changes))?;
        let method = self.ratio.into_iter().fold(method, CoarsenMethod::with_ratio);
        let graph = session.reader.graph(&self.graph)?;
        let (coarsening, summary) = jobs::coarsen(&graph, &method, self.eigenvalues, &session.progress)?;

        session.progress.clear();
        if let Some(map) = map {
            map.write_table(&["node", "supernode"], |table| {
                let mut nodes = graph.nodes().zip(coarsening.node_map());
                nodes.try_for_each(|(node, supernode)| {
                    table.text(&graph.name(node)).number(supernode).end_row()
                })
            })?;
        }
        session.output().write_graph(coarsening.graph())?;
        session.finish(&summary)
    }
}
