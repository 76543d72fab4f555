//! Names and free text: by whether their words explain each other, and by the rare parts that they share.

use graphmate_graph::Side;
use graphmate_linalg::simd;

use super::{Comparison, Item, Kind, Level, Sample, values};
use crate::spelling::{
    SPACE, Script, are_within, differences, digest, fold_in, is_digit, is_gap, is_latin, is_syllable, parts,
    words,
};

/// Titles and descriptions. All the words of a row are then also compared at once, whatever their column.
pub(crate) const TEXT: Kind = Kind { name: "text", suits: is_long, ..NAME };

pub(crate) const NAME: Kind = Kind {
    name: "name",
    is_joint: false,
    suits: |_| true,
    settle: |[source, target]| vec![(is_in_latin(source) != is_in_latin(target)).into()],
    build: |settings| {
        let script = if settings == [1.0] { Script::Latin } else { Script::Own };
        Some(Box::new(Words { script, ..Words::default() }))
    },
};

/// Only the words that hold a digit, such as model numbers.
pub(crate) const CODES_IN_TEXT: Kind = Kind {
    name: "codes-in-text",
    suits: |_| false,
    build: |_| Some(Box::new(Words { keeps_only_codes: true, ..Words::default() })),
    ..NAME
};

/// The letters of longer text are not kept, only its parts.
const MOST_LETTERS: usize = 160;
/// Unless it has at most so many letters, a text that is cut short or misspelt keeps this share of its parts.
const SHORT: usize = 24;
const LEAST_WITHIN: f32 = 0.3;
/// A form starts with its number of letters and the length of its vector of parts. Letters and parts follow.
const HEAD: usize = 2;
/// A part is a hash, with its weight in these bits.
const WEIGHT: u32 = 0xff;

const REORDERED: u8 = 1;
const ONE_LETTER: u8 = 2;
const ONE_DIGIT: u8 = 3;
const TWO_LETTERS: u8 = 4;
/// Three runs of levels by likeness: where the words of both, of one and of neither are all found in the other.
const RUNS: [Run; 3] = [
    Run { name: "words misspelt or cut short", first: 5, steps: 4 },
    Run { name: "words left out", first: 9, steps: 8 },
    Run { name: "other words", first: 17, steps: 15 },
];

struct Run {
    name: &'static str,
    first: u8,
    steps: u8,
}

#[derive(Default)]
struct Words {
    /// Latin if only one table is written in that.
    script: Script,
    keeps_only_codes: bool,
    /// For each hash of a part, the log of its rarity, in sixteenths.
    weights: Vec<u8>,
}

fn is_long(sample: &Sample<'_>) -> bool {
    values(sample).map(|value| value.to_string().split_whitespace().count()).sum::<usize>() > 5 * sample.len()
}

fn is_in_latin(sample: &Sample<'_>) -> bool {
    let is_foreign = |letter: char| letter.is_alphabetic() && !is_latin(letter);
    2 * values(sample).filter(|value| value.to_text().contains(is_foreign)).count() <= sample.len()
}

#[inline]
fn split(form: &[u32]) -> (&[u32], &[u32]) {
    form[HEAD..].split_at(form[0] as usize)
}

impl Comparison for Words {
    fn levels(&self) -> Vec<Level> {
        let mut levels = vec![
            Level::near("equal"),
            Level::near("the same words in another order"),
            Level::near("one letter apart"),
            Level::near("one digit apart").clashing(true),
            Level::near("two letters apart").clashing(true),
        ];
        for (at, run) in RUNS.iter().enumerate() {
            levels.extend((0..run.steps).map(|step| {
                let least = 100 * u32::from(run.steps - 1 - step) / u32::from(run.steps);
                let level = Level::far(format!("{}, over {least}% alike", run.name));
                Level { rank: (100 - least) as u8 + 5 * at as u8, is_near: at == 0, ..level }
                    .clashing(at == 2)
                    .following(step > 0)
            }));
        }
        let unlike = levels.len() - 1;
        levels[unlike] = Level { rank: u8::MAX, ..Level::far("different").following(true) };
        levels
    }

