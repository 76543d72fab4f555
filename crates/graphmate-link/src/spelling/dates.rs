//! Dates in their usual spellings.

use graphmate_graph::{Date, Value};

/// A year of two digits under this one is in the 2000s, until another date suggests otherwise.
const TURN_OF_CENTURY: u32 = 40;
pub(crate) const DAY: i64 = 86_400;
/// The start of 1970, as spreadsheets count days.
const SPREADSHEET_DAY_OF_1970: f64 = 25_569.0;

/// The months in French, German, Spanish, Italian, Portuguese and Dutch, where they differ from English.
const MONTHS: [&str; 12] = [
    "janvier jänner enero gennaio janeiro januari",
    "février fevrier febrero febbraio fevereiro februari",
    "mars märz maerz mrz marzo março maart mrt",
    "avril abril aprile",
    "mai mayo maggio maio mei",
    "juin junio giugno junho",
    "juillet julio luglio julho",
    "août aout agosto augustus",
    "septembre septiembre settembre setembro",
    "octobre oktober octubre ottobre outubro",
    "novembre noviembre novembro",
    "décembre decembre dezember diciembre dicembre dezembro",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// The little words between a date's parts.
const PARTICLES: [&str; 14] =
    ["st", "nd", "rd", "th", "er", "of", "de", "at", "年", "月", "日", "년", "월", "일"];

/// How a column writes its dates, where a single one does not show it. A model stores the number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    /// `03/07/1980` is in July.
    DayFirst,
    MonthFirst,
    /// `3071980` is in July.
    DigitsDayFirst,
    DigitsMonthFirst,
    /// A count of days, as spreadsheets keep it.
    Days,
    /// Counts since 1970.
    Seconds,
    Milliseconds,
    /// `800307`.
    DigitsYearFirst,
}

impl Notation {
    /// Those of dates that are no bare numbers.
    pub(crate) const SPELLED: [Self; 2] = [Self::DayFirst, Self::MonthFirst];

    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 8] = [
        Self::DayFirst,
        Self::MonthFirst,
        Self::DigitsDayFirst,
        Self::DigitsMonthFirst,
        Self::Days,
        Self::Seconds,
        Self::Milliseconds,
        Self::DigitsYearFirst,
    ];
}

/// A date as it was written. A month or day that is not given is 0, and a mistyped one may be impossible.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Spelled {
    pub(crate) date: Date,
    pub(crate) lacks_century: bool,
    /// By how many seconds its clock is ahead of UTC, if it says so.
    pub(crate) zone: Option<i32>,
}

/// Reads `1980-03-07`, `19800307`, `7.3.1980`, `3/7/80`, `07MAR1980`, `Fri, March 7th, 1980`, `1980年3月7日`, `1980-03`
/// and `1980`, each perhaps with a time, or a number in a `notation` for those.
pub(crate) fn read(value: Value<'_>, notation: Notation) -> Option<Spelled> {
    let whole = |date, zone| Some(Spelled { date, lacks_century: false, zone });
    let moment = |seconds: f64, zone| {
        whole(Date::from_unix_seconds((seconds.abs() < 1e11).then(|| seconds.round() as i64)?), zone)
    };
    let is_spelled = Notation::SPELLED.contains(&notation);
    match (notation, value, if is_spelled { None } else { super::number(value) }) {
        (_, Value::Date(date), _) => whole(date, None),
        (Notation::Days, _, Some(days)) => moment((days - SPREADSHEET_DAY_OF_1970) * DAY as f64, None),
        (Notation::Seconds, _, Some(seconds)) => moment(seconds.floor(), Some(0)),
        (Notation::Milliseconds, _, Some(count)) => moment((count / 1e3).floor(), Some(0)),
        (Notation::DigitsYearFirst, _, Some(digits)) => {
            let digits = digits as u32;
            read_text(&format!("{} {} {:02}", digits % 100, digits / 100 % 100, digits / 10_000), false)
        }
        (_, _, Some(digits)) => {
            let (digits, is_month_first) = (digits as u32, notation == Notation::DigitsMonthFirst);
            read_text(
                &format!("{} {} {:04}", digits / 1_000_000, digits / 10_000 % 100, digits % 10_000),
                is_month_first,
            )
        }
        _ => read_text(&value.to_text(), notation == Notation::MonthFirst),
    }
}

