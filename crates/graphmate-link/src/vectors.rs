//! How far apart two vectors are, in levels. Tables alone and the aligner's term for vectors use the same.

/// The ends of the levels: squared distances over the sums of the squared lengths. Unrelated vectors are near 1.
const ENDS: [f32; 14] = [0.003, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

/// The number of levels. Level 0 is for equal vectors, and the last for unlike ones.
pub const LEVELS: usize = ENDS.len() + 2;

/// A number as it enters a vector. The logarithm keeps large counts from drowning the other columns.
#[inline]
pub fn squashed(number: f32) -> f32 {
    number.abs().ln_1p().copysign(number)
}

/// The level of two unequal vectors, from their squared distance over the sum of their squared lengths.
#[inline(always)]
pub fn level(distance: f32) -> usize {
    LEVELS - 1 - ENDS.iter().map(|&end| u32::from(distance < end)).sum::<u32>() as usize
}

/// A level in words.
pub fn level_name(level: usize) -> String {
    match level.checked_sub(1).map(|end| ENDS.get(end)) {
        None => "equal".into(),
        Some(Some(end)) => format!("over {}% alike", (1e3 * (1.0 - end)).round() / 10.0),
        Some(None) => "unlike".into(),
    }
}