    fn encode(&self, _: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        form.extend([0; HEAD]);
        fold_in(self.script, item, form);
        if self.keeps_only_codes {
            let codes = form[HEAD..]
                .split(|&letter| letter == SPACE)
                .filter(|word| word.iter().any(|&one| is_digit(one)));
            let codes = codes.collect::<Vec<_>>().join(&SPACE);
            form.splice(HEAD.., codes);
        }
        let letters = Some(&form[HEAD..]).filter(|letters| !letters.is_empty())?;
        // Gaps count only between digits: "de Vries" is "deVries", but "1 23" is not "12 3".
        let counts =
            |&at: &usize| !is_gap(letters[at]) || is_digit(letters[at - 1]) && is_digit(letters[at + 1]);
        let identity = digest(
            (0..letters.len())
                .filter(counts)
                .map(|at| letters[at].min(if is_gap(letters[at]) { SPACE } else { u32::MAX })),
        );
        let mut cut = Vec::with_capacity(2 * letters.len() + 2);
        parts::cut(letters, &mut cut);
        cut.iter_mut().for_each(|part| *part &= !WEIGHT);
        cut.sort_unstable();
        cut.dedup();
        form.truncate(if letters.len() > MOST_LETTERS { HEAD } else { form.len() });
        form[0] = (form.len() - HEAD) as u32;
        form.extend(cut);
        Some(identity)
    }

    fn study(&mut self, forms: &mut dyn Iterator<Item = (&[u32], u32)>, rows: usize) {
        let mut counts = vec![0u32; 1 << (rows.max(1).ilog2() + 7).clamp(12, 22)];
        let last = counts.len() - 1;
        for (form, holders) in forms {
            split(form).1.iter().for_each(|&part| counts[(part >> 8) as usize & last] += holders);
        }
        let weight = |count: u32| (16.0 * (1.0 + (rows + 1) as f32 / count.max(1) as f32).ln()) as u8;
        let of_few: Vec<u8> = (0..256).map(weight).collect();
        self.weights = counts
            .into_iter()
            .map(|count| of_few.get(count as usize).copied().unwrap_or_else(|| weight(count)))
            .collect();
    }

    fn finish(&self, form: &mut [u32]) {
        let (first, mut squares) = (HEAD + form[0] as usize, 0);
        for part in &mut form[first..] {
            let weight = u32::from(self.weights[(*part >> 8) as usize & (self.weights.len() - 1)]);
            (*part, squares) = (*part | weight, squares + u64::from(weight * weight));
        }
        form[1] = (squares.max(1) as f32).sqrt().to_bits();
    }

    fn level(&self, source: &[u32], target: &[u32]) -> u8 {
        let ((a, parts_of_a), (b, parts_of_b)) = (split(source), split(target));
        let has_letters = !a.is_empty() && !b.is_empty();
        if has_letters && let Some(level) = slip(a, b) {
            return level;
        }
        let (common, lengths) = (shared(parts_of_a, parts_of_b), [source[1], target[1]].map(f32::from_bits));
        let likeness = common / (lengths[0] * lengths[1]);
        // The words of a text explain those of another only if it has a good part of that one's parts.
        let is_within = common > LEAST_WITHIN * lengths[0].min(lengths[1]).powi(2)
            || a.len().min(b.len()) <= SHORT && common > 0.0;
        let (unexplained, is_exact) = if has_letters && is_within { explain(a, b) } else { (2, false) };
        if unexplained == 0 && is_exact {
            return REORDERED;
        }
        if unexplained == 2
            && has_letters
            && !a.contains(&SPACE)
            && a.len().min(b.len()) > 4
            && are_within(a, b, 2)
        {
            return TWO_LETTERS;
        }
        let Run { first, steps, .. } = RUNS[unexplained];
        first + (((1.0 - likeness) * f32::from(steps)) as u8).min(steps - 1)
    }

