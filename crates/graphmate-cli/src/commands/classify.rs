use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use graphmate::classify::{
    Classifier, ClassifyError, Fit, Model, Prediction, Split, Task, TrainedClassifier,
};
use graphmate::graph::{Features, Graph, StopReason};
use graphmate::io::{Content, Labels, counted};
use graphmate::report::{self, Outcome, Scores};
use graphmate::summary::{Summary, percent};
use serde_json::json;

use crate::Result;
use crate::options::{Common, Tuning};
use crate::session::{Session, note_plain_edges};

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

/// What the files hold.
struct Inputs {
    graph: Graph,
    features: Features,
    labels: Option<Labels>,
    split: Option<Split>,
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
        let inputs = self.read(&session)?;

        let mut summary = Summary::default();
        let (fit, applied);
        let outcome = match loaded {
            Some(model) => {
                session.progress.stage("labeling");
                let file = self.features.as_ref().unwrap_or(&self.graph);
                applied = model.predict(&inputs.graph, &inputs.features).map_err(in_file(Some(file)))?;
                summary.say(format!("Applied a saved {} model.", model.settings().model));
                model
                    .column_differences(&inputs.features)
                    .iter()
                    .for_each(|found| summary.say(found.to_string()));
                summary.set("model", model.settings().model);
                let all: Vec<u32> = inputs.graph.nodes().collect();
                let (part, nodes) =
                    inputs.split.as_ref().map_or(("labeled", &all), |split| ("test", &split.test));
                let scores = inputs.score(&applied, [(part, nodes)])?;
                Outcome { graph: &inputs.graph, prediction: &applied, fit: None, scores }
            }
            None => {
                fit = self.train(&classifier, &inputs, &session, &mut summary)?;
                let Split { train, validation, test } = &fit.split;
                let parts = [("training", train), ("validation", validation), ("test", test)];
                let scores = inputs.score(&fit.prediction, parts)?;
                Outcome { graph: &inputs.graph, prediction: &fit.prediction, fit: Some(&fit), scores }
            }
        };
        note_plain_edges(&mut summary, &inputs.graph, "classification");
        describe_result(&outcome, &mut summary);

        if let (Some(file), Some(fit)) = (model_file, outcome.fit) {
            let bytes = fit.model.to_file()?.to_bytes();
            file.write(|sink| sink.write_all(&bytes))?;
        }
        if let Some(report) = report {
            session.progress.stage("drawing");
            let page = report::classification(&outcome, &summary, &session.reader.reports())?;
            report.write(|sink| sink.write_all(page.as_bytes()))?;
        }
        let Outcome { graph, prediction, .. } = outcome;
        session.output().write_table(&["node", "label", "probability"], |table| {
            graph.nodes().try_for_each(|node| {
                table.text(&graph.name(node)).text(prediction.label(node));
                table.number(prediction.probability(node)).end_row()
            })
        })?;
        session.finish(&summary)
    }

    fn read(&self, session: &Session) -> Result<Inputs> {
        let reader = &session.reader;
        let (graph, features) = reader.graph_and_any_features(&self.graph, self.features.as_deref())?;
        let features = features.expect("--features or --attributes is required");
        let labels = self.labels.as_ref().map(|path| reader.labels(path, &graph)).transpose()?;
        let split = self.split.as_ref().map(|path| reader.split(path, &graph)).transpose()?;
        Ok(Inputs { graph, features, labels, split })
    }

    fn train(
        &self,
        classifier: &Classifier,
        inputs: &Inputs,
        session: &Session,
        summary: &mut Summary,
    ) -> Result<Fit> {
        let labels = inputs.labels_of(inputs.graph.nodes());
        let mut task =
            Task::new(&inputs.graph, &inputs.features, labels).map_err(in_file(self.labels.as_deref()))?;
        if let Some(split) = &inputs.split {
            task = task.with_split(split.clone()).map_err(in_file(self.split.as_deref()))?;
        }
        session.progress.stage("preparing");
        let start = Instant::now();
        let fit = classifier.fit_with(&task, &session.progress)?;
        describe_training(classifier.model, &fit, start.elapsed().as_secs_f64(), summary);
        Ok(fit)
    }
}

impl Inputs {
    fn labels_of(&self, nodes: impl Iterator<Item = u32>) -> Vec<(u32, &str)> {
        let Some(labels) = &self.labels else { return Vec::new() };
        nodes.filter_map(|node| Some((node, labels.classes.get(labels.of_node[node as usize]?)))).collect()
    }

    /// The scores on those of the named parts that have a labeled node.
    fn score<const N: usize>(
        &self,
        prediction: &Prediction,
        parts: [(&'static str, &Vec<u32>); N],
    ) -> Result<Vec<Scores>> {
        let labeled = parts.map(|(part, nodes)| (part, self.labels_of(nodes.iter().copied())));
        let labeled = labeled.into_iter().filter(|(_, labels)| !labels.is_empty());
        labeled.map(|(part, labels)| Ok(Scores { part, evaluation: prediction.evaluate(&labels)? })).collect()
    }
}

fn in_file(path: Option<&Path>) -> impl Fn(ClassifyError) -> String {
    move |error| path.map_or_else(|| error.to_string(), |path| format!("{}: {error}", path.display()))
}

fn describe_training(model: Model, fit: &Fit, seconds: f64, summary: &mut Summary) {
    let (epochs, best_epoch) = (fit.history.len(), fit.best_epoch + 1);
    summary.say(format!("Trained {model} up to epoch {epochs} in {seconds:.2} s."));
    if model == Model::Sicat {
        summary.say(format!("It added {} between similar nodes.", counted(fit.added_edges, "edge")));
        summary.set("added_edges", fit.added_edges);
    }
    summary.say(match (fit.split.validation.len(), fit.stop_reason) {
        (0, _) => "No label was held out, so the accuracy on other nodes is unknown.".into(),
        (_, StopReason::StepLimit) => format!("It reached its limit on epochs; epoch {best_epoch} was kept."),
        _ => format!("Epoch {best_epoch} did best on the validation nodes, and was kept."),
    });
    summary.set_all(json!({
        "model": model, "seconds": seconds, "epochs": epochs, "best_epoch": best_epoch,
        "stop_reason": fit.stop_reason,
    }));
}

fn describe_result(outcome: &Outcome<'_>, summary: &mut Summary) {
    let (nodes, classes) = (outcome.graph.node_count(), outcome.prediction.classes().len());
    summary.say(format!("Labeled {} with {}.", counted(nodes, "node"), counted(classes, "class")));
    summary.set_all(json!({ "nodes": nodes, "classes": classes }));
    for Scores { part, evaluation } in &outcome.scores {
        let confusion = &evaluation.confusion;
        let (count, accuracy, macro_f1) = (confusion.total(), confusion.accuracy(), confusion.macro_f1());
        let nodes = counted(count, &format!("{part} node"));
        summary.say(format!("On {nodes}: accuracy {}, macro F1 {}.", percent(accuracy), percent(macro_f1)));
        summary.set(part, json!({ "nodes": count, "accuracy": accuracy, "macro_f1": macro_f1 }));
    }
}
