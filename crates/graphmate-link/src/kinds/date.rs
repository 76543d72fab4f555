//! Days and moments: by how far one is before or after the other, or by a slip of the pen.

use graphmate_graph::{Date, Side, Value};

use super::{Comparison, EQUAL, Item, Kind, Level, Sample, grid, mostly, periods, values};
use crate::spelling::dates::{DAY, Notation, Spelled, read};

pub(crate) const DATE: Kind = Kind {
    name: "date",
    is_joint: false,
    suits,
    settle,
    build: |settings| {
        let (&[source, target, shift], zones) = settings.split_first_chunk()?;
        let notation = |number: f64| Notation::ALL.get(number as usize).copied();
        Some(Box::new(Dates {
            notations: [notation(source)?, notation(target)?],
            shift: shift.clamp(-1e12, 1e12) as i64,
            applies_zones: zones == [1.0],
        }))
    },
};

/// The ends of the levels of distance in seconds. Each stands once for earlier and once for later.
const SPANS: [(i64, &str); 12] = [
    (10, "10 seconds"),
    (120, "2 minutes"),
    (1200, "20 minutes"),
    (3 * 3600, "3 hours"),
    (DAY, "a day"),
    (2 * DAY, "2 days"),
    (4 * DAY, "4 days"),
    (8 * DAY, "8 days"),
    (16 * DAY, "16 days"),
    (32 * DAY, "32 days"),
    (92 * DAY, "3 months"),
    (366 * DAY, "a year"),
];
/// Dates that are closer differ in one digit as a matter of course.
const LEAST_SLIP: i64 = 8 * DAY;
const COARSER: u8 = 1;
const SWAPPED: u8 = 2;
const ONE_DIGIT: u8 = 3;
const EARLIER: u8 = 4;
const LATER: u8 = EARLIER + SPANS.len() as u8;
const SAME_DAY: u8 = LATER + SPANS.len() as u8;
const FAR: u8 = SAME_DAY + 1;

struct Dates {
    notations: [Notation; 2],
    /// The seconds that are added to the source's dates.
    shift: i64,
    /// Only if both tables give their time zones. Otherwise the one that does not may have the other's.
    applies_zones: bool,
}

impl Dates {
    fn settings(&self, shift: f64) -> Vec<f64> {
        let [source, target] = self.notations.map(|notation| f64::from(notation as u8));
        vec![source, target, shift, self.applies_zones.into()]
    }
}

fn suits(sample: &Sample<'_>) -> bool {
    let is_valid = |value: Value<'_>| {
        Notation::SPELLED.iter().filter_map(|&notation| read(value, notation)).any(
            |Spelled { date, .. }| {
                (1..=12).contains(&date.month)
                    && date.day <= 31
                    && (matches!(value, Value::Text(_) | Value::Date(_)) || date.day > 0)
            },
        )
    };
    // Some may be bare years, and typing errors make others impossible.
    mostly(sample, |value| read(value, Notation::DayFirst).is_some())
        && 4 * values(sample).filter(|&value| is_valid(value)).count() >= 3 * values(sample).count()
}

