//! Dates in their usual spellings.

use graphmate_graph::{Date, Value};

/// A year of two digits under this one is in the 2000s, until another date suggests otherwise.
const TURN_OF_CENTURY: u32 = 40;

/// A date as it was written. A month or day that is not given is 0, and a mistyped one may be impossible.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Spelled {
    pub(crate) date: Date,
    pub(crate) lacks_century: bool,
}

/// Reads `1980-03-07`, `19800307`, `7.3.1980`, `3/7/80`, `7 Mar 1980`, `March 7th, 1980`, `1980-03` and `1980`,
/// each perhaps with a time. A time zone is not applied.
pub(crate) fn read(value: Value<'_>, has_month_first: bool) -> Option<Spelled> {
    match value {
        Value::Date(date) => Some(Spelled { date, lacks_century: false }),
        Value::Text(text) => read_text(text, has_month_first),
        Value::Whole(_) | Value::Number(_) => read_text(&value.to_string(), has_month_first),
    }
}

fn read_text(text: &str, has_month_first: bool) -> Option<Spelled> {
    let (day, second) = match text.find(':') {
        Some(colon) => {
            let day = text[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
            (day.trim_end_matches('T'), time(&text[day.len()..])?)
        }
        None => (text.trim_end_matches('Z'), 0),
    };
    // Each number with its count of digits.
    let (mut numbers, mut count, mut named) = ([(0, 0); 3], 0, None);
    for word in day.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty()) {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
        match digits.parse::<u32>() {
            Ok(number) => (*numbers.get_mut(count)?, count) = ((number, digits.len()), count + 1),
            Err(_) if named.is_none() => named = Some(u32::from(Date::month_named(word)?)),
            Err(_) => return None,
        }
    }
    let ((year, digits), month, day) = match (named, &numbers[..count]) {
        (None, &[(all, 8)]) if (1500..2200).contains(&(all / 10_000)) => {
            ((all / 10_000, 4), all / 100 % 100, all % 100)
        }
        (None, &[year @ (_, 4)]) => (year, 0, 0),
        (None, &[year @ (_, 4), (month, 2)]) if !day.contains('.') => (year, month, 0),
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
    Some(Spelled { date, lacks_century: century > 0 })
}

/// The seconds since midnight of `9:30`, `09:30:15.5+01:00` or `9:30 PM`.
fn time(text: &str) -> Option<u32> {
    let clock = text.split(|letter: char| !letter.is_ascii_digit() && letter != ':').next()?;
    let mut parts = clock.split(':').map(|part| part.parse::<u8>().ok().map(u32::from));
    let [hour, minute, second] = [parts.next()??, parts.next()??, parts.next().flatten().unwrap_or(0)];
    let half = ["am", "pm"].iter().position(|half| text.to_ascii_lowercase().ends_with(half));
    Some(3600 * half.map_or(hour, |half| hour % 12 + 12 * half as u32) + 60 * minute + second)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str, has_month_first: bool) -> Option<String> {
        read(Value::Text(text), has_month_first).map(|spelled| spelled.date.to_string())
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
        ];
        for text in spellings {
            assert_eq!(printed(text, false).as_deref(), Some("1980-03-07"), "{text}");
        }
        for text in ["3/7/1980 9:30 PM", "1980-03-07T21:30:00.000+01:00"] {
            assert_eq!(printed(text, true).as_deref(), Some("1980-03-07 21:30:00"), "{text}");
        }
    }

    #[test]
    fn other_text_is_no_date() {
        for text in ["12 May Street", "555-12-3456", "1999.05", "90000001", "16:9", "é:é", ""] {
            assert_eq!(printed(text, false), None, "{text}");
        }
    }
}
