//! One table's side of a comparison: each row's values by number, and each distinct value's form.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use graphmate_graph::{Rows, Side, Value};

use graphmate_linalg::prefetch;

use crate::items::Items;
use crate::kinds::{Comparison, Item};

const BLANK: u32 = u32::MAX;

/// Equal values have one number. The target's come first, and a source's value that the target has shares its number.
pub(crate) struct Cells {
    of_row: OfRow,
    /// The number of the first value that the target lacks, or 0 for the target itself.
    first: u32,
    /// The form of each value from `first` on.
    forms: Rows<u32>,
}

enum OfRow {
    AtMostOne(Vec<u32>),
    Several(Rows<u32>),
}

/// The number of each of the target's values, by its hash.
pub(crate) type Numbers = HashMap<u64, u32>;

impl Cells {
    /// Encodes each distinct spelling once. The forms are not yet finished. Also gives the values that `known` lacks.
    pub(crate) fn new(
        items: &Items<'_>,
        comparison: &dyn Comparison,
        side: Side,
        known: &Numbers,
    ) -> (Self, Numbers) {
        let (mut spellings, mut firsts, mut entries) =
            (HashMap::default(), Vec::new(), Vec::with_capacity(items.rows()));
        let mut scratch = Vec::new();
        for row in 0..items.rows() as u32 {
            items.each(row, &mut scratch, |at, item| {
                let spelling = *spellings.entry(spelling(item)).or_insert_with(|| {
                    firsts.push((row, at));
                    firsts.len() as u32 - 1
                });
                entries.push((row, spelling));
            });
        }
        drop(spellings);
        // Each form ends in its hash, until the distinct ones are picked out.
        let forms = Rows::build_with(firsts.len(), Vec::new, |scratch, spelling, form| {
            let (row, wanted) = firsts[spelling];
            items.each(row, scratch, |at, item| {
                match (at == wanted).then(|| comparison.encode(side, item, form)) {
                    Some(Some(hash)) => form.extend([hash as u32, (hash >> 32) as u32]),
                    Some(None) => form.clear(),
                    None => {}
                }
            });
        });

        let (first, mut places, mut new) = (known.len() as u32, Vec::new(), Numbers::default());
        new.reserve(if known.is_empty() { forms.len() } else { 0 });
        let number = |(form, place): (&[u32], u32)| {
            let Some(&[low, high]) = form.last_chunk() else { return BLANK };
            let hash = u64::from(low) | u64::from(high) << 32;
            known.get(&hash).copied().unwrap_or_else(|| {
                *new.entry(hash).or_insert_with(|| {
                    places.push(place);
                    first + places.len() as u32 - 1
                })
            })
        };
        let numbers: Vec<u32> = forms.iter().zip(0..).map(number).collect();
        let forms = Rows::build(places.len(), |value, form| {
            form.extend_from_slice(
                forms.row(places[value] as usize).split_last_chunk::<2>().map_or(&[], |form| form.0),
            );
        });
        entries.iter_mut().for_each(|entry| entry.1 = numbers[entry.1 as usize]);
        entries.retain(|entry| entry.1 != BLANK);
        (Self { of_row: OfRow::new(items.rows(), entries), first, forms }, new)
    }

    pub(crate) fn finish(&mut self, comparison: &dyn Comparison) {
        self.forms.update(|_, form| comparison.finish(form));
    }

    /// Adds to each value's count the rows that have it, and gives the number of rows that have any.
    pub(crate) fn count(&self, counts: &mut Vec<u32>) -> usize {
        counts.resize(self.first as usize + self.forms.len(), 0);
        let rows = || (0..self.rows() as u32).map(|row| self.values(row));
        rows().flatten().for_each(|&value| counts[value as usize] += 1);
        rows().filter(|values| !values.is_empty()).count()
    }

    pub(crate) fn rows(&self) -> usize {
        match &self.of_row {
            OfRow::AtMostOne(values) => values.len(),
            OfRow::Several(values) => values.len(),
        }
    }

    /// The numbers of a row's values.
    #[inline]
    pub(crate) fn values(&self, row: u32) -> &[u32] {
        match &self.of_row {
            OfRow::AtMostOne(values) if values[row as usize] == BLANK => &[],
            OfRow::AtMostOne(values) => std::slice::from_ref(&values[row as usize]),
            OfRow::Several(values) => values.row(row as usize),
        }
    }

    /// The form of a value, unless it is the target's and these cells are not.
    #[inline]
    pub(crate) fn form(&self, value: u32) -> Option<&[u32]> {
        let own = value.checked_sub(self.first)? as usize;
        (own < self.forms.len()).then(|| self.forms.row(own))
    }

    /// Asks the memory for what [`form`](Self::form) will read: at step 0 where it is, and at step 1 the form.
    #[inline]
    pub(crate) fn expect(&self, value: u32, step: usize) {
        match value.checked_sub(self.first) {
            Some(own) if step == 0 => prefetch::start(&self.forms, own),
            Some(own) => self
                .forms
                .span(own as usize)
                .step_by(16)
                .take(4)
                .for_each(|at| prefetch::item(self.forms.items(), at)),
            None => {}
        }
    }
}

impl OfRow {
    /// From `(row, value)` by rising row.
    fn new(rows: usize, mut entries: Vec<(u32, u32)>) -> Self {
        if entries.windows(2).any(|two| two[0].0 == two[1].0) {
            entries.sort_unstable();
            entries.dedup();
            return Self::Several(Rows::group(rows, entries.iter().copied()));
        }
        let mut values = vec![BLANK; rows];
        entries.into_iter().for_each(|(row, value)| values[row as usize] = value);
        Self::AtMostOne(values)
    }
}

/// A hash of an item as it was written.
fn spelling(item: &Item<'_>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for value in item {
        match value {
            None => 0u8.hash(&mut hasher),
            Some(Value::Text(text)) => text.hash(&mut hasher),
            Some(Value::Whole(whole)) => whole.hash(&mut hasher),
            Some(Value::Number(number)) => number.to_bits().hash(&mut hasher),
            Some(Value::Date(date)) => date.hash(&mut hasher),
        }
    }
    hasher.finish()
}
