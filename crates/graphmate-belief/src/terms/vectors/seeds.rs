//! Pairs whose features are far closer to each other than to any rival's.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Matrix, Rows};
use graphmate_linalg::{Forest, Search};

use super::points::Points;
use crate::given::Given;
use crate::support::table::Table;

const FOREST: Forest = Forest { trees: 12, keys_per_leaf: 192 };
/// How many nodes show whether a search of all is worth its time.
const TRIAL: usize = 96;
const NEAREST: usize = 4;
/// Distances under this are alike, so that a column of serial numbers singles nothing out.
const GRAIN: f32 = 1e-5;

/// Each source node's nearest targets, scored by how far they stand out, if many do.
pub(super) fn standing_out(given: &Given<'_>, [sources, targets]: &[Points; 2]) -> Option<Table> {
    let tuning = given.tuning;
    if given.sizes[Target] <= NEAREST {
        return None;
    }
    let scored = |(points, node): (&Points, usize), nearest: &[(u32, f32)], row: &mut Vec<(u32, f32)>| {
        let distance = |entry: &(u32, f32)| points.distance(node, targets, entry.0 as usize).max(0.0) + GRAIN;
        let furthest = nearest.iter().map(distance).fold(0.0, f32::max);
        let known =
            nearest.iter().filter(|entry| !targets.is_blank(entry.0 as usize) && !points.is_blank(node));
        let margins = known
            .map(|entry| (entry.0, furthest / distance(entry) / tuning.clear_margin))
            .filter(|entry| entry.1 > 1.0);
        row.extend(margins.map(|(target, margin)| (target, given.log_size + margin.ln().min(2.0) - 1.0)));
        row.sort_unstable_by_key(|entry| entry.0);
    };
    let search = |queries: &Matrix, count: usize| {
        Search::distances(queries, &targets.vectors).within(FOREST).top(count)
    };
    // The targets stand out among each other, themselves left aside, as often as chance allows.
    let clear_share = |points: &Points, skipped: usize| {
        let nodes = points.vectors.rows();
        let tried: Vec<u32> = (0..nodes as u32).step_by(nodes.div_ceil(TRIAL)).collect();
        let nearest = search(&points.vectors.select_rows(&tried), NEAREST + skipped);
        let trial = Rows::build(tried.len(), |at, row| {
            scored((points, tried[at] as usize), nearest.row(at).get(skipped..).unwrap_or_default(), row)
        });
        trial.iter().filter(|row| row.len() == 1).count() as f32 / tried.len() as f32
    };
    let (clear, needed) =
        (clear_share(sources, 0), tuning.clear_share * given.smaller_size() / given.sizes[Source] as f32);
    (clear >= needed && clear - clear_share(targets, 1) >= needed).then(|| {
        let nearest = search(&sources.vectors, NEAREST);
        Rows::build(nearest.len(), |source, row| scored((sources, source), nearest.row(source), row))
    })
}
