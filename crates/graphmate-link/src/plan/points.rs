//! Which columns are a point.

use graphmate_graph::{Field, Storage};

use super::pairing::plain_name;
use super::{Planned, is_numeric, take};
use crate::items::Items;
use crate::kinds::POINT;

/// The names of a point's columns, or their endings, axis by axis.
const AXES: [&[&[&str]]; 4] = [
    &[&["latitude", "lat"], &["longitude", "long", "lon", "lng"]],
    &[&["northing"], &["easting"]],
    &[&["x"], &["y"], &["z"]],
    &[&["y"], &["x"]],
];

/// Takes the points out of the `free` columns: first those that both tables name alike, and then any others.
pub(super) fn take_all(free: &mut [Vec<&Field>; 2]) -> Vec<Planned> {
    let mut planned = Vec::new();
    for axes in AXES {
        while let [Some(source), Some(target)] = free.each_ref().map(|free| named(free, axes)) {
            planned.push(take([source, target], &POINT, free));
        }
    }
    while let [Some(source), Some(target)] = free.each_ref().map(|free| on_the_globe(free)) {
        planned.push(take([source, target], &POINT, free));
    }
    planned
}

/// The first columns that may be a latitude and a longitude, or one that holds both.
fn on_the_globe<'a>(free: &[&'a Field]) -> Option<Vec<&'a Field>> {
    let holds_both = |column: &&&Field| {
        column.storage() == Storage::Text && (POINT.suits)(&Items::new(vec![column], &POINT).sample())
    };
    named(free, AXES[0])
        .or_else(|| Some(vec![*free.iter().find(holds_both)?]))
        .or_else(|| named(free, AXES[3]))
}

/// The first columns of numbers that are named as the axes are, after one prefix such as `pickup_`.
fn named<'a>(free: &[&'a Field], axes: &[&[&str]]) -> Option<Vec<&'a Field>> {
    let prefix = |column: &Field, endings: &[&str]| {
        let name = plain_name(column.name());
        // `max` is no x.
        let is_apart = |ending: &str| {
            ending.len() > 1
                || column.name().rsplit(['_', ' ', '.']).next().is_some_and(|last| last.len() == 1)
        };
        let prefix =
            endings.iter().filter(|ending| is_apart(ending)).find_map(|ending| name.strip_suffix(ending))?;
        is_numeric(column).then(|| prefix.to_owned())
    };
    free.iter().find_map(|first| {
        let wanted = prefix(first, axes[0])?;
        let on_axis = |endings: &&[&str]| {
            free.iter().copied().find(|column| prefix(column, endings).as_ref() == Some(&wanted))
        };
        axes.iter().map(on_axis).collect()
    })
}
