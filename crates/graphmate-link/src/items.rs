//! The things to compare in each row of some columns.

use graphmate_graph::{Field, Value, means_missing};

use crate::kinds::{Item, Kind};

/// How many rows show a column's kind and scale.
const SAMPLE: usize = 1_000;
/// Bounds the memory that a sample of wide vectors takes.
const MOST_VALUES: usize = 1 << 17;

/// The columns of one table that one comparison reads.
#[derive(Clone)]
pub(crate) struct Items<'a> {
    columns: Vec<&'a Field>,
    is_joint: bool,
}

impl<'a> Items<'a> {
    /// Several columns make one item a row, as a first name and a surname make a name.
    pub(crate) fn new(columns: Vec<&'a Field>, kind: &Kind) -> Self {
        Self { is_joint: kind.is_joint || columns.len() > 1, columns }
    }

    pub(crate) fn rows(&self) -> usize {
        self.columns[0].node_count()
    }

    /// Calls `visit` on each of a row's items, with its number in the row. Placeholders are blanks.
    #[inline]
    pub(crate) fn each(
        &self,
        row: u32,
        scratch: &mut Vec<Option<Value<'a>>>,
        mut visit: impl FnMut(u32, &Item<'a>),
    ) {
        let known = |value: Value<'a>| {
            Some(value).filter(|value| !matches!(value, Value::Text(text) if means_missing(text)))
        };
        if !self.is_joint {
            let values = (0..).zip(self.columns[0].values(row).map(known));
            return values
                .filter(|(_, value)| value.is_some())
                .for_each(|(number, value)| visit(number, &[value]));
        }
        scratch.clear();
        for column in &self.columns {
            let values = column.values(row);
            scratch.extend((values.len() == 0).then_some(None).into_iter().chain(values.map(known)));
        }
        if scratch.iter().any(Option::is_some) {
            visit(0, scratch);
        }
    }

    /// A row's first item.
    pub(crate) fn first(&self, row: u32) -> Option<Vec<Option<Value<'a>>>> {
        let mut first = None;
        self.each(row, &mut Vec::new(), |_, item| first = first.take().or_else(|| Some(item.to_vec())));
        first
    }

    /// Up to about `most` items, from rows that are spread over those that have any.
    pub(crate) fn some(&self, most: usize) -> Vec<Vec<Option<Value<'a>>>> {
        let (mut sample, mut scratch) = (Vec::new(), Vec::new());
        let step = self.rows().div_ceil(most).max(1);
        for first in (0..self.rows()).step_by(step) {
            let before = sample.len();
            for row in first..self.rows().min(first + step) {
                self.each(row as u32, &mut scratch, |_, item| sample.push(item.to_vec()));
                if sample.len() > before {
                    break;
                }
            }
        }
        sample
    }

    pub(crate) fn sample(&self) -> Vec<Vec<Option<Value<'a>>>> {
        let first = |column: &&Field| column.entries().next().map_or(0, |(row, _)| column.values(row).len());
        let width = if self.is_joint { self.columns.iter().map(first).sum() } else { 1 };
        self.some(SAMPLE.min(MOST_VALUES.div_ceil(width.max(1))))
    }
}
