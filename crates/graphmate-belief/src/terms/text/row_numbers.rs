//! Fields of row numbers.

use std::cmp::Reverse;

use foldhash::HashMap;

/// It takes this many names for each further series.
const LEAST_SERIES: usize = 10;

/// Whether some texts are row numbers: serial, and with few gaps or repeats, unlike years or telephone numbers.
pub(crate) fn are_row_numbers<'a, T: Iterator<Item = &'a str>>(texts: impl Fn() -> T) -> bool {
    let Some(&[prefix]) = shared_prefixes(&texts, 1).as_deref() else { return false };
    let numbers = texts().filter_map(|text| text.strip_prefix(prefix)?.parse::<f64>().ok());
    let (low, high, count) = numbers.fold((f64::MAX, f64::MIN, 0.0), |(low, high, count), next| {
        (low.min(next), high.max(next), count + 1.0)
    });
    (0.5..2.0).contains(&((high - low + 1.0) / count))
}

/// Up to `most` prefixes, maybe empty, that nearly all of some words have before a number.
fn shared_prefixes<'a, T: Iterator<Item = &'a str>>(
    words: impl Fn() -> T,
    most: usize,
) -> Option<Vec<&'a str>> {
    let (count, mut counts) = (words().count(), HashMap::<&str, usize>::default());
    for prefix in words().filter_map(|word| Some(prefix(word)).filter(|prefix| prefix.len() < word.len())) {
        *counts.entry(prefix).or_default() += 1;
        if counts.len() > most + count / 10 {
            return None;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().map(|(prefix, count)| (Reverse(count), prefix)).collect();
    counts.sort_unstable();
    // A few words would otherwise each pass for a series.
    counts.truncate(most.min(count.div_ceil(LEAST_SERIES)));
    let covered: usize = counts.iter().map(|(Reverse(count), _)| count).sum();
    (10 * covered >= 9 * count).then(|| counts.into_iter().map(|(_, prefix)| prefix).collect())
}

fn prefix(name: &str) -> &str {
    name.strip_suffix(".0").unwrap_or(name).trim_end_matches(|letter: char| letter.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn row_numbers_are_told_from_years_and_telephone_numbers() {
        let are_rows = |text: fn(u32) -> String| {
            let texts: Vec<String> = (0..300).map(text).collect();
            are_row_numbers(|| texts.iter().map(String::as_str))
        };
        assert!(are_rows(|row| format!("u{row}")) && are_rows(|row| (row + 1000).to_string()));
        assert!(
            !are_rows(|row| (1990 + row % 30).to_string())
                && !are_rows(|row| (5_550_000 + row * 977).to_string())
        );
    }
}