fn read_text(text: &str, has_month_first: bool) -> Option<Spelled> {
    let (day, clock, year) = around_the_time(text);
    let (second, zone) = match clock {
        "" => (0, None),
        _ => time(clock)?,
    };
    // Each number with its count of digits.
    let (mut numbers, mut count, mut named) = ([(0, 0); 3], 0, None);
    for word in day.split([' ', '-', '/', '.', ',']).chain([year]).flat_map(runs) {
        match word.parse::<u32>() {
            Ok(number) => (*numbers.get_mut(count)?, count) = ((number, word.len()), count + 1),
            Err(_) if PARTICLES.contains(&word) || starts_one_of(word, WEEKDAYS) => {}
            Err(_) if named.is_none() => named = Some(month_named(word)?),
            Err(_) => return None,
        }
    }
    let ((year, digits), month, day) = match (named, &numbers[..count]) {
        (None, &[(all, 8)]) if (1500..2200).contains(&(all / 10_000)) => {
            ((all / 10_000, 4), all / 100 % 100, all % 100)
        }
        (None, &[year @ (_, 4)]) => (year, 0, 0),
        (None, &[year @ (_, 4), (month, 2)] | &[(month, 2), year @ (_, 4)]) if !day.contains('.') => {
            (year, month, 0)
        }
        (None, &[year @ (_, 4), (month, ..=2), (day, ..=2)]) => (year, month, day),
        (None, &[(month, ..=2), (day, ..=2), year @ (_, 2 | 4)]) if has_month_first => (year, month, day),
        (None, &[(day, ..=2), (month, ..=2), year @ (_, 2 | 4)]) => (year, month, day),
        (Some(month), &[year @ (_, 4)]) => (year, month, 0),
        (Some(month), &[year @ (_, 4), (day, ..=2)] | &[(day, ..=2), year @ (_, 2 | 4)]) => {
            (year, month, day)
        }
        _ => return None,
    };
    let century = if digits == 4 {
        0
    } else if year < TURN_OF_CENTURY {
        2000
    } else {
        1900
    };
    let date = Date { year: (century + year) as i32, month: month as u8, day: day as u8, second };
    Some(Spelled { date, lacks_century: century > 0, zone })
}

/// A text's day, its time, and a year that follows that, as in `Mar 7 09:30:00 1980`. Those that it lacks are empty.
fn around_the_time(text: &str) -> (&str, &str, &str) {
    let digits_before = |end: usize| text[..end].bytes().rev().take_while(u8::is_ascii_digit).count();
    // Web servers put a colon after the year too.
    let colon = text.match_indices(':').find(|&(at, _)| digits_before(at) <= 2);
    let Some((colon, _)) = colon else {
        let stamp = text.trim_end_matches('Z');
        let is_packed = digits_before(stamp.len()) == 14 || stamp.len() == 15 && stamp.find('T') == Some(8);
        return stamp
            .split_at_checked(8)
            .filter(|_| is_packed)
            .map_or((stamp, "", ""), |(day, clock)| (day, clock.trim_start_matches('T'), ""));
    };
    let (day, rest) = text.split_at(colon - digits_before(colon));
    let (clock, year) = rest
        .rsplit_once(' ')
        .filter(|parts| parts.1.len() == 4 && digits_before(text.len()) == 4)
        .unwrap_or((rest, ""));
    (day.trim_end_matches(['T', ':']), clock, year)
}

/// A word, cut where digits and letters meet.
fn runs(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_number = word.chars().next()?.is_ascii_digit();
        let run;
        (run, word) = word
            .split_at(word.find(|letter: char| letter.is_ascii_digit() != is_number).unwrap_or(word.len()));
        Some(run)
    })
}

fn month_named(word: &str) -> Option<u32> {
    let foreign = || Some(MONTHS.iter().position(|names| starts_one_of(word, names))? as u32 + 1);
    Date::month_named(word).map(u32::from).or_else(foreign)
}

