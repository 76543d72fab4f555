//! Cutting text into parts that survive other spellings.

use graphmate_linalg::random::hash;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Only this many letters of a piece are read.
const MOST_LETTERS: usize = 2_000;
/// The initials of more words than this are no abbreviation.
const MOST_INITIALS: usize = 6;

/// Scratch space for cutting.
#[derive(Default)]
pub(super) struct Cutter {
    letters: Vec<char>,
    initials: Vec<char>,
}

impl Cutter {
    /// Appends the hashes of a piece's parts: each word, its first letter, its runs of three letters, and the
    /// initials as a word. Gives a hash of its words in any order, or 0 if it has none.
    pub(super) fn cut(&mut self, piece: &str, parts: &mut Vec<u32>) -> u64 {
        self.letters.clear();
        if piece.is_ascii() {
            self.letters.extend(piece.chars().take(MOST_LETTERS).map(|letter| letter.to_ascii_lowercase()));
        } else {
            let plain = piece.nfkd().filter(|&letter| !is_accent(letter)).nfc();
            self.letters.extend(plain.flat_map(char::to_lowercase).take(MOST_LETTERS));
        }
        self.initials.clear();
        let mut whole = 0u64;
        let words = self.letters.split(|&letter| !letter.is_alphanumeric() && !is_combining_mark(letter));
        for word in words.filter(|word| !word.is_empty()) {
            whole = whole.wrapping_add(digest(1, word));
            parts.extend([digest(1, word), digest(2, &word[..1])].map(|part| part as u32));
            runs(word, parts);
            self.initials.extend(word.first().filter(|_| word.len() != 2));
        }
        if (3..=MOST_INITIALS).contains(&self.initials.len()) {
            parts.push(digest(1, &self.initials) as u32);
        }
        whole
    }
}

/// A word's runs of three letters, with its ends as letters. Where a letter is a syllable or a word, runs of
/// one and two take their place.
fn runs(word: &[char], parts: &mut Vec<u32>) {
    let letter = |at: usize| word.get(at).copied().unwrap_or(' ');
    for (at, &own) in word.iter().enumerate() {
        if is_syllable(own) {
            parts.extend([digest(0, &[own]), digest(0, &[own, letter(at + 1)])].map(|part| part as u32));
        } else {
            parts.push(digest(0, &[letter(at.wrapping_sub(1)), own, letter(at + 1)]) as u32);
        }
    }
}

fn digest(kind: u64, letters: &[char]) -> u64 {
    letters.chunks(3).fold(kind, |state, run| {
        hash(state, run.iter().fold(0, |bits, &letter| bits << 21 | u64::from(letter)))
    })
}

/// The marks that writers of Latin, Greek and Cyrillic letters often leave out. Those of other scripts are vowels.
fn is_accent(letter: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&letter)
}

/// Chinese characters, kana and Hangul.
fn is_syllable(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{3ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(piece: &str) -> (u64, Vec<u32>) {
        let mut parts = Vec::new();
        (Cutter::default().cut(piece, &mut parts), parts)
    }

    #[test]
    fn case_accents_punctuation_and_word_order_change_nothing() {
        for (a, b) in
            [("Émile Borel", "borel, EMILE"), ("Ｔｏｋｙｏ_Tower", "tokyo tower"), ("Ἀθῆναι", "αθηναι")]
        {
            assert_eq!(cut(a).0, cut(b).0, "{a}");
        }
        assert_ne!(cut("Paul Erdos").0, cut("Paul Erdel").0);
    }

    #[test]
    fn abbreviations_and_text_without_spaces_share_parts() {
        let shared = |a: &str, b: &str| cut(a).1.iter().filter(|part| cut(b).1.contains(part)).count();
        assert_eq!((shared("M.", "Mary"), shared("M.", "Zoe")), (1, 0));
        assert_eq!(shared("WHO", "World Health Organization"), 2);
        assert_eq!((shared("北京大学", "清华大学"), shared("北京", "上海")), (4, 0));
    }
}
