//! Seeded randomness that is the same on every platform and in every release.

use rand::SeedableRng;

/// The one generator that graphmate uses.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The generator for one `stream` of a seed. Give each row or task its own stream, and the result
/// does not depend on which thread runs it.
pub fn rng(seed: u64, stream: u64) -> Rng {
    Rng::seed_from_u64(hash(seed, stream))
}

/// Mixes `value` into `state`. Fold it over a sequence to hash the sequence.
#[inline]
pub fn hash(state: u64, value: u64) -> u64 {
    split_mix(split_mix(state) ^ value)
}

#[inline]
fn split_mix(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}
