//! Text as plain letters, and how two spellings differ.

pub(crate) mod dates;
pub(crate) mod numbers;
pub(crate) mod parts;

use graphmate_graph::Value;
use graphmate_linalg::random::hash;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::numbers::number;
use crate::kinds::Item;

/// Only this many letters of an item are read.
const MOST_LETTERS: usize = 2_000;
/// Stands between two words.
pub(crate) const SPACE: u32 = ' ' as u32;
/// Stands between two words that others write as one, such as `e-mail` and `RX/V663`.
pub(crate) const HYPHEN: u32 = '-' as u32;

/// Appends an item's words in lower case and without accents, with one [`SPACE`] or [`HYPHEN`] between two.
/// Of the other signs, only those of `3.2`, `C++` and `C#` are kept.
pub(crate) fn fold_item(item: &Item<'_>, letters: &mut Vec<u32>) {
    fold_in(Script::Own, item, letters);
}

/// What becomes of letters that are not Latin.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Script {
    /// They stay, since names that only sound alike are not equal.
    #[default]
    Own,
    /// They are spelled as they sound, and each that stands for a syllable is a word.
    Latin,
}

/// As [`fold_item`], in some script.
pub(crate) fn fold_in(script: Script, item: &Item<'_>, letters: &mut Vec<u32>) {
    let mut folder = Folder { script, start: letters.len(), letters, gap: None };
    for value in item.iter().flatten() {
        match value {
            Value::Text(text) => folder.text(text),
            other => folder.text(&other.to_string()),
        }
        folder.gap = Some(' ');
    }
}

struct Folder<'a> {
    script: Script,
    letters: &'a mut Vec<u32>,
    start: usize,
    /// What stood since the last letter: one sign, or a space for several.
    gap: Option<char>,
}

impl Folder<'_> {
    fn text(&mut self, text: &str) {
        if text.is_ascii() {
            return text
                .bytes()
                .take(MOST_LETTERS)
                .for_each(|byte| self.letter(byte.to_ascii_lowercase().into()));
        }
        // Writers of Latin, Greek and Cyrillic letters often leave these marks out. Other scripts' are vowels.
        let script = self.script;
        let is_accent = |letter: &char| script == Script::Own && ('\u{300}'..='\u{36f}').contains(letter);
        for letter in text.nfkd().filter(|letter| !is_accent(letter)).nfc().take(MOST_LETTERS) {
            match deunicode::deunicode_char(letter).filter(|_| script == Script::Latin || is_latin(letter)) {
                Some(plain) => {
                    plain.trim_end().chars().for_each(|plain| self.letter(plain.to_ascii_lowercase()));
                    if plain == " " || is_syllable(letter.into()) {
                        self.gap = Some(' ');
                    }
                }
                None => {
                    letter.to_uppercase().flat_map(char::to_lowercase).for_each(|small| self.letter(small))
                }
            }
        }
    }

    #[inline]
    fn letter(&mut self, letter: char) {
        let last = self.letters[self.start..].last().copied();
        let ends_word = matches!(letter, '+' | '#') && self.gap.is_none() && last.is_some();
        if !(letter.is_alphanumeric() || ends_word || !letter.is_ascii() && is_combining_mark(letter)) {
            self.gap = Some(if self.gap.is_some() { ' ' } else { letter });
            return;
        }
        let is_in_number = letter.is_ascii_digit() && last.is_some_and(is_digit);
        match self.gap.take().filter(|_| last.is_some()) {
            None | Some('\'') => {}
            Some(',') if is_in_number => {}
            Some('.') if is_in_number => self.letters.push('.'.into()),
            Some('-' | '/' | '.') => self.letters.push(HYPHEN),
            Some(_) => self.letters.push(SPACE),
        }
        self.letters.push(letter.into());
    }
}

/// Whether a letter is Latin, or a dash or quotation mark.
pub(crate) fn is_latin(letter: char) -> bool {
    matches!(letter, 'a'..='z' | 'A'..='Z' | '\u{c0}'..='\u{2bc}' | '\u{1e00}'..='\u{1eff}' | '\u{2010}'..='\u{2019}')
}

