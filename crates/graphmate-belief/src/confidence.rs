//! From beliefs to confidences that can be trusted.

use graphmate_graph::{Match, Rows};
use graphmate_linalg::max_weight_matching;

use super::model::Model;
use super::symmetry::Symmetry;
use super::table::{NOBODY, Table, best, value};

/// What is left of a belief that the second opinion does not share.
const UNCONFIRMED: f32 = 0.1;
/// What is left of a belief that rests on edges which fit no better than by chance. Agreement does not
/// help it: two attempts often bend the graphs' dense cores together in the same way.
const UNVOUCHED: f32 = 0.4;
/// Features alone vouch for a pair only within this relative squared distance, and if each rival is this
/// many times as far.
const NEAR_COPY: f32 = 0.01;
const CLEAR_MARGIN: f32 = 10.0;
/// A pair with a lower confidence, apart from symmetry, is ranked but not matched.
const LEAST_MATCH: f32 = 1e-3;
/// The matching prefers the first of equal candidates by this share, the least that an `f32` can tell.
const FIRST_BONUS: f32 = 2.0 * f32::EPSILON;

/// How far an outcome's beliefs can be taken at their word.
pub(super) enum Trust {
    /// The edges fit better than by chance.
    Full,
    /// The edges add nothing to a prior, which gives these beliefs on its own.
    AsFarAs(Table),
    /// The edges prove nothing. Another attempt may have left its beliefs to compare with.
    Unproven { second_opinion: Option<Table> },
}

impl Trust {
    /// What is left of the beliefs in a source node's `row`.
    fn share(&self, model: &Model<'_>, source: usize, row: &[(u32, f32)]) -> f32 {
        let (favorite, belief) = best(row);
        let confirmed_by = |other: &Table| {
            (value(other.row(source), favorite) / belief.max(f32::MIN_POSITIVE)).clamp(UNCONFIRMED, 1.0)
        };
        match self {
            Self::Full => 1.0,
            Self::AsFarAs(prior) => confirmed_by(prior),
            Self::Unproven { second_opinion } => {
                let most = if features_vouch(model, source, favorite, row) { 1.0 } else { UNVOUCHED };
                second_opinion.as_ref().map_or(1.0, confirmed_by).min(most)
            }
        }
    }
}

/// Lowers the beliefs that symmetry does not bear out, and those that are not fully trusted. The rows
/// end up unsorted.
pub(super) fn confidences(
    model: &Model<'_>,
    symmetry: &Symmetry,
    mut beliefs: Table,
    trust: &Trust,
) -> Table {
    let color = |entry: &(u32, f32)| symmetry.target_colors[entry.0 as usize];
    beliefs.update(|source, row| {
        if model.anchors[0][source] != NOBODY {
            return row.iter_mut().for_each(|entry| entry.1 = 1.0);
        }
        row.iter().for_each(|entry| symmetry.prefetch(entry.0));
        let scale = trust.share(model, source, row);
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
            let confidence = scale * mean.min(cap * (0.999 + 0.001 * mean)).min(1.0);
            equals.iter_mut().for_each(|entry| entry.1 = confidence);
        }
    });
    beliefs
}

/// Whether a pair's features are too close for chance. Being nearest is not enough: every node has a
/// nearest neighbour among unrelated features too.
pub(super) fn features_vouch(model: &Model<'_>, source: usize, favorite: u32, row: &[(u32, f32)]) -> bool {
    let Some([own, other]) = model.features.as_ref().map(|term| &term.points).filter(|_| favorite != NOBODY)
    else {
        return false;
    };
    let distance = |target: u32| own.distance(source, other, target as usize).max(f32::EPSILON);
    let mut rivals = row.iter().filter(|entry| entry.0 != favorite);
    distance(favorite) < NEAR_COPY
        && rivals.all(|rival| distance(rival.0) > CLEAR_MARGIN * distance(favorite))
}

/// The one-to-one matching with the largest total confidence.
pub(super) fn matching(ranked: &Table, symmetry: &Symmetry, targets: usize) -> Vec<Match> {
    let weights = Rows::build(ranked.len(), |source, row: &mut Vec<(u32, f32)>| {
        let worthy = |entry: &&(u32, f32)| entry.1 * symmetry.equals(source, entry.0) as f32 >= LEAST_MATCH;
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
