//! Days and moments: by how far one is before or after the other, or by a slip of the pen.

use graphmate_graph::{Date, Side, Value};

use super::{Comparison, EQUAL, Item, Kind, Level, Sample, grid, mostly, values};
use crate::spelling::dates::{Spelled, read};

pub(crate) const DATE: Kind = Kind {
    name: "date",
    is_joint: false,
    suits,
    settle: |[source, target]| vec![has_month_first(source).into(), has_month_first(target).into(), 0.0],
    build: |settings| {
        let &[source, target, shift] = settings else { return None };
        Some(Box::new(Dates {
            has_month_first: [source == 1.0, target == 1.0],
            shift: shift.clamp(-1e12, 1e12) as i64,
        }))
    },
};

const DAY: i64 = 86_400;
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
    has_month_first: [bool; 2],
    /// The seconds that are added to the source's dates.
    shift: i64,
}

fn suits(sample: &Sample<'_>) -> bool {
    let is_valid = |value: Value<'_>| {
        [false, true].into_iter().filter_map(|month_first| read(value, month_first)).any(
            |Spelled { date, .. }| {
                (1..=12).contains(&date.month)
                    && date.day <= 31
                    && (matches!(value, Value::Text(_) | Value::Date(_)) || date.day > 0)
            },
        )
    };
    // Some may be bare years, and typing errors make others impossible.
    mostly(sample, |value| read(value, false).is_some())
        && 4 * values(sample).filter(|&value| is_valid(value)).count() >= 3 * values(sample).count()
}

/// Whether fewer months are impossible if `03/07/1980` is in March. If nothing tells, the level for a swapped
/// day and month learns it.
fn has_month_first(sample: &Sample<'_>) -> bool {
    let impossible = |first| {
        values(sample).filter_map(|value| read(value, first)).filter(|one| one.date.month > 12).count()
    };
    impossible(true) < impossible(false)
}

fn of_form(form: &[u32]) -> Spelled {
    let [month, day, lacks_century, _] = form[1].to_le_bytes();
    Spelled {
        date: Date { year: form[0] as i32, month, day, second: form[2] },
        lacks_century: lacks_century == 1,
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
        let Spelled { mut date, lacks_century } =
            read(item[0]?, self.has_month_first[side]).filter(|one| one.date != Date::default())?;
        if side == Side::Source && self.shift != 0 && date.day > 0 {
            date = Date::from_unix_seconds(date.unix_seconds() + self.shift);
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
        Some(self.has_month_first.map(f64::from).into_iter().chain([self.shift as f64 + more]).collect())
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
