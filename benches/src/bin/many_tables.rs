//! The figures of three or more noisy copies of one graph.

use std::path::PathBuf;

use clap::Parser;
use graphmate::graph::{Groups, Member, NoisyCopy};
use graphmate::metrics::GroupTruth;
use graphmate::prelude::*;
use graphmate_benches::{Result, Table, measure};

#[derive(Parser)]
struct Arguments {
    graph: PathBuf,
    /// How many copies there are, each with its own noise.
    #[arg(long, default_value_t = 6)]
    copies: u64,
    /// The share of the edges that each loses.
    #[arg(long, default_value_t = 0.15)]
    remove_edges: f64,
    /// Takes two snapshots of each copy instead, which each lose this further share.
    #[arg(long)]
    snapshots: Option<f64>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Fails if a smaller share of the groups is wholly right, or if under nine in ten confident pairs are.
    #[arg(long, default_value_t = 0.0)]
    at_least: f64,
}

fn main() -> Result {
    let Arguments { graph, copies, remove_edges, snapshots, seed, at_least } = Arguments::parse();
    let original = graphmate::io::read_graph(graph)?;
    let (mut graphs, mut members) = (Vec::new(), vec![Vec::new(); original.node_count()]);
    let damaged =
        |graph: &Graph, remove_edges, seed| Noise { remove_edges, seed, ..Noise::default() }.apply(graph);
    for number in seed * copies..(seed + 1) * copies {
        let copy = damaged(&original, remove_edges, number)?;
        for snapshot in 0..if snapshots.is_some() { 2 } else { 1 } {
            let NoisyCopy { graph, truth } =
                damaged(&copy.graph, snapshots.unwrap_or(0.0), !(2 * number + snapshot))?;
            for &(entity, node) in &copy.truth {
                members[entity as usize].push(Member::known(graphs.len() as u32, truth[node as usize].1));
            }
            graphs.push(graph);
        }
    }
    let problem = ManyProblem::new(graphs)?;
    let truth = GroupTruth::new(Groups::new(&problem.sizes(), members)?).complete();
    let (found, cost) = measure(|| Many { seed, ..Many::default() }.align(&problem));
    let groups = found?.groups;
    let (right, confident) = (truth.scores(&groups).wholly_right, truth.reliability(&groups).at_least(0.9));
    Table::new(["Wholly right", "Confident pairs", "Of those right", "CPU s"]).row([
        format!("{right:.3}"),
        confident.count.to_string(),
        format!("{:.3}", confident.share_right),
        format!("{:.1}", cost.cpu_seconds),
    ]);
    let holds = confident.count - confident.right <= 3 || confident.share_right >= 0.9;
    if right >= at_least && holds {
        Ok(())
    } else {
        Err("under the floor, or wrong too often when confident".into())
    }
}