fn settle(samples: [&Sample<'_>; 2]) -> Vec<f64> {
    let closest = periods::closest(samples.map(periods::readings).each_ref());
    let notations = closest.map_or([Notation::DayFirst; 2], |closest| closest.1);
    let has_zones = |side: Side| {
        samples[side].iter().any(|item| of_item(item, notations[side]).is_some_and(|one| one.zone.is_some()))
    };
    Dates { notations, shift: 0, applies_zones: Side::BOTH.into_iter().all(has_zones) }.settings(0.0)
}

/// The date in one cell, or in several: a year, a month and a day, or a day and a time.
pub(super) fn of_item(item: &Item<'_>, notation: Notation) -> Option<Spelled> {
    match item {
        [value] => read((*value)?, notation),
        parts => {
            let parts: Vec<String> =
                parts.iter().map_while(|part| Some(format!("{:0>2}", (*part)?.to_text()))).collect();
            read(Value::Text(&parts.join(" ")), notation)
        }
    }
}

fn of_form(form: &[u32]) -> Spelled {
    let [month, day, lacks_century, _] = form[1].to_le_bytes();
    Spelled {
        date: Date { year: form[0] as i32, month, day, second: form[2] },
        lacks_century: lacks_century == 1,
        zone: None,
    }
}

fn digits(date: Date) -> [i32; 8] {
    let (year, month, day) = (date.year, i32::from(date.month), i32::from(date.day));
    [year / 1000, year / 100 % 10, year / 10 % 10, year % 10, month / 10, month % 10, day / 10, day % 10]
}

impl Comparison for Dates {
    fn levels(&self) -> Vec<Level> {
        let mut levels = vec![
            Level::near("equal"),
            Level::near("equal as far as both go"),
            Level::near("day and month swapped"),
            Level::near("one digit apart"),
        ];
        for way in ["earlier", "later"] {
            let level = |(_, span)| Level::near(format!("source up to {span} {way}"));
            levels.extend(SPANS.map(level));
        }
        levels.extend([Level::far("the same day of another year"), Level::far("further apart")]);
        let in_words = || match self.shift.abs() < DAY {
            true => format!("{} hours", grid::rounded(self.shift as f64 / 3600.0)),
            false => format!("{} days", self.shift / DAY),
        };
        grid::after_shift(levels, (self.shift != 0).then(in_words))
    }

    fn encode(&self, side: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        let Spelled { mut date, lacks_century, zone } =
            of_item(item, self.notations[side]).filter(|one| one.date != Date::default())?;
        let zone = zone.filter(|_| self.applies_zones).unwrap_or(0);
        let shift = if side == Side::Source { self.shift } else { 0 } - i64::from(zone);
        if shift != 0 && date.day > 0 {
            date = Date::from_unix_seconds(date.unix_seconds() + shift);
        }
        form.extend([
            date.year as u32,
            u32::from_le_bytes([date.month, date.day, lacks_century.into(), 0]),
            date.second,
        ]);
        Some(u64::from(form[0]) << 40 ^ u64::from(form[1] & 0xffff) << 20 ^ u64::from(date.second))
    }

    fn level(&self, source: &[u32], target: &[u32]) -> u8 {
        let (source, target) = (of_form(source), of_form(target));
        let (mut a, b) = (source.date, target.date);
        if source.lacks_century || target.lacks_century {
            a.year = b.year + (a.year - b.year + 50).rem_euclid(100) - 50;
        }
        let agrees = |a: u32, b: u32| a == b || a == 0 || b == 0;
        let parts = |date: Date| [date.month.into(), date.day.into(), date.second];
        let later = a.unix_seconds() - b.unix_seconds();
        if a == b {
            EQUAL
        } else if a.year == b.year && parts(a).into_iter().zip(parts(b)).all(|(a, b)| agrees(a, b)) {
            COARSER
        } else if (a.year, a.month, a.day) == (b.year, b.day, b.month) && a.day != a.month {
            SWAPPED
        } else if later.abs() > LEAST_SLIP
            && digits(a).into_iter().zip(digits(b)).filter(|(a, b)| a != b).count() == 1
        {
            ONE_DIGIT
        } else if let Some(span) = SPANS.iter().position(|span| later.abs() <= span.0) {
            span as u8 + if later > 0 { LATER } else { EARLIER }
        } else if (a.month, a.day) == (b.month, b.day) {
            SAME_DAY
        } else {
            FAR
        }
    }

    fn shifted(&self, pairs: &[[&[u32]; 2]]) -> Option<Vec<f64>> {
        let places = |pair: &[&[u32]; 2]| {
            let [source, target] = pair.map(of_form);
            // A day against a moment of that day is no shift, nor is a year against a day in it.
            let [a, b] =
                [source, target].map(|one| (one.date.day > 0, one.date.second > 0, one.lacks_century));
            (a == b && a.0).then(|| [source, target].map(|one| [one.date.unix_seconds() as f64]))
        };
        let [more] = grid::shift(pairs.iter().filter_map(places))?;
        Some(self.settings(self.shift as f64 + more))
    }

    fn keys(&self, form: &[u32], keys: &mut Vec<u32>) {
        let Date { year, month, day, second } = of_form(form).date;
        let seconds = [of_form(form).date.unix_seconds() as f64];
        grid::cells(&seconds, 30.0 * DAY as f64, 2.5, if second == 0 { 3 } else { 12 }, keys);
        // One wrong digit leaves two of the three parts whole.
        let [year, month, day] = [year.into(), month.into(), day.into()];
        keys.extend(
            [[0.0, month, day], [year, 0.0, day], [year, month, 0.0]].map(|two| grid::cell(&two, 1.0, 99)),
        );
    }

    fn region(&self, form: &[u32]) -> Option<u32> {
        Some(form[0] << 8 | form[1] & 0xff)
    }
}
