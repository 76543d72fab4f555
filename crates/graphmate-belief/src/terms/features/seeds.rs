//! Pairs whose features are far closer to each other than to any rival's.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Matrix, Rows};
use graphmate_linalg::{Forest, Search};

use super::points::Points;
use crate::given::Given;
use crate::support::table::Table;

const FOREST: Forest = Forest { trees: 12, keys_per_leaf: 192 };
/// How many nodes show whether a search of all is worth its time.
const TRIAL: usize = 64;
const NEAREST: usize = 4;
/// Distances under this are alike, so that a column of serial numbers singles nothing out.
const GRAIN: f32 = 1e-3;

/// Each source node's nearest targets, scored by how far they stand out, if many do.
pub(super) fn standing_out(given: &Given<'_>, points: &[Points; 2]) -> Option<Table> {
    let (tuning, [sources, targets]) = (given.tuning, points);
    if given.sizes[Target] < NEAREST {
        return None;
    }
    let scored = |source: usize, nearest: &[(u32, f32)], row: &mut Vec<(u32, f32)>| {
        let distance =
            |entry: &(u32, f32)| sources.distance(source, targets, entry.0 as usize).max(0.0) + GRAIN;
        let furthest = nearest.iter().map(distance).fold(0.0, f32::max);
        let clear =
            nearest.iter().filter(|entry| !targets.is_blank(entry.0 as usize) && !sources.is_blank(source));
        let margins = clear
            .map(|entry| (entry.0, furthest / distance(entry)))
            .filter(|entry| entry.1 > tuning.clear_margin);
        row.extend(margins.map(|(target, margin)| {
            (target, given.log_size + (margin / tuning.clear_margin).ln().min(2.0) - 1.0)
        }));
        row.sort_unstable_by_key(|entry| entry.0);
    };
    let search = |queries: &Matrix| Search::distances(queries, &targets.vectors).within(FOREST).top(NEAREST);
    let tried: Vec<u32> =
        (0..given.sizes[Source] as u32).step_by(given.sizes[Source].div_ceil(TRIAL)).collect();
    let nearest = search(&sources.vectors.select_rows(&tried));
    let trial = Rows::build(tried.len(), |at, row| scored(tried[at] as usize, nearest.row(at), row));
    let clear = trial.iter().filter(|row| row.len() == 1).count() as f32 / tried.len() as f32;
    (clear * given.sizes[Source] as f32
        >= tuning.clear_share * given.sizes[Source].min(given.sizes[Target]) as f32)
        .then(|| {
            let nearest = search(&sources.vectors);
            Rows::build(nearest.len(), |source, row| scored(source, nearest.row(source), row))
        })
}
