//! Both graphs' text as sets of parts, of which the rare ones weigh more.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side, Text};

use super::tokens::Cutter;
use crate::given::Given;
use crate::support::table::{both_sides, per_node};

/// Parts are hashed to at most 2 to this power of numbers.
const MOST_BITS: u32 = 24;

pub(super) struct Documents {
    /// Each node's parts, in rising order. The rarest part is number 0.
    pub(super) parts: [Rows<u32>; 2],
    /// For each node, a hash of its words in any order.
    pub(super) identities: [Vec<u64>; 2],
    /// For each part, the square of the log of its rarity.
    pub(super) weights: Vec<f32>,
    /// For each node, 1 over the root of its parts' weights.
    pub(super) scales: [Vec<f32>; 2],
}

impl Documents {
    /// The nodes' text and, if the problem says so, their names. `None` if a graph has neither.
    pub(super) fn new(given: &Given<'_>) -> Option<Self> {
        let names = given.names.as_ref().filter(|names| names.are_text);
        let text = given.problem.attributes().each_ref().map(|attributes| attributes.text.as_deref());
        let fields = text.map(|text| text.map_or(Vec::new(), telling_fields));
        if Side::BOTH.into_iter().any(|side| names.is_none() && fields[side].is_empty()) {
            return None;
        }
        let nodes = given.sizes[Source] + given.sizes[Target];
        let shift = u32::BITS - (nodes.ilog2() + 6).clamp(16, MOST_BITS);
        // A row ends in the two halves of its identity, until they are taken out.
        let cut = |side: Side, cutter: &mut Cutter, node: usize, row: &mut Vec<u32>| {
            let pieces = text[side].into_iter().flat_map(|text| text.pieces(node as u32));
            let pieces = pieces.filter(|(field, _)| fields[side].contains(field)).map(|(_, piece)| piece);
            let name = names.and_then(|names| names.text(side, node as u32));
            let pieces = pieces.chain(name.as_deref());
            let identity = pieces.map(|piece| cutter.cut(piece, row)).fold(0, u64::wrapping_add);
            row.iter_mut().for_each(|part| *part >>= shift);
            row.sort_unstable();
            row.dedup();
            row.extend([identity as u32, (identity >> 32) as u32]);
        };
        let [source, target] = both_sides(|side| {
            let rows = Rows::build_with(given.sizes[side], Cutter::default, |cutter, node, row| {
                cut(side, cutter, node, row)
            });
            let split = |node: usize| {
                rows.row(node).split_last_chunk().map_or((&[][..], [0; 2]), |(parts, &ends)| (parts, ends))
            };
            let identities =
                per_node(rows.len(), |node| u64::from(split(node).1[1]) << 32 | u64::from(split(node).1[0]));
            (Rows::build(rows.len(), |node, row| row.extend_from_slice(split(node).0)), identities)
        });
        let (mut parts, identities) = ([source.0, target.0], [source.1, target.1]);
        let counts = number_by_rarity(&mut parts, 1 << (u32::BITS - shift));
        let weight = |&count: &u32| (1.0 + nodes as f32 / count as f32).ln().powf(given.tuning.rarity_power);
        let weights: Vec<f32> = counts.iter().map(weight).collect();
        let scales = both_sides(|side| {
            let total =
                |node: usize| parts[side].row(node).iter().map(|&part| weights[part as usize]).sum::<f32>();
            per_node(given.sizes[side], |node| total(node).max(1e-6).sqrt().recip())
        });
        Some(Self { parts, identities, weights, scales })
    }

    #[inline]
    pub(super) fn is_blank(&self, side: Side, node: u32) -> bool {
        self.identities[side][node as usize] == 0
    }

    #[inline]
    pub(super) fn are_equal(&self, source: u32, target: u32) -> bool {
        self.identities[Source][source as usize] == self.identities[Target][target as usize]
    }

    /// The cosine of two nodes' weighted parts.
    #[inline]
    pub(super) fn similarity(&self, source: u32, target: u32) -> f32 {
        let (a, b) = (self.parts[Source].row(source as usize), self.parts[Target].row(target as usize));
        let (mut in_a, mut in_b, mut shared) = (0, 0, 0.0);
        while let (Some(&own), Some(&other)) = (a.get(in_a), b.get(in_b)) {
            if own == other {
                shared += self.weights[own as usize];
            }
            (in_a, in_b) = (in_a + usize::from(own <= other), in_b + usize::from(other <= own));
        }
        shared * self.scales[Source][source as usize] * self.scales[Target][target as usize]
    }
}

/// Replaces hashes under `limit` by numbers without gaps, so that the common parts share the cache. Gives each one's count.
fn number_by_rarity(parts: &mut [Rows<u32>; 2], limit: usize) -> Vec<u32> {
    let mut by_hash = vec![0u32; limit];
    parts.iter().for_each(|parts| parts.items().iter().for_each(|&hash| by_hash[hash as usize] += 1));
    let mut used: Vec<(u32, u32)> = by_hash.iter().copied().zip(0..).filter(|part| part.0 > 0).collect();
    used.sort_unstable();
    (0..).zip(&used).for_each(|(number, &(_, hash))| by_hash[hash as usize] = number);
    for parts in parts {
        parts.update(|_, row| {
            row.iter_mut().for_each(|part| *part = by_hash[*part as usize]);
            row.sort_unstable();
        });
    }
    used.into_iter().map(|(count, _)| count).collect()
}

/// The fields that are not row numbers.
fn telling_fields(text: &Text) -> Vec<&str> {
    let pieces = |field| text.entries().filter(move |entry| entry.1 == field).map(|entry| entry.2);
    // Nearly every field shows at its first piece that it holds words.
    let ends_in_digit = |piece: &str| piece.ends_with(|letter: char| letter.is_ascii_digit());
    text.fields()
        .iter()
        .filter(|&field| {
            !(pieces(field).take(1).all(ends_in_digit)
                && super::row_numbers::are_row_numbers(|| pieces(field)))
        })
        .collect()
}
