//! Relatives agree in most columns and contradict each other in a few. Where they have no partners, nothing in
//! the tables tells them from true pairs with errors. So a contradiction leaves a doubt, until many pairs that
//! agree in all else show that true pairs do differ in that column.

use super::measures::Measures;
use crate::column::Mark;
use crate::model::Weights;

/// The doubt while no pair has shown that.
const FIRST_DOUBT: f32 = 0.35;
/// So many pairs halve it.
const HALVING_PAIRS: f32 = 25.0;

/// Sets each level's doubt from the likely pairs and their weights.
pub(crate) fn set<'a>(
    weights: &mut Weights,
    measures: &Measures,
    pairs: impl Iterator<Item = (&'a [Mark], f32)>,
) {
    let is_clash = |at: usize, level: usize| measures.is_clash(at, level as u8);
    // Near 1 if true pairs contradict each other as random ones do, so that a contradiction says nothing.
    let idle: Vec<f32> = (measures.shares.iter().enumerate())
        .map(|(at, shares)| {
            let sum = |of: &[f32]| {
                of.iter().enumerate().filter(|share| is_clash(at, share.0)).map(|share| share.1).sum::<f32>()
            };
            (sum(&shares.matched) / sum(&shares.by_chance)).min(1.0)
        })
        .collect();
    let mut shown = vec![0.0; measures.width()];
    for (marks, weight) in pairs {
        let clashes = || (0..marks.len()).filter(|&at| is_clash(at, marks[at].level.into()));
        for at in clashes() {
            shown[at] += weight
                * clashes().filter(|&other| other != at).map(|other| idle[other].powi(2)).product::<f32>();
        }
    }
    for (at, worth) in weights.columns.iter_mut().enumerate() {
        let doubt = FIRST_DOUBT * (1.0 - idle[at]) * HALVING_PAIRS / (HALVING_PAIRS + shown[at]);
        worth
            .doubts
            .iter_mut()
            .enumerate()
            .for_each(|(level, to)| *to = if is_clash(at, level) { doubt } else { 0.0 });
    }
}
