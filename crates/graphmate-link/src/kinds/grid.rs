//! What numbers, dates and points share: levels of distance, and the cells that near places have in common.

use std::cmp::Reverse;

use graphmate_linalg::random::hash;

use super::{Level, quantile};

/// A shift is made if one pair in so many, and a few more, lie around it, and far fewer do by chance or elsewhere.
const ONE_IN: usize = 32;
const FEW_PAIRS: usize = 10;
const TIMES_CHANCE: usize = 3;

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
    pub(super) fn levels(self, within: impl Fn(f64) -> String) -> Vec<Level> {
        let step = |step: u8| {
            let distance = self.typical / f64::from(self.steps - 1 - step).exp2();
            Level::near(format!("within {}", within(distance))).following(step > 0)
        };
        let last = Level::far("further apart").following(true);
        [Level::near("equal")].into_iter().chain((0..self.steps).map(step)).chain([last]).collect()
    }

    #[inline]
    pub(super) fn level(self, distance: f64) -> u8 {
        // The exponent of a float is its logarithm, rounded down.
        let halvings = ((self.typical / distance).to_bits() >> 52 & 0x7ff) as i32 - 1023;
        self.steps - halvings.clamp(-1, i32::from(self.steps) - 1).wrapping_add(1) as u8 + 1
    }
}

/// What most often leads from the source's place to the target's in some pairs, if it stands out. Most of the
/// pairs may be false.
pub(super) fn shift<const AXES: usize>(pairs: impl Iterator<Item = [[f64; AXES]; 2]>) -> Option<[f64; AXES]> {
    change(pairs, |source, target| std::array::from_fn(|axis| target[axis] - source[axis]))
}

/// As [`shift`], for any `difference` that is 0 between equals.
pub(super) fn change<T, const AXES: usize>(
    pairs: impl Iterator<Item = [T; 2]>,
    difference: impl Fn(&T, &T) -> [f64; AXES],
) -> Option<[f64; AXES]> {
    let pairs: Vec<_> = pairs.collect();
    let differences = |apart: usize| -> Vec<[f64; AXES]> {
        let pairs = pairs.iter().zip(pairs.iter().cycle().skip(apart));
        pairs.map(|([source, _], [_, target])| difference(source, target)).collect()
    };
    let (found, by_chance) = (differences(0), differences(pairs.len() / 2));
    let distance =
        |a: &[f64; AXES], b: &[f64; AXES]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>();
    let count = |among: &[[f64; AXES]], centre, reach| {
        among.iter().filter(|one| distance(one, centre) <= reach).count()
    };

    let (share, mut best) = ((found.len() / ONE_IN + 2 * FEW_PAIRS) as f64 / found.len() as f64, None);
    // So many trials seldom miss a share of one in `ONE_IN`.
    let trials = || found.iter().step_by(found.len().div_ceil(4 * ONE_IN).max(1));
    for centre in trials() {
        let reach = quantile(found.iter().map(|one| distance(one, centre)).collect(), share.min(1.0))?;
        let rank = (reach, Reverse(count(&found, centre, reach)));
        best = best.filter(|(least, _)| *least <= rank).or(Some((rank, centre)));
    }
    let ((reach, Reverse(near)), centre) = best?;
    // The peak of a lag that varies as much as it is long is no shift.
    let zero = [0.0; AXES];
    let afar = trials().filter(|one| 2.0 * distance(one, centre) >= distance(&zero, centre));
    let rivals = afar.chain([&zero]).map(|rival| count(&found, rival, reach));
    let otherwise = rivals.fold(count(&by_chance, centre, reach), usize::max);
    let shift = centre.iter().all(|part| part.is_finite()) && near >= TIMES_CHANCE * otherwise + FEW_PAIRS;
    shift.then_some(*centre)
}

/// Says in the first level's name by how much the source's values are moved, if they are.
pub(super) fn after_shift(mut levels: Vec<Level>, shift: Option<String>) -> Vec<Level> {
    levels[0].name.extend(shift.map(|shift| format!(" once the source is moved by {shift}")));
    levels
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
    fn a_shift_is_found_among_false_pairs_and_never_in_false_pairs_alone() {
        for (seed, values) in (0..40).zip([7, 30, 100, 1_000_000].into_iter().cycle()) {
            let pairs = |one_in: u64, by: f64| {
                (0..20 * seed + 200).map(move |at| {
                    let [source, other] = [0, 1].map(|side| (hash(hash(seed, side), at) % values) as f64);
                    [[source], [if hash(9, at) % one_in == 1 { source + by } else { other }]]
                })
            };
            assert_eq!([shift(pairs(1, 0.0)), shift(pairs(2, 0.0))], [None; 2]);
            assert_eq!(shift(pairs(2, 5.0)), Some([5.0]));
            assert_eq!(shift((0..900).map(|at| [[(at * at) as f64], [(at * at + 1 + at % 7) as f64]])), None);
        }
    }

    #[test]
    fn a_distance_is_at_the_first_level_that_holds_it() {
        let ladder = Ladder { typical: 8.0, steps: 4 };
        let levels = ladder.levels(rounded);
        let name = |distance| levels[usize::from(ladder.level(distance))].name.as_str();
        let expected = ["within 1", "within 1", "within 2", "within 8", "further apart", "further apart"];
        assert_eq!([0.0, 1.0, 1.1, 8.0, 8.1, f64::INFINITY].map(name), expected);
    }
}
