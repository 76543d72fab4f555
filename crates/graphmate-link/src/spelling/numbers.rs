//! Numbers in their usual spellings.

use graphmate_graph::Value;

/// A value as a number. Text may have a unit or a currency, a per cent sign and marks between its thousands. A
/// negative one may stand in brackets, or have its sign at the end.
pub fn number(value: Value<'_>) -> Option<f64> {
    quantity(value).map(|quantity| quantity.0)
}

fn signed(value: Value<'_>) -> Option<f64> {
    let Value::Text(text) = value else { return value.as_number() };
    let (text, minus) = (without_currency(text), ['-', '\u{2212}']);
    let bracketed = || text.strip_prefix('(')?.strip_suffix(')');
    match text.strip_prefix(minus).or_else(|| text.strip_suffix(minus)).or_else(bracketed) {
        Some(size) => unsigned(without_currency(size)).map(|size| -size),
        None => unsigned(text),
    }
}

fn without_currency(text: &str) -> &str {
    text.trim_matches(|letter: char| "$€£¥₹% \u{a0}".contains(letter))
}

fn unsigned(digits: &str) -> Option<f64> {
    if !digits.ends_with(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let spelled = || {
        let (whole, fraction) = match digits.rsplit_once([',', '.']) {
            Some((whole, last))
                if last.len() != 3
                    || whole.contains(',') != digits.ends_with(&format!(",{last}"))
                        && whole.contains([',', '.']) =>
            {
                (whole, last)
            }
            _ => (digits, "0"),
        };
        let mut groups = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
        let first = groups.next()?.to_owned();
        let whole = groups.try_fold(first, |whole, group| (group.len() == 3).then(|| whole + group))?;
        format!("{whole}.{fraction}").parse().ok()
    };
    digits.parse().ok().or_else(spelled).filter(|number: &f64| number.is_finite())
}

/// A number with its unit, which may be empty: `12.5 kg`, `USD 40` or `7`. A span such as `1:02:30` is in seconds.
pub(crate) fn quantity(value: Value<'_>) -> Option<(f64, &str)> {
    let plain = signed(value).map(|number| (number, ""));
    let (None, Value::Text(text)) = (plain, value) else { return plain };
    if let Some((first, rest)) = text.split_once(':') {
        let add = |sum: f64, part: &str| {
            Some(
                60.0 * sum
                    + part
                        .parse::<f64>()
                        .ok()
                        .filter(|&one| part.len() >= 2 && (0.0..60.0).contains(&one))?,
            )
        };
        return Some((rest.split(':').try_fold(first.parse::<u16>().ok()?.into(), add)?, ":"));
    }
    let is_currency = |word: &str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let (unit, amount) = text.split_once(' ').filter(|words| is_currency(words.0)).unwrap_or_else(|| {
        let amount = text.trim_end_matches(|letter: char| letter.is_alphabetic() || "°/²³".contains(letter));
        (&text[amount.len()..], amount)
    });
    Some((signed(Value::Text(amount))?, unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let read = |text| number(Value::Text(text));
        assert_eq!(["$1,234.50", "1.234,5 €", "1 234,50", "1234.5"].map(read), [Some(1234.5); 4]);
        assert_eq!(
            ["-$1,234.50", "$-1234.5", "($1,234.50)", "1.234,50-", "−1234.5"].map(read),
            [Some(-1234.5); 5]
        );
        assert_eq!(
            ["1,065", "1 065", "1,234,567", "1,234.567"].map(read),
            [1065.0, 1065.0, 1234567.0, 1234.567].map(Some)
        );
        assert_eq!(["1.2.3", "12 b 3", "inf", "1e999", "555 12", "-", "()"].map(read), [None; 7]);
        assert_eq!(signed(Value::Text("12 b")), None);
    }

    #[test]
    fn a_unit_is_told_from_its_number() {
        let read = |text| quantity(Value::Text(text));
        let expected =
            [(12.5, "kg"), (-1040.0, "USD"), (3.0, "°C"), (80.0, "km/h"), (7.0, ""), (3750.5, ":")];
        assert_eq!(
            ["12.5kg", "USD -1,040", "3 °C", "80 km/h", "7", "1:02:30.5"].map(read),
            expected.map(Some)
        );
        assert_eq!(["Room 12", "12 Elm Street", "kg", "16:9"].map(read), [None; 4]);
    }
}
