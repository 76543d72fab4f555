//! The options that state an alignment problem.

use std::path::PathBuf;

use clap::Args;
use graphmate::align::Naming;
use graphmate::io::{self, Columns, GraphFiles};
use graphmate::jobs::AlignJob;

use crate::options::Scoring;

#[derive(Args)]
pub(crate) struct ProblemFiles {
    /// An edge list, triples, a matrix, GraphML, GEXF, GML, JSON or RDF; - is standard input
    source: PathBuf,
    /// The graph in which to find the source's nodes
    target: PathBuf,
    /// The target graph's columns, if they are not those of --columns
    #[arg(long, value_name = "CHOICE")]
    target_columns: Option<Columns>,
    /// The source nodes' features: a table, svmlight or .npy
    #[arg(long, value_name = "FILE", requires = "target_features")]
    source_features: Option<PathBuf>,
    /// The target nodes' features
    #[arg(long, value_name = "FILE", requires = "source_features")]
    target_features: Option<PathBuf>,
    /// The source nodes' names, titles or other text: a node and any number of columns a row
    #[arg(long, value_name = "FILE")]
    source_text: Option<PathBuf>,
    /// The target nodes' text
    #[arg(long, value_name = "FILE")]
    target_text: Option<PathBuf>,
    /// Rows of a source node and its kind; a node is matched only within its kind
    #[arg(long, value_name = "FILE", requires = "target_kinds")]
    source_kinds: Option<PathBuf>,
    /// The target nodes' kinds
    #[arg(long, value_name = "FILE", requires = "source_kinds")]
    target_kinds: Option<PathBuf>,
    #[command(flatten)]
    names: NameOptions,
    /// Pairs that are known to match: rows of source and target
    #[arg(long, value_name = "FILE")]
    anchors: Option<PathBuf>,
    /// Pairs that are known not to match
    #[arg(long, value_name = "FILE")]
    forbid: Option<PathBuf>,
    /// Similarities from outside the graphs: rows of source, target and similarity
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// Score the result against these true pairs, which the aligner never sees
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    #[command(flatten)]
    scoring: Scoring,
}

impl ProblemFiles {
    pub(crate) fn job(&self) -> AlignJob {
        let source = GraphFiles {
            graph: self.source.clone(),
            table: None,
            features: self.source_features.clone(),
            text: self.source_text.clone(),
            kinds: self.source_kinds.clone(),
            columns: None,
        };
        let target = GraphFiles {
            graph: self.target.clone(),
            table: None,
            features: self.target_features.clone(),
            text: self.target_text.clone(),
            kinds: self.target_kinds.clone(),
            columns: self.target_columns.clone(),
        };
        let files = io::ProblemFiles {
            graphs: [source, target],
            anchors: self.anchors.clone(),
            forbidden: self.forbid.clone(),
            prior: self.prior.clone(),
            naming: self.names.naming(),
            truth: self.truth.clone(),
            ..Default::default()
        };
        AlignJob { files, complete_truth: self.scoring.complete_truth, ..AlignJob::default() }
    }
}

/// What the nodes' own names count for.
#[derive(Args)]
pub(crate) struct NameOptions {
    /// Compare the nodes' own names as text [default: equal names count, unless they are serial]
    #[arg(long, conflicts_with = "ignore_names")]
    compare_names: bool,
    /// Let the nodes' own names count for nothing
    #[arg(long)]
    ignore_names: bool,
}

impl NameOptions {
    pub(crate) fn naming(&self) -> Naming {
        match (self.compare_names, self.ignore_names) {
            (true, _) => Naming::Text,
            (_, true) => Naming::Ignored,
            _ => Naming::Equal,
        }
    }
}
