//! Relatives agree in most columns and contradict each other in a few. Where they have no partners, nothing in
//! the tables tells them from true pairs with errors. So a contradiction leaves a doubt, until many pairs that
//! the other columns make sure show that true pairs do differ in that column.

use super::measures::Measures;
use crate::column::Mark;
use crate::model::Weights;
use crate::regression::sigmoid;

/// The doubt while no pair has shown that.
const FIRST_DOUBT: f32 = 0.35;
/// So many pairs halve it.
const HALVING_PAIRS: f32 = 25.0;

/// Sets each level's doubt from the likely pairs, each with its weight and whether it is an anchor.
pub(crate) fn set<'a>(
    weights: &mut Weights,
    measures: &Measures,
    pairs: impl Iterator<Item = (&'a [Mark], f32, bool)>,
) {
    let is_clash = |at: usize, level: usize| measures.is_clash(at, level as u8);
    // Near 1 if true pairs contradict each other as random ones do, so that a contradiction says nothing. That does not
    // hold for a slip, such as one other digit: it also parts two models of a series.
    let idle: Vec<f32> = (measures.shares.iter().enumerate())
        .map(|(at, shares)| {
            let sum = |of: &[f32]| {
                of.iter().enumerate().filter(|share| is_clash(at, share.0)).map(|share| share.1).sum::<f32>()
            };
            (sum(&shares.matched) / sum(&shares.by_chance)).min(1.0)
        })
        .collect();
    let (mut shown, prior) = (vec![0.0; measures.width()], -(measures.target.rows as f32).ln());
    for (marks, weight, is_anchor) in pairs {
        let clashes = || (0..marks.len()).filter(|&at| is_clash(at, marks[at].level.into()));
        let of_clashes: f32 = clashes().map(|at| weights.columns[at].of(marks[at])).sum();
        let backing = if is_anchor { 1.0 } else { sigmoid(prior + weights.of_marks(marks) - of_clashes) };
        clashes().for_each(|at| shown[at] += weight * backing);
    }
    for (at, (worth, column)) in weights.columns.iter_mut().zip(&measures.target.columns).enumerate() {
        let doubt = FIRST_DOUBT * HALVING_PAIRS / (HALVING_PAIRS + shown[at]);
        for (to, level) in worth.doubts.iter_mut().zip(&column.levels).filter(|(_, level)| level.is_clash) {
            *to = if level.is_near { doubt } else { doubt * (1.0 - idle[at]) };
        }
    }
}
