//! What answers are worth: those to our questions, against as many to questions drawn at random.
//! The truth plays the person who answers, and is not otherwise seen by the method.

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use graphmate::align::Answer;
use graphmate::graph::Side;

use graphmate::io::{ProblemFiles, Reader};
use graphmate::prelude::*;
use graphmate::review::questions;
use graphmate_benches::{Pair, Result, Table};
use graphmate_linalg::random::hash;

const LIKELY: f32 = 0.5;

#[derive(Parser)]
struct Options {
    /// What the person tells
    person: Person,
    /// Folders of two graphs or tables, with a complete truth
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// How many times to ask and align again
    #[arg(long, default_value_t = 1)]
    turns: usize,
    /// The questions in each turn
    #[arg(long, default_value_t = 100)]
    ask: usize,
    /// How many random draws to average
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    draws: u64,
    /// Fail if a smaller share of the test pairs ends up right
    #[arg(long)]
    least_right: Option<f64>,
    /// Fail unless our questions mend this many times as many errors as random ones
    #[arg(long)]
    least_gain: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Person {
    /// Each node's true partner, or that it has none
    Partners,
    /// Yes or no to the pair shown, or that its source has no partner
    Pairs,
}

fn main() -> Result {
    let options = Options::parse();
    let table = Table::new(["Data", "Questions", "Test pairs right", "Errors above 0.5", "Errors mended"]);
    for folder in &options.folders {
        let pair = load(folder)?;
        let first = Belief::default().align(&pair.whole)?;
        let scores = |alignment: &Alignment| {
            let likely = pair.truth.clone().complete().matching(&alignment.clone().with_min_score(LIKELY));
            [pair.test.matching(alignment).recall, (likely.wrong + likely.reachable - likely.right) as f64]
        };
        let (before, ours) = (scores(&first), scores(&answered(&pair, &first, None, &options)?));
        let mut random = [0.0; 2];
        for draw in 0..options.draws {
            let drawn = scores(&answered(&pair, &first, Some(draw), &options)?);
            random = [0, 1].map(|at| random[at] + drawn[at] / options.draws as f64);
        }
        for (asked, [right, errors]) in [("none", before), ("at random", random), ("ours", ours)] {
            let (right, mended) = (format!("{right:.3}"), format!("{:.0}", before[1] - errors));
            table.row([&pair.name, asked, &right, &format!("{errors:.0}"), &mended]);
        }
        let gains_too_little = |gain: f64| before[1] - ours[1] < gain * (before[1] - random[1]).max(1.0);
        if options.least_right.is_some_and(|least| ours[0] < least)
            || options.least_gain.is_some_and(gains_too_little)
        {
            return Err(format!("{}: the answers were worth too little", pair.name).into());
        }
    }
    Ok(())
}

fn load(folder: &Path) -> Result<Pair> {
    if !folder.join("source.csv").exists() {
        return Pair::load(folder);
    }
    let tables = ProblemFiles::of_tables(folder.join("source.csv"), folder.join("target.csv"));
    let files = ProblemFiles { truth: Some(folder.join("truth.tsv")), ..tables };
    let (problem, truth) = Reader::default().problem_for(&files, Belief::default().inputs())?;
    Ok(Pair::new(
        &folder.file_name().unwrap_or_default().to_string_lossy(),
        problem,
        truth.ok_or("no truth")?,
    ))
}

/// The alignment after all turns. With a `draw`, the questions are random.
fn answered(pair: &Pair, first: &Alignment, draw: Option<u64>, options: &Options) -> Result<Alignment> {
    let (mut problem, mut alignment) = (pair.whole.clone(), first.clone());
    let mut partners = vec![None; problem.sizes()[Side::Source]];
    pair.truth.pairs().iter().for_each(|&(source, target)| partners[source as usize] = Some(target));
    for _ in 0..options.turns {
        let asked: Vec<u32> = match draw {
            None => questions(&problem, &alignment, options.ask).iter().map(|it| it.source).collect(),
            Some(draw) => at_random(&problem, options.ask, draw),
        };
        let answer = |&source: &u32| {
            let best = || alignment.candidates(source).first().map(|best| best.0);
            let shown = alignment.match_of(source).map(|found| found.target).or_else(best);
            match (options.person, partners[source as usize]) {
                (_, None) => Some(Answer::None(Side::Source, source)),
                (Person::Pairs, Some(partner)) if shown != Some(partner) => Some(Answer::No(source, shown?)),
                (_, Some(partner)) => Some(Answer::Yes(source, partner)),
            }
        };
        problem = problem.with_answers(&Vec::from_iter(asked.iter().filter_map(answer)))?;
        alignment = Belief::default().align(&problem)?;
    }
    Ok(alignment)
}

fn at_random(problem: &Problem<'_>, count: usize, draw: u64) -> Vec<u32> {
    let alone = problem.without_counterpart();
    let is_open = |&source: &u32| {
        problem.anchors().binary_search_by_key(&source, |anchor| anchor.0).is_err()
            && alone.as_ref().is_none_or(|alone| !alone[Side::Source][source as usize])
    };
    let mut open: Vec<u32> = problem.graphs()[Side::Source].nodes().filter(is_open).collect();
    open.sort_by_key(|&source| hash(draw, source.into()));
    open.truncate(count);
    open
}
