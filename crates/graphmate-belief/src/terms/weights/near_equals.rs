//! Weights that two nodes both have, exactly or nearly. One node may have many more edges than the other,
//! so this finds a small graph within a large one.

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::random::hash;
use graphmate_link::falling_ratios;

use super::{are_telling, ranked, sorted};
use crate::given::Given;
use crate::support::table::{Table, both_sides};
use crate::terms::{Doubt, Evidence, Example, Identity, Terms};

/// A weight's level says how rarely chance puts one of the other node's as near: about 1 in 2 to the
/// power of `LEVELS - 1 - level`.
const LEVELS: usize = 20;
/// The most weights of a node that are compared.
const COMPARED: usize = 24;
/// How many of the nearest weights in the other graph each weight points to, and the most that are scored.
const POINTED_TO: usize = 24;
const SCORED: usize = 6;
/// How many nodes show whether a search of all is worth its time, and the share that must be singled out.
const TRIAL: usize = 256;
const LEAST_SHARE: f32 = 0.1;
/// How many random pairs show how common each level is.
const SAMPLE: u64 = 4096;
/// The least ratio of a level, since an edge may just be missing.
const LEAST_RATIO: f32 = 0.2;

/// Each node's weights in rising order, as [`ranked`] among those of both graphs.
struct Ranks {
    of_node: [Rows<[u32; 2]>; 2],
    edges: f32,
}

/// A log-likelihood ratio for each level, summed over the weights of the node that has fewer.
#[derive(Clone)]
struct NearEquals {
    ranks: Arc<Ranks>,
    name: [String; 1],
    by_chance: [f32; LEVELS],
    scores: [f32; LEVELS],
}

pub(in crate::terms) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    if !are_telling(given) {
        return;
    }
    let all = sorted(&given.graphs);
    let ranks =
        Ranks { of_node: both_sides(|side| ranked(given.graphs[side], &all)), edges: all.len() as f32 };
    let Some(seeds) = ranks.singled_out(given) else { return };
    let mut by_chance: [f32; LEVELS] = std::array::from_fn(|level| 0.5f32.powi((LEVELS - level) as i32));
    for draw in 0..SAMPLE {
        let pair = Side::BOTH.map(|side| (hash(draw, side as u64) % given.joined[side] as u64) as u32);
        ranks.chances(pair).for_each(|chance| by_chance[level(chance)] += 1.0);
    }
    let total: f32 = by_chance.iter().sum();
    // A sample is too small for the rare levels, whose share is known for weights that are all different.
    let by_chance =
        std::array::from_fn(|level| (by_chance[level] / total).max(0.5f32.powi((LEVELS - level) as i32)));
    let mut term =
        NearEquals { ranks: Arc::new(ranks), name: ["weights".into()], by_chance, scores: [0.0; LEVELS] };
    term.fit(seeds.entries().map(|(source, (target, _))| ([source, target], 1.0)));
    terms.seeds.push(Arc::new(seeds));
    terms.evidence.push(Box::new(term));
}

fn level(chance: f32) -> usize {
    LEVELS - 1 - ((1.0 / chance) as u32).max(1).ilog2().min(LEVELS as u32 - 1) as usize
}

impl Ranks {
    fn compared(&self, side: Side, node: u32) -> impl ExactSizeIterator<Item = &[u32; 2]> {
        let row = self.of_node[side].row(node as usize);
        row.iter().step_by(row.len().div_ceil(COMPARED).max(1))
    }

    /// For each weight of the node that has fewer, the chance that a random node of the other's degree has
    /// one as near as the other has.
    fn chances(&self, pair: [u32; 2]) -> impl Iterator<Item = f32> {
        let rows = Side::BOTH.map(|side| self.of_node[side].row(pair[side] as usize));
        let side = if rows[Source].len() <= rows[Target].len() { Source } else { Target };
        let others = rows[side.other()];
        self.compared(side, pair[side]).map(move |&[below, equals]| {
            let at = others.partition_point(|other| other[0] < below);
            let around = others[at.saturating_sub(1)..].iter().take(2);
            let span =
                around.map(|&[other, more]| (other + more).max(below + equals) - other.min(below)).min();
            (2.0 * span.unwrap_or(u32::MAX) as f32 * others.len() as f32 / self.edges).min(1.0)
        })
    }

