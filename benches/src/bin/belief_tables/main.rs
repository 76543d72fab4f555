//! The default aligner's accuracy, confidence and cost.

mod checks;
mod copies;
mod corpus;
mod draft;
mod figures;
mod fit;
mod generated;
mod matrices;
mod setting;
mod shapes;
mod survey;
mod vary;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use graphmate::prelude::*;
use graphmate_belief::Tuning;
use graphmate_benches::{Pair, Result, folders};

use self::corpus::Corpus;
use self::figures::Figures;
use self::setting::Setting;
use self::vary::Change;

#[derive(Parser)]
struct Arguments {
    /// The aligner's seed.
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
    /// Other values for some of the aligner's constants, each as NAME=VALUE.
    #[arg(long, global = true, value_delimiter = ',', value_parser = Change::parse)]
    set: Vec<Change>,
    #[command(subcommand)]
    experiment: Experiment,
}

#[derive(Subcommand)]
enum Experiment {
    /// Every pair in a folder, or the named ones.
    Pairs {
        folder: PathBuf,
        names: Vec<String>,
        /// Words joined by commas: no-features, text, anchors, N-anchors, directed, partial, only-KIND.
        #[arg(long, default_value = "plain")]
        setting: String,
    },
    /// The rows of a table of floors; fails if one falls short.
    Check { folder: PathBuf, floors: PathBuf },
    /// Pairs that are made to mislead; fails if the scores do not hold.
    Trials { folder: PathBuf },
    /// Every pair of the corpus, and the means of each group.
    Survey {
        #[command(flatten)]
        corpus: Corpus,
        /// A folder to store the audit's measures in. Those of other pairs stay there.
        #[arg(long)]
        cache: Option<PathBuf>,
    },
    /// What each of many changes to the constants does to time, accuracy and scores.
    Vary {
        #[command(flatten)]
        corpus: Corpus,
        /// The changes, each as NAME=VALUE. Without any, each constant is lowered by a fifth.
        #[arg(long = "try", value_delimiter = ',', value_parser = Change::parse)]
        changes: Vec<Change>,
        /// How many trials to make of each pair, each with another seed.
        #[arg(long, default_value_t = 1)]
        repeats: u64,
    },
    /// Fits the scores to the measures that a survey stored, and shows each family's result from a fit without it.
    Fit {
        cache: PathBuf,
        /// The file to write.
        #[arg(long, default_value = "crates/graphmate-belief/src/audit/weights.tsv")]
        weights: PathBuf,
    },
    /// Two noisy copies of each graph: a file, or a number of nodes for a power-law graph.
    Copies {
        graphs: Vec<String>,
        /// The share of edges that the source and the target lose.
        #[arg(long, num_args = 2, default_values_t = [0.05, 0.05])]
        remove_edges: Vec<f64>,
        /// The share of nodes that each side loses.
        #[arg(long, default_value_t = 0.0)]
        remove_nodes: f64,
        /// Give the edges random weights, of which this share is each side's own noise.
        #[arg(long)]
        weight_noise: Option<f32>,
    },
    /// Plots Hits@1 against the share of edges that a copy loses, for the aligners that need no anchors.
    #[cfg(all(feature = "landmark", feature = "trained"))]
    Noise { graph: String, svg: PathBuf },
    /// Each graph against the next, where every match is wrong.
    Unrelated { graphs: Vec<String> },
}

fn main() -> Result {
    let Arguments { seed, set, experiment } = Arguments::parse();
    let tuning = &set.iter().fold(Tuning::default(), Change::apply);
    match experiment {
        Experiment::Pairs { folder, names, setting } => {
            let table = figures::table();
            for folder in folders(&folder, &names)? {
                Figures::measure(&table, &Setting(&setting).load(&folder)?, seed, tuning)?;
            }
        }
        Experiment::Check { folder, floors } => checks::floors(&folder, &floors, seed, tuning)?,
        Experiment::Trials { folder } => checks::trials(&folder, seed, tuning)?,
        Experiment::Survey { corpus, cache } => survey::survey(&corpus, cache.as_deref(), seed, tuning)?,
        Experiment::Vary { corpus, changes, repeats } => vary::vary(&corpus, changes, repeats, seed, tuning)?,
        Experiment::Fit { cache, weights } => fit::fit(&cache, &weights)?,
        Experiment::Copies { graphs, remove_edges, remove_nodes, weight_noise } => {
            let table = figures::table();
            for name in graphs {
                let noise = [0, 1].map(|side| Noise {
                    remove_edges: remove_edges[side],
                    remove_nodes,
                    seed: side as u64 + 1,
                    ..Noise::default()
                });
                Figures::measure(
                    &table,
                    &Setting("plain").apply(&copies::copies(&name, noise, weight_noise)?)?,
                    seed,
                    tuning,
                )?;
            }
        }
        #[cfg(all(feature = "landmark", feature = "trained"))]
        Experiment::Noise { graph, svg } => copies::plot_noise(&copies::graph(&graph, 1)?, &svg)?,
        Experiment::Unrelated { graphs } => {
            let table = figures::table();
            for names in graphs.windows(2) {
                let problem = Problem::new(copies::graph(&names[0], 1)?, copies::graph(&names[1], 2)?);
                Figures::measure(
                    &table,
                    &Setting("plain").apply(&Pair::new(&names.join(" and "), problem, Truth::new([])))?,
                    seed,
                    tuning,
                )?;
            }
        }
    }
    Ok(())
}
