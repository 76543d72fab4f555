//! Sparse tables of pairs.

use graphmate_graph::{Rows, Side};
pub(crate) use graphmate_linalg::parallel::tabulate as per_node;
use graphmate_linalg::{Best, parallel};

/// Each node's `(partner, value)`, by rising partner.
pub(crate) type Table = Rows<(u32, f32)>;

/// Stands for no node.
pub(crate) const NOBODY: u32 = u32::MAX;

/// Runs `work` for both sides at once.
pub(crate) fn both_sides<T: Send>(work: impl Fn(Side) -> T + Sync) -> [T; 2] {
    parallel::both(Side::BOTH, work)
}

/// A row's largest entry, or `(NOBODY, 0)`.
pub(crate) fn best(row: &[(u32, f32)]) -> (u32, f32) {
    row.iter().fold((NOBODY, 0.0), |best, &entry| if entry.1 > best.1 { entry } else { best })
}

/// A row's value for a partner, or 0.
#[inline]
pub(crate) fn value(row: &[(u32, f32)], partner: u32) -> f32 {
    row.binary_search_by_key(&partner, |entry| entry.0).map_or(0.0, |at| row[at].1)
}

pub(crate) fn sum(row: &[(u32, f32)]) -> f32 {
    row.iter().map(|entry| entry.1).sum()
}

/// Calls `visit(partner, value in a, value in b)` for each partner in either row. A missing value is 0.
#[inline]
pub(crate) fn merge(mut a: &[(u32, f32)], mut b: &[(u32, f32)], mut visit: impl FnMut(u32, f32, f32)) {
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
pub(crate) fn blend(a: &Table, b: &Table, share: f32) -> Table {
    Rows::build(a.len(), |node, row| {
        merge(a.row(node), b.row(node), |partner, a, b| row.push((partner, a + share * (b - a))));
    })
}

/// The pairs of either table, each with its higher value.
pub(crate) fn union(a: &Table, b: &Table) -> Table {
    Rows::build(a.len(), |node, row: &mut Vec<(u32, f32)>| {
        // A value of 0 may be a real one, so `merge` cannot tell which table lacks a pair.
        row.extend(a.row(node).iter().chain(b.row(node)));
        row.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        row.dedup_by_key(|entry| entry.0);
    })
}

/// The geometric mean of the pairs that both tables have.
pub(crate) fn agreement(a: &Table, b: &Table) -> Table {
    Rows::build(a.len(), |node, row| {
        merge(a.row(node), b.row(node), |partner, a, b| {
            row.extend((a * b > 0.0).then(|| (partner, (a * b).sqrt())))
        });
    })
}

/// The `count` largest entries of each row, largest first.
pub(crate) fn leading(table: &Table, count: usize) -> Table {
    let keep = |kept: &mut Best, node: usize, row: &mut Vec<(u32, f32)>| {
        kept.clear();
        table.row(node).iter().for_each(|&(partner, value)| kept.offer(partner, value));
        row.extend_from_slice(kept.items());
    };
    Rows::build_with(table.len(), || Best::new(count), keep)
}

/// The pairs of `table` that `barred` lacks, with each row scaled to its former sum.
pub(crate) fn without(table: &Table, barred: &Table) -> Table {
    Rows::build(table.len(), |node, row: &mut Vec<(u32, f32)>| {
        row.extend(
            table.row(node).iter().filter(|entry| entry.1 > 0.0 && value(barred.row(node), entry.0) == 0.0),
        );
        let scale = sum(table.row(node)) / sum(row).max(1e-20);
        row.iter_mut().for_each(|entry| entry.1 *= scale);
    })
}

/// The `count` largest entries of each row, by rising partner.
pub(crate) fn strongest(table: &Table, count: usize) -> Table {
    let mut strongest = leading(table, count);
    strongest.update(|_, row| row.sort_unstable_by_key(|&(partner, _)| partner));
    strongest
}
