//! REGAL, MU3S and MU3S's two halves: accuracy over several seeds, and under rising noise.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use graphmate::align::landmark::{Kernel, Landmarks, Regal};
use graphmate::io::Reader;
use graphmate::prelude::*;
use graphmate_benches::{LinePlot, Pair, Result, Table, folders, mean_and_deviation, measure};

const NOISE_LEVELS: [f64; 7] = [0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2];

#[derive(Parser)]
struct Arguments {
    /// Average over the seeds 0, 1 and so on
    #[arg(long, global = true, default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// The variants to run
    #[arg(long, global = true, value_delimiter = ',', default_value = "regal,mu3s-feature,mu3s-sample,mu3s")]
    methods: Vec<String>,
    /// Use the formula of REGAL's paper instead of that of its authors' program
    #[arg(long, global = true)]
    gaussian: bool,
    #[command(subcommand)]
    experiment: Experiment,
}

#[derive(Subcommand)]
enum Experiment {
    /// A table of accuracy, time and memory
    Pairs {
        /// The folder that holds a folder for each pair
        root: PathBuf,
        /// The pairs [default: all]
        names: Vec<String>,
        /// Fail unless each mean Hits@1 reaches this
        #[arg(long, default_value_t = 0.0)]
        at_least: f64,
    },
    /// A plot of Hits@1 against the share of edges that a copy of the graph lacks
    Noise { graph: PathBuf, svg: PathBuf },
}

fn main() -> Result {
    let arguments = Arguments::parse();
    let variants =
        arguments.methods.iter().map(|name| variant(name, arguments.gaussian)).collect::<Result<Vec<_>>>()?;
    match arguments.experiment {
        Experiment::Pairs { root, names, at_least } => {
            let table = Table::new(["Pair", "Method", "Hits@1", "Hits@10", "MRR@10", "CPU s", "Peak MB"]);
            for folder in folders(&root, &names)? {
                let pair = Pair::load(folder)?;
                for variant in &variants {
                    if add_row(&table, &pair, variant, arguments.seeds)? < at_least {
                        return Err(format!("{} is under {at_least} on {}", variant.name(), pair.name).into());
                    }
                }
            }
            Ok(())
        }
        Experiment::Noise { graph, svg } => {
            let graph = Reader::default().graph(graph)?;
            let table =
                Table::new(["Method".into()].into_iter().chain(NOISE_LEVELS.map(|level| level.to_string())));
            let mut lines = Vec::new();
            for variant in &variants {
                let curve = noise_curve(&graph, variant, arguments.seeds)?;
                table.row(
                    [variant.name().into()]
                        .into_iter()
                        .chain(curve.iter().map(|point| format!("{:.3}", point.1))),
                );
                lines.push((variant.name().to_owned(), curve));
            }
            let (title, x_label) = ("REGAL and MU3S under noise", "Edges removed (%)");
            LinePlot { title, x_label, y_label: "Hits@1", lines, ..LinePlot::default() }.save(svg)
        }
    }
}

fn variant(name: &str, gaussian: bool) -> Result<Regal> {
    let switches =
        [Landmarks::Random, Landmarks::Longest].into_iter().flat_map(|pick| [(false, pick), (true, pick)]);
    let mut variants = switches.map(|(multi_scale, landmarks)| {
        let mut variant = Regal::default();
        (variant.embedding.multi_scale, variant.embedding.landmarks) = (multi_scale, landmarks);
        variant.embedding.kernel = if gaussian { Kernel::Gaussian } else { Kernel::Laplacian };
        variant
    });
    Ok(variants.find(|variant| variant.name() == name).ok_or(format!("there is no variant {name}"))?)
}

/// Prints the means over the seeds, and returns that of Hits@1.
fn add_row(table: &Table, pair: &Pair, variant: &Regal, seeds: u64) -> Result<f64> {
    let (problem, truth) = pair.problem(variant.inputs());
    let mut runs = Vec::new();
    for seed in 0..seeds {
        let (alignment, cost) = measure(|| Regal { seed, ..variant.clone() }.align(&problem));
        let ranking = truth.ranking(&alignment?);
        runs.push([
            ranking.hits_at(1),
            ranking.hits_at(10),
            ranking.mrr(),
            cost.cpu_seconds,
            cost.peak_mb.unwrap_or(f64::NAN),
        ]);
    }
    let [(first, deviation), (ten, _), (mrr, _), (seconds, _), (megabytes, _)] =
        std::array::from_fn(|figure| {
            mean_and_deviation(&runs.iter().map(|run| run[figure]).collect::<Vec<_>>())
        });
    table.row([
        pair.name.clone(),
        variant.name().into(),
        format!("{first:.3} ± {deviation:.3}"),
        format!("{ten:.3}"),
        format!("{mrr:.3}"),
        format!("{seconds:.3}"),
        format!("{megabytes:.0}"),
    ]);
    Ok(first)
}

/// `(percent of edges removed, mean Hits@1)` at each level. Each seed has its own noisy copy.
fn noise_curve(graph: &Graph, variant: &Regal, seeds: u64) -> Result<Vec<(f64, f64)>> {
    let point = |remove_edges: f64| {
        let mut total = 0.0;
        for seed in 0..seeds {
            let copy = Noise { remove_edges, seed, ..Noise::default() }.apply(graph)?;
            let alignment = Regal { seed, ..variant.clone() }.align(&Problem::new(graph, &copy.graph))?;
            total += Truth::new(copy.truth).ranking(&alignment).hits_at(1);
        }
        Ok((100.0 * remove_edges, total / seeds as f64))
    };
    NOISE_LEVELS.into_iter().map(point).collect()
}
