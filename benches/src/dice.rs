//! Random choices for generated inputs.

use std::cell::Cell;

use graphmate_linalg::random::hash;

/// A stream of random numbers.
pub struct Dice(Cell<u64>);

impl Dice {
    /// The stream that a seed starts.
    pub fn new(seed: u64) -> Self {
        Self(Cell::new(seed))
    }

    /// Any 64 bits.
    pub fn bits(&self) -> u64 {
        self.0.set(hash(self.0.get(), 1));
        self.0.get()
    }

    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        self.bits() as f64 / u64::MAX as f64
    }

    /// True in this share of the calls.
    pub fn chance(&self, share: f64) -> bool {
        self.share() < share
    }

    /// From 0 to one under `end`.
    pub fn below(&self, end: usize) -> u32 {
        (self.bits() % end.max(1) as u64) as u32
    }

    /// One of some choices.
    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len()) as usize]
    }

    /// A number whose logarithm is uniform between those of the two.
    pub fn scale(&self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.share())
    }
}

/// A word that can be spoken, and is fixed by its number.
pub fn word(number: u64, syllables: usize) -> String {
    let dice = Dice::new(hash(7, number));
    (0..syllables)
        .flat_map(|_| [dice.pick(b"bdfghklmnprstvz") as char, dice.pick(b"aeiou") as char])
        .collect()
}
