//! The cost of a classifier's epoch: one training step, and one pass without dropout to score it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;

use clap::Parser;
use cpu_time::ProcessTime;
use graphmate::classify::{Classifier, Model, Split, Task};
use graphmate::prelude::*;
use graphmate_benches::{LabeledGraph, Result, Table, measure};

#[derive(Parser)]
#[command(about = "Prints each model's median CPU time an epoch, and its peak memory")]
struct Options {
    /// A folder with graph.edges, features.svm.gz and labels.tsv
    folder: PathBuf,
    /// The models to time
    #[arg(long, value_delimiter = ',', default_values_t = Model::ALL)]
    models: Vec<Model>,
    /// Epochs of each
    #[arg(long, default_value_t = 20)]
    epochs: usize,
    /// Train on four fifths of the nodes and validate on the rest, in place of 140 and 500 nodes
    #[arg(long)]
    all_labels: bool,
}

fn main() -> Result {
    let options = Options::parse();
    let data = LabeledGraph::load(&options.folder)?;
    let mut train: Vec<u32> = data.labeled_nodes().map(|labeled| labeled.0).collect();
    let (training, labeled) =
        if options.all_labels { (train.len() * 4 / 5, train.len()) } else { (140, 640) };
    train.truncate(labeled);
    let validation = train.split_off(train.len().min(training));
    let task = Task::new(&data.graph, &data.features, data.labeled_nodes())?;
    let task = task.with_split(Split { train, validation, test: Vec::new() })?;

    let table = Table::new([&data.name, "CPU ms an epoch", "CPU s in all", "Peak MB"]);
    for model in options.models {
        let (start, ends) = (ProcessTime::now(), Mutex::new(Vec::new()));
        let note_end = |progress: &Progress<'_>| {
            if progress.stage == "training" {
                ends.lock().expect("no panic holds the lock").push(start.elapsed());
            }
            ControlFlow::Continue(())
        };
        let classifier =
            Classifier { model, epochs: options.epochs, patience: usize::MAX, ..Classifier::default() };
        let (fit, cost) = measure(|| classifier.fit_with(&task, &note_end));
        fit?;
        let mut times: Vec<_> = ends.into_inner()?.windows(2).map(|ends| ends[1] - ends[0]).collect();
        times.sort();
        let median = times.get(times.len() / 2).ok_or("at least two epochs are needed")?.as_secs_f64();
        let memory = format!("{:.0}", cost.peak_mb.unwrap_or(f64::NAN));
        table.row([
            model.to_string(),
            format!("{:.2}", 1e3 * median),
            format!("{:.2}", cost.cpu_seconds),
            memory,
        ]);
    }
    Ok(())
}