/// Chinese characters, kana and Hangul.
#[inline]
pub(crate) fn is_syllable(letter: u32) -> bool {
    matches!(letter, 0x3040..=0x9fff | 0xac00..=0xd7af | 0x20000..=0x3ffff)
}

#[inline]
pub(crate) fn is_gap(letter: u32) -> bool {
    letter == SPACE || letter == HYPHEN
}

#[inline]
pub(crate) fn is_digit(letter: u32) -> bool {
    (u32::from('0')..=u32::from('9')).contains(&letter)
}

/// The words of folded text.
pub(crate) fn words(letters: &[u32]) -> impl Iterator<Item = &[u32]> + Clone {
    letters.split(|&letter| is_gap(letter)).filter(|word| !word.is_empty())
}

/// A hash of some letters, which is the same on every platform.
#[inline]
pub(crate) fn digest(letters: impl IntoIterator<Item = u32>) -> u64 {
    let mix = |state: u64, letter: u32| {
        (state.rotate_left(23) ^ u64::from(letter)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    hash(0, letters.into_iter().fold(1, mix))
}

/// What is left of two spellings without the start and the end that they share, and the length of that start.
#[inline]
pub(crate) fn differences<'a>(a: &'a [u32], b: &'a [u32]) -> (usize, [&'a [u32]; 2]) {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[start..], &b[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    (start, [&a[..a.len() - end], &b[..b.len() - end]])
}

/// Whether so many edits turn one spelling into the other. An edit adds, drops or changes a letter, or swaps two
/// neighbours. Unlike a full table of distances, this takes no memory and mostly ends at once.
pub(crate) fn are_within(a: &[u32], b: &[u32], edits: usize) -> bool {
    if a.len().abs_diff(b.len()) > edits {
        return false;
    }
    let (_, [a, b]) = differences(a, b);
    if a.len().max(b.len()) <= edits {
        return true;
    }
    let is_swap = matches!((a, b), ([x, y, ..], [v, w, ..]) if (x, y) == (w, v));
    match edits {
        0 => false,
        1 => is_swap && a.len() == 2 && b.len() == 2,
        _ => {
            let mut steps = [(1, 1), (1, 0), (0, 1), (2, 2)].into_iter().take(3 + usize::from(is_swap));
            steps.any(|(x, y)| are_within(&a[x..], &b[y..], edits - 1))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(text: &str) -> String {
        let mut letters = Vec::new();
        fold_item(&[Some(Value::Text(text))], &mut letters);
        letters.into_iter().filter_map(char::from_u32).collect()
    }

    #[test]
    fn case_accents_and_most_signs_are_folded() {
        let texts = [
            "Łódź, Gießen & Ærø",
            "Ｔｏｋｙｏ_Tower!",
            "Ἀθῆναι ΟΔΟΣ οδος",
            "O’Brien’s C++ 3.2",
            "RX-V663 (50,000)",
            "北京",
        ];
        let expected = [
            "lodz giessen aero",
            "tokyo tower",
            "αθηναι οδοσ οδοσ",
            "obriens c++ 3.2",
            "rx-v663 50000",
            "北京",
        ];
        assert_eq!(texts.map(folded), expected);
    }

    #[test]
    fn edits_are_counted_as_a_full_table_counts_them() {
        fn distance(a: &[u32], b: &[u32]) -> usize {
            let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b) else { return a.len().max(b.len()) };
            let swapped = (rest_a.first() == Some(y) && rest_b.first() == Some(x))
                .then(|| 1 + distance(&a[2..], &b[2..]));
            let others = [
                usize::from(x != y) + distance(rest_a, rest_b),
                1 + distance(rest_a, b),
                1 + distance(a, rest_b),
            ];
            others.into_iter().chain(swapped).min().unwrap()
        }
        for seed in 0..2000 {
            let word = |side| {
                (0..hash(seed, side) % 6)
                    .map(|at| (hash(hash(seed, side), at) % 3) as u32)
                    .collect::<Vec<_>>()
            };
            let (a, b) = (word(0), word(1));
            (0..3).for_each(|edits| {
                assert_eq!(are_within(&a, &b, edits), distance(&a, &b) <= edits, "{a:?} {b:?}")
            });
        }
    }
}
