//! Short vectors that stand for long sparse ones, with about the same lengths and distances.

use graphmate_linalg::random::hash;

/// The widest that a sketch need be.
pub(crate) const WIDTH: usize = 128;
/// How many of a sketch's places share each key. More make collisions milder.
pub(crate) const COPIES: usize = 4;

/// Adds the value that the long vector has for a key.
#[inline]
pub(crate) fn add(sketch: &mut [f32], key: u64, value: f32) {
    for place in (0..COPIES as u64).map(|copy| hash(copy, key)) {
        sketch[place as usize % sketch.len()] += if place >> 63 == 0 { value } else { -value };
    }
}
