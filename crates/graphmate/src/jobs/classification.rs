use std::time::Instant;

use graphmate_classify::{Classifier, ClassifyError, Fit, Model, Prediction, Split, Task, TrainedClassifier};
use graphmate_graph::{Features, Graph, Observer, StopReason};
use graphmate_io::{NodeLabels, counted};
use serde_json::json;

use super::note_plain_edges;
use crate::report::{Outcome, Scores};
use crate::summary::{Summary, percent};

/// A graph whose nodes are to be labeled.
#[derive(Debug, Clone)]
pub struct Labeling {
    /// The graph.
    pub graph: Graph,
    /// Its nodes' features.
    pub features: Features,
    /// The labels that are known. A saved model is only scored on them.
    pub labels: Option<NodeLabels>,
    /// The nodes to learn from and to score on. Without it, some of each class are held out.
    pub split: Option<Split>,
}

/// A graph's predicted labels, with their scores and their summary.
#[derive(Debug)]
pub struct Classification {
    graph: Graph,
    origin: Origin,
    scores: Vec<Scores>,
    summary: Summary,
}

#[derive(Debug)]
enum Origin {
    Trained(Box<Fit>),
    Applied(Box<Prediction>),
}

impl Labeling {
    /// The task of learning from all the labels, whatever the split.
    pub fn task(&self) -> Result<Task<'_>, ClassifyError> {
        Task::new(&self.graph, &self.features, self.labels_of(self.graph.nodes()))
    }

    /// Trains a model, and scores it on each part of the split.
    pub fn train(
        self,
        classifier: &Classifier,
        observer: &dyn Observer,
    ) -> Result<Classification, ClassifyError> {
        let task = self.split.iter().cloned().try_fold(self.task()?, Task::with_split)?;
        let (start, mut summary) = (Instant::now(), Summary::default());
        let fit = classifier.fit_with(&task, observer)?;
        describe_training(classifier.model, &fit, start.elapsed().as_secs_f64(), &mut summary);
        let Split { train, validation, test } = &fit.split;
        let scores =
            self.score(&fit.prediction, &[("training", train), ("validation", validation), ("test", test)])?;
        Ok(self.finish(Origin::Trained(fit.into()), scores, summary))
    }

    /// Applies a model, and scores it on the test nodes or, without a split, on all that have a label.
    pub fn apply(self, model: &TrainedClassifier) -> Result<Classification, ClassifyError> {
        let (prediction, mut summary) = (model.predict(&self.graph, &self.features)?, Summary::default());
        summary.say(format!("Applied a saved {} model.", model.settings().model));
        model.column_differences(&self.features).iter().for_each(|found| summary.say(found.to_string()));
        summary.set("model", model.settings().model);
        let all: Vec<u32> = self.graph.nodes().collect();
        let part = self.split.as_ref().map_or(("labeled", &all[..]), |split| ("test", &split.test));
        let scores = self.score(&prediction, &[part])?;
        Ok(self.finish(Origin::Applied(prediction.into()), scores, summary))
    }

    fn finish(self, origin: Origin, scores: Vec<Scores>, mut summary: Summary) -> Classification {
        note_plain_edges(&mut summary, &self.graph, "classification");
        let classification =
            Classification { graph: self.graph, origin, scores, summary: Summary::default() };
        describe_result(&classification.outcome(), &mut summary);
        Classification { summary, ..classification }
    }

    fn labels_of(&self, nodes: impl Iterator<Item = u32>) -> Vec<(u32, &str)> {
        let Some(labels) = &self.labels else { return Vec::new() };
        nodes
            .filter_map(|node| Some((node, labels.classes.get((*labels.of_node.get(node as usize)?)?))))
            .collect()
    }

    /// The scores on those of the named parts that have a labeled node.
    fn score(
        &self,
        prediction: &Prediction,
        parts: &[(&'static str, &[u32])],
    ) -> Result<Vec<Scores>, ClassifyError> {
        let labeled = parts.iter().map(|&(part, nodes)| (part, self.labels_of(nodes.iter().copied())));
        let labeled = labeled.filter(|(_, labels)| !labels.is_empty());
        labeled.map(|(part, labels)| Ok(Scores { part, evaluation: prediction.evaluate(&labels)? })).collect()
    }
}

impl Classification {
    /// The graph, the prediction, the training and the scores, as the report takes them.
    pub fn outcome(&self) -> Outcome<'_> {
        let (prediction, fit) = match &self.origin {
            Origin::Trained(fit) => (&fit.prediction, Some(&**fit)),
            Origin::Applied(prediction) => (&**prediction, None),
        };
        Outcome { graph: &self.graph, prediction, fit, scores: self.scores.clone() }
    }

    /// How the labels were made, and how well they agree with those that are known.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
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
