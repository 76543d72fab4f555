//! Account numbers, postcodes, telephone and model numbers: character by character, without the punctuation.

use graphmate_graph::{Side, Value};

use super::{Comparison, Item, Kind, Level, Sample, agree_in, mostly, values};
use crate::spelling::{are_within, digest, fold_item, is_digit, is_gap};

pub(crate) const CODE: Kind = Kind {
    name: "code",
    is_joint: false,
    suits,
    settle,
    build: |settings| Some(Box::new(Codes { keeps_only_digits: settings == [1.0] })),
};

/// Shorter whole numbers of one length, such as years, are sizes more often than codes.
const LEAST_DIGITS: usize = 5;
/// So many characters in a row are unlikely to be shared by chance.
const RUN: usize = 4;

struct Codes {
    /// Whether each table puts its own label before the same numbers, or one puts none.
    keeps_only_digits: bool,
}

pub(crate) fn is_whole(value: Value<'_>) -> bool {
    value.to_text().trim_start_matches('+').bytes().all(|byte| byte.is_ascii_digit())
}

fn settle(samples: [&Sample<'_>; 2]) -> Vec<f64> {
    let label = |value: Value<'_>| {
        let text = value.to_text().to_lowercase();
        let (label, rest) = text.split_at(text.find(|letter: char| letter.is_ascii_digit())?);
        (!rest.contains(char::is_alphabetic))
            .then(|| label.replace(|letter: char| !letter.is_alphabetic(), ""))
    };
    let labels = samples.map(|sample| agree_in(sample, label));
    vec![matches!(labels, [Some(source), Some(target)] if source != target).into()]
}

fn suits(sample: &Sample<'_>) -> bool {
    let written: Vec<String> = values(sample).map(|value| value.to_string()).collect();
    if mostly(sample, is_whole) {
        let mut lengths: Vec<usize> = written.iter().map(String::len).collect();
        lengths.sort_unstable();
        let [short, long] = [lengths[lengths.len() / 5], lengths[lengths.len() * 9 / 10]];
        // Prices and counts of that size are often round.
        let round = written.iter().filter(|text| text.ends_with("00")).count();
        return long >= LEAST_DIGITS && short == long && 5 * round <= written.len();
    }
    let is_coded = |text: &&String| {
        let has_digit = |word: &&str| word.contains(|letter: char| letter.is_ascii_digit());
        let words = || text.split_whitespace();
        words().count() <= 4
            && words().any(|word| has_digit(&word))
            && words().all(|word| has_digit(&word) || word.len() < RUN && !word.contains(char::is_lowercase))
    };
    !(super::NUMBER.suits)(sample) && 4 * written.iter().filter(is_coded).count() >= 3 * written.len()
}

impl Comparison for Codes {
    fn levels(&self) -> Vec<Level> {
        vec![
            Level::near("equal"),
            Level::near("one inside the other"),
            Level::near("one character apart").clashing(true),
            Level::far("two characters apart").following(true),
            Level::far("the same start"),
            Level::far("the same first two"),
            Level::far("different").following(true),
        ]
    }

    fn encode(&self, _: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        fold_item(item, form);
        form.retain(|&letter| !is_gap(letter) && letter != '.'.into() && letter != '+'.into());
        form.retain(|&letter| !self.keeps_only_digits || is_digit(letter));
        if form.iter().all(|&letter| is_digit(letter)) {
            // Spreadsheets drop leading zeros. Nothing but zeros is a placeholder.
            form.drain(..form.iter().take_while(|&&digit| digit == '0'.into()).count());
        }
        (!form.is_empty()).then(|| digest(form.iter().copied()))
    }

    fn level(&self, source: &[u32], target: &[u32]) -> u8 {
        let (short, long) = if source.len() <= target.len() { (source, target) } else { (target, source) };
        let start = short.iter().zip(long).take_while(|(a, b)| a == b).count();
        let passed = [
            short.len() >= RUN && long.windows(short.len()).any(|run| run == short),
            are_within(short, long, 1),
            long.len() > RUN && are_within(short, long, 2),
            start >= RUN - 1 && 2 * start >= short.len(),
            start >= 2,
        ];
        1 + passed.iter().take_while(|passed| !**passed).count() as u8
    }

    fn keys(&self, form: &[u32], keys: &mut Vec<u32>) {
        // One wrong character leaves one half whole.
        let (start, end) = form.split_at(form.len() / 2);
        keys.extend(
            [start, end]
                .into_iter()
                .chain(form.windows(RUN + 1))
                .map(|run| digest(run.iter().copied()) as u32),
        );
    }
}
