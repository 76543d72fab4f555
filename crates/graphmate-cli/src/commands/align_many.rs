use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use graphmate::io::{Content, GraphFiles};
use graphmate::many::{Many, ManyProblem, merged_graph};
use graphmate::summary::summarize_many;

use crate::Result;
use crate::options::{self, Common, Tuning};
use crate::problem_files::NameOptions;
use crate::scoring::Scoring;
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
        let lists = [&self.graphs, &self.features, &self.text, &self.kinds].into_iter().flatten();
        let inputs = lists.chain([&self.anchors, &self.truth, &self.tuning.config].into_iter().flatten());
        let mut session = Session::start(&self.common, Content::Table, inputs)?;
        let merged = session.add_output(self.merged.as_deref(), Content::Graph)?;
        let method = self.tuning.parameters(Many::default())?;

        let (graphs, attributes): (Vec<_>, Vec<_>) =
            session.reader.graphs(&self.files()?)?.into_iter().unzip();
        let graphs = Vec::from_iter(&graphs);
        let naming = self.names.naming();
        let mut problem = ManyProblem::new(graphs.clone())?.with_attributes(attributes)?.with_naming(naming);
        if let Some(path) = &self.anchors {
            let anchors = session.reader.known_groups(path, &graphs)?;
            problem =
                problem.with_anchors(&anchors).map_err(|error| format!("{}: {error}", path.display()))?;
        }
        let truth = self.truth.as_deref().map(|path| {
            self.scoring.declare_groups(session.reader.true_groups(path, &graphs)?, problem.anchors(), path)
        });
        let truth = truth.transpose()?;

        let start = Instant::now();
        let mut found = method.align_with(&problem, &session.progress)?;
        let seconds = start.elapsed().as_secs_f64();
        if let Some(min_score) = self.min_score {
            found.groups = found.groups.with_min_score(min_score);
        }
        let labels = Vec::from_iter(self.graphs.iter().map(|path| path.display().to_string()));
        let mut summary = summarize_many(&found, &labels, truth.as_ref());
        summary.say(format!("Aligned in {seconds:.2} s."));
        summary.set("seconds", seconds);
        if let Some(merged) = merged {
            merged.write_graph(&merged_graph(&found.groups, &graphs)?)?;
        }
        session.output().write_groups(&found.groups, &graphs)?;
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
