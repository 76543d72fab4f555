//! From beliefs to confidences that can be trusted.

use graphmate_graph::Side::Source;
use graphmate_graph::{Match, Rows};
use graphmate_linalg::max_weight_matching;

use crate::guesses::symmetry::Symmetry;
use crate::support::table::Table;

/// The matching prefers the first of equal candidates by this share, the least that an `f32` can tell.
const FIRST_BONUS: f32 = 2.0 * f32::EPSILON;

/// Lowers the beliefs that symmetry does not bear out. The rows end up unsorted.
pub(crate) fn shared_among_equals(symmetry: &Symmetry, mut beliefs: Table) -> Table {
    let color = |entry: &(u32, f32)| symmetry.target_colors[entry.0 as usize];
    beliefs.update(|source, row| {
        if symmetry.fixed.has(Source, source) {
            return row.iter_mut().for_each(|entry| entry.1 = 1.0);
        }
        // Whichever of some equal targets the rounds settled on, they all get the same confidence. That
        // one stays first, so that a matching picks among equals consistently. Next comes one that is this
        // node's alone, so that short lists still let many twins all be matched.
        let standing =
            |entry: &(u32, f32)| if entry.0 == symmetry.alike[source] { entry.1.max(0.5) } else { entry.1 };
        row.sort_unstable_by(|a, b| {
            color(a).cmp(&color(b)).then(standing(b).total_cmp(&standing(a))).then(a.0.cmp(&b.0))
        });
        for equals in row.chunk_by_mut(|a, b| color(a) == color(b)) {
            let mean = equals.iter().map(|entry| entry.1).sum::<f32>() / equals.len() as f32;
            let cap = 1.0 / symmetry.equals(source, equals[0].0) as f32;
            // The beliefs still order the pairs that the cap would make equal.
            let confidence = mean.min(cap * (0.999 + 0.001 * mean)).min(1.0);
            equals.iter_mut().for_each(|entry| entry.1 = confidence);
        }
    });
    beliefs
}

/// The one-to-one matching with the largest total confidence.
pub(crate) fn matching(ranked: &Table, symmetry: &Symmetry, targets: usize, least: f32) -> Vec<Match> {
    let weights = Rows::build(ranked.len(), |source, row: &mut Vec<(u32, f32)>| {
        let worthy = |entry: &&(u32, f32)| entry.1 * symmetry.equals(source, entry.0) as f32 >= least;
        row.extend(ranked.row(source).iter().filter(worthy));
        row.iter_mut().take(1).for_each(|first| first.1 *= 1.0 + FIRST_BONUS);
    });
    let chosen = max_weight_matching(&weights, targets);
    let found = |source: usize| {
        let &(target, score) = ranked.row(source).iter().find(|entry| Some(entry.0) == chosen[source])?;
        Some(Match { source: source as u32, target, score })
    };
    (0..ranked.len()).filter_map(found).collect()
}
