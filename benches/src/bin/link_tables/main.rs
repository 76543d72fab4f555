//! The figures of docs/methods/columns.md. A folder holds `source.csv`, `target.csv` and `truth.tsv`.

mod changes;
mod generated;

use std::path::{Path, PathBuf};

use clap::Parser;
use graphmate::align::{Learned, Register};
use graphmate::graph::Cardinality;
use graphmate::io::{ProblemFiles, Reader};
use graphmate::prelude::*;
use graphmate_benches::{Result, Table, measure};

/// The most that swapping two tables may change F1.
const MOST_BY_SWAP: f64 = 0.01;
/// For tables that are marked as noisy, the mean over so many seeds counts.
const NOISY_SEEDS: u64 = 8;

/// Links tables of records with the default aligner
#[derive(Parser)]
enum Command {
    /// Scores the folders that a file of floors names, each also with its tables swapped
    Check { records: PathBuf, floors: PathBuf },
    /// Scores folders before and after the changes that a file of floors names, such as a useless column
    Changes { data: PathBuf, floors: PathBuf },
    /// Links made-up tables of random shapes, and lists those whose confident links do not hold
    Generated {
        #[arg(long, default_value_t = 0)]
        first: u64,
        #[arg(long, default_value_t = 1000)]
        count: u64,
    },
    /// Learns a many-to-one model, links the source again in parts with it, and times single look-ups
    Register {
        folder: PathBuf,
        #[arg(long, default_value_t = 10)]
        parts: usize,
    },
}

fn main() -> Result {
    match Command::parse() {
        Command::Check { records, floors } => check(&records, &floors),
        Command::Changes { data, floors } => changes::check(&data, &floors),
        Command::Generated { first, count } => generated::survey(first..first + count),
        Command::Register { folder, parts } => register(&folder, parts),
    }
}

fn load(folder: &Path, cardinality: Cardinality) -> Result<(Problem<'static>, Truth)> {
    let tables = ProblemFiles::of_tables(folder.join("source.csv"), folder.join("target.csv"));
    let files = ProblemFiles { cardinality, truth: Some(folder.join("truth.tsv")), ..tables };
    let (problem, truth) = Reader::default().problem(&files)?;
    Ok((problem, truth.ok_or("there is no truth")?.complete()))
}

fn rows_of_three(floors: &Path) -> Result<Vec<[String; 3]>> {
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split('\t').map(String::from));
        cells
            .try_into()
            .map_err(|_| format!("{}: expected three columns in {line:?}", floors.display()).into())
    };
    std::fs::read_to_string(floors)?.lines().filter(|line| !line.starts_with('#')).map(row).collect()
}

/// Whether nine in ten of the confident links are right, or at most three are wrong.
fn is_trustworthy(confident: usize, wrong: usize) -> bool {
    wrong <= 3 || 10 * wrong <= confident
}

fn check(records: &Path, floors: &Path) -> Result {
    let table =
        Table::new(["Tables", "Rows", "F1", "Swapped", "Gap", "Confident", "Of those wrong", "CPU s", "MB"]);
    let mut misses = Vec::new();
    for [name, setting, least] in &rows_of_three(floors)? {
        let is_many = setting.contains("many-to-one");
        let cardinality = if is_many { Cardinality::ManyToOne } else { Cardinality::OneToOne };
        let (problem, truth) = load(&records.join(name), cardinality)?;
        let (links, cost) = measure(|| Belief::default().align(&problem));
        let f1 = |links: Alignment| truth.matching(&links.with_min_score(0.5)).f1;
        let confident = truth.reliability(links.as_ref().map_err(ToString::to_string)?).at_least(0.9);
        let (found, wrong) = (f1(links?), confident.count - confident.right);

        let [source, target] = problem.fields().ok_or("there are no columns")?;
        let swapped = Problem::of_tables(target, source)?;
        let as_given = |seed| Belief { seed, ..Belief::default() }.align(&problem).map(f1);
        let as_swapped =
            |seed| Belief { seed, ..Belief::default() }.align(&swapped).map(|links| f1(links.inverted()));
        let swapped = (!is_many).then(|| as_swapped(0)).transpose()?;
        let mut gap = swapped.map(|swapped| found - swapped);
        // Among few true pairs, the seed alone moves F1 by more than a swap may.
        if let Some(gap) = gap.as_mut().filter(|_| setting.contains("noisy")) {
            for seed in 1..NOISY_SEEDS {
                *gap += as_given(seed)? - as_swapped(seed)?;
            }
            *gap /= NOISY_SEEDS as f64;
        }
        table.row([
            name.into(),
            format!("{} and {}", source.node_count(), target.node_count()),
            format!("{found:.3}"),
            swapped.map_or(String::new(), |swapped| format!("{swapped:.3}")),
            gap.map_or(String::new(), |gap| format!("{:.3}", gap.abs())),
            confident.count.to_string(),
            wrong.to_string(),
            format!("{:.2}", cost.cpu_seconds),
            format!("{:.0}", cost.peak_mb.unwrap_or(f64::NAN)),
        ]);
        // Where the truth has gaps, a right link can count as a wrong one.
        let is_trusted = setting.contains("partial") || is_trustworthy(confident.count, wrong);
        if !is_trusted
            || gap.is_some_and(|gap| gap.abs() > MOST_BY_SWAP)
            || [Some(found), swapped]
                .into_iter()
                .flatten()
                .any(|f1| least.parse().is_ok_and(|least| f1 < least))
        {
            misses.push(name.to_owned());
        }
    }
    if misses.is_empty() { Ok(()) } else { Err(format!("below the standard: {}", misses.join(", ")).into()) }
}

fn register(folder: &Path, parts: usize) -> Result {
    const LOOK_UPS: usize = 2_000;
    let ((problem, _), mut learned) = (load(folder, Cardinality::ManyToOne)?, Learned::default());
    let whole = Belief::default().align_from(&problem, &mut learned)?.with_min_score(0.5);
    let [source, target] = problem.fields().ok_or("there are no columns")?;
    let (register, preparing) =
        measure(|| Register::new(target, learned.columns().expect("there are columns")));
    let (register, rows) = (register?, Vec::from_iter(0..source.node_count() as u32));

    let (mut same, mut either) = (0, 0);
    for part in rows.chunks(rows.len().div_ceil(parts)) {
        let links = register.look_up(&source.select(part), 1)?.with_min_score(0.5);
        for (at, &row) in (0..).zip(part) {
            let [apart, together] =
                [links.match_of(at), whole.match_of(row)].map(|link| link.map(|link| link.target));
            either += usize::from(apart.or(together).is_some());
            same += usize::from(apart.is_some() && apart == together);
        }
    }
    let singles: Vec<_> = rows.iter().take(LOOK_UPS).map(|&row| source.select(&[row])).collect();
    let (found, looking) = measure(|| singles.iter().try_for_each(|row| register.look_up(row, 10).map(drop)));
    found?;
    let share = f64::from(same as u32) / f64::from(either.max(1) as u32);
    Table::new(["Rows in the register", "CPU s to prepare", "ms a look-up", "The same links in parts"]).row(
        [
            register.row_count().to_string(),
            format!("{:.2}", preparing.cpu_seconds),
            format!("{:.3}", 1e3 * looking.wall_seconds / singles.len() as f64),
            format!("{share:.4}"),
        ],
    );
    if share >= 0.99 { Ok(()) } else { Err("the parts give other links than the whole".into()) }
}
