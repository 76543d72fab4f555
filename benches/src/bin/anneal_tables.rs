//! The annealer's figures: S3 on protein networks, and the value of quadratic assignment problems.

use std::fs;
use std::path::PathBuf;

use clap::Parser;
use graphmate::anneal::{Anneal, QuadraticAssignment};
use graphmate::io::{ProblemFiles, Reader};
use graphmate::prelude::{Aligner, StructureScores};
use graphmate_benches::{Result, Table, measure};

#[derive(Parser)]
enum Command {
    /// Aligns the networks in a folder
    Networks {
        folder: PathBuf,
        #[arg(long, default_value_t = 1.0)]
        effort: f32,
        /// Uses the folder's prior, with this weight
        #[arg(long)]
        prior_weight: Option<f32>,
        #[arg(long, default_value_t = 1)]
        seeds: u64,
        /// Fails under this S3
        #[arg(long, default_value_t = 0.0)]
        least_s3: f64,
        /// Fails under this many true pairs
        #[arg(long, default_value_t = 0)]
        least_right: usize,
    },
    /// Minimises a problem in QAPLIB's format, and prints the value and the CPU seconds
    Quadratic { file: PathBuf },
}

fn main() -> Result {
    match Command::parse() {
        Command::Networks { folder, effort, prior_weight, seeds, least_s3, least_right } => {
            let mut files = ProblemFiles::in_folder(&folder)?;
            files.prior.take_if(|_| prior_weight.is_none());
            let (problem, truth) = Reader::default().problem(&files)?;
            let [source, target] = problem.graphs();
            let table = Table::new(["Seed", "S3", "EC", "True pairs", "CPU s", "Wall s", "Peak MB"]);
            for seed in 0..seeds {
                let anneal =
                    Anneal { effort, prior_weight: prior_weight.unwrap_or(0.0), seed, ..Anneal::default() };
                let (alignment, cost) = measure(|| anneal.align(&problem));
                let alignment = alignment?;
                let StructureScores { s3, edge_correctness, .. } =
                    StructureScores::new(&alignment, source, target)?;
                let right = truth.as_ref().map_or(0, |truth| truth.matching(&alignment).right);
                table.row([
                    seed.to_string(),
                    format!("{s3:.3}"),
                    format!("{edge_correctness:.3}"),
                    right.to_string(),
                    format!("{:.1}", cost.cpu_seconds),
                    format!("{:.1}", cost.wall_seconds),
                    format!("{:.0}", cost.peak_mb.unwrap_or(f64::NAN)),
                ]);
                if s3 < least_s3 || right < least_right {
                    return Err(format!("below an S3 of {least_s3} or {least_right} true pairs").into());
                }
            }
        }
        Command::Quadratic { file } => {
            let text = fs::read_to_string(file)?;
            let values = text
                .split_whitespace()
                .skip(1)
                .map(str::parse)
                .collect::<std::result::Result<Vec<f64>, _>>()?;
            let (a, b) = values.split_at(values.len() / 2);
            let (found, cost) = measure(|| QuadraticAssignment::default().solve(a, b));
            println!("{} {}", found?.value, cost.cpu_seconds);
        }
    }
    Ok(())
}
