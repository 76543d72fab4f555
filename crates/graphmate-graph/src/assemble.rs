//! Turns a list of edges into sorted rows of neighbours.

use std::ops::Range;

use graphmate_linalg::{Rows, parallel};

/// The scattered writes are bound by memory, and each part costs a pass over the nodes.
const MOST_PARTS: usize = 4;
const FEWEST_EDGES_A_PART: usize = 1 << 14;

/// Into how many parts to split the work on some edges. The result does not depend on it.
pub(crate) fn part_count(edges: usize) -> usize {
    (edges / FEWEST_EDGES_A_PART).clamp(1, rayon::current_num_threads().min(MOST_PARTS))
}

/// An edge's weight, or `()` for none.
pub(crate) trait Weight: Copy + Default + Send + Sync {
    fn heavier(self, other: Self) -> Self;
}

impl Weight for () {
    fn heavier(self, (): Self) {}
}

impl Weight for f32 {
    fn heavier(self, other: Self) -> Self {
        std::cmp::max_by(self, other, f32::total_cmp)
    }
}

/// Each edge in the row of its lower end. It is half the size of the graph, so the list of edges can be
/// dropped before the graph is made.
pub(crate) struct UpperHalf<W>(Rows<(u32, W)>);

impl<W: Weight> UpperHalf<W> {
    /// Drops the loops. All ends must be below `nodes`.
    pub(crate) fn new(nodes: usize, edges: impl Iterator<Item = (u32, u32, W)> + Clone) -> Self {
        let upward = edges.filter(|(a, b, _)| a != b).map(|(a, b, weight)| (a.min(b), (a.max(b), weight)));
        Self(Rows::group(nodes, upward))
    }

    /// Every node's distinct neighbours in rising order, and their largest weights in the same order.
    pub(crate) fn join(nodes: usize, parts: Vec<Self>) -> (Rows<u32>, Vec<W>) {
        let upper = Rows::build(nodes, |node, row: &mut Vec<(u32, W)>| {
            parts.iter().for_each(|part| row.extend_from_slice(part.0.row(node)));
            sort_row(row);
        });
        drop(parts);
        mirror(&upper)
    }
}

/// Sorts a row by neighbour, and merges the repeats.
fn sort_row<W: Weight>(row: &mut Vec<(u32, W)>) {
    match row.len() {
        0 | 1 => {}
        2..=16 => sort_by_counting::<16, W>(row),
        17..=32 => sort_by_counting::<32, W>(row),
        _ => sort_by_comparing(row),
    }
}

/// Puts each entry after as many places as there are lower neighbours. That vectorizes and has no
/// branch to mispredict, which is most of the cost of sorting a short row.
fn sort_by_counting<const N: usize, W: Weight>(row: &mut Vec<(u32, W)>) {
    // Node numbers fit in 31 bits, and signed comparison is the one that every processor has.
    let mut keys = [i32::MAX; N];
    keys.iter_mut().zip(&*row).for_each(|(key, entry)| *key = entry.0.cast_signed());
    let (mut places, mut filled) = ([(0, W::default()); N], 0u64);
    for &(node, weight) in &*row {
        let rank = keys.iter().map(|&key| u32::from(key < node.cast_signed())).sum::<u32>() as usize % N;
        let is_repeat = filled >> rank & 1 == 1;
        places[rank] = (node, if is_repeat { places[rank].1.heavier(weight) } else { weight });
        filled |= 1 << rank;
    }
    let length = row.len();
    row.copy_from_slice(&places[..length]);
    if filled + 1 != 1 << length {
        row.clear();
        row.extend((0..length).filter(|rank| filled >> rank & 1 == 1).map(|rank| places[rank]));
    }
}

fn sort_by_comparing<W: Weight>(row: &mut Vec<(u32, W)>) {
    row.sort_unstable_by_key(|entry| entry.0);
    row.dedup_by(|later, kept| {
        let is_repeat = later.0 == kept.0;
        if is_repeat {
            kept.1 = kept.1.heavier(later.1);
        }
        is_repeat
    });
}

fn mirror<W: Weight>(upper: &Rows<(u32, W)>) -> (Rows<u32>, Vec<W>) {
    let (nodes, edges) = (upper.len(), upper.items().len());
    let mut lower_counts = vec![0u32; nodes];
    upper.items().iter().for_each(|entry| lower_counts[entry.0 as usize] += 1);
    let mut offsets = Vec::with_capacity(nodes + 1);
    offsets.push(0);
    for (node, &lower) in lower_counts.iter().enumerate() {
        offsets.push(offsets[node] + lower as usize + upper.row(node).len());
    }

    // Each part fills the rows of a range of nodes, with an equal share of the lower neighbours.
    let (mut neighbors, mut weights) = (vec![0; 2 * edges], vec![W::default(); 2 * edges]);
    let (mut rest, mut parts) = ((&mut neighbors[..], &mut weights[..]), Vec::new());
    let (share, mut first, mut taken) = (edges / part_count(edges) + 1, 0, 0);
    for (node, &lower) in lower_counts.iter().enumerate() {
        taken += lower as usize;
        if taken >= share || node + 1 == nodes {
            let length = offsets[node + 1] - offsets[first];
            let (neighbors, weights) = (rest.0.split_at_mut(length), rest.1.split_at_mut(length));
            parts.push((first..node + 1, neighbors.0, weights.0));
            (rest, first, taken) = ((neighbors.1, weights.1), node + 1, 0);
        }
    }
    parallel::for_each(parts, |(range, neighbors, weights)| fill(upper, &offsets, range, neighbors, weights));
    (Rows::from_parts(offsets, neighbors), weights)
}

/// Writes the rows of a range of nodes. Edges come by rising lower end, so each row gets its lower
/// neighbours in order, and then its higher ones.
fn fill<W: Weight>(
    upper: &Rows<(u32, W)>,
    offsets: &[usize],
    range: Range<usize>,
    neighbors: &mut [u32],
    weights: &mut [W],
) {
    let mut cursors: Vec<usize> =
        offsets[range.clone()].iter().map(|start| start - offsets[range.start]).collect();
    for (low, row) in upper.iter().take(range.end).enumerate() {
        let under = |bound: usize| row.iter().filter(|entry| entry.0 < bound as u32).count();
        for &(high, weight) in &row[under(range.start)..under(range.end)] {
            let cursor = &mut cursors[high as usize - range.start];
            (neighbors[*cursor], weights[*cursor]) = (low as u32, weight);
            *cursor += 1;
        }
        if range.contains(&low) {
            for (at, &entry) in (cursors[low - range.start]..).zip(row) {
                (neighbors[at], weights[at]) = entry;
            }
        }
    }
}
