//! The standards that the default aligner is held to.

use std::path::Path;

use graphmate::metrics::Reliability;
use graphmate::prelude::*;
use graphmate_belief::Tuning;
use graphmate_benches::{Result, Table, folders};

use crate::figures::{self, CONFIDENT, Figures};
use crate::setting::Setting;

/// A line of a file of floors.
struct Floor {
    pair: String,
    setting: String,
    /// `hits`, `matched` or `f1`.
    figure: String,
    least: f64,
    /// The fewest right confident matches.
    least_confident: usize,
}

fn read_floors(path: &Path) -> Result<Vec<Floor>> {
    let floor = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [pair, setting, figure @ ("hits" | "matched" | "f1"), least, confident] => Ok(Floor {
            pair: pair.into(),
            setting: setting.into(),
            figure: figure.into(),
            least: least.parse()?,
            least_confident: confident.parse()?,
        }),
        _ => Err(format!("{}: expected five columns in {line:?}", path.display()).into()),
    };
    std::fs::read_to_string(path)?.lines().filter(|line| !line.starts_with('#')).map(floor).collect()
}

pub(crate) fn floors(folder: &Path, path: &Path, seed: u64, tuning: &Tuning) -> Result {
    let (table, mut misses) = (figures::table(), Vec::new());
    for Floor { pair, setting, figure, least, least_confident } in read_floors(path)? {
        let figures = Figures::measure(&table, &Setting(&setting).load(&folder.join(&pair))?, seed, tuning)?;
        let value = match figure.as_str() {
            "hits" => figures.hits,
            "matched" => figures.matched,
            _ => figures.f1,
        };
        let confident = figures.reliability.at_least(CONFIDENT).right;
        if value < least || confident < least_confident || !figures::can_be_trusted(&figures.reliability) {
            misses.push(format!("{pair} ({setting})"));
        }
    }
    verdict(&misses)
}

/// Every folder has a complete truth, and may mislead with what it holds.
pub(crate) fn trials(folder: &Path, seed: u64, tuning: &Tuning) -> Result {
    let (table, mut misses, mut claims) = (figures::table(), Vec::new(), Vec::new());
    for folder in folders(folder, &[])? {
        let case = Setting("anchors").load(&folder)?;
        let figures = Figures::measure(&table, &case, seed, tuning)?;
        if !figures::can_be_trusted(&figures.reliability)
            || (figures.matched >= 0.5 && figures.verdict == Verdict::Unrelated)
        {
            misses.push(case.name);
        }
        // Whether such a pair is right is one toss of a coin for all its matches.
        if figures.verdict != Verdict::Ambiguous {
            claims.extend(figures.claims);
        }
    }
    let (all, table) =
        (Reliability::new(claims), Table::new(["Scores from", "Matches", "Mean score", "Right"]));
    for bin in all.bins(10) {
        let [from, mean, right] =
            [bin.from.into(), bin.mean_confidence, bin.share_right].map(|share| format!("{share:.3}"));
        table.row([&from, &bin.count.to_string(), &mean, &right]);
        if bin.count >= 200 && (bin.share_right - bin.mean_confidence).abs() > 0.1 {
            misses.push(format!("the scores from {from}"));
        }
    }
    if all.at_least(CONFIDENT).share_right < 0.97 {
        misses.push("the confident matches together".into());
    }
    verdict(&misses)
}

fn verdict(misses: &[String]) -> Result {
    if misses.is_empty() { Ok(()) } else { Err(format!("below the standard: {}", misses.join(", ")).into()) }
}