    /// The log-likelihood ratio of a pair's chances, if they are scaled down as much as fits them best.
    fn surprise(&self, pair: [u32; 2]) -> f32 {
        let (count, sum) =
            self.chances(pair).fold((0.0, 0.0), |(count, sum), chance| (count + 1.0, sum - chance.ln()));
        if sum > count { sum - count - count * f32::ln(sum / count) } else { 0.0 }
    }

    /// The pairs that chance does not explain and that have no rival, if the smaller graph has many.
    fn singled_out(&self, given: &Given<'_>) -> Option<Table> {
        let side = if given.joined[Source] <= given.joined[Target] { Source } else { Target };
        let ends = self.of_node[side.other()]
            .entries()
            .map(|(node, rank)| u64::from(rank[0]) << 32 | u64::from(node));
        let mut ends: Vec<u64> = ends.collect();
        ends.sort_unstable();
        let partner = |pointed: &mut Vec<u32>, node: usize, row: &mut Vec<(u32, f32)>| {
            pointed.clear();
            for &[below, _] in self.compared(side, node as u32) {
                let at = ends.partition_point(|&end| end < u64::from(below) << 32);
                pointed.extend(
                    ends[at.saturating_sub(POINTED_TO)..].iter().take(2 * POINTED_TO).map(|&end| end as u32),
                );
            }
            pointed.sort_unstable();
            let votes = pointed
                .chunk_by(|a, b| a == b)
                .map(|votes| !(votes.len() as u32) as u64 * (1 << 32) + u64::from(votes[0]));
            let mut votes: Vec<u64> = votes.collect();
            votes.sort_unstable();
            let scored = votes
                .iter()
                .take(SCORED)
                .map(|&other| (other as u32, self.surprise(side.pair(node as u32, other as u32))));
            let (best, rival) = scored.fold(((0, 0.0), 0.0f32), |(best, rival), next| {
                if next.1 > best.1 { (next, best.1) } else { (best, rival.max(next.1)) }
            });
            let is_clear = best.1 > given.log_size + 2.0 && best.1 > rival + given.log_size / 2.0;
            row.extend(is_clear.then_some((best.0, given.log_size + 1.0)));
        };
        let step = given.joined[side].div_ceil(TRIAL);
        let trial = Rows::build_with(given.joined[side].div_ceil(step), Vec::new, |pointed, at, row| {
            partner(pointed, at * step, row)
        });
        (trial.items().len() as f32 >= LEAST_SHARE * trial.len() as f32).then(|| {
            let found = Rows::build_with(given.sizes[side], Vec::new, partner);
            if side == Source { found } else { found.transposed(given.sizes[Source]) }
        })
    }
}

impl NearEquals {
    fn fit(&mut self, pairs: impl Iterator<Item = ([u32; 2], f32)>) {
        // A few weights at chance keep a few pairs from teaching much.
        let mut seen = self.by_chance.map(|share| COMPARED as f32 * share);
        for (pair, weight) in pairs {
            self.ranks.chances(pair).for_each(|chance| seen[level(chance)] += weight);
        }
        let total: f32 = seen.iter().sum();
        let ratios = falling_ratios(&seen, &self.by_chance.map(|share| share * total));
        self.scores = std::array::from_fn(|level| ratios[level].max(LEAST_RATIO).ln());
    }
}

impl Evidence<'_> for NearEquals {
    fn parts(&self) -> &[String] {
        &self.name
    }

    fn score(&self, source: u32, target: u32, _: f32) -> f32 {
        self.ranks.chances([source, target]).map(|chance| self.scores[level(chance)]).sum()
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        self.ranks.of_node[side].row(node as usize).len().min(COMPARED) as f32 * self.scores[0].max(0.0)
    }

    fn learn(&mut self, examples: &[Example]) {
        self.fit(examples.iter().map(|example| ([example.source, example.target], example.weight.min(1.0))));
    }

    fn doubt(&mut self, doubt: Doubt) {
        if doubt == Doubt::Muted {
            self.scores = [0.0; LEVELS];
        }
    }
}

impl Identity for NearEquals {
    fn identity(&self, side: Side, node: u32) -> u64 {
        self.ranks.of_node[side].row(node as usize).iter().fold(0, |state, rank| hash(state, rank[0].into()))
    }
}
