//! The literals, in a column for each predicate.

use std::borrow::Cow;
use std::cmp::Reverse;

use graphmate_graph::Names;

use crate::FileReport;
use crate::links::NAME;
use crate::records::NodeValues;

/// Public graphs have thousands of predicates, most of them rare. Those past this many share one column.
const MOST_COLUMNS: usize = 40;
const OTHERS: &str = "other literals";

#[derive(Default)]
pub(super) struct Columns<'a> {
    names: Names,
    cells: Vec<Cell<'a>>,
}

struct Cell<'a> {
    node: u32,
    column: u32,
    is_label: bool,
    spelling: Cow<'a, str>,
}

impl<'a> Columns<'a> {
    pub(super) fn add(&mut self, node: u32, column: &str, spelling: Cow<'a, str>, is_label: bool) {
        if !spelling.is_empty() {
            self.cells.push(Cell { node, column: self.names.intern(column), is_label, spelling });
        }
    }

    /// The columns, the names first and then the fullest. The order of the statements changes nothing.
    pub(super) fn finish(mut self, resources: &Names, report: &mut FileReport) -> NodeValues {
        let mut counts = vec![0usize; self.names.len()];
        self.cells.iter().for_each(|cell| counts[cell.column as usize] += 1);
        let mut order: Vec<(u32, &str)> = (0..).zip(self.names.iter()).collect();
        order.sort_unstable_by_key(|&(column, name)| (name != NAME, Reverse(counts[column as usize]), name));
        let mut places = vec![0; order.len()];
        (0..).zip(&order).for_each(|(place, column)| places[column.0 as usize] = MOST_COLUMNS.min(place));
        report.note_count(order.len().saturating_sub(MOST_COLUMNS), "rare predicate", "in one column");

        self.cells.iter_mut().for_each(|cell| cell.column = places[cell.column as usize] as u32);
        fn key<'c>(cell: &'c Cell<'_>) -> (u32, u32, &'c str) {
            (cell.column, cell.node, &cell.spelling)
        }
        self.cells.sort_unstable_by(|a, b| key(a).cmp(&key(b)).then(b.is_label.cmp(&a.is_label)));
        self.cells.dedup_by(|a, b| key(a) == key(b));
        self.cells.sort_by_key(|cell| (cell.column, cell.node, !cell.is_label));

        let mut values = NodeValues::default();
        for Cell { node, column, spelling, .. } in &self.cells {
            let name = order[..order.len().min(MOST_COLUMNS)].get(*column as usize).map_or(OTHERS, |it| it.1);
            values.add(resources.get(*node), name, spelling);
        }
        values
    }
}
