//! The default aligner's accuracy, confidence and cost.

use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use graphmate::align::Input;
use graphmate::graph::NoisyCopy;
use graphmate::linalg::random::hash;
use graphmate::prelude::*;
use graphmate_benches::{LinePlot, Pair, Result, Table, folders, measure};

const CONFIDENT: f32 = 0.9;
/// The share of the confident first candidates that a check demands to be right.
const LEAST_RIGHT: f64 = 0.9;

#[derive(Parser)]
struct Arguments {
    /// Average over this many seeds.
    #[arg(long, global = true, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    #[command(subcommand)]
    experiment: Experiment,
}

#[derive(Subcommand)]
enum Experiment {
    /// Every pair in a folder, without and with its anchors.
    Pairs { folder: PathBuf, names: Vec<String> },
    /// The rows of a table of `pair setting least-hits`; fails if one falls short.
    Check { folder: PathBuf, floors: PathBuf },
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
    Noise { graph: String, svg: PathBuf },
    /// Each graph against the next, counting the confident matches.
    Unrelated { graphs: Vec<String> },
}

fn main() -> Result {
    let Arguments { seeds, experiment } = Arguments::parse();
    let header = [
        "Pair",
        "Setting",
        "Hits@1",
        "Hits@10",
        "MRR@10",
        "Matched right",
        "Confident",
        "Of those right",
        "CPU s",
        "MB",
    ];
    match experiment {
        Experiment::Pairs { folder, names } => {
            let table = Table::new(header);
            for folder in folders(&folder, &names)? {
                let pair = Pair::load(folder)?;
                let settings = [
                    ("plain", true),
                    ("no-features", pair.whole.features().is_some()),
                    ("anchors", !pair.whole.anchors().is_empty()),
                ];
                for (setting, _) in settings.into_iter().filter(|setting| setting.1) {
                    run(&table, &pair, setting, seeds)?;
                }
            }
        }
        Experiment::Check { folder, floors } => check(&Table::new(header), &folder, &floors, seeds)?,
        Experiment::Copies { graphs, remove_edges, remove_nodes, weight_noise } => {
            let table = Table::new(header);
            for name in graphs {
                let noise = |side: usize| Noise {
                    remove_edges: remove_edges[side],
                    remove_nodes,
                    seed: side as u64 + 1,
                    ..Noise::default()
                };
                run(&table, &copies(&name, [noise(0), noise(1)], weight_noise)?, "plain", seeds)?;
            }
        }
        Experiment::Noise { graph: name, svg } => plot_noise(&graph(&name, 1)?, &svg)?,
        Experiment::Unrelated { graphs } => {
            let table = Table::new(["Source", "Target", "Confident matches"]);
            for names in graphs.windows(2) {
                let (source, target) = (graph(&names[0], 1)?, graph(&names[1], 2)?);
                let alignment = Belief::default().align(&Problem::new(&source, &target))?;
                let confident = alignment.matches().filter(|found| found.score > CONFIDENT).count();
                table.row([&names[0], &names[1], &confident.to_string()]);
            }
        }
    }
    Ok(())
}

fn graph(name: &str, seed: u64) -> Result<Graph> {
    Ok(match name.parse() {
        Ok(nodes) => generate::power_law(nodes, seed)?,
        Err(_) => read_graph(name)?,
    })
}

/// The truth holds the nodes that keep an edge on both sides.
fn copies(name: &str, noise: [Noise; 2], weight_noise: Option<f32>) -> Result<Pair> {
    let original = graph(name, 1)?;
    let (source, target) = (noise[0].apply(&original)?, noise[1].apply(&original)?);
    let in_target = |node: u32| target.truth.binary_search_by_key(&node, |pair| pair.0).ok();
    let pairs =
        source.truth.iter().filter_map(|&(node, copy)| Some((copy, target.truth[in_target(node)?].1)));
    let truth = Truth::new(pairs.filter(|&(a, b)| source.graph.degree(a) > 0 && target.graph.degree(b) > 0));
    let [source, target] = match weight_noise {
        Some(share) => [weighted(&source, share, 1)?, weighted(&target, share, 2)?],
        None => [source.graph, target.graph],
    };
    Ok(Pair::new(name, Problem::new(source, target), truth))
}

