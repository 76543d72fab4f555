//! Fitting the regression behind the scores.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use graphmate::metrics::Reliability;
use graphmate_belief::{Measured, Regression};
use graphmate_benches::{Result, Table};

use crate::corpus::{GENERATED, Origin};
use crate::figures::{CONFIDENT, can_be_trusted};
use crate::setting::Case;

/// The fit learns from about this many matches of a public pair, and a tenth as many of a generated one.
const SAMPLE: usize = 1500;
/// A pair with fewer matches than this counts for less.
const FULL_PAIR: usize = 30;
/// A larger one counts by this power of its matches.
const SIZE_POWER: f32 = 0.6;
/// A public pair counts as this many generated ones.
const PUBLIC_WEIGHT: f32 = 100.0;

/// How often the weight of a confident mistake is multiplied, and by what.
const REFITS: usize = 2;
const MISTAKE_WEIGHT: f32 = 4.0;

/// A pair's judged matches, with whether each is right.
struct Judged {
    group: String,
    family: String,
    name: String,
    matches: Vec<(Measured, bool)>,
}

/// Writes a pair's matches to a file in the folder `cache`: a line that names the measures, and for each match
/// whether it is right, its share and its measures, as little-endian `f32`.
pub(crate) fn store(cache: &Path, origin: &Origin<'_>, case: &Case, matches: &[(Measured, bool)]) -> Result {
    let numbers = matches
        .iter()
        .flat_map(|(own, is_right)| [f32::from(*is_right), own.share].into_iter().chain(own.values));
    let bytes: Vec<u8> = header().bytes().chain(numbers.flat_map(f32::to_le_bytes)).collect();
    fs::create_dir_all(cache)?;
    Ok(fs::write(
        cache.join(format!("{}+{}+{} ({})", origin.group, origin.family, case.name, case.setting)),
        bytes,
    )?)
}

fn header() -> String {
    format!("measures 1: {}\n", Regression::MEASURES.join(" "))
}

fn load(path: &Path) -> Result<Judged> {
    let (bytes, name) = (fs::read(path)?, path.file_name().unwrap_or_default().to_string_lossy());
    let (Some(bytes), [group, family, name]) =
        (bytes.strip_prefix(header().as_bytes()), &name.split('+').collect::<Vec<_>>()[..])
    else {
        return Err(format!("{} does not hold these measures", path.display()).into());
    };
    let numbers: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let of_row = |row: &[f32]| {
        (Measured { source: 0, share: row[1], values: std::array::from_fn(|at| row[2 + at]) }, row[0] > 0.0)
    };
    let matches = numbers.chunks_exact(2 + Regression::MEASURES.len()).map(of_row).collect();
    Ok(Judged { group: (*group).into(), family: (*family).into(), name: (*name).into(), matches })
}

/// The weights for some pairs. Where one falls under the standard, its wrong confident matches count for more.
fn fitted(pairs: &[&Judged]) -> Regression {
    let sample = |pair: &&Judged| -> Vec<(usize, f32)> {
        let (size, weight) =
            if pair.group == GENERATED { (SAMPLE / 10, 1.0) } else { (SAMPLE, PUBLIC_WEIGHT) };
        let places = (0..pair.matches.len()).step_by(pair.matches.len().div_ceil(size));
        let weight = weight * (pair.matches.len() as f32 / FULL_PAIR as f32).powf(SIZE_POWER)
            / places.len().max(FULL_PAIR) as f32;
        places.map(|place| (place, weight)).collect()
    };
    let fit = |samples: &[Vec<(usize, f32)>]| {
        Regression::fit(pairs.iter().zip(samples).flat_map(|(pair, sample)| {
            sample.iter().map(|&(place, weight)| (&pair.matches[place].0, pair.matches[place].1, weight))
        }))
    };
    let mut samples: Vec<_> = pairs.iter().map(sample).collect();
    (0..REFITS).fold(fit(&samples), |regression, _| {
        for (pair, sample) in
            pairs.iter().zip(&mut samples).filter(|(pair, _)| !can_be_trusted(&claims(pair, &regression)))
        {
            let is_mistake =
                |(own, is_right): &(Measured, bool)| !is_right && regression.score(own) >= CONFIDENT;
            sample
                .iter_mut()
                .filter(|row| is_mistake(&pair.matches[row.0]))
                .for_each(|row| row.1 *= MISTAKE_WEIGHT);
        }
        fit(&samples)
    })
}

fn claims(pair: &Judged, regression: &Regression) -> Reliability {
    Reliability::new(pair.matches.iter().map(|(own, is_right)| (regression.score(own), *is_right)))
}

/// Writes the `weights` that fit all pairs in the `cache`, and prints how each fares in a fit without its family.
pub(crate) fn fit(cache: &Path, weights: &Path) -> Result {
    let paths: BTreeSet<_> = fs::read_dir(cache)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    let mut pairs: Vec<Judged> = paths.iter().map(|path| load(path)).collect::<Result<_>>()?;
    pairs.retain(|pair| !pair.matches.is_empty());
    fs::write(weights, fitted(&Vec::from_iter(&pairs)).to_string())?;

    let families: BTreeSet<&str> = pairs.iter().map(|pair| &*pair.family).collect();
    let mut results = Vec::new();
    for family in families {
        let (left_out, others): (Vec<_>, Vec<_>) = pairs.iter().partition(|pair| pair.family == family);
        let regression = fitted(&others);
        results.extend(left_out.into_iter().map(|pair| (pair, claims(pair, &regression))));
    }
    summarise("Pair", &results, |pair| pair.name.clone());
    summarise("Family", &results, |pair| pair.family.clone());
    summarise("Group", &results, |pair| pair.group.clone());
    Ok(())
}

fn summarise(title: &str, results: &[(&Judged, Reliability)], key: fn(&Judged) -> String) {
    let mut groups = BTreeMap::<String, Vec<&Reliability>>::new();
    results.iter().for_each(|(pair, claims)| groups.entry(key(pair)).or_default().push(claims));
    let table = Table::new([
        title,
        "Pairs",
        "Mean score",
        "Right",
        "Squared error",
        "Confident and right",
        "Confident and wrong",
        "Under the standard",
    ]);
    for (name, all) in groups {
        let total = |figure: fn(&Reliability) -> f64| all.iter().map(|claims| figure(claims)).sum::<f64>();
        let mean = |figure| format!("{:.4}", total(figure) / all.len() as f64);
        table.row([
            name,
            all.len().to_string(),
            mean(|claims| claims.at_least(0.0).mean_confidence),
            mean(|claims| claims.at_least(0.0).share_right),
            mean(|claims| claims.squared_error().unwrap_or(0.0)),
            total(|claims| claims.at_least(CONFIDENT).right as f64).to_string(),
            total(|claims| (claims.at_least(CONFIDENT).count - claims.at_least(CONFIDENT).right) as f64)
                .to_string(),
            total(|claims| f64::from(!can_be_trusted(claims))).to_string(),
        ]);
    }
}
