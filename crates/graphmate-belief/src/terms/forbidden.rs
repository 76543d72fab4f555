//! Pairs that the caller rules out.

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::random::hash;

use super::{AnyTerm, IMPOSSIBLE, Term};
use crate::given::Given;

/// For each side, each node's forbidden partners in rising order.
#[derive(Clone)]
struct Forbidden(Arc<[Rows<u32>; 2]>);

pub(super) fn term<'a>(given: &'a Given<'a>) -> Option<AnyTerm<'a>> {
    let pairs = given.problem.forbidden();
    (!pairs.is_empty()).then(|| of_pairs(given.sizes, pairs.iter().copied()))
}

/// The term that rules out some pairs, which come in rising order.
pub(super) fn of_pairs<'a>(
    sizes: [usize; 2],
    pairs: impl Iterator<Item = (u32, u32)> + Clone,
) -> AnyTerm<'a> {
    let by = |side: Side| Rows::group(sizes[side], pairs.clone().map(|(a, b)| side.pair(a, b).into()));
    Box::new(Forbidden(Arc::new([by(Source), by(Target)])))
}

impl Term<'_> for Forbidden {
    fn score(&self, source: u32, target: u32, _: f32) -> f32 {
        if self.0[Source].row(source as usize).binary_search(&target).is_ok() { IMPOSSIBLE } else { 0.0 }
    }

    fn bound(&self, _: Side, _: u32) -> f32 {
        0.0
    }

    fn identity(&self, side: Side, node: u32) -> u64 {
        self.0[side].row(node as usize).iter().fold(0, |state, &partner| hash(state, partner.into()))
    }

    fn is_pairwise(&self) -> bool {
        true
    }
}
