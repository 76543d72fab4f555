//! Made-up words, and the ways in which two sources spell them apart.

use graphmate::linalg::random::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

const SYLLABLES: [&str; 24] = [
    "ba", "bel", "da", "dor", "fen", "gal", "ka", "kir", "la", "lim", "ma", "mor", "ne", "nis", "pa", "pol",
    "ra", "ren", "sa", "sul", "ta", "tor", "ve", "zin",
];

/// A word with a capital letter.
pub(crate) fn word(random: &mut Rng) -> String {
    let count = random.random_range(2..4);
    let word: String = SYLLABLES.sample(random, count).copied().collect();
    word[..1].to_uppercase() + &word[1..]
}

pub(crate) fn two_words(random: &mut Rng) -> String {
    format!("{} {}", word(random), word(random))
}

/// The text, with one letter lost at the given chance.
pub(crate) fn mistyped(text: &str, chance: f64, random: &mut Rng) -> String {
    let lost = random.random_bool(chance).then(|| random.random_range(1..text.len()));
    text.char_indices().filter(|letter| Some(letter.0) != lost).map(|letter| letter.1).collect()
}

/// Serial ids in a random order, so that they say nothing.
pub(crate) fn ids(prefix: &str, first: usize, count: usize, random: &mut Rng) -> Vec<String> {
    let mut ids: Vec<String> = (first..first + count).map(|number| format!("{prefix}{number}")).collect();
    ids.shuffle(random);
    ids
}

/// A number under `count`. Low ones come more often, as popular things do.
pub(crate) fn popular(count: usize, random: &mut Rng) -> usize {
    (random.random::<f64>().powf(1.5) * count as f64) as usize
}
