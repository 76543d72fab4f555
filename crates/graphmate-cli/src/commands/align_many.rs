use std::path::PathBuf;

use clap::Args;
use graphmate::io::{Content, GraphFiles};
use graphmate::jobs::{Gathered, ManyJob};
use graphmate::many::{Many, merged_graph};

use crate::Result;
use crate::options::{self, Common, Scoring, Tuning};
use crate::problem_files::NameOptions;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  graphmate align-many 2019.edges 2020.edges 2021.edges -o groups.tsv --merged all.edges
  graphmate align-many a.csv b.csv c.csv --features a.npy b.npy c.npy --anchors known.tsv";

/// Gather the nodes of three or more graphs into groups that are one entity each
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(crate) struct AlignMany {
    /// The graphs, in any format; the result numbers them from 1
    #[arg(required = true, num_args = 2.., value_name = "GRAPH")]
    graphs: Vec<PathBuf>,
    /// The nodes' features: a file for each graph, in the same order
    #[arg(long, num_args = 1.., value_name = "FILE")]
    features: Vec<PathBuf>,
    /// The nodes' names, titles or other text: a file for each graph
    #[arg(long, num_args = 1.., value_name = "FILE")]
    text: Vec<PathBuf>,
    /// Rows of a node and its kind: a file for each graph
    #[arg(long, num_args = 1.., value_name = "FILE")]
    kinds: Vec<PathBuf>,
    #[command(flatten)]
    names: NameOptions,
    /// Groups that are known: a row a group and a column a graph, in which cells may be empty
    #[arg(long, value_name = "FILE")]
    anchors: Option<PathBuf>,
    /// Score the result against these true groups, which the aligner never sees
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    #[command(flatten)]
    scoring: Scoring,
    /// Leave a node alone if it scores under this
    #[arg(long, value_name = "SCORE", value_parser = options::finite)]
    min_score: Option<f32>,
    /// Write the graph of the groups, with the number of graphs that have each edge as its weight
    #[arg(long, value_name = "FILE")]
    merged: Option<PathBuf>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

impl AlignMany {
    pub(crate) fn run(self) -> Result {
        let job = ManyJob {
            graphs: self.files()?,
            naming: self.names.naming(),
            anchors: self.anchors,
            truth: self.truth,
            complete_truth: self.scoring.complete_truth,
            method: self.tuning.parameters(Many::default())?,
            min_score: self.min_score,
        };
        let mut session =
            Session::start(&self.common, Content::Table, job.paths().chain(&self.tuning.config))?;
        let merged = session.add_output(self.merged.as_deref(), Content::Graph)?;
        let Gathered { graphs, groups, summary, .. } = job.run_with(&session.reader, &session.progress)?;
        let graphs = Vec::from_iter(&graphs);
        if let Some(merged) = merged {
            merged.write_graph(&merged_graph(&groups, &graphs)?)?;
        }
        session.output().write_groups(&groups, &graphs)?;
        session.finish(&summary)
    }

    fn files(&self) -> Result<Vec<GraphFiles>> {
        for (option, files) in [("features", &self.features), ("text", &self.text), ("kinds", &self.kinds)] {
            if !files.is_empty() && files.len() != self.graphs.len() {
                let (given, graphs) = (files.len(), self.graphs.len());
                return Err(
                    format!("--{option} takes a file for each of the {graphs} graphs, not {given}").into()
                );
            }
        }
        let files = |(at, graph): (usize, &PathBuf)| GraphFiles {
            features: self.features.get(at).cloned(),
            text: self.text.get(at).cloned(),
            kinds: self.kinds.get(at).cloned(),
            ..GraphFiles::new(graph)
        };
        Ok(self.graphs.iter().enumerate().map(files).collect())
    }
}
