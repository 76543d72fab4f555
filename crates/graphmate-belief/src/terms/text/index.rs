//! Finding each source node's likest targets by the rare parts that they share, in near-linear time.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::{Best, prefetch};

use super::documents::Documents;
use crate::support::node_map::NodeMap;
use crate::support::table::{Table, both_sides, per_node};
use crate::tuning::Tuning;

pub(super) struct Index<'a> {
    documents: &'a Documents,
    /// Each side's nodes by identity.
    sorted: [Vec<(u64, u32)>; 2],
}

struct Scratch {
    sums: NodeMap<f32>,
    promising: Best,
    best: Best,
}

impl<'a> Index<'a> {
    pub(super) fn new(documents: &'a Documents) -> Self {
        let sorted = both_sides(|side| {
            let mut nodes: Vec<(u64, u32)> = documents.identities[side].iter().copied().zip(0..).collect();
            nodes.sort_unstable();
            nodes
        });
        Self { documents, sorted }
    }

    /// The nodes of a side that have an identity.
    fn equals(&self, side: Side, identity: u64) -> &[(u64, u32)] {
        let rest = &self.sorted[side][self.sorted[side].partition_point(|entry| entry.0 < identity)..];
        &rest[..if identity == 0 { 0 } else { rest.partition_point(|entry| entry.0 == identity) }]
    }

    /// For each node, how many of the other graph's have the same words.
    pub(super) fn namesakes(&self, side: Side) -> Vec<u32> {
        let identities = &self.documents.identities[side];
        per_node(identities.len(), |node| self.equals(side.other(), identities[node]).len() as u32)
    }

    /// Each source node's likest targets with their similarities, by rising target.
    pub(super) fn likest(&self, tuning: &Tuning) -> Table {
        let Documents { parts, identities, weights, scales } = self.documents;
        let holders =
            Rows::group(weights.len(), parts[Target].entries().map(|(target, part)| (part, target)));
        let scratch = || Scratch {
            sums: NodeMap::default(),
            promising: Best::new(tuning.text_shortlist),
            best: Best::new(tuning.seeds_per_node),
        };
        Rows::build_with(parts[Source].len(), scratch, |Scratch { sums, promising, best }, source, row| {
            let [own, equals] = Side::BOTH.map(|side| self.equals(side, identities[Source][source]));
            // Of many equals, those of about the same rank by degree are the likeliest.
            let place =
                own.partition_point(|entry| entry.1 < source as u32) * equals.len() / own.len().max(1);
            let first = place
                .saturating_sub(tuning.seeds_per_node / 2)
                .min(equals.len().saturating_sub(tuning.seeds_per_node));
            best.clear();
            equals[first..].iter().take(tuning.seeds_per_node).for_each(|entry| best.offer(entry.1, 1.0));

            let mut visits = if equals.is_empty() { tuning.text_visits } else { tuning.text_visits / 8 };
            sums.reset(visits, scales[Target].len());
            for part in parts[Source].row(source).iter().map(|&part| part as usize) {
                let Some(left) = visits.checked_sub(holders.row(part).len()) else { break };
                sums.update(
                    holders.row(part).iter().map(|&target| (target, weights[part])),
                    |weight, sum| *sum += weight,
                );
                visits = left;
            }
            promising.clear();
            sums.iter()
                .for_each(|(target, sum)| promising.offer(target, sum * scales[Target][target as usize]));
            promising.items().iter().for_each(|entry| prefetch::row(&parts[Target], entry.0));
            for &(target, _) in
                promising.items().iter().filter(|entry| !self.documents.are_equal(source as u32, entry.0))
            {
                best.offer(target, self.documents.similarity(source as u32, target).min(0.999));
            }
            row.extend_from_slice(best.items());
            row.sort_unstable_by_key(|entry| entry.0);
        })
    }
}
