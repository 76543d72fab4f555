//! The experiments of the FAROS paper, as tables and plots beside the paper's figures.

mod paper;
mod variants;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use graphmate::prelude::*;
use graphmate_benches::{LinePlot, Pair, Result, Table, mean_and_deviation, measure};
use paper::{Hits, PUBLISHED, RANKS};
use variants::{Experiment, Variant};

#[derive(Parser)]
#[command(about = "Runs the experiments of the FAROS paper")]
struct Arguments {
    /// The folder that holds one folder a pair.
    data: PathBuf,
    /// The pairs. The default is the paper's four.
    pairs: Vec<String>,
    /// The tables to make. The default is all.
    #[arg(long, value_delimiter = ',')]
    tables: Vec<Experiment>,
    /// Only the rows of these names.
    #[arg(long, value_delimiter = ',')]
    rows: Vec<String>,
    /// Runs for each row.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// A folder for one plot of Hits@k a table.
    #[arg(long)]
    plots: Option<PathBuf>,
    /// Fail if a row of the main table has a lower Hits@1 than the paper's.
    #[arg(long)]
    check: bool,
}

/// Means over the seeds.
struct Outcome {
    hits: Hits,
    deviation: f64,
    mrr: f64,
    cpu_seconds: f64,
    peak_mb: f64,
}

fn main() -> Result {
    let mut arguments = Arguments::parse();
    if arguments.pairs.is_empty() {
        arguments.pairs = PUBLISHED.iter().map(|paper| paper.pair.into()).collect();
    }
    if arguments.tables.is_empty() {
        arguments.tables = Experiment::value_variants().into();
    }
    let mut misses = Vec::new();
    for name in &arguments.pairs {
        let pair = Pair::load(arguments.data.join(name))?;
        for &experiment in &arguments.tables {
            let below = tabulate(&arguments, &pair, experiment)?;
            misses.extend(below.into_iter().filter(|_| arguments.check && experiment == Experiment::Main));
        }
    }
    if misses.is_empty() { Ok(()) } else { Err(format!("below the paper: {}", misses.join(", ")).into()) }
}

/// Prints one table and saves its plot. It gives the rows whose Hits@1 is below the paper's.
fn tabulate(arguments: &Arguments, pair: &Pair, experiment: Experiment) -> Result<Vec<String>> {
    let label = experiment.to_possible_value().ok_or("an experiment has no name")?;
    let title = format!("{}-{}", pair.name, label.get_name());
    let ranks = RANKS.map(|k| format!("Hits@{k} (paper)"));
    let rest = ["MRR@30 (paper)", "Deviation of Hits@1", "CPU s", "Peak MB"].map(String::from);
    let table = Table::new([title.clone()].into_iter().chain(ranks).chain(rest));
    let mut plot = LinePlot { title: &title, x_label: "k", y_label: "Hits@k", ..LinePlot::default() };
    let curve = |hits: Hits| RANKS.iter().map(|&k| k as f64).zip(hits).collect();
    let mut below = Vec::new();
    for variant in experiment.variants(PUBLISHED.iter().find(|paper| paper.pair == pair.name))? {
        if !arguments.rows.is_empty() && !arguments.rows.contains(&variant.name) {
            continue;
        }
        let outcome = match run(&variant, pair, arguments.seeds) {
            Ok(outcome) => outcome,
            // Kron reduction, for one, refuses large graphs. The other rows are still of use.
            Err(error) if experiment != Experiment::Main => {
                table.row([variant.name, error.to_string()]);
                continue;
            }
            Err(error) => return Err(error),
        };
        let hits =
            (0..RANKS.len()).map(|at| beside(outcome.hits[at], variant.paper_hits.map(|paper| paper[at])));
        let rest = [
            beside(outcome.mrr, variant.paper_mrr),
            format!("{:.3}", outcome.deviation),
            format!("{:.2}", outcome.cpu_seconds),
            format!("{:.0}", outcome.peak_mb),
        ];
        table.row([variant.name.clone()].into_iter().chain(hits).chain(rest));
        plot.lines.push((variant.name.clone(), curve(outcome.hits)));
        if let Some(paper) = variant.paper_hits {
            plot.lines.push((format!("{} (paper)", variant.name), curve(paper)));
            below.extend((outcome.hits[0] < paper[0]).then(|| format!("{} on {}", variant.name, pair.name)));
        }
    }
    if let Some(folder) = arguments.plots.as_ref().filter(|_| !plot.lines.is_empty()) {
        std::fs::create_dir_all(folder)?;
        plot.save(folder.join(format!("{title}.svg")))?;
    }
    Ok(below)
}

fn beside(ours: f64, paper: Option<f64>) -> String {
    paper.map_or_else(|| format!("{ours:.3}"), |paper| format!("{ours:.3} ({paper:.3})"))
}

fn run(variant: &Variant, pair: &Pair, seeds: u64) -> Result<Outcome> {
    let mut runs = Vec::new();
    for seed in 0..seeds {
        let (mut pair, aligner) = (pair.clone(), variant.aligner(seed));
        if let Some(noise) = variant.noise {
            let [source, target] = pair.whole.graphs();
            let copy = Noise { seed, ..noise }.apply(source)?;
            let source = copy.graph.subgraph(&copy.truth.iter().map(|pair| pair.1).collect::<Vec<_>>())?;
            let [of_source, of_target] = pair.whole.attributes().clone();
            pair.whole = Problem::new(source, target.clone()).with_attributes(of_source, of_target)?;
        }
        let (problem, truth) = pair.problem(aligner.inputs());
        let (alignment, cost) = measure(|| aligner.align(&problem));
        let ranking = truth.ranking(&alignment?);
        runs.push((RANKS.map(|k| ranking.hits_at(k)), ranking.mrr(), cost));
    }
    let over_runs =
        |figure: &dyn Fn(usize) -> f64| mean_and_deviation(&(0..runs.len()).map(figure).collect::<Vec<_>>());
    Ok(Outcome {
        hits: std::array::from_fn(|at| over_runs(&|run| runs[run].0[at]).0),
        deviation: over_runs(&|run| runs[run].0[0]).1,
        mrr: over_runs(&|run| runs[run].1).0,
        cpu_seconds: over_runs(&|run| runs[run].2.cpu_seconds).0,
        peak_mb: runs.iter().filter_map(|run| run.2.peak_mb).fold(f64::NAN, f64::max),
    })
}
