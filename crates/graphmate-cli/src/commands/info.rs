use std::path::PathBuf;

use clap::Args;
use graphmate::io::{Content, GraphFiles};
use graphmate::jobs::{describe_graph, describe_plans};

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
        let files = GraphFiles { graph, features, text, kinds, ..Default::default() };
        let (graph, attributes) = session.reader.graphs(&[files])?.swap_remove(0);
        let mut summary = describe_graph(&graph, &attributes);
        describe_plans(&session.reader.reports(), &mut summary);
        session.answer(&summary)
    }
}
