//! Dates that equal values would not pair: those in several columns, and those that are written as numbers.

use foldhash::HashSet;
use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Field, Side, Value};

use super::pairing::{name_words, plain_name};
use super::{Planned, is_numeric, take};
use crate::items::Items;
use crate::kinds::{DATE, Sample, mostly, periods};
use crate::spelling::dates::{Notation, is_time_of_day, read};
use crate::spelling::number;

/// How many of a column's values show its period.
const SAMPLE: usize = 400;
/// Numbers are taken for dates if they then cover the other column's period but for this share, and for what a small
/// sample adds. Columns that are dates anyway need only overlap.
const MOST_GAP: f64 = 0.1;
/// A column of large numbers with one of these words in its name counts seconds.
const CLOCK_WORDS: [&str; 7] = ["time", "timestamp", "ts", "epoch", "date", "datetime", "at"];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Parts,
    /// One column of spelled dates.
    Plain,
    /// Numbers whose name says that they are moments.
    Counts,
    /// Numbers that may be anything.
    Numbers,
}

struct Candidate<'a> {
    columns: Vec<&'a Field>,
    form: Form,
    /// How many of its values were looked at.
    seen: usize,
    periods: periods::Readings,
}

/// Takes those dates out of the `free` columns, each with the other table's that covers the same period.
pub(super) fn take_all(free: &mut [Vec<&Field>; 2]) -> Vec<Planned> {
    let plain = free
        .each_ref()
        .map(|free| Vec::from_iter(free.iter().map(|&column| (DATE.suits)(&sample(&[column])))));
    let [mut sources, mut targets] = Side::BOTH.map(|side| dates(&free[side], &plain[side]));
    let as_numbers = |side: Side, others: &[Candidate<'_>]| match others {
        [] => Vec::new(),
        _ => numbers(&free[side], &plain[side], free[side.other()].iter().zip(&plain[side.other()])),
    };
    let more = [as_numbers(Source, &targets), as_numbers(Target, &sources)];
    [&mut sources, &mut targets].into_iter().zip(more).for_each(|(all, more)| all.extend(more));
    let rank = |pair: [&Candidate<'_>; 2]| {
        let (gap, _) = periods::closest(pair.map(|one| &one.periods))?;
        let most_gap = match pair.map(|one| one.form == Form::Numbers) {
            [true, true] => return None,
            [false, false] => 1.0,
            _ => MOST_GAP + 1.5 / (pair[Source].seen.min(pair[Target].seen) as f64).sqrt(),
        };
        let [own, other] = pair.map(|one| plain_name(one.columns[0].name()));
        (gap <= most_gap)
            .then(|| (own != other, pair[Source].form as u8 + pair[Target].form as u8, gap.to_bits()))
    };
    let pairs = sources.iter().flat_map(|source| targets.iter().map(move |target| [source, target]));
    let mut ranked: Vec<_> = pairs.filter_map(|pair| Some((rank(pair)?, pair))).collect();
    ranked.sort_by_key(|ranked| ranked.0);

    let (mut open, mut planned) = (free.clone(), Vec::new());
    for (_, pair) in ranked {
        let is_open = |side: Side| {
            pair[side].columns.iter().all(|column| open[side].iter().any(|one| one.name() == column.name()))
        };
        if is_open(Source) && is_open(Target) {
            let columns = pair.map(|one| one.columns.clone());
            super::remove(&columns, &mut open);
            // The values of two plain columns say better than their periods whether they belong together.
            if pair.iter().any(|one| one.form != Form::Plain) {
                planned.push(take(columns, &DATE, free));
            }
        }
    }
    planned
}

impl<'a> Candidate<'a> {
    fn new(columns: Vec<&'a Field>, form: Form) -> Self {
        let sample = sample(&columns);
        Self { columns, form, seen: sample.len(), periods: periods::readings(&sample) }
    }
}

fn sample<'a>(columns: &[&'a Field]) -> Vec<Vec<Option<Value<'a>>>> {
    Items::new(columns.to_vec(), &DATE).some(SAMPLE)
}

/// What are surely dates among some columns, of which some are `plain` ones.
fn dates<'a>(free: &[&'a Field], plain: &[bool]) -> Vec<Candidate<'a>> {
    let mut all: Vec<_> = year_month_day(free).map(|parts| Candidate::new(parts, Form::Parts)).collect();
    for (at, &column) in free.iter().enumerate() {
        if plain[at] {
            all.push(Candidate::new(vec![column], Form::Plain));
            let is_its_time =
                |next: &&&Field| mostly(&sample(&[next]), is_time_of_day) && lacks_times(&sample(&[column]));
            all.extend(
                free.get(at + 1)
                    .filter(is_its_time)
                    .map(|&time| Candidate::new(vec![column, time], Form::Parts)),
            );
        } else if counts_seconds(column) {
            all.push(Candidate::new(vec![column], Form::Counts));
        }
    }
    all
}

/// The columns of numbers, but for those with a namesake among the `others` that is no plain date.
fn numbers<'a, 'o>(
    free: &[&'a Field],
    plain: &[bool],
    others: impl Iterator<Item = (&'o &'o Field, &'o bool)>,
) -> Vec<Candidate<'a>> {
    let taken: HashSet<String> =
        others.filter(|other| !other.1).map(|other| plain_name(other.0.name())).collect();
    let is_open = |&(column, is_plain): &(&&Field, &bool)| {
        !is_plain && !taken.contains(&plain_name(column.name())) && is_numeric(column)
    };
    free.iter()
        .zip(plain)
        .filter(is_open)
        .map(|(&column, _)| Candidate::new(vec![column], Form::Numbers))
        .collect()
}

/// Whether some columns together spell a date.
pub(super) fn are_parts(columns: &[&Field]) -> bool {
    !periods::readings(&sample(columns)).is_empty()
}

fn lacks_times(sample: &Sample<'_>) -> bool {
    mostly(sample, |value| read(value, Notation::DayFirst).is_some_and(|one| one.date.second == 0))
}

fn counts_seconds(column: &Field) -> bool {
    let is_recent = |notation| {
        mostly(&sample(&[column]), |value| {
            number(value).is_some()
                && read(value, notation).is_some_and(|one| (1980..2100).contains(&one.date.year))
        })
    };
    name_words(column.name()).iter().any(|word| CLOCK_WORDS.contains(&word.as_str()))
        && (is_recent(Notation::Seconds) || is_recent(Notation::Milliseconds))
}

/// Each three columns whose names differ only in those words, as `birth_year`, `birth_month` and `birth_day` do.
fn year_month_day<'a, 'f>(free: &'f [&'a Field]) -> impl Iterator<Item = Vec<&'a Field>> + 'f {
    free.iter().filter(|column| plain_name(column.name()).contains("year")).filter_map(|year| {
        let part = |word| {
            let name = plain_name(year.name()).replace("year", word);
            free.iter().copied().find(|column| plain_name(column.name()) == name)
        };
        Some(vec![*year, part("month")?, part("day")?])
    })
}
