//! IsoRank, FINAL, BRIGHT, NeXtAlign and PARROT with their defaults: accuracy, time and memory, beside
//! the recorded figures of other implementations.

use std::path::PathBuf;

use clap::Parser;
use graphmate::align::AlignError;
use graphmate::align::anchored::{Bright, Final, IsoRank, NextAlign, Parrot};
use graphmate::prelude::*;
use graphmate_benches::{Pair, Result, Table, folders, measure};

/// How far Hits@1 may fall below the reference's.
const ALLOWED_SHORTFALL: f64 = 0.02;
const PAIRS: [&str; 5] = ["douban", "phone-email", "cora1-cora2", "foursquare-twitter", "acm-dblp"];

/// Method, pair, Hits@1, and CPU seconds on one thread if they were measured. The docs page of each
/// method says where its figures come from.
const REFERENCES: [(&str, &str, f64, Option<f64>); 13] = [
    ("isorank", "douban", 0.173, Some(20.0)),
    ("final", "douban", 0.463, Some(34.0)),
    ("bright", "phone-email", 0.020, Some(105.0)),
    ("bright", "cora1-cora2", 0.844, None),
    ("bright", "foursquare-twitter", 0.076, None),
    ("bright", "acm-dblp", 0.476, None),
    ("nextalign", "cora1-cora2", 0.449, None),
    ("nextalign", "foursquare-twitter", 0.102, None),
    ("nextalign", "acm-dblp", 0.489, None),
    ("parrot", "douban", 0.672, Some(34.0)),
    ("parrot", "phone-email", 0.305, Some(3.6)),
    ("parrot", "foursquare-twitter", 0.245, Some(155.0)),
    ("parrot", "acm-dblp", 0.720, Some(272.0)),
];

#[derive(Parser)]
struct Arguments {
    /// The folder that holds one folder for each pair of graphs.
    data: PathBuf,
    /// The pairs to run.
    #[arg(long, value_delimiter = ',', default_values = PAIRS)]
    pairs: Vec<String>,
    /// The methods to run, if not all.
    #[arg(long, value_delimiter = ',', value_parser = ["isorank", "final", "bright", "nextalign", "parrot"])]
    methods: Vec<String>,
    /// Leaves the features out.
    #[arg(long)]
    plain: bool,
    /// Runs only what has a reference figure, and fails if Hits@1 is over 0.02 below it.
    #[arg(long, conflicts_with = "plain")]
    check: bool,
}

fn main() -> Result {
    let arguments = Arguments::parse();
    let table = Table::new([
        "Pair",
        "Method",
        "Hits@1",
        "Hits@10",
        "MRR@10",
        "CPU s",
        "Peak MB",
        "Estimate MB",
        "Reference Hits@1",
        "Reference CPU s",
    ]);
    let mut misses = Vec::new();
    for folder in folders(&arguments.data, &arguments.pairs)? {
        misses.extend(run(&Pair::load(folder)?, &arguments, &table)?);
    }
    if arguments.check && !misses.is_empty() {
        return Err(format!("below the reference: {}", misses.join(", ")).into());
    }
    Ok(())
}

/// Prints a row for each chosen method, and names those that fall short.
fn run(pair: &Pair, arguments: &Arguments, table: &Table) -> Result<Vec<String>> {
    type Estimate = fn(&Problem<'_>) -> u64;
    let methods: [(&dyn Aligner, Estimate); 5] = [
        (&IsoRank::default(), |problem| IsoRank::default().memory_estimate(problem)),
        (&Final::default(), |problem| Final::default().memory_estimate(problem)),
        (&Bright::default(), |problem| Bright::default().memory_estimate(problem)),
        (&NextAlign::default(), |problem| NextAlign::default().memory_estimate(problem)),
        (&Parrot::default(), |problem| Parrot::default().memory_estimate(problem)),
    ];
    let mut misses = Vec::new();
    for (method, estimate) in methods {
        let name = method.name();
        let reference =
            REFERENCES.iter().find(|row| !arguments.plain && (row.0, row.1) == (name, &pair.name));
        let chosen = arguments.methods.is_empty() || arguments.methods.iter().any(|chosen| chosen == name);
        if !chosen || (arguments.check && reference.is_none()) {
            continue;
        }
        let mut inputs = method.inputs();
        inputs.features &= !arguments.plain;
        let (problem, truth) = pair.problem(inputs);
        let (alignment, cost) = measure(|| method.align(&problem));
        if let Err(refusal @ AlignError::TooLarge { .. }) = &alignment
            && !arguments.check
        {
            table.row([&pair.name, name, &refusal.to_string()]);
            continue;
        }
        let ranking = truth.ranking(&alignment?);
        let figure = |value: Option<f64>, digits: usize| {
            value.map_or(String::new(), |value| format!("{value:.digits$}"))
        };
        table.row([
            pair.name.clone(),
            name.into(),
            figure(Some(ranking.hits_at(1)), 3),
            figure(Some(ranking.hits_at(10)), 3),
            figure(Some(ranking.mrr_at(10)), 3),
            figure(Some(cost.cpu_seconds), 2),
            figure(cost.peak_mb, 0),
            figure(Some(estimate(&problem) as f64 / 1e6), 0),
            figure(reference.map(|row| row.2), 3),
            figure(reference.and_then(|row| row.3), 1),
        ]);
        if reference.is_some_and(|row| ranking.hits_at(1) < row.2 - ALLOWED_SHORTFALL) {
            misses.push(format!("{name} on {}", pair.name));
        }
    }
    Ok(misses)
}
