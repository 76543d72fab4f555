//! One cell of a [`Field`](crate::Field).

use std::borrow::Cow;
use std::fmt;

/// One value in a column. It prints as a table would hold it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    /// Text as it was written, without the spaces around it.
    Text(&'a str),
    /// A whole number, with all its digits.
    Whole(i64),
    /// Any other finite number.
    Number(f64),
    /// A day, perhaps with a time.
    Date(Date),
}

impl<'a> Value<'a> {
    /// The value as it prints. Text is not copied.
    pub fn to_text(self) -> Cow<'a, str> {
        if let Self::Text(text) = self { text.into() } else { self.to_string().into() }
    }

    /// The value as a number, if it is stored as one.
    pub fn as_number(self) -> Option<f64> {
        match self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            Self::Text(_) | Self::Date(_) => None,
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Whole(whole) => whole.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
        }
    }
}

/// A day of the Gregorian calendar and a time, in no time zone. It prints as `1980-03-07`, or as
/// `1980-03-07 09:30:00` unless it is midnight.
///
/// ```
/// use graphmate_graph::Date;
///
/// let date = Date::from_unix_seconds(321_269_400);
/// assert_eq!((date.to_string().as_str(), date.unix_seconds()), ("1980-03-07 09:30:00", 321_269_400));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    /// The year.
    pub year: i32,
    /// The month, from 1.
    pub month: u8,
    /// The day of the month, from 1.
    pub day: u8,
    /// The seconds since midnight.
    pub second: u32,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const SECONDS_A_DAY: i64 = 86_400;
const DAYS_IN_400_YEARS: i64 = 146_097;
/// From 1 March of the year 0 to 1 January 1970. Years that start in March end with their leap day.
const DAYS_TO_1970: i64 = 719_468;

fn days_before_year(year: i64) -> i64 {
    365 * year + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400)
}

/// Months count from March, which is 0.
fn days_before_month(month: i64) -> i64 {
    (153 * month + 2) / 5
}

impl Date {
    /// The month, from 1, whose English name starts with a word of three letters or more, in any case.
    ///
    /// ```
    /// # use graphmate_graph::Date;
    /// assert_eq!(["Sept", "ma", "mayor"].map(Date::month_named), [Some(9), None, None]);
    /// ```
    pub fn month_named(word: &str) -> Option<u8> {
        let starts = |name: &&str| {
            word.len() >= 3 && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        MONTHS.iter().position(starts).map(|at| at as u8 + 1)
    }

    /// The moment so many seconds after the start of 1970.
    pub fn from_unix_seconds(seconds: i64) -> Self {
        let days = seconds.div_euclid(SECONDS_A_DAY) + DAYS_TO_1970;
        let about = (400 * days).div_euclid(DAYS_IN_400_YEARS);
        let year = about + i64::from(days_before_year(about + 1) <= days);
        let in_year = days - days_before_year(year);
        let month = (5 * in_year + 2) / 153;
        Self {
            year: (year + i64::from(month >= 10)) as i32,
            month: ((month + 2) % 12 + 1) as u8,
            day: (in_year - days_before_month(month) + 1) as u8,
            second: seconds.rem_euclid(SECONDS_A_DAY) as u32,
        }
    }

    /// The seconds since the start of 1970. A day or month past its range runs into the next.
    pub fn unix_seconds(self) -> i64 {
        let months = 12 * i64::from(self.year) + i64::from(self.month) - 3;
        let days = days_before_year(months.div_euclid(12)) + days_before_month(months.rem_euclid(12));
        (days + i64::from(self.day) - 1 - DAYS_TO_1970) * SECONDS_A_DAY + i64::from(self.second)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)?;
        match self.second {
            0 => Ok(()),
            second => write!(f, " {:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_follow_the_calendar() {
        let mut seconds = Date { year: -5, month: 1, day: 1, second: 0 }.unix_seconds();
        for year in -5..2405 {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let lengths = [31, 28 + u8::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
            for (month, day) in
                (1..).zip(lengths).flat_map(|(month, days)| (1..=days).map(move |day| (month, day)))
            {
                let date = Date { year, month, day, second: 0 };
                assert_eq!((Date::from_unix_seconds(seconds), date.unix_seconds()), (date, seconds));
                seconds += SECONDS_A_DAY;
            }
        }
        assert_eq!(Date::from_unix_seconds(0).to_string(), "1970-01-01");
    }
}
