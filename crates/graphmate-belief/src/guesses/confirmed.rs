//! What the edges say of the terms' seeds before any search.

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};

use crate::given::{Given, Partners};
use crate::support::table::{NOBODY, Table, best, both_sides, per_node};

/// Wrong seeds and noisy graphs both lose edges, and a search that took the one for the other would keep the
/// wrong seeds. But noise strikes everywhere, while a seed that conserves one edge is probably right.
pub(crate) struct Confirmed {
    /// For each side, the conserved share of the edges whose two ends each conserve some other edge.
    pub(crate) conserved: [f32; 2],
    /// The share of the seeds that must be right to explain how many fewer they conserve overall.
    pub(crate) right: f32,
}

impl Confirmed {
    pub(crate) fn new(given: &Given<'_>, seeded: &Table) -> Self {
        let likely = (0..).zip(seeded.iter().map(best)).filter(|(_, best)| best.1 > 0.5);
        let partners = Partners::new(given.sizes, likely.map(|(source, (target, _))| (source, target)));
        let [source, target] = both_sides(|side| shares(given, side, partners.of(side)));
        let (overall, confirmed) = (source[0] + target[0], source[1] + target[1]);
        Self {
            conserved: [source[1], target[1]],
            right: if confirmed > overall { (overall / confirmed).sqrt() } else { 1.0 },
        }
    }
}

/// The conserved share of a side's edges among all seeds, and among the confirmed ones.
fn shares(given: &Given<'_>, side: Side, partners: &[u32]) -> [f32; 2] {
    let (own, other) = (given.graphs[side], given.graphs[side.other()]);
    let is_kept = |a: u32, b: u32| {
        let ends = [a, b].map(|node| partners[node as usize]);
        !ends.contains(&NOBODY) && other.has_edge(ends[Source], ends[Target])
    };
    let kept = per_node(partners.len(), |node| {
        own.neighbors(node as u32).iter().filter(|&&next| is_kept(node as u32, next)).take(2).count() as u8
    });
    let is_seeded = |node: &u32| partners[*node as usize] != NOBODY;
    let (mut conserved, mut all) = ([0usize; 2], [1usize; 2]);
    for a in own.nodes().step_by(own.node_count().div_ceil(given.tuning.pair_sample)).filter(is_seeded) {
        for b in own.neighbors(a).iter().copied().filter(is_seeded) {
            let itself = u8::from(is_kept(a, b));
            for among in 0..=usize::from(kept[a as usize].min(kept[b as usize]) > itself) {
                (conserved[among], all[among]) = (conserved[among] + usize::from(itself), all[among] + 1);
            }
        }
    }
    [0, 1].map(|among| conserved[among] as f32 / all[among] as f32)
}
