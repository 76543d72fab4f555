//! Amounts, sizes and years: by their difference or, where they span many magnitudes, by their ratio.

use foldhash::HashSet;
use graphmate_graph::Side;

use super::grid::{self, Ladder};
use super::{
    Comparison, Item, Kind, Level, Sample, agree_in, number, number_at, push_number, quantile, values,
};
use crate::spelling::numbers::quantity;

pub(crate) const NUMBER: Kind = Kind {
    name: "number",
    is_joint: false,
    suits: |sample| agree_in(sample, |value| Some(quantity(value)?.1)).is_some(),
    settle,
    build: |settings| {
        let (&[floor, typical, shift], factor) = settings.split_first_chunk()?;
        let (factor, ladder) = (factor.first().copied().unwrap_or(1.0), Ladder { typical, steps: 12 });
        Some(Box::new(Numbers { floor, factor, shift, ladder }))
    },
};

/// What amounts often differ by: cents, thousands, and the sign of a payment. Equal values show these before any
/// pair is known.
const USUAL_FACTORS: [f64; 7] = [-1.0, 100.0, 0.01, -100.0, -0.01, 1000.0, 0.001];
const FEW_VALUES: usize = 10;

#[derive(Clone, Copy)]
struct Numbers {
    /// If above 0, sizes far above it are compared by their ratio.
    floor: f64,
    /// What the source's numbers are multiplied by, and what is then added to their places.
    factor: f64,
    shift: f64,
    ladder: Ladder,
}

/// A hash that a number keeps if it went through single precision, unless it is whole.
fn identity(number: f64) -> u64 {
    if number.fract() == 0.0 { (number + 0.0).to_bits() } else { (number as f32).to_bits().into() }
}

/// A whole number, without the error in its last digits that arithmetic leaves.
fn tidied(number: f64) -> f64 {
    if (number - number.round()).abs() < 1e-12 * number.abs() { number.round() } else { number }
}

fn settle([source, target]: [&Sample<'_>; 2]) -> Vec<f64> {
    let numbers: Vec<f64> = values(target).filter_map(number).collect();
    let sizes: Vec<f64> = numbers.iter().map(|number| number.abs()).filter(|&size| size > 0.0).collect();
    let [small, middle, large] = [0.1, 0.5, 0.9].map(|share| quantile(sizes.clone(), share).unwrap_or(0.0));
    let is_skewed = large - middle > 2.0 * (middle - small);
    let floor = if is_skewed { small / 10.0 } else { 0.0 };
    let places: Vec<f64> = numbers.iter().map(|&number| place(number, floor)).collect();
    vec![floor, Ladder::typical(&places, |a, b| (a - b).abs()), 0.0, usual_factor(source, &numbers)]
}

fn usual_factor(source: &Sample<'_>, targets: &[f64]) -> f64 {
    let targets: HashSet<u64> = targets.iter().copied().map(identity).collect();
    let sources: Vec<f64> = values(source).filter_map(number).collect();
    let shared = |factor: f64| {
        let moved = sources.iter().map(|number| identity(tidied(factor * number)));
        moved.filter(|moved| targets.contains(moved)).collect::<HashSet<u64>>().len()
    };
    let (least, counts) =
        (2 * shared(1.0) + FEW_VALUES, USUAL_FACTORS.map(|factor| (shared(factor), factor)));
    counts
        .into_iter()
        .filter(|count| count.0 > least)
        .max_by_key(|count| count.0)
        .map_or(1.0, |count| count.1)
}

fn place(number: f64, floor: f64) -> f64 {
    if floor > 0.0 { (number / floor).asinh() } else { number }
}

impl Numbers {
    fn number_at(&self, place: f64) -> f64 {
        if self.floor > 0.0 { self.floor * place.sinh() } else { place }
    }

    /// A source's number as the target would have it.
    fn moved(&self, number: f64) -> f64 {
        match (self.factor, self.shift) {
            (1.0, 0.0) => number,
            (factor, shift) => tidied(self.number_at(place(factor * number, self.floor) + shift)),
        }
    }
}

impl Comparison for Numbers {
    fn levels(&self) -> Vec<Level> {
        let in_words = |distance: f64| match self.floor > 0.0 {
            true => format!("{}%", grid::rounded(100.0 * distance.exp_m1())),
            false => grid::rounded(distance),
        };
        let mut levels = self.ladder.levels(in_words);
        if self.factor != 1.0 {
            let factor: f64 = format!("{:.3e}", self.factor).parse().unwrap_or(self.factor);
            levels[0].name += &format!(" once the source is multiplied by {factor}");
        }
        grid::after_shift(levels, (self.shift != 0.0).then(|| in_words(self.shift)))
    }

    fn encode(&self, side: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        let number =
            number(item[0]?).map(|number| if side == Side::Source { self.moved(number) } else { number })?;
        push_number(form, place(number, self.floor));
        Some(identity(number))
    }

    fn level(&self, source: &[u32], target: &[u32]) -> u8 {
        self.ladder.level((number_at(source, 0) - number_at(target, 0)).abs())
    }

    fn shifted(&self, pairs: &[[&[u32]; 2]]) -> Option<Vec<f64>> {
        let numbers = pairs.iter().map(|pair| pair.map(|form| self.number_at(number_at(form, 0))));
        // A change of sign is further than any of size.
        let ratio = |source: &f64, target: &f64| {
            [(target / source).abs().ln(), 1e3 * f64::from(source * target < 0.0)]
        };
        let by_factor =
            grid::change(numbers.clone().filter(|pair| !pair.contains(&0.0)), ratio).map(|[log, turn]| {
                Self { factor: if turn > 0.0 { -log.exp() } else { log.exp() }, shift: 0.0, ..*self }
            });
        let by_shift = |factor: f64| {
            let scaled = numbers.clone().map(|[source, target]| [[factor * source], [target]]);
            let [shift] = grid::shift(scaled.filter(|_| self.floor == 0.0))?;
            Some(Self { factor, shift, ..*self })
        };
        let close = |change: &Self| {
            let gap = |[source, target]: [f64; 2]| {
                place(change.moved(source), self.floor) - place(target, self.floor)
            };
            numbers.clone().filter(|&pair| 32.0 * gap(pair).abs() <= self.ladder.typical).count()
        };
        // Degrees differ in both. The spreads of two noisy columns differ a little too, so this must gain much.
        let [own, other] = Side::BOTH.map(|side| {
            let [low, high] =
                [0.1, 0.9].map(|share| quantile(numbers.clone().map(|pair| pair[side]).collect(), share));
            Some(high? - low?).filter(|spread| spread.is_normal())
        });
        let least = 2 * close(&Self { factor: 1.0, shift: 0.0, ..*self }) + FEW_VALUES;
        let by_both = own
            .zip(other)
            .and_then(|(own, other)| by_shift(other / own))
            .filter(|change| close(change) > least);
        let Self { factor, shift, .. } =
            [by_both, by_factor, by_shift(1.0)].into_iter().flatten().max_by_key(close)?;
        Some(vec![self.floor, self.ladder.typical, factor * self.shift + shift, factor * self.factor])
    }

    fn keys(&self, form: &[u32], keys: &mut Vec<u32>) {
        grid::cells(&[number_at(form, 0)], self.ladder.typical / 4.0, 2.5, 7, keys);
    }

    fn region(&self, form: &[u32]) -> Option<u32> {
        Some(grid::cell(&[number_at(form, 0)], self.ladder.typical / 4.0, 0))
    }
}
