//! A node is matched only within its kind.

use std::sync::Arc;

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::random::hash;

use super::{Constraint, Evidence, Identity, Seeds, Terms};
use crate::given::Given;
use crate::support::table::NOBODY;

/// Signatures of different kinds lie further apart than any of one kind.
const MARK_LENGTH: f32 = 100.0;

#[derive(Clone)]
struct Kinds {
    /// Each node's kind by a number that both graphs share, or `NOBODY`.
    of_node: Arc<[Vec<u32>; 2]>,
    /// What it says for a pair to be of each kind: the rarer, the more.
    scores: Vec<f32>,
}

pub(super) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    let Some(kinds) = given.problem.kinds() else { return };
    let mut names = kinds[Source].names().clone();
    let of_node = Side::BOTH.map(|side| {
        let numbers: Vec<u32> = kinds[side].names().iter().map(|name| names.intern(name)).collect();
        let number = |node| kinds[side].of(node).map_or(NOBODY, |kind| numbers[kind as usize]);
        given.graphs[side].nodes().map(number).collect::<Vec<_>>()
    });
    let mut counts = vec![[0.0f32; 2]; names.len()];
    for side in Side::BOTH {
        of_node[side]
            .iter()
            .filter(|&&kind| kind != NOBODY)
            .for_each(|&kind| counts[kind as usize][side] += 1.0);
    }
    let most = given.sizes[Source].max(given.sizes[Target]) as f32;
    let scores = counts
        .iter()
        .map(|count| (most / count[Source].max(count[Target]).max(1.0)).ln().min(given.log_size));
    let kinds = Kinds { of_node: Arc::new(of_node), scores: scores.collect() };
    terms.constraints.push(Arc::new(kinds.clone()));
    terms.seeds.push(Arc::new(kinds.clone()));
    terms.evidence.push(Box::new(kinds));
}

impl Kinds {
    /// Both nodes' kinds, if both have one.
    #[inline]
    fn of_pair(&self, source: u32, target: u32) -> Option<[u32; 2]> {
        Some([self.of_node[Source][source as usize], self.of_node[Target][target as usize]])
            .filter(|kinds| !kinds.contains(&NOBODY))
    }
}

impl Constraint for Kinds {
    fn allows(&self, source: u32, target: u32) -> bool {
        self.of_pair(source, target).is_none_or(|[kind, other]| kind == other)
    }
}

impl Evidence<'_> for Kinds {
    fn score(&self, source: u32, target: u32, _: f32) -> f32 {
        self.of_pair(source, target).map_or(0.0, |[kind, _]| self.scores[kind as usize])
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        self.scores.get(self.of_node[side][node as usize] as usize).copied().unwrap_or(0.0)
    }
}

impl Identity for Kinds {
    fn identity(&self, side: Side, node: u32) -> u64 {
        self.of_node[side][node as usize].into()
    }
}

impl Seeds for Kinds {
    fn marks(&self, side: Side, node: u32, marks: &mut Vec<f32>) {
        let bytes = (hash(1, self.identity(side, node)) as u32).to_le_bytes();
        marks.extend(bytes.map(|byte| MARK_LENGTH * (f32::from(byte) / 255.0 - 0.5)));
    }
}
