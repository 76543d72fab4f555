//! Amounts, sizes and years: by their difference or, where they span many magnitudes, by their ratio.

use graphmate_graph::{Side, Value};

use super::grid::{self, Ladder};
use super::{Comparison, Item, Kind, Level, Sample, mostly, number_at, push_number, quantile, values};

pub(crate) const NUMBER: Kind = Kind {
    name: "number",
    is_joint: false,
    suits: |sample| mostly(sample, |value| number(value).is_some()),
    settle,
    build: |settings| {
        let &[floor, typical, shift] = settings else { return None };
        Some(Box::new(Numbers { floor, shift, ladder: Ladder { typical, steps: 12 } }))
    },
};

struct Numbers {
    /// If above 0, sizes far above it are compared by their ratio.
    floor: f64,
    /// What is added to the source's places.
    shift: f64,
    ladder: Ladder,
}

/// A value as a number. Text may have a currency sign, a per cent sign and marks between its thousands.
pub fn number(value: Value<'_>) -> Option<f64> {
    let Value::Text(text) = value else { return value.as_number() };
    let digits = text.trim_matches(|letter: char| "$€£¥% \u{a0}".contains(letter));
    if !digits.ends_with(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let spelled = || {
        let (whole, fraction) = match digits.rsplit_once([',', '.']) {
            Some((whole, last))
                if last.len() != 3
                    || whole.contains(',') != digits.ends_with(&format!(",{last}"))
                        && whole.contains([',', '.']) =>
            {
                (whole, last)
            }
            _ => (digits, "0"),
        };
        let mut groups = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
        let first = groups.next()?.to_owned();
        let whole = groups.try_fold(first, |whole, group| (group.len() == 3).then(|| whole + group))?;
        format!("{whole}.{fraction}").parse().ok()
    };
    digits.parse().ok().or_else(spelled).filter(|number: &f64| number.is_finite())
}

fn settle([_, target]: [&Sample<'_>; 2]) -> Vec<f64> {
    let numbers: Vec<f64> = values(target).filter_map(number).collect();
    let sizes: Vec<f64> = numbers.iter().map(|number| number.abs()).filter(|&size| size > 0.0).collect();
    let [small, middle, large] = [0.1, 0.5, 0.9].map(|share| quantile(sizes.clone(), share).unwrap_or(0.0));
    let is_skewed = large - middle > 2.0 * (middle - small);
    let floor = if is_skewed { small / 10.0 } else { 0.0 };
    let places: Vec<f64> = numbers.iter().map(|&number| place(number, floor)).collect();
    vec![floor, Ladder::typical(&places, |a, b| (a - b).abs()), 0.0]
}

fn place(number: f64, floor: f64) -> f64 {
    if floor > 0.0 { (number / floor).asinh() } else { number }
}

impl Comparison for Numbers {
    fn levels(&self) -> Vec<Level> {
        let in_words = |distance: f64| match self.floor > 0.0 {
            true => format!("{}%", grid::rounded(100.0 * distance.exp_m1())),
            false => grid::rounded(distance),
        };
        grid::after_shift(self.ladder.levels(in_words), (self.shift != 0.0).then(|| in_words(self.shift)))
    }

    fn encode(&self, side: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        let mut number = number(item[0]?)?;
        if side == Side::Source && self.shift != 0.0 {
            let moved = place(number, self.floor) + self.shift;
            number = if self.floor > 0.0 { self.floor * moved.sinh() } else { moved };
        }
        push_number(form, place(number, self.floor));
        // A number that went through single precision is still the same number, unless it is whole.
        Some(if number.fract() == 0.0 { (number + 0.0).to_bits() } else { (number as f32).to_bits().into() })
    }

    fn level(&self, source: &[u32], target: &[u32]) -> u8 {
        self.ladder.level((number_at(source, 0) - number_at(target, 0)).abs())
    }

    fn shifted(&self, pairs: &[[&[u32]; 2]]) -> Option<Vec<f64>> {
        let [more] = grid::shift(pairs.iter().map(|pair| pair.map(|form| [number_at(form, 0)])))?;
        Some(vec![self.floor, self.ladder.typical, self.shift + more])
    }

    fn keys(&self, form: &[u32], keys: &mut Vec<u32>) {
        grid::cells(&[number_at(form, 0)], self.ladder.typical / 4.0, 2.5, 7, keys);
    }

    fn region(&self, form: &[u32]) -> Option<u32> {
        Some(grid::cell(&[number_at(form, 0)], self.ladder.typical / 4.0, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let read = |text| number(Value::Text(text));
        assert_eq!(["$1,234.50", "1.234,5 €", "1 234,50", "1234.5"].map(read), [Some(1234.5); 4]);
        assert_eq!(
            ["1,065", "1 065", "1,234,567", "1,234.567"].map(read),
            [1065.0, 1065.0, 1234567.0, 1234.567].map(Some)
        );
        assert_eq!(["1.2.3", "12 b", "inf", "1e999", "555 12"].map(read), [None; 5]);
    }
}
