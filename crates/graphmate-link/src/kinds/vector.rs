//! Embeddings and counts of many things: by their distance, relative to their lengths.

use graphmate_graph::Side;
use graphmate_linalg::random::hash;
use graphmate_linalg::simd;

use super::{Comparison, Item, Kind, Level, Sample, number};
use crate::spelling::digest;
use crate::vectors;

/// Only the shape of the columns shows that they are a vector, so no values suit it.
pub(crate) const VECTOR: Kind = Kind {
    name: "vector",
    is_joint: true,
    suits: |_| false,
    settle,
    build: |means| {
        Some(Box::new(Vectors {
            means: means.iter().map(|&mean| mean as f32).collect(),
            planes: Vec::new(),
            bits: 0,
        }))
    },
};

/// A key says on which side of some random planes a vector lies.
const KEYS: usize = 32;

struct Vectors {
    means: Vec<f32>,
    planes: Vec<f32>,
    bits: usize,
}

fn squashed(value: Option<graphmate_graph::Value<'_>>) -> Option<f32> {
    number(value?).map(|number| vectors::squashed((number as f32).clamp(f32::MIN, f32::MAX)))
}

/// Each column's mean in the target.
fn settle([_, target]: [&Sample<'_>; 2]) -> Vec<f64> {
    let mean = |axis: usize| {
        let known = target.iter().filter_map(|item| squashed(*item.get(axis)?));
        known.clone().map(f64::from).sum::<f64>() / known.count().max(1) as f64
    };
    (0..target.iter().map(Vec::len).max().unwrap_or(0)).map(mean).collect()
}

impl Comparison for Vectors {
    fn levels(&self) -> Vec<Level> {
        let level = |at: usize| {
            let level = Level::far(vectors::level_name(at)).clashing(at + 1 == vectors::LEVELS);
            Level { is_near: at == 0, ..level }.following(at > 1)
        };
        (0..vectors::LEVELS).map(level).collect()
    }

    fn encode(&self, _: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        let known = |axis: usize| squashed(*item.get(axis)?);
        let centred = |(axis, mean): (usize, &f32)| known(axis).map_or(f32::NAN, |value| value - mean);
        form.extend(self.means.iter().enumerate().map(centred).map(f32::to_bits));
        form.iter().any(|&bits| !f32::from_bits(bits).is_nan()).then(|| digest(form.iter().copied()))
    }

    fn study(&mut self, _: &mut dyn Iterator<Item = (&[u32], u32)>, rows: usize) {
        // About thirty rows share a key.
        self.bits = (rows / 32).max(2).ilog2() as usize;
        let draw = |at: usize| hash(0, at as u64) as f32 / u64::MAX as f32 - 0.5;
        self.planes = (0..KEYS * self.bits * self.means.len()).map(draw).collect();
    }

    fn level(&self, source: &[u32], target: &[u32]) -> u8 {
        const LANES: usize = 8;
        let (mut apart, mut lengths) = ([0.0f32; LANES], [0.0f32; LANES]);
        for (source, target) in source.chunks(LANES).zip(target.chunks(LANES)) {
            for (lane, (&a, &b)) in source.iter().zip(target).enumerate() {
                let (a, b) = (f32::from_bits(a), f32::from_bits(b));
                // A blank is NaN, which `max` turns into 0 for both.
                apart[lane] += ((a - b) * (a - b)).max(0.0);
                lengths[lane] += (a * a + b * b).max(0.0);
            }
        }
        vectors::level(apart.iter().sum::<f32>() / lengths.iter().sum::<f32>()) as u8
    }

    fn keys(&self, form: &[u32], keys: &mut Vec<u32>) {
        let vector: Vec<f32> = form
            .iter()
            .map(|&bits| f32::from_bits(bits))
            .map(|one| if one.is_nan() { 0.0 } else { one })
            .collect();
        simd::vectorized(
            #[inline(always)]
            || {
                for (planes, mut key) in self.planes.chunks(self.bits * vector.len()).zip(0..) {
                    for plane in planes.chunks(vector.len()) {
                        key = key << 1 | u32::from(simd::dot(plane, &vector) > 0.0);
                    }
                    keys.push(key);
                }
            },
        );
    }
}