/// Whether a word has three letters or more, and starts one of some names.
fn starts_one_of(word: &str, names: &str) -> bool {
    let small = || word.chars().flat_map(char::to_lowercase);
    let length = small().count();
    length >= 3 && names.split(' ').any(|name| name.chars().take(length).eq(small()))
}

/// Whether a value is a time without a date.
pub(crate) fn is_time_of_day(value: Value<'_>) -> bool {
    matches!(value, Value::Text(text) if text.contains(':') && time(text).is_some_and(|time| i64::from(time.0) < DAY))
}

/// The seconds since midnight of `9:30`, `093015`, `09:30:15.5+01:00` or `9:30 PM`, and those of its zone.
fn time(text: &str) -> Option<(u32, Option<i32>)> {
    let clock = text.split(|letter: char| !letter.is_ascii_digit() && letter != ':').next()?;
    if let (6, Ok(packed)) = (text.len(), clock.parse::<u32>()) {
        return Some((packed / 10_000 * 3600 + packed / 100 % 100 * 60 + packed % 100, None));
    }
    let mut parts = clock.split(':').map(|part| part.parse::<u8>().ok().map(u32::from));
    let [hour, minute, second] = [parts.next()??, parts.next()??, parts.next().flatten().unwrap_or(0)];
    let half = ["am", "pm"].iter().position(|half| text.to_ascii_lowercase().ends_with(half));
    Some((3600 * half.map_or(hour, |half| hour % 12 + 12 * half as u32) + 60 * minute + second, zone(text)))
}

fn zone(time: &str) -> Option<i32> {
    let Some(sign) = time.rfind(['+', '-']) else {
        return ["Z", "UTC", "GMT"].iter().any(|name| time.ends_with(name)).then_some(0);
    };
    let digits = time[sign..].replace(':', "");
    let offset = i32::from(digits.parse::<i16>().ok()?);
    Some(if digits.len() > 3 { offset / 100 * 3600 + offset % 100 * 60 } else { offset * 3600 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str, has_month_first: bool) -> Option<String> {
        read(Value::Text(text), Notation::ALL[usize::from(has_month_first)])
            .map(|spelled| spelled.date.to_string())
    }

    #[test]
    fn the_usual_spellings_give_one_date() {
        let spellings = [
            "1980-03-07",
            "1980/3/7",
            "19800307",
            "7.3.1980",
            "07/03/80",
            "7 Mar 1980",
            "07-MAR-80",
            "March 7th, 1980",
            "1980-03-07T00:00:00Z",
            "07MAR1980",
            "Fri, 07 Mar 1980",
            "7. März 1980",
            "7 de marzo de 1980",
            "1980年3月7日",
        ];
        for text in spellings {
            assert_eq!(printed(text, false).as_deref(), Some("1980-03-07"), "{text}");
        }
        for text in [
            "3/7/1980 9:30 PM",
            "1980-03-07T21:30:00.000+01:00",
            "Fri Mar  7 21:30:00 1980",
            "07/Mar/1980:21:30:00 +0000",
            "19800307213000",
            "19800307T213000Z",
        ] {
            assert_eq!(printed(text, true).as_deref(), Some("1980-03-07 21:30:00"), "{text}");
        }
    }

    #[test]
    fn numbers_and_zones_are_read_as_their_programs_write_them() {
        let numbers = [7_031_980, 3_071_980, 29_287, 321_235_200, 321_235_200_999, 800_307];
        for (number, &notation) in numbers.into_iter().zip(&Notation::ALL[2..]) {
            assert_eq!(read(Value::Whole(number), notation).unwrap().date.to_string(), "1980-03-07");
        }
        let zones = ["9:30", "9:30Z", "9:30:00.5+05:30", "9:30 -0330", "9:30+01"].map(zone);
        assert_eq!(zones, [None, Some(0), Some(19_800), Some(-12_600), Some(3600)]);
    }

    #[test]
    fn other_text_is_no_date() {
        for text in
            ["12 May Street", "555-12-3456", "1999.05", "90000001", "16:9", "é:é", "", "1234567éT12345"]
        {
            assert_eq!(printed(text, false), None, "{text}");
        }
    }
}
