use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use graphmate::classify::{Classifier, ClassifyError, Model, Task, TrainedClassifier};
use graphmate::io::Content;
use graphmate::jobs::Labeling;
use graphmate::report::{self, Outcome};

use crate::Result;
use crate::options::{Common, Tuning};
use crate::session::Session;

const EXAMPLE: &str = "\
Example:
  graphmate classify network.edges --features nodes.csv --labels known.tsv -o labels.tsv --report labels.html";

/// Label every node of a graph, from its features and a few known labels
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Classify {
    /// The graph
    graph: PathBuf,
    /// The nodes' features
    #[arg(long, value_name = "FILE", required_unless_present = "attributes")]
    features: Option<PathBuf>,
    /// Rows of a node and its class; with --load-model they are only scored on
    #[arg(long, value_name = "FILE", required_unless_present = "load_model")]
    labels: Option<PathBuf>,
    /// Rows of a node and train, val or test [default: a fifth of each class is held out for validation]
    #[arg(long, value_name = "FILE", requires = "labels")]
    split: Option<PathBuf>,
    /// The network to train [default: gcn]
    #[arg(long, visible_alias = "method")]
    #[arg(value_parser = PossibleValuesParser::new(Model::ALL.map(Model::name)).try_map(|name| name.parse::<Model>()))]
    model: Option<Model>,
    /// Write the trained model to this file
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
    /// Apply a saved model instead of training one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "save_model", "config", "seed"])]
    load_model: Option<PathBuf>,
    /// Write a web page with the learning curves, the confusion matrix and a picture of the embedding
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

impl Classify {
    pub(crate) fn run(self) -> Result {
        let optional = [&self.features, &self.labels, &self.split, &self.load_model, &self.tuning.config]
            .into_iter()
            .flatten();
        let mut session = Session::start(&self.common, Content::Table, optional.chain([&self.graph]))?;
        let report = session.add_output(self.report.as_deref(), Content::Page)?;
        let model_file = session.add_output(self.save_model.as_deref(), Content::Model)?;
        let configured = self.tuning.parameters(Classifier::default())?;
        let classifier = Classifier { model: self.model.unwrap_or(configured.model), ..configured };
        let loaded = self.load_model.as_ref().map(TrainedClassifier::load).transpose()?;
        let labeling = self.read(&session)?;
        let classification = match loaded {
            Some(model) => {
                session.progress.stage("labeling");
                labeling
                    .apply(&model)
                    .map_err(in_file(Some(self.features.as_ref().unwrap_or(&self.graph))))?
            }
            None => {
                // Tried first, so that a fault is put down to its file.
                let task = labeling.task().map_err(in_file(self.labels.as_deref()))?;
                labeling
                    .split
                    .iter()
                    .cloned()
                    .try_fold(task, Task::with_split)
                    .map_err(in_file(self.split.as_deref()))?;
                session.progress.stage("preparing");
                labeling.train(&classifier, &session.progress)?
            }
        };
        let (outcome, summary) = (classification.outcome(), classification.summary());

        if let (Some(file), Some(fit)) = (model_file, outcome.fit) {
            let bytes = fit.model.to_file()?.to_bytes();
            file.write(|sink| sink.write_all(&bytes))?;
        }
        if let Some(report) = report {
            session.progress.stage("drawing");
            let page = report::classification(&outcome, summary, &session.reader.reports())?;
            report.write(|sink| sink.write_all(page.as_bytes()))?;
        }
        let Outcome { graph, prediction, .. } = outcome;
        session.output().write_table(&["node", "label", "probability"], |table| {
            graph.nodes().try_for_each(|node| {
                table.text(&graph.name(node)).text(prediction.label(node));
                table.number(prediction.probability(node)).end_row()
            })
        })?;
        session.finish(summary)
    }

    fn read(&self, session: &Session) -> Result<Labeling> {
        let reader = &session.reader;
        let (graph, features) = reader.graph_and_any_features(&self.graph, self.features.as_deref())?;
        let features = features.expect("--features or --attributes is required");
        let labels = self.labels.as_ref().map(|path| reader.labels(path, &graph)).transpose()?;
        let split = self.split.as_ref().map(|path| reader.split(path, &graph)).transpose()?;
        Ok(Labeling { graph, features, labels, split })
    }
}

fn in_file(path: Option<&Path>) -> impl Fn(ClassifyError) -> String {
    move |error| path.map_or_else(|| error.to_string(), |path| format!("{}: {error}", path.display()))
}
