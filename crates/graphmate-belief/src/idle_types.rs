//! Edge types that say nothing, such as labels that each source gave at random.
//!
//! The search learns which types correspond from its own pairs. Where none does, it learns noise and follows it.

use foldhash::HashMap;
use graphmate_graph::{Alignment, Graph, Verdict};

/// Types are idle if an edge's type tells fewer nats than this of its counterpart's.
const LEAST_GAIN: f64 = 0.02;
/// The fewest conserved edges that can show that, and the most edges that are looked at.
const LEAST_EDGES: usize = 100;
const SAMPLE: usize = 20_000;

/// Whether both graphs have types, those are unrelated among the edges that an alignment conserves, and it
/// misses some edges.
pub(crate) fn are_idle([source, target]: [&Graph; 2], alignment: &Alignment) -> bool {
    let [Some(own), Some(other)] =
        [source, target].map(|graph| graph.relations().filter(|names| names.len() > 1))
    else {
        return false;
    };
    let (mut met, mut is_whole) = (Vec::new(), true);
    for edge in source.typed_edges().step_by(source.typed_edge_count().div_ceil(SAMPLE).max(1)) {
        let before = met.len();
        if let [Some(from), Some(to)] = [edge.from, edge.to].map(|node| alignment.match_of(node)) {
            met.extend(
                target
                    .links_between(from.target, to.target)
                    .map(|link| [edge.relation, link.label.relation()]),
            );
        }
        is_whole &= met.len() > before;
    }
    // Types too rare to learn from still count by their names.
    let namesakes = met.iter().filter(|&&[first, second]| own.get(first) == other.get(second)).count();
    let can_gain = !is_whole && alignment.findings().verdict != Verdict::Unrelated;
    can_gain && met.len() >= LEAST_EDGES && 10 * namesakes < 9 * met.len() && gain(&met) < LEAST_GAIN
}

/// How many nats the first of each pair tells of the second on average, as learned from all the other pairs.
fn gain(pairs: &[[u32; 2]]) -> f64 {
    const ANY: u32 = u32::MAX;
    let mut counts: HashMap<[u32; 2], f64> = HashMap::default();
    for &[first, second] in pairs {
        [[first, second], [first, ANY], [ANY, second]]
            .into_iter()
            .for_each(|key| *counts.entry(key).or_default() += 1.0);
    }
    let log_ratio = |&[first, second]: &[u32; 2]| {
        let share = counts[&[ANY, second]] / pairs.len() as f64;
        ((counts[&[first, second]] - 1.0 + share) / counts[&[first, ANY]] / share).ln()
    };
    pairs.iter().map(log_ratio).sum::<f64>() / pairs.len() as f64
}

#[cfg(test)]
mod tests {
    use graphmate_linalg::random::hash;

    use super::*;

    #[test]
    fn equal_types_tell_their_entropy_and_unrelated_ones_nothing() {
        let pairs = |streams: [u64; 2]| {
            Vec::from_iter((0..2000).map(|at| streams.map(|stream| (hash(stream, at) % 8) as u32)))
        };
        assert!((gain(&pairs([1, 1])) - 8f64.ln()).abs() < 0.02);
        assert!(gain(&pairs([1, 2])) < 0.0);
    }
}
