//! What a change to the columns or the rows costs.

use std::path::Path;

use graphmate::graph::{Cardinality, Field, Fields, Storage};
use graphmate::io::ReadOptions;
use graphmate::prelude::*;
use graphmate_benches::{Pair, Result, Table};
use graphmate_linalg::random::hash;

use crate::{is_trustworthy, load, rows_of_three};

/// Each row of `floors` has a folder in `data`, a change, and the least figure after it. A negative one is relative
/// to the figure before. The figure is F1 for tables, and the share of the true pairs that are matched for graphs.
pub(crate) fn check(data: &Path, floors: &Path) -> Result {
    let table = Table::new(["Folder", "Change", "Before", "After", "Confident", "Of those wrong"]);
    let (mut misses, rows) = (Vec::new(), rows_of_three(floors)?);
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let folder = data.join(&rows[0][0]);
        let has_edges = !folder.join("source.csv").exists();
        let (problem, truth) = if has_edges {
            let pair = Pair::load_with(&folder, ReadOptions::default(), Belief::default().inputs())?;
            (pair.whole.with_anchors(&[])?, pair.truth.complete())
        } else {
            load(&folder, Cardinality::OneToOne)?
        };
        let figure = |links: Alignment, truth: &Truth| match has_edges {
            true => truth.matching(&links).recall,
            false => truth.matching(&links.with_min_score(0.5)).f1,
        };
        let before = figure(Belief::default().align(&problem)?, &truth);
        for [name, change, least] in rows {
            let (problem, truth) = changed(&problem, &truth, change)?;
            let links = Belief::default().align(&problem)?;
            let confident = truth.reliability(&links).at_least(0.9);
            let (after, least) = (figure(links, &truth), least.parse::<f64>()?);
            let wrong = confident.count - confident.right;
            let figures = [before, after].map(|figure| format!("{figure:.3}"));
            let counts = [confident.count, wrong].map(|count| count.to_string());
            table.row([name.clone(), change.clone()].into_iter().chain(figures).chain(counts));
            if after < least + if least < 0.0 { before } else { 0.0 }
                || !is_trustworthy(confident.count, wrong)
            {
                misses.push(format!("{name} {change}"));
            }
        }
    }
    if misses.is_empty() { Ok(()) } else { Err(format!("below the standard: {}", misses.join(", ")).into()) }
}

/// | Change | Meaning |
/// |---|---|
/// | `shuffled` | Each table gets a shuffled copy of its first column |
/// | `numbers` | Each gets a column of random numbers |
/// | `offset-X` | X is added to the target's columns of fractional numbers |
/// | `overlap-P` | P% of the true pairs stay, and each of the others loses one of its rows |
fn changed(problem: &Problem<'static>, truth: &Truth, change: &str) -> Result<(Problem<'static>, Truth)> {
    let tables = problem.fields().ok_or("there are no columns")?;
    let (change, amount) = change.split_once('-').unwrap_or((change, "0"));
    let amount: f64 = amount.parse()?;
    if change == "overlap" {
        return with_overlap(tables, truth, amount / 100.0);
    }
    let [source, target] = [0, 1].map(|side| -> Result<Fields> {
        let (count, mut columns) = (tables[side].node_count(), tables[side].columns().to_vec());
        let (mut rows, draw) =
            (Vec::from_iter(0..count as u32), |row: &u32| hash(side as u64, (*row).into()));
        match change {
            "shuffled" => {
                rows.sort_by_key(draw);
                columns.push(columns[0].select(&rows).renamed("extra"));
            }
            "numbers" => {
                let numbers = rows.iter().map(|row| (*row, (draw(row) % 100_000) as f64 / 100.0));
                columns.push(Field::numbers("extra", count, numbers)?);
            }
            "offset" => {
                for column in columns.iter_mut().filter(|one| side == 1 && one.storage() == Storage::Number) {
                    let moved =
                        column.entries().filter_map(|(row, one)| Some((row, one.as_number()? + amount)));
                    *column = Field::numbers(column.name(), count, moved)?;
                }
            }
            _ => return Err(format!("{change:?} is no change").into()),
        }
        Ok(Fields::new(count, columns)?)
    });
    Ok((problem.clone().with_fields(source?, target?)?, truth.clone()))
}

fn with_overlap(tables: [&Fields; 2], truth: &Truth, share: f64) -> Result<(Problem<'static>, Truth)> {
    let mut is_kept = tables.map(|table| vec![true; table.node_count()]);
    for (&(source, target), at) in truth.pairs().iter().zip(0..) {
        let side = (hash(1, at) % 2) as usize;
        is_kept[side][[source, target][side] as usize] &= (hash(2, at) as f64) < share * u64::MAX as f64;
    }
    let kept =
        is_kept.map(|is_kept| Vec::from_iter((0..is_kept.len() as u32).filter(|&row| is_kept[row as usize])));
    let place = |side: usize, row: u32| Some(kept[side].binary_search(&row).ok()? as u32);
    let pairs = truth.pairs().iter().filter_map(|&(source, target)| place(0, source).zip(place(1, target)));
    let problem = Problem::of_tables(tables[0].select(&kept[0]), tables[1].select(&kept[1]))?;
    Ok((problem, Truth::new(pairs).complete()))
}
