//! The beliefs that an attempt starts from.

use graphmate_graph::Rows;
use graphmate_linalg::{Sinkhorn, nearest_rows};

use super::confidence::features_vouch;
use super::model::Model;
use super::signatures::{self, Scale};
use super::symmetry::Symmetry;
use super::table::{NOBODY, Table, blend, leading, merge, sum};

const BALANCE: Sinkhorn = Sinkhorn { sweeps: 8, sharpness: 0.0 };
/// The log odds of having a counterpart, when the prior is weighed alone.
const PRIOR_SLACK: f32 = 3.0;
/// How many of a node's entries in the prior are always candidates. The others count when proposed.
const PRIOR_SEEDS: usize = 8;
/// The belief that a node is one of those with its colour.
const SAME_COLOR: f32 = 0.5;
/// The share and the number of the compared nodes that must have a near copy for the features to lead.
/// With a single column, a third have one by chance.
const LEAST_COPIES: (f32, f32) = (0.5, 30.0);
/// The belief in a near copy.
const COPY: f32 = 0.9;

pub(super) struct Start {
    /// Half the beliefs that the prior alone gives, until failed attempts leave what they agree on.
    pub(super) given: Table,
    /// The prior's half, and half the beliefs from what nodes look like within their own graphs.
    pub(super) guessed: Table,
}

impl Start {
    pub(super) fn new(model: &Model<'_>, symmetry: &Symmetry) -> Self {
        Self::from_signatures(model, symmetry, signatures::scores(model, model.features.as_ref(), Scale::Own))
    }

    /// Other guesses, in case the features misled the first ones, or one graph is only a part of the other.
    pub(super) fn second(model: &Model<'_>, symmetry: &Symmetry) -> Self {
        let [own, shared] = [Scale::Own, Scale::Shared].map(|scale| signatures::scores(model, None, scale));
        let either = Rows::build(own.len(), |source, row: &mut Vec<(u32, f32)>| {
            // A score of 0 is a real one, so `merge` cannot tell which table lacks a pair.
            row.extend(own.row(source).iter().chain(shared.row(source)));
            row.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            row.dedup_by_key(|entry| entry.0);
        });
        Self::from_signatures(model, symmetry, either)
    }

    fn from_signatures(model: &Model<'_>, symmetry: &Symmetry, scores: Table) -> Self {
        let balanced = |mut scores: Table| {
            BALANCE.balance(&mut scores, &mut vec![0.0; model.sizes[1]]);
            scores
        };
        let nothing = Rows::empty(model.sizes[0]);
        let from_prior = model.prior.as_ref().map_or(nothing.clone(), |prior| {
            let mut scores = prior.clone();
            scores.items_mut().iter_mut().for_each(|entry| entry.1 += PRIOR_SLACK - model.log_size);
            let mut beliefs = leading(&balanced(scores), PRIOR_SEEDS);
            beliefs.update(|_, row| row.sort_unstable_by_key(|entry| entry.0));
            beliefs
        });
        let similar = balanced(scores);
        let from_looks = Rows::build(model.sizes[0], |source, row| {
            let alike = Some(symmetry.alike[source]).filter(|&target| target != NOBODY);
            let alike = alike.map(|target| (target, SAME_COLOR / symmetry.equals(source, target) as f32));
            let rest = 1.0 - sum(alike.as_slice());
            merge(similar.row(source), alike.as_slice(), |target, similar, alike| {
                row.push((target, rest * similar + alike))
            });
        });
        Self { given: blend(&from_prior, &nothing, 0.5), guessed: blend(&from_prior, &from_looks, 0.5) }
    }
}

/// The pairs that their own features alone vouch for, if there are many. Signatures miss them when the
/// edges are unrelated, since those also hold the neighbours' features.
pub(super) fn near_copies(model: &Model<'_>) -> Option<Table> {
    let compared = model.sizes.map(|size| Vec::from_iter(0..size.min(signatures::COMPARED[1]) as u32));
    let points = &model.features.as_ref()?.points;
    let [sources, targets] = [0, 1].map(|side| points[side].vectors.select_rows(&compared[side]));
    let nearest = nearest_rows(&sources, &targets, 2);
    let copies = Rows::build(model.sizes[0], |source, row| {
        let found = if source < nearest.len() { nearest.row(source) } else { &[] };
        let first = found.first().filter(|first| features_vouch(model, source, first.0, found));
        row.extend(first.map(|first| (first.0, COPY)));
    });
    let needed = LEAST_COPIES.1.max(LEAST_COPIES.0 * sources.rows().min(targets.rows()) as f32);
    (copies.items().len() as f32 >= needed).then_some(copies)
}
