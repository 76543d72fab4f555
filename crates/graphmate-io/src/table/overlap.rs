use std::collections::HashSet;

use graphmate_graph::Names;

use super::Table;

/// Enough rows for the two ends of a graph's edges to have many names in common.
pub(crate) const LOOK_AHEAD_ROWS: usize = 10_000;

/// Which values a few columns have in common. The two ends of a graph's edges draw on the same names,
/// which tells them from types, times and row numbers.
pub(crate) struct Overlap<const N: usize> {
    /// How many values occur in exactly each set of the columns, by the set's bits.
    counts: Vec<usize>,
    values: Names,
    /// Each row's values, by their numbers.
    rows: Vec<[Option<u32>; N]>,
}

impl<const N: usize> Overlap<N> {
    /// Looks ahead without moving past any row.
    pub(crate) fn new(table: &Table, columns: [usize; N]) -> Self {
        let (mut values, mut rows) = (Names::default(), Vec::new());
        // A faulty row ends the look, and is reported when it is read.
        table
            .ahead()
            .visit(|cells, text, _| {
                let row = columns.map(|column| Some(cells.get(text, column)).filter(|cell| !cell.is_empty()));
                rows.push(row.map(|cell| cell.map(|cell| values.intern(cell))));
                rows.len() < LOOK_AHEAD_ROWS
            })
            .ok();
        let mut sets = vec![0usize; values.len()];
        for (bit, value) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            value.iter().for_each(|&value| sets[value as usize] |= 1 << bit);
        }
        let mut counts = vec![0; 1 << N];
        sets.into_iter().for_each(|set| counts[set] += 1);
        Self { counts, values, rows }
    }

    /// How many distinct values stand in both of two columns, by their places among those given.
    pub(crate) fn shared(&self, a: usize, b: usize) -> usize {
        let both = 1 << a | 1 << b;
        self.counts.iter().enumerate().filter(|(set, _)| set & both == both).map(|(_, count)| count).sum()
    }

    pub(crate) fn distinct(&self, column: usize) -> usize {
        self.shared(column, column)
    }

    /// The share of the rows that repeat an earlier row's values in two columns.
    pub(crate) fn repetition(&self, a: usize, b: usize) -> f64 {
        let pairs: HashSet<_> = self.rows.iter().map(|row| (row[a], row[b])).collect();
        1.0 - pairs.len() as f64 / self.rows.len().max(1) as f64
    }

    /// The largest whole number in a column, or 0.
    pub(crate) fn largest(&self, column: usize) -> u64 {
        self.rows.iter().filter_map(|row| self.values.get(row[column]?).parse().ok()).max().unwrap_or(0)
    }

    /// The share of two columns' values that both have.
    pub(crate) fn likeness(&self, a: usize, b: usize) -> f64 {
        self.shared(a, b) as f64 / (self.distinct(a) + self.distinct(b) - self.shared(a, b)).max(1) as f64
    }
}
