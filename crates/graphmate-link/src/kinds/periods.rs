//! Which notation a column's dates have, judged by the period that they then cover.

use super::{Sample, date, mostly, number, quantile};
use crate::spelling::dates::Notation;

/// The notations in which most of a column's values are dates, each with the period that those then cover.
pub(crate) type Readings = Vec<(Notation, Period)>;

/// The seconds since 1970 that a tenth, half and nine tenths of some dates lie before.
type Period = [f64; 3];

pub(crate) fn readings(sample: &Sample<'_>) -> Readings {
    let are_numbers =
        sample.iter().all(|item| item.len() == 1) && mostly(sample, |value| number(value).is_some());
    let notations =
        if are_numbers && !(date::DATE.suits)(sample) { &Notation::ALL[..] } else { &Notation::SPELLED };
    let possible = |&notation: &Notation| {
        let dates = sample.iter().filter_map(|item| date::of_item(item, notation)).map(|one| one.date);
        let dates = dates.filter(|date| date.month <= 12 && date.day <= 31);
        (notation, dates.map(|date| date.unix_seconds() as f64).collect::<Vec<_>>())
    };
    let mut all: Vec<_> = notations.iter().map(possible).collect();
    // If nothing tells whether the day comes first, the level for a swapped day and month learns it.
    all.remove(usize::from(all[1].1.len() <= all[0].1.len()));
    let period = |(notation, dates): (Notation, Vec<f64>)| {
        let [early, middle, late] = [0.1, 0.5, 0.9].map(|share| quantile(dates.clone(), share));
        (2 * dates.len() > sample.len()).then_some((notation, [early?, middle?, late?]))
    };
    all.into_iter().filter_map(period).collect()
}

/// The two notations whose periods are most alike, and how far those differ as a share of their length.
pub(crate) fn closest([sources, targets]: [&Readings; 2]) -> Option<(f64, [Notation; 2])> {
    let gap = |own: &Period, other: &Period| {
        let apart: f64 = own.iter().zip(other).map(|(own, other)| (own - other).abs()).sum();
        apart / 3.0 / (own[2] - own[0]).max(other[2] - other[0]).max(1.0)
    };
    let pairs = sources
        .iter()
        .flat_map(|own| targets.iter().map(move |other| (gap(&own.1, &other.1), [own.0, other.0])));
    pairs.min_by(|a, b| a.0.total_cmp(&b.0))
}
