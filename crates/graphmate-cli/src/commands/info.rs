use std::path::PathBuf;

use clap::Args;
use graphmate::io::{Cause, Content, GraphFiles};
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
    /// Read the file as link does, as a table of records [default: if it is clearly one]
    #[arg(long)]
    records: bool,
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
        let Self { graph, records, features, text, kinds, common } = self;
        let inputs = [&features, &text, &kinds].into_iter().flatten().chain([&graph]);
        let session = Session::start(&common, Content::Words, inputs)?;
        let files = GraphFiles { graph, features, text, kinds, ..Default::default() };
        let as_table =
            GraphFiles { table: Some(files.graph.clone()), graph: PathBuf::new(), ..files.clone() };
        let read = |files: &GraphFiles| session.reader.graphs(std::slice::from_ref(files));
        let (graph, attributes) = match read(if records { &as_table } else { &files }) {
            Err(error) if matches!(*error.cause, Cause::Records(_)) && files.graph.is_file() => {
                read(&as_table)
            }
            read => read,
        }?
        .swap_remove(0);
        let mut summary = describe_graph(&graph, &attributes);
        describe_plans(&session.reader.reports(), &mut summary);
        session.answer(&summary)
    }
}