    fn rough_level(&self) -> Option<u8> {
        Some(RUNS[2].first + RUNS[2].steps - 5)
    }

    fn rough(&self, form: &[u32]) -> Option<u32> {
        Some(digest(split(form).0.iter().copied().take(3)) as u32)
    }

    fn keys(&self, form: &[u32], keys: &mut Vec<u32>) {
        let (letters, parts) = split(form);
        keys.extend_from_slice(parts);
        // Two common words in a row are rare.
        let hashes = words(letters).map(|word| digest(word.iter().copied()));
        keys.extend(
            hashes.clone().zip(hashes.skip(1)).map(|(word, next)| (word.rotate_left(17) ^ next) as u32),
        );
    }
}

/// The squared weights of the parts that two sorted lists share.
#[inline]
fn shared(mut a: &[u32], mut b: &[u32]) -> f32 {
    const LANES: usize = 8;
    // Past a list's end stands a last part without weight.
    let head = |list: &[u32]| -> [u32; LANES] {
        std::array::from_fn(|lane| list.get(lane).copied().unwrap_or(!WEIGHT))
    };
    let mut sums = [0u32; LANES];
    simd::vectorized(
        #[inline(always)]
        || {
            while !a.is_empty() && !b.is_empty() {
                let (own, others, mut hits) = (head(a), head(b), [0u32; LANES]);
                for other in others {
                    (0..LANES).for_each(|lane| hits[lane] |= if own[lane] == other { WEIGHT } else { 0 });
                }
                (0..LANES).for_each(|lane| sums[lane] += (own[lane] & hits[lane]).pow(2));
                let (own, other) = (own[LANES - 1], others[LANES - 1]);
                let past = |list: &[u32], is_behind: bool| (LANES * usize::from(is_behind)).min(list.len());
                (a, b) = (&a[past(a, own <= other)..], &b[past(b, other <= own)..]);
            }
        },
    );
    sums.iter().sum::<u32>() as f32
}

/// Digits and signs are meant as they stand.
fn is_exact(letter: &u32) -> bool {
    is_digit(*letter) || [u32::from('+'), u32::from('#')].contains(letter)
}

/// The level of two spellings that are one edit apart, unless that edit makes another short word, as in "Flat A".
fn slip(a: &[u32], b: &[u32]) -> Option<u8> {
    if !are_within(a, b, 1) {
        return None;
    }
    let (start, changed) = differences(a, b);
    if changed.iter().all(|letters| letters.iter().all(is_exact)) {
        return Some(ONE_DIGIT);
    }
    let long = if a.len() >= b.len() { a } else { b };
    let before = long[..start].iter().rev().take_while(|&&letter| !is_gap(letter)).count();
    let after = long[start + 1..].iter().take_while(|&&letter| !is_gap(letter)).count();
    (before + after >= 3).then_some(ONE_LETTER)
}

/// How many of two texts have a word that the other lacks, and whether the words that were found are all equal.
fn explain(a: &[u32], b: &[u32]) -> (usize, bool) {
    const MOST_WORDS: usize = 32;
    let mut lists = [[&a[..0]; MOST_WORDS]; 2];
    let mut counts = [(0, a), (1, b)]
        .map(|(at, text)| lists[at].iter_mut().zip(pieces(text)).map(|(to, word)| *to = word).count());
    let [mut fewer, mut more] = lists.each_mut();
    if counts[0] > counts[1] {
        (fewer, more, counts) = (more, fewer, [counts[1], counts[0]]);
    }
    let (fewer, more) = (&mut fewer[..counts[0]], &mut more[..counts[1]]);
    for word in fewer.iter_mut() {
        if let Some(other) =
            more.iter_mut().find(|other| other.first() == word.first() && other.iter().eq(word.iter()))
        {
            (*word, *other) = (&[], &[]);
        }
    }
    let mut are_equal = true;
    for word in fewer.iter().filter(|word| !word.is_empty()) {
        let Some(other) = more.iter_mut().find(|other| !other.is_empty() && are_akin(word, other)) else {
            return (2, false);
        };
        (*other, are_equal) = (&[], false);
    }
    (usize::from(counts[0] < counts[1]), are_equal)
}

