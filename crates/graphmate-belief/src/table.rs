//! Sparse tables of pairs.

use graphmate_graph::Rows;
use graphmate_linalg::Best;
use rayon::prelude::*;

/// Each node's `(partner, value)`, by rising partner.
pub(super) type Table = Rows<(u32, f32)>;

/// Stands for no node.
pub(super) const NOBODY: u32 = u32::MAX;

/// Runs `work` for both sides at once.
pub(super) fn both_sides<T: Send>(work: impl Fn(usize) -> T + Sync) -> [T; 2] {
    rayon::join(|| work(0), || work(1)).into()
}

/// `value(node)` for each node, in parallel.
pub(super) fn per_node<T: Send>(nodes: usize, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    (0..nodes).into_par_iter().with_min_len(2048).map(value).collect()
}

/// A row's largest entry, or `(NOBODY, 0)`.
pub(super) fn best(row: &[(u32, f32)]) -> (u32, f32) {
    row.iter().fold((NOBODY, 0.0), |best, &entry| if entry.1 > best.1 { entry } else { best })
}

/// A row's value for a partner, or 0.
#[inline]
pub(super) fn value(row: &[(u32, f32)], partner: u32) -> f32 {
    row.binary_search_by_key(&partner, |entry| entry.0).map_or(0.0, |at| row[at].1)
}

pub(super) fn sum(row: &[(u32, f32)]) -> f32 {
    row.iter().map(|entry| entry.1).sum()
}

/// Calls `visit(partner, value in a, value in b)` for each partner in either row. A missing value is 0.
#[inline]
pub(super) fn merge(mut a: &[(u32, f32)], mut b: &[(u32, f32)], mut visit: impl FnMut(u32, f32, f32)) {
    loop {
        let [in_a, in_b] = [a, b].map(|row| row.first().copied().unwrap_or((NOBODY, 0.0)));
        let partner = in_a.0.min(in_b.0);
        if partner == NOBODY {
            return;
        }
        let [from_a, from_b] = [in_a, in_b].map(|entry| entry.0 == partner);
        visit(partner, if from_a { in_a.1 } else { 0.0 }, if from_b { in_b.1 } else { 0.0 });
        (a, b) = (&a[usize::from(from_a)..], &b[usize::from(from_b)..]);
    }
}

/// `(1 - share) * a + share * b`.
pub(super) fn blend(a: &Table, b: &Table, share: f32) -> Table {
    Rows::build(a.len(), |node, row| {
        merge(a.row(node), b.row(node), |partner, a, b| row.push((partner, a + share * (b - a))));
    })
}

/// The geometric mean of the pairs that both tables have.
pub(super) fn agreement(a: &Table, b: &Table) -> Table {
    Rows::build(a.len(), |node, row| {
        merge(a.row(node), b.row(node), |partner, a, b| {
            row.extend((a * b > 0.0).then(|| (partner, (a * b).sqrt())))
        });
    })
}

/// The `count` largest entries of each row, largest first.
pub(super) fn leading(table: &Table, count: usize) -> Table {
    let keep = |kept: &mut Best, node: usize, row: &mut Vec<(u32, f32)>| {
        kept.clear();
        table.row(node).iter().for_each(|&(partner, value)| kept.offer(partner, value));
        row.extend_from_slice(kept.items());
    };
    Rows::build_with(table.len(), || Best::new(count), keep)
}