/// The copy with weights that mix a draw for the original edge with one for this side, on a scale of its own.
fn weighted(copy: &NoisyCopy, own_share: f32, side: u64) -> Result<Graph> {
    let mut original = vec![0; copy.graph.node_count()];
    copy.truth.iter().for_each(|&(node, in_copy)| original[in_copy as usize] = u64::from(node));
    let edges = copy.graph.edges().map(|(a, b)| {
        let ends = [original[a as usize], original[b as usize]];
        let draw =
            |stream| hash(hash(stream, ends[0].min(ends[1])), ends[0].max(ends[1])) as f32 / u64::MAX as f32;
        (a, b, side as f32 * ((1.0 - own_share) * draw(0) + own_share * draw(side)).exp())
    });
    Ok(Graph::from_weighted_edges(copy.graph.node_count(), edges)?)
}

fn plot_noise(graph: &Graph, svg: &Path) -> Result {
    let aligners: [&dyn Aligner; 4] =
        [&Belief::default(), &Faros::default(), &GAlign::default(), &Regal::default()];
    let mut lines = Vec::new();
    for aligner in aligners {
        let point = |percent: f64| {
            let copy = Noise { remove_edges: percent / 100.0, ..Noise::default() }.apply(graph)?;
            let alignment = aligner.align(&Problem::new(graph, &copy.graph))?;
            Ok((percent, Truth::new(copy.truth).ranking(&alignment).hits_at(1)))
        };
        let points = [0.0, 5.0, 10.0, 20.0, 30.0, 40.0].into_iter().map(point).collect::<Result<_>>()?;
        lines.push((aligner.name().to_owned(), points));
    }
    let (title, x_label) = ("Finding a graph in a damaged copy", "Edges removed (%)");
    LinePlot { title, x_label, y_label: "Hits@1", lines, ..LinePlot::default() }.save(svg)
}

fn check(table: &Table, folder: &Path, floors: &Path, seeds: u64) -> Result {
    let mut misses = Vec::new();
    for line in std::fs::read_to_string(floors)?.lines().filter(|line| !line.starts_with('#')) {
        let [name, setting, least] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("{}: expected three columns in {line:?}", floors.display()).into());
        };
        let (hits, right) = run(table, &Pair::load(folder.join(name))?, setting, seeds)?;
        if hits < least.parse()? || right.is_some_and(|right| right < LEAST_RIGHT) {
            misses.push(format!("{name} ({setting})"));
        }
    }
    if misses.is_empty() { Ok(()) } else { Err(format!("below the floor: {}", misses.join(", ")).into()) }
}

/// Prints a row, and returns Hits@1 and the share of the confident first candidates that is right.
/// The setting is `plain`, `no-features`, `anchors`, `anchors-no-features`, or `N-anchors` for N of them.
fn run(table: &Table, pair: &Pair, setting: &str, seeds: u64) -> Result<(f64, Option<f64>)> {
    let (features, anchors) = (!setting.ends_with("no-features"), setting.contains("anchors"));
    let (mut problem, truth) = pair
        .problem(Belief::default().inputs().using(Input::Features, features).using(Input::Anchors, anchors));
    if let Some(count) = setting.strip_suffix("-anchors") {
        problem =
            problem.with_anchors(&pair.whole.anchors()[..pair.whole.anchors().len().min(count.parse()?)])?;
    }
    let (mut means, mut confident, mut right, mut peak) = ([0.0; 5], 0, 0, 0.0);
    for seed in 0..seeds {
        let (alignment, cost) = measure(|| Belief { seed, ..Belief::default() }.align(&problem));
        let alignment = alignment?;
        let ranking = truth.ranking(&alignment);
        let figures = [
            ranking.hits_at(1),
            ranking.hits_at(10),
            ranking.mrr(),
            truth.matching(&alignment).recall,
            cost.cpu_seconds,
        ];
        means.iter_mut().zip(figures).for_each(|(mean, figure)| *mean += figure / seeds as f64);
        for &(source, target) in truth.pairs() {
            if let Some(first) = alignment.candidates(source).first().filter(|first| first.1 > CONFIDENT) {
                (confident, right) = (confident + 1, right + usize::from(first.0 == target));
            }
        }
        peak = cost.peak_mb.unwrap_or(f64::NAN);
    }
    let right = (confident > 0).then(|| right as f64 / confident as f64);
    let confident = confident as f64 / (seeds as usize * truth.len()) as f64;
    let shares = means[..4].iter().chain([&confident]).chain(&right).map(|share| format!("{share:.3}"));
    let shares = shares.chain(right.is_none().then(String::new));
    let cost = [format!("{:.2}", means[4]), format!("{peak:.0}")];
    table.row([pair.name.clone(), setting.into()].into_iter().chain(shares).chain(cost));
    Ok((means[0], right))
}
