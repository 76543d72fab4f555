//! Pairs and nodes that the caller rules out.

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::random::hash;

use super::{Constraint, Identity, Terms};
use crate::given::Given;

/// For each side, each node's forbidden partners in rising order.
pub(super) struct Forbidden([Rows<u32>; 2]);

pub(super) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    let pairs = given.problem.forbidden();
    if !pairs.is_empty() {
        terms.bar(given.sizes, pairs.iter().copied());
    }
    if let Some(alone) = given.problem.without_counterpart() {
        terms.constraints.push(Arc::new(Alone(alone)));
    }
}

/// For each side, whether each node is known to have no counterpart.
struct Alone([Vec<bool>; 2]);

impl Constraint for Alone {
    fn allows(&self, source: u32, target: u32) -> bool {
        !self.0[Source][source as usize] && !self.0[Target][target as usize]
    }
}

impl Identity for Alone {
    fn identity(&self, side: Side, node: u32) -> u64 {
        if self.0[side][node as usize] { hash(side as u64, node.into()) } else { 0 }
    }
}

impl Forbidden {
    /// The pairs come in rising order.
    pub(super) fn new(sizes: [usize; 2], pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let by = |side: Side| Rows::group(sizes[side], pairs.clone().map(|(a, b)| side.pair(a, b).into()));
        Self([by(Source), by(Target)])
    }
}

impl Constraint for Forbidden {
    fn allows(&self, source: u32, target: u32) -> bool {
        self.0[Source].row(source as usize).binary_search(&target).is_err()
    }
}

impl Identity for Forbidden {
    fn identity(&self, side: Side, node: u32) -> u64 {
        self.0[side].row(node as usize).iter().fold(0, |state, &partner| hash(state, partner.into()))
    }

    fn is_pairwise(&self) -> bool {
        true
    }
}
