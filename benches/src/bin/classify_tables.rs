//! The accuracy tables and ablations of the SiCAT and MVMGr-PO papers.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use graphmate::classify::{Classifier, Model, Split, Task};
use graphmate::linalg::random::hash;
use graphmate_benches::{LabeledGraph, Result, Table, folders, mean_and_deviation, measure};

/// The least mean test accuracy on the public split, for `--check`.
const FLOORS: [(&str, &str, f64); 6] = [
    ("gcn", "cora", 0.81),
    ("gat", "cora", 0.82),
    ("sicat", "cora", 0.825),
    ("sicat", "citeseer", 0.71),
    ("mvmgr-po", "cora", 0.815),
    ("mvmgr-po", "citeseer", 0.70),
];

/// Only the first of these may choose a setting.
const COLUMNS: [&str; 7] =
    ["Validation %", "Test %", "Test macro F1 %", "Added edges", "Epochs", "CPU s", "Peak MB"];

#[derive(Parser)]
#[command(about = "Prints the node classifiers' mean accuracy, with ablations")]
struct Options {
    /// A folder of graph folders, each with graph.edges, features.svm.gz and labels.tsv
    data: PathBuf,
    /// The graphs to use; by default, all that have labels
    graphs: Vec<String>,
    /// The tables to print
    #[arg(long, value_delimiter = ',', default_value = "models,sicat,mvmgr-po")]
    tables: Vec<Experiment>,
    /// Only the rows of these names
    #[arg(long, value_delimiter = ',')]
    rows: Vec<String>,
    /// Runs of each row
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Draw 20 training nodes a class for each run, even where there is a public split
    #[arg(long)]
    random_splits: bool,
    /// Train on every labelled node that is not kept for validation or testing
    #[arg(long)]
    full_splits: bool,
    /// A line of TOML to add to every row's settings
    #[arg(long)]
    set: Vec<String>,
    /// Fail if a model is under its floor
    #[arg(long, conflicts_with_all = ["random_splits", "full_splits"])]
    check: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Experiment {
    Models,
    Sicat,
    MvmgrPo,
}

impl Experiment {
    /// Each row's name and its settings in TOML.
    fn rows(self) -> Vec<(String, String)> {
        let vary = |model: &'static str, key: &'static str, values: &'static str| {
            values.split(' ').map(move |value| {
                let name = format!("{key}={}", value.trim_matches('\''));
                (name, format!("model = '{model}'\n{model}.{key} = {value}"))
            })
        };
        match self {
            Self::Models => Model::ALL.map(|model| (model.to_string(), format!("model = '{model}'"))).into(),
            Self::Sicat => vary("sicat", "index", "'common-neighbors' 'jaccard' 'hub-depressed'")
                .chain(vary("sicat", "threshold", "0 1 2 3 4 5"))
                .chain(vary("sicat", "add_edges", "false"))
                .chain(vary("sicat", "attention", "'content' 'structure'"))
                .chain([(
                    "neither".into(),
                    "model = 'sicat'\nsicat.add_edges = false\nsicat.attention = 'content'".into(),
                )])
                .collect(),
            Self::MvmgrPo => vary("mvmgr-po", "levels", "0 2 3")
                .chain(vary(
                    "mvmgr-po",
                    "scoring",
                    "'random' 'features' 'structure' 'global' 'local-extrema'",
                ))
                .collect(),
        }
    }
}

fn main() -> Result {
    let options = Options::parse();
    let mut paths = folders(&options.data, &options.graphs)?;
    paths.retain(|path| !options.graphs.is_empty() || path.join("labels.tsv").exists());
    let mut misses = Vec::new();
    for path in paths {
        let data = LabeledGraph::load(path)?;
        let table = Table::new([data.name.as_str()].into_iter().chain(COLUMNS));
        for (name, settings) in options.tables.iter().flat_map(|experiment| experiment.rows()) {
            if !options.rows.is_empty() && !options.rows.contains(&name) {
                continue;
            }
            let classifier = toml::from_str(&format!("{settings}\n{}", options.set.join("\n")))?;
            let runs = (0..options.seeds).map(|seed| run(&data, &classifier, seed, &options));
            let runs = runs.collect::<Result<Vec<_>>>()?;
            let [validation, accuracy, f1, added, epochs, seconds, memory] = std::array::from_fn(|at| {
                mean_and_deviation(&runs.iter().map(|run| run[at]).collect::<Vec<_>>())
            });
            let percent =
                |(mean, deviation): (f64, f64)| format!("{:.1} ± {:.1}", 100.0 * mean, 100.0 * deviation);
            let whole = |(mean, _): (f64, f64)| format!("{mean:.0}");
            let seconds = format!("{:.2}", seconds.0);
            table.row([
                name.clone(),
                percent(validation),
                percent(accuracy),
                percent(f1),
                whole(added),
                whole(epochs),
                seconds,
                whole(memory),
            ]);
            let missed =
                FLOORS.iter().filter(|floor| floor.0 == name && floor.1 == data.name && accuracy.0 < floor.2);
            misses.extend(missed.map(|floor| format!("{name} on {} is under {}", data.name, floor.2)));
        }
    }
    if options.check && !misses.is_empty() { Err(misses.join("; ").into()) } else { Ok(()) }
}

/// One run's figures, in the order of the table's columns.
fn run(data: &LabeledGraph, classifier: &Classifier, seed: u64, options: &Options) -> Result<[f64; 7]> {
    let mut split = match data.split.clone().filter(|_| !options.random_splits) {
        Some(public) => Split { train: public.train, validation: public.validation, test: public.test },
        None => random_split(data, seed),
    };
    if options.full_splits {
        let held: HashSet<&u32> = split.validation.iter().chain(&split.test).collect();
        split.train = data.labeled_nodes().map(|node| node.0).filter(|node| !held.contains(node)).collect();
    }
    let task = Task::new(&data.graph, &data.features, data.labeled_nodes())?.with_split(split)?;
    let (fit, cost) = measure(|| Classifier { seed, ..classifier.clone() }.fit(&task));
    let fit = fit?;
    let score = |nodes| fit.prediction.evaluate(&task.labels_of(nodes)).map(|scores| scores.confusion);
    let (validation, test) = (score(&fit.split.validation)?, score(&fit.split.test)?);
    let (added, epochs) = (fit.added_edges as f64, fit.history.len() as f64);
    Ok([
        validation.accuracy(),
        test.accuracy(),
        test.macro_f1(),
        added,
        epochs,
        cost.cpu_seconds,
        cost.peak_mb.unwrap_or(f64::NAN),
    ])
}

/// The splits of the MVMGr-PO paper: 20 training nodes a class, then 500 and 1,000 nodes in a graph
/// that has a public split, and otherwise 30 validation nodes a class and all the rest.
fn random_split(data: &LabeledGraph, seed: u64) -> Split {
    let mut nodes: Vec<_> =
        data.graph.nodes().filter_map(|node| Some((node, data.labels.of_node[node as usize]?))).collect();
    nodes.sort_by_cached_key(|&(node, _)| hash(seed, node.into()));
    let (mut split, mut seen) = (Split::default(), vec![0; data.labels.classes.len()]);
    for (node, class) in nodes {
        seen[class as usize] += 1;
        match seen[class as usize] {
            ..=20 => split.train.push(node),
            21..=50 if data.split.is_none() => split.validation.push(node),
            _ => split.test.push(node),
        }
    }
    if data.split.is_some() {
        split.test.truncate(1500);
        split.validation = split.test.split_off(split.test.len() * 2 / 3);
    }
    split
}
