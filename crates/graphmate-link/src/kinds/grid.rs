//! What numbers, dates and points share: levels of distance, and the cells that near places have in common.

use graphmate_linalg::random::hash;

use super::{Level, quantile};

/// Levels of distance, each half as wide as the next, up to that of two places drawn at random.
#[derive(Clone, Copy)]
pub(super) struct Ladder {
    pub(super) typical: f64,
    pub(super) steps: u8,
}

impl Ladder {
    /// The median distance between different places, as a power of two.
    pub(super) fn typical<T>(places: &[T], distance: impl Fn(&T, &T) -> f64) -> f64 {
        let other = |at: usize| &places[hash(0, at as u64) as usize % places.len()];
        let distances = places.iter().enumerate().map(|(at, place)| distance(place, other(at)));
        let median = quantile(distances.filter(|distance| distance.is_normal()).collect(), 0.5);
        median.map_or(1.0, |median| median.log2().floor().exp2())
    }

    /// "Equal", the steps, and "further apart". `within` puts a distance into words.
    pub(super) fn levels(self, hope_of_equal: f32, within: impl Fn(f64) -> String) -> Vec<Level> {
        let step = |step: u8| {
            let (halvings, steps) = (self.steps - 1 - step, f32::from(self.steps));
            let name = format!("within {}", within(self.typical / f64::from(halvings).exp2()));
            let hope = (0.97 - hope_of_equal) / steps * (f32::from(halvings + 1) / 4.0).min(1.0);
            Level { is_near: halvings > 1, ..Level::near(name, hope) }.following(step > 0)
        };
        let last = Level::far("further apart", 0.03).following(true);
        [Level::near("equal", hope_of_equal)]
            .into_iter()
            .chain((0..self.steps).map(step))
            .chain([last])
            .collect()
    }

    #[inline]
    pub(super) fn level(self, distance: f64) -> u8 {
        // The exponent of a float is its logarithm, rounded down.
        let halvings = ((self.typical / distance).to_bits() >> 52 & 0x7ff) as i32 - 1023;
        self.steps - halvings.clamp(-1, i32::from(self.steps) - 1).wrapping_add(1) as u8 + 1
    }
}

/// The cell of a grid that holds a place. Each `grid` is shifted otherwise, so that no border parts two near
/// places in all of them.
pub(super) fn cell(place: &[f64], width: f64, grid: u64) -> u32 {
    place.iter().zip(0..).fold(grid, |cell, (coordinate, axis)| {
        let shift = hash(grid, axis) as f64 / u64::MAX as f64;
        hash(cell, (coordinate / width + shift).floor() as i64 as u64)
    }) as u32
}

/// A place's cells in `count` grids, from one as wide as `widest` down, each narrower by `factor`.
pub(super) fn cells(place: &[f64], widest: f64, factor: f64, count: i32, keys: &mut Vec<u32>) {
    keys.extend((0..count).map(|grid| cell(place, widest / factor.powi(grid), grid as u64)));
}

/// A number with two digits that count.
pub(super) fn rounded(number: f64) -> String {
    format!("{number:.1e}").parse::<f64>().unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_is_at_the_first_level_that_holds_it() {
        let ladder = Ladder { typical: 8.0, steps: 4 };
        let levels = ladder.levels(0.5, rounded);
        let name = |distance| levels[usize::from(ladder.level(distance))].name.as_str();
        let expected = ["within 1", "within 1", "within 2", "within 8", "further apart", "further apart"];
        assert_eq!([0.0, 1.0, 1.1, 8.0, 8.1, f64::INFINITY].map(name), expected);
    }
}
