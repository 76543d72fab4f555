//! The page about a classification.

mod confusion;
mod embedding;

use graphmate_classify::{Epoch, Evaluation, Fit, Prediction};
use graphmate_graph::Graph;
use graphmate_io::{FileReport, grouped};
use maud::{Markup, html};

use crate::report::page::{self, Plot, ReportError, Result, figure, histogram, section};
use crate::summary::{Summary, percent};

/// What a classifier made of a graph.
#[derive(Debug)]
pub struct Outcome<'a> {
    /// The graph.
    pub graph: &'a Graph,
    /// Its nodes' labels.
    pub prediction: &'a Prediction,
    /// The training, unless the model was loaded.
    pub fit: Option<&'a Fit>,
    /// The last are those of the nodes that the model has seen least of.
    pub scores: Vec<Scores>,
}

/// The scores on one part of the split.
#[derive(Debug, Clone)]
pub struct Scores {
    /// The part's name, such as `test`.
    pub part: &'static str,
    /// How its labels were predicted.
    pub evaluation: Evaluation,
}

/// The page about a classification: the learning curves, the confusion matrix and a picture of the embedding.
/// `files` are the reports of the files that were read, the graph first, if any were.
pub fn classification(
    outcome: &Outcome<'_>,
    summary: &Summary,
    files: &[FileReport],
) -> std::result::Result<String, ReportError> {
    let probabilities = outcome.graph.nodes().map(|node| outcome.prediction.probability(node));
    let probabilities = histogram(probabilities, 0.0..1.0, "probability", "nodes")?;
    let body = html! {
        (page::warnings(summary))
        (headline(outcome))
        (section("Summary", page::sentences(summary)))
        @if let Some(fit) = outcome.fit { (section("Learning curves", curves(fit)?)) }
        @if let Some(scores) = outcome.scores.last() { (section("Confusion matrix", confusion::table(scores))) }
        (section("What the model sees", html! {
            div.figures {
                (embedding::picture(outcome.graph, outcome.prediction)?)
                (figure("Probabilities", probabilities, "How sure the model is of each node's label."))
            }
        }))
        (page::files(files))
    };
    Ok(page::page("Classification report", files.first().map_or("", |graph| &graph.file), body))
}

fn headline(outcome: &Outcome<'_>) -> Markup {
    let mut tiles = vec![
        (grouped(outcome.graph.node_count() as u64), "nodes labeled".into()),
        (grouped(outcome.prediction.classes().len() as u64), "classes".into()),
    ];
    if let Some(Scores { part, evaluation }) = outcome.scores.last() {
        let nodes = format!("{} {part} nodes", grouped(evaluation.confusion.total() as u64));
        tiles.push((percent(evaluation.confusion.accuracy()), format!("accuracy on {nodes}")));
        tiles.push((percent(evaluation.confusion.macro_f1()), format!("macro F1 on {nodes}")));
    }
    page::tiles(&tiles)
}

fn curves(fit: &Fit) -> Result<Markup> {
    let plot = |y_label, figures: fn(&Epoch) -> [Option<f32>; 2]| {
        let points = |at: usize| {
            let numbered = (1..).zip(&fit.history);
            numbered
                .filter_map(|(number, epoch)| Some((f64::from(number), f64::from(figures(epoch)[at]?))))
                .collect()
        };
        let mut lines: Vec<(_, Vec<_>)> = vec![("training", points(0)), ("validation", points(1))];
        lines.retain(|line| !line.1.is_empty());
        let top = lines.iter().flat_map(|line| &line.1).fold(1.0, |top, point| point.1.max(top));
        Plot { x_label: "epoch", y_label, x: 0.0..fit.history.len() as f64, y: 0.0..top }.lines(&lines)
    };
    let loss = plot("cross-entropy", |epoch| [Some(epoch.training_loss), epoch.validation_loss])?;
    let accuracy = plot("share right", |epoch| [Some(epoch.training_accuracy), epoch.validation_accuracy])?;
    let kept = format!("The weights of epoch {} were kept.", fit.best_epoch + 1);
    Ok(html! {
        div.figures {
            (figure("Loss", loss, "The training loss is measured with dropout, so it may be the higher one."))
            (figure("Accuracy", accuracy, &kept))
        }
    })
}
