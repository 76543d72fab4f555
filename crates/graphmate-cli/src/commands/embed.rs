use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueEnum};
use graphmate::embed::{Embedder, Node2Vec, WalkPositions, XNetMf};
use graphmate::graph::{Features, Graph, Matrix, Observer};
use graphmate::io::{Content, counted};
use graphmate::summary::Summary;
use serde_json::json;

use crate::Result;
use crate::options::{Common, Tuning};
use crate::session::{Session, note_plain_edges};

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

        let start = Instant::now();
        let vectors = self.embed(&graph, features.as_ref(), &session.progress)?;
        let summary = self.describe(&graph, &vectors, start.elapsed().as_secs_f64());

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
            ("--attributes", !self.common.reading.attributes.is_empty(), &[Method::Xnetmf], "xnetmf"),
            ("--anchor", !self.anchors.is_empty(), &[Method::Positions], "positions"),
        ] {
            if is_given && !fits.contains(&self.method) {
                return Err(format!("{option} needs --method {methods}").into());
            }
        }
        Ok(())
    }

    fn embed(&self, graph: &Graph, features: Option<&Features>, observer: &dyn Observer) -> Result<Matrix> {
        Ok(match self.method {
            Method::Node2vec | Method::Deepwalk => {
                let mut embedder = self.tuning.parameters(Node2Vec::default())?;
                if self.method == Method::Deepwalk && (embedder.p, embedder.q) != (1.0, 1.0) {
                    return Err("deepwalk has a p and q of 1: for others, use --method node2vec".into());
                }
                embedder.dimensions = self.dimensions.unwrap_or(embedder.dimensions);
                embedder.embed_with(graph, observer)?
            }
            Method::Xnetmf => {
                self.tuning.parameters(XNetMf::default())?.embed_with_features(graph, features, observer)?
            }
            Method::Positions => {
                let unknown = |name| format!("--anchor: {} has no node {name:?}", self.graph.display());
                let mut embedder = self.tuning.parameters(WalkPositions::default())?;
                for name in &self.anchors {
                    embedder.anchors.push(graph.find(name).ok_or_else(|| unknown(name))?);
                }
                embedder.embed_with(graph, observer)?
            }
        })
    }

    fn describe(&self, graph: &Graph, vectors: &Matrix, seconds: f64) -> Summary {
        let method = self.method.to_possible_value().expect("no method is hidden").get_name().to_owned();
        let (nodes, dimensions) = (counted(vectors.rows(), "node"), counted(vectors.cols(), "dimension"));
        let mut summary = Summary::default();
        summary.say(format!("Embedded {nodes} in {dimensions} with {method} in {seconds:.2} s."));
        if self.method == Method::Xnetmf && graph.is_weighted() {
            summary.say("The edge weights were ignored, since xnetmf does not use them.");
        }
        note_plain_edges(&mut summary, graph, &method);
        summary.set_all(json!({
            "method": method, "nodes": vectors.rows(), "dimensions": vectors.cols(), "seconds": seconds,
        }));
        summary
    }
}
