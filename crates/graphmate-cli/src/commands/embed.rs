use std::path::PathBuf;

use clap::{Args, ValueEnum};
use graphmate::io::Content;
use graphmate::jobs::EmbedMethod;

use crate::Result;
use crate::options::{Common, Tuning};
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  graphmate embed friends.edges -o vectors.tsv
  graphmate embed friends.edges --dimensions 64 -o vectors.npy --nodes rows.tsv
  graphmate embed friends.edges --method positions --anchor ada --anchor bo";

/// Give each node a vector, as a table or a .npy file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Embed {
    /// The graph, in any format that `align` reads
    graph: PathBuf,
    /// The embedder
    #[arg(long, value_enum, default_value = "node2vec")]
    method: Method,
    /// For node2vec and deepwalk: the length of a vector [default: 128]
    #[arg(long, value_name = "N")]
    dimensions: Option<usize>,
    /// For xnetmf: the nodes' features
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    /// For positions: a node to measure from; may be repeated
    #[arg(long = "anchor", value_name = "NODE", required_if_eq("method", "positions"))]
    anchors: Vec<String>,
    /// Also write the node of each row, which a .npy file does not hold
    #[arg(long, value_name = "FILE")]
    nodes: Option<PathBuf>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Method {
    /// Nearby nodes get similar vectors; set p and q with --config
    Node2vec,
    /// node2vec with p and q of 1
    Deepwalk,
    /// Nodes with similar roles get similar vectors
    Xnetmf,
    /// Each node's closeness to each --anchor
    Positions,
}

impl Embed {
    pub(crate) fn run(self) -> Result {
        self.check_options()?;
        let inputs = [&self.features, &self.tuning.config].into_iter().flatten().chain([&self.graph]);
        let mut session = Session::start(&self.common, Content::Vectors, inputs)?;
        let nodes = session.add_output(self.nodes.as_deref(), Content::Table)?;
        let (graph, features) =
            session.reader.graph_and_any_features(&self.graph, self.features.as_deref())?;

        let unknown = |name| format!("--anchor: {} has no node {name:?}", self.graph.display());
        let anchors = self.anchors.iter().map(|name| graph.find(name).ok_or_else(|| unknown(name)));
        let anchors = anchors.collect::<std::result::Result<Vec<u32>, _>>()?;
        let (vectors, summary) =
            self.method()?.embed(&graph, features.as_ref(), &anchors, &session.progress)?;

        if let Some(nodes) = nodes {
            nodes.write_table(&["node"], |table| {
                graph.nodes().try_for_each(|node| table.text(&graph.name(node)).end_row())
            })?;
        }
        let columns: Vec<String> = (0..vectors.cols()).map(|col| format!("x{col}")).collect();
        let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
        session.output().write_features(&graph, &columns, &vectors)?;
        session.finish(&summary)
    }

    /// An option that the method would ignore is an error.
    fn check_options(&self) -> Result {
        for (option, is_given, fits, methods) in [
            (
                "--dimensions",
                self.dimensions.is_some(),
                &[Method::Node2vec, Method::Deepwalk][..],
                "node2vec or deepwalk",
            ),
            ("--features", self.features.is_some(), &[Method::Xnetmf], "xnetmf"),
            ("--attributes", !self.common.reading.0.attributes.is_empty(), &[Method::Xnetmf], "xnetmf"),
            ("--anchor", !self.anchors.is_empty(), &[Method::Positions], "positions"),
        ] {
            if is_given && !fits.contains(&self.method) {
                return Err(format!("{option} needs --method {methods}").into());
            }
        }
        Ok(())
    }

    fn method(&self) -> Result<EmbedMethod> {
        let named: EmbedMethod =
            self.method.to_possible_value().expect("no method is hidden").get_name().parse()?;
        let mut method = self.tuning.apply(|changes| named.with_parameters(changes))?;
        if let EmbedMethod::Node2Vec(walks) | EmbedMethod::DeepWalk(walks) = &mut method {
            walks.dimensions = self.dimensions.unwrap_or(walks.dimensions);
        }
        Ok(method)
    }
}