/// The words of a text, cut where letters and digits meet, so that "T5" explains "thoracic 5", and after each letter
/// that is a syllable.
fn pieces(text: &[u32]) -> impl Iterator<Item = &[u32]> {
    let is_in_number = |letter: u32| is_digit(letter) || letter == '.'.into();
    words(text).flat_map(move |word| {
        word.chunk_by(move |&a, &b| is_in_number(a) == is_in_number(b) && !is_syllable(a))
    })
}

/// Whether one word is the other misspelt, cut short, or shortened as "Ltd" is.
fn are_akin(a: &[u32], b: &[u32]) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_start = short[0] == long[0];
    let mut rest = long.iter();
    let is_cut = is_start && long.starts_with(short);
    let is_akin = is_cut
        || is_start
            && short.len() <= 4
            && short.last() == long.last()
            && short.iter().all(|letter| rest.any(|other| other == letter))
        || long.len() >= 4 && are_within(short, long, 1 + usize::from(is_start && short.len() >= 7));
    is_akin && (!long.iter().any(is_exact) || is_cut && short.len() >= 4)
}

#[cfg(test)]
mod tests {
    use graphmate_graph::Value;

    use super::*;

    fn level(a: &str, b: &str) -> String {
        let mut words = Words::default();
        let [mut a, mut b] = [a, b].map(|text| {
            let mut form = Vec::new();
            (words.encode(Side::Source, &[Some(Value::Text(text))], &mut form), form)
        });
        words.study(&mut [(&b.1[..], 1)].into_iter(), 1);
        [&mut a.1, &mut b.1].into_iter().for_each(|form| words.finish(form));
        let level = if a.0 == b.0 { 0 } else { words.level(&a.1, &b.1) };
        words.levels()[usize::from(level)].name.split(',').next().unwrap().into()
    }

    #[test]
    fn the_shared_weight_is_that_of_the_common_parts() {
        for seed in 0..50 {
            let [a, b] = [2, 3].map(|one_in| {
                let is_in = |part: &u32| {
                    graphmate_linalg::random::hash(seed * one_in, (*part).into()).is_multiple_of(one_in)
                };
                (0..10 * seed as u32).map(|part| 77 * part).filter(is_in).collect::<Vec<u32>>()
            });
            let expected: u32 =
                a.iter().filter(|part| b.contains(part)).map(|part| (part % 256).pow(2)).sum();
            assert_eq!(shared(&a, &b), expected as f32);
        }
    }

    #[test]
    fn slips_are_told_from_contradictions() {
        for (a, b, expected) in [
            ("de Vries", "DEVRIES", "equal"),
            ("Borel, Émile", "Emile Borel", "the same words in another order"),
            ("frede4ick", "frederick", "one letter apart"),
            ("47 Elm Road", "41 Elm Road", "one digit apart"),
            ("47 Elm Rd", "47 Elm Road", "words misspelt or cut short"),
            ("J. Scott", "James Scott", "words misspelt or cut short"),
            ("T5 vertebra", "thoracic vertebra 5", "words misspelt or cut short"),
            ("Ada Lovelace", "Ada King Lovelace", "words left out"),
            ("Flat C, Elm Street", "Flat D, Elm Street", "other words"),
            ("Python 3.2", "Python 2.3", "other words"),
            ("Blood group A+", "Blood group A-", "one digit apart"),
            ("Oslo", "Bern", "different"),
        ] {
            assert_eq!(level(a, b), expected, "{a} and {b}");
        }
    }
}
