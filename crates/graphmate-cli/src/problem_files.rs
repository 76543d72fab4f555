//! The options that state an alignment problem.

use std::path::PathBuf;

use clap::Args;
use graphmate::align::{FieldRule, Naming};
use graphmate::graph::Cardinality;
use graphmate::io::Columns;
use graphmate::jobs::AlignJob;

use crate::options::Scoring;

#[derive(Args)]
pub(crate) struct TwoGraphs {
    /// An edge list, triples, a matrix, GraphML, GEXF, GML, JSON or RDF; - is standard input
    source: PathBuf,
    /// The graph in which to find the source's nodes
    target: PathBuf,
    #[command(flatten)]
    files: ProblemFiles,
}

impl TwoGraphs {
    pub(crate) fn job(self) -> AlignJob {
        self.files.added_to(AlignJob::new(self.source, self.target))
    }
}

/// All that may be known beside the two graphs or tables.
#[derive(Args)]
pub(crate) struct ProblemFiles {
    /// Pair two columns, name their kind, or both: SOURCE[=TARGET][:HOW]; may be repeated
    ///
    /// HOW is text, name, code, category, number, date, point or vector; or ignore, to leave the column out; or
    /// equal, to match only nodes that agree in it. Commas separate the columns of a point, as in lat,lon=y,x:point.
    #[arg(long = "field", value_name = "RULE")]
    field_rules: Vec<FieldRule>,
    /// Let several source nodes have one target, as when orders are linked to a register
    #[arg(long)]
    many_to_one: bool,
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
    pub(crate) fn added_to(self, mut job: AlignJob) -> AlignJob {
        let files = &mut job.files;
        let [source, target] = &mut files.graphs;
        (source.features, target.features) = (self.source_features, self.target_features);
        (source.text, target.text) = (self.source_text, self.target_text);
        (source.kinds, target.kinds) = (self.source_kinds, self.target_kinds);
        target.columns = self.target_columns;
        (files.anchors, files.forbidden, files.prior, files.truth) =
            (self.anchors, self.forbid, self.prior, self.truth);
        (files.naming, files.field_rules) = (self.names.naming(), self.field_rules);
        files.cardinality = if self.many_to_one { Cardinality::ManyToOne } else { Cardinality::OneToOne };
        AlignJob { complete_truth: self.scoring.complete_truth, ..job }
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
