//! Places on the globe, on a plane or in space: by their distance.

use graphmate_graph::{Side, Value};

use super::grid::{self, Ladder};
use super::{Comparison, Item, Kind, Level, Sample, mostly, number, number_at, push_number};
use crate::spelling::digest;

/// Of a point in several columns, only their names show that it is one.
pub(crate) const POINT: Kind = Kind {
    name: "point",
    is_joint: true,
    suits: |sample| mostly(sample, |value| in_one_cell(value).is_some()),
    settle,
    build: |settings| {
        let (&[is_on_globe, typical], shift) = settings.split_first_chunk()?;
        let ladder = Ladder { typical, steps: 20 };
        Some(Box::new(Points { is_on_globe: is_on_globe == 1.0, shift: shift.try_into().ok()?, ladder }))
    },
};

const EARTH_RADIUS_IN_METRES: f64 = 6_371_000.0;

struct Points {
    is_on_globe: bool,
    /// What is added to the source's coordinates.
    shift: [f64; 3],
    ladder: Ladder,
}

/// Reads `48.85, 2.35`, perhaps in brackets, and `POINT (2.35 48.85)`, which has the latitude last.
fn in_one_cell(value: Value<'_>) -> Option<[f64; 3]> {
    let Value::Text(text) = value else { return None };
    let marked = text.split_at_checked(5).filter(|parts| parts.0.eq_ignore_ascii_case("point"));
    let mut parts = marked
        .map_or(text, |parts| parts.1)
        .split([',', ';', ' ', '(', ')', '[', ']'])
        .filter(|part| !part.is_empty());
    let coordinate = |part: &str| {
        part.parse::<f64>().ok().filter(|one| one.is_finite() && (marked.is_some() || part.contains('.')))
    };
    let (first, second) = (coordinate(parts.next()?)?, coordinate(parts.next()?)?);
    parts.next().is_none().then_some(if marked.is_some() {
        [second, first, 0.0]
    } else {
        [first, second, 0.0]
    })
}

fn coordinates(item: &Item<'_>) -> Option<[f64; 3]> {
    if let &[Some(value)] = item
        && let Some(both) = in_one_cell(value)
    {
        return Some(both);
    }
    let mut coordinates = [0.0; 3];
    for (coordinate, value) in coordinates.iter_mut().zip(item) {
        *coordinate = number((*value)?)?;
    }
    Some(coordinates)
}

/// Two coordinates that could all be a latitude and a longitude are taken for those. Where they are not, the
/// globe bends their distances a little, which the levels absorb.
fn settle(samples: [&Sample<'_>; 2]) -> Vec<f64> {
    let mut all = samples.into_iter().flatten().filter_map(|item| {
        Some((item.len() + usize::from(item[0].and_then(in_one_cell).is_some()), coordinates(item)?))
    });
    let is_on_globe = all.all(|(axes, [latitude, longitude, _])| {
        axes == 2 && latitude.abs() <= 90.0 && longitude.abs() <= 360.0
    });
    let places = samples[Side::Target].iter().filter_map(|item| Some(place(coordinates(item)?, is_on_globe)));
    vec![f64::from(is_on_globe), Ladder::typical(&places.collect::<Vec<_>>(), distance), 0.0, 0.0, 0.0]
}

fn place(coordinates: [f64; 3], is_on_globe: bool) -> [f64; 3] {
    let [(up, out), (east, front), _] = coordinates.map(|degrees| degrees.to_radians().sin_cos());
    if is_on_globe {
        [out * front, out * east, up].map(|part| EARTH_RADIUS_IN_METRES * part)
    } else {
        coordinates
    }
}

fn distance(a: &[f64; 3], b: &[f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

fn of_form(form: &[u32]) -> [f64; 3] {
    [0, 1, 2].map(|axis| number_at(form, axis))
}

impl Comparison for Points {
    fn levels(&self) -> Vec<Level> {
        let levels = self.ladder.levels(|distance| match self.is_on_globe {
            true if distance >= 1000.0 => format!("{} km", grid::rounded(distance / 1000.0)),
            true => format!("{} m", grid::rounded(distance)),
            false => grid::rounded(distance),
        });
        let axes = if self.shift[2] == 0.0 { &self.shift[..2] } else { &self.shift };
        let in_words = || axes.iter().map(|&shift| grid::rounded(shift)).collect::<Vec<_>>().join(", ");
        grid::after_shift(levels, (self.shift != [0.0; 3]).then(in_words))
    }

    fn encode(&self, side: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        // Programs that fail to find an address give it this place in the Atlantic.
        let mut coordinates = coordinates(item).filter(|&place| !self.is_on_globe || place != [0.0; 3])?;
        if side == Side::Source {
            coordinates.iter_mut().zip(self.shift).for_each(|(coordinate, shift)| *coordinate += shift);
        }
        place(coordinates, self.is_on_globe).into_iter().for_each(|part| push_number(form, part));
        Some(digest(form.iter().copied()))
    }

    fn level(&self, source: &[u32], target: &[u32]) -> u8 {
        self.ladder.level(distance(&of_form(source), &of_form(target)))
    }

    fn shifted(&self, pairs: &[[&[u32]; 2]]) -> Option<Vec<f64>> {
        let coordinates = |form: &[u32]| match of_form(form) {
            [x, y, up] if self.is_on_globe => [up.atan2(x.hypot(y)), y.atan2(x), 0.0].map(f64::to_degrees),
            place => place,
        };
        let more = grid::shift(pairs.iter().map(|pair| pair.map(coordinates)))?;
        let shift = self.shift.iter().zip(more).map(|(shift, more)| shift + more);
        Some([f64::from(self.is_on_globe), self.ladder.typical].into_iter().chain(shift).collect())
    }

    fn keys(&self, form: &[u32], keys: &mut Vec<u32>) {
        grid::cells(&of_form(form), self.ladder.typical / 2.0, 1.5, 24, keys);
    }

    fn region(&self, form: &[u32]) -> Option<u32> {
        Some(grid::cell(&of_form(form), self.ladder.typical / 8.0, 0))
    }
}
