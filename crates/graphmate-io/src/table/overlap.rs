use graphmate_graph::Names;

use super::Table;
use super::sample::visit_rows;

/// Enough rows for the two ends of a graph's edges to have many names in common.
pub(crate) const LOOK_AHEAD_ROWS: usize = 10_000;

/// Which values a few columns have in common. The two ends of a graph's edges draw on the same names,
/// which tells them from types, times and row numbers.
pub(crate) struct Overlap<const N: usize> {
    /// How many values occur in exactly each set of the columns, by the set's bits.
    counts: Vec<usize>,
}

impl<const N: usize> Overlap<N> {
    /// Looks ahead without moving past any row.
    pub(crate) fn new(table: &Table, columns: [usize; N]) -> Self {
        let (text, mut values, mut sets, mut rows) = (table.text.rest(), Names::default(), Vec::new(), 0);
        // A faulty row ends the look, and is reported when it is read.
        visit_rows(text, table.separator, table.has_tags, |cells, _| {
            for (bit, &column) in
                columns.iter().enumerate().filter(|(_, at)| !cells.get(text, **at).is_empty())
            {
                let value = values.intern(cells.get(text, column)) as usize;
                sets.resize(values.len(), 0usize);
                sets[value] |= 1 << bit;
            }
            rows += 1;
            rows < LOOK_AHEAD_ROWS
        })
        .ok();
        let mut counts = vec![0; 1 << N];
        sets.into_iter().for_each(|set| counts[set] += 1);
        Self { counts }
    }

    /// How many distinct values stand in both of two columns, by their places among those given.
    pub(crate) fn shared(&self, a: usize, b: usize) -> usize {
        let both = 1 << a | 1 << b;
        self.counts.iter().enumerate().filter(|(set, _)| set & both == both).map(|(_, count)| count).sum()
    }

    pub(crate) fn distinct(&self, column: usize) -> usize {
        self.shared(column, column)
    }

    /// The share of two columns' values that both have.
    pub(crate) fn likeness(&self, a: usize, b: usize) -> f64 {
        self.shared(a, b) as f64 / (self.distinct(a) + self.distinct(b) - self.shared(a, b)).max(1) as f64
    }
}
