//! Finding rows by the rare parts of their values, which survive errors in every column.

use std::sync::Arc;

use graphmate_linalg::parallel;
use graphmate_linalg::random::hash;

use super::postings::{List, Postings};
use crate::cells::Cells;
use crate::column::Column;

/// How many entries a search reads.
const VISITS: usize = 2_000;
/// So many of the most telling columns are searched roughly, two at a time.
const ROUGH_COLUMNS: usize = 3;

pub(super) struct Parts {
    /// How many rows are listed.
    size: f32,
    /// For each searched column, the rows that have each part of a value.
    by_part: Vec<(usize, Postings)>,
    /// The rows that are roughly alike in two columns. A near amount or a near day alone is too common to be read.
    by_two: Vec<([usize; 2], Postings)>,
    /// For each row, what its votes are multiplied by. A long text has more parts to be voted for by chance.
    scales: Vec<f32>,
}

impl Parts {
    /// Lists every `step`th row. `searched` has the most telling column first.
    pub(super) fn new(columns: &[Column], searched: &[usize], rows: usize, step: usize) -> Self {
        let (size, cells) =
            (rows.div_ceil(step), columns.iter().map(|column| column.cells.clone()).collect::<Vec<_>>());
        let listed = || (0..rows as u32).step_by(step);
        let by_part = parallel::map(searched, |&at| {
            let buckets = (32 * size).min(1 << 20).max(size);
            (
                at,
                Postings::new(listed(), buckets, VISITS, |row, keys| {
                    part_keys(&columns[at], &cells[at], row, keys)
                }),
            )
        });
        let is_ordered =
            |&at: &usize| cells[at].form(0).is_some_and(|form| columns[at].comparison.region(form).is_some());
        let first = &searched[..searched.len().min(ROUGH_COLUMNS)];
        let twos =
            first.iter().enumerate().flat_map(|(place, &b)| first[..place].iter().map(move |&a| [a, b]));
        let by_two = parallel::map(twos.filter(|two| two.iter().any(is_ordered)), |two| {
            (
                two,
                Postings::new(listed(), size, VISITS, |row, keys| {
                    keys.extend(rough_key(columns, two, &cells, row))
                }),
            )
        });
        let scale = |row: usize| {
            let length = |&at: &usize| Some(cells[at].form(*cells[at].values(row as u32).first()?)?.len());
            (searched.iter().filter_map(length).sum::<usize>().max(1) as f32).sqrt().recip()
        };
        Self { size: size as f32, by_part, by_two, scales: parallel::tabulate(rows, scale) }
    }

    #[inline]
    pub(super) fn scale(&self, row: u32) -> f32 {
        self.scales[row as usize]
    }

    /// Adds the lists of a row of `cells` that give most for their length, each with its vote.
    pub(super) fn add_lists<'a>(
        &'a self,
        columns: &[Column],
        cells: &[Arc<Cells>],
        row: u32,
        keys: &mut Vec<u32>,
        lists: &mut Vec<(List<'a>, f32)>,
    ) {
        let with_rarity =
            |list: List<'a>| (list.len() > 0).then(|| (list, (self.size / list.len() as f32).ln_1p()));
        let first = lists.len();
        for (at, postings) in &self.by_part {
            keys.clear();
            part_keys(&columns[*at], &cells[*at], row, keys);
            keys.iter().for_each(|&key| postings.expect(key));
            let start = lists.len();
            lists.extend(keys.iter().filter_map(|&key| with_rarity(postings.list(key))));
            // The parts of one value say much the same, so together they get no more votes than two unique values.
            let [sum, squares] =
                [1, 2].map(|power| lists[start..].iter().map(|list| list.1.powi(power)).sum::<f32>());
            let share = sum.min(2.0 * self.size.ln_1p()) / squares;
            lists[start..].iter_mut().for_each(|list| list.1 = list.1.powi(2) * share);
        }
        let rough = |(two, postings): &'a ([usize; 2], Postings)| {
            with_rarity(postings.list(rough_key(columns, *two, cells, row)?))
        };
        lists.extend(self.by_two.iter().filter_map(rough));
        // The bits of positive floats rise with them.
        lists[first..].sort_unstable_by_key(|(list, vote)| (list.len() as f32 / vote).to_bits());
        let mut visits = VISITS;
        let is_too_long = |(list, _): &mut (List<'a>, f32)| {
            let fits = list.len() <= visits;
            visits -= if fits { list.len() } else { 0 };
            !fits
        };
        lists.extract_if(first.., is_too_long).for_each(drop);
    }
}

fn rough_key(columns: &[Column], two: [usize; 2], cells: &[Arc<Cells>], row: u32) -> Option<u32> {
    let [a, b] = two.map(|at| {
        columns[at].comparison.rough(columns[at].form(&cells[at], *cells[at].values(row).first()?))
    });
    Some(hash(a?.into(), b?.into()) as u32)
}

fn part_keys(column: &Column, cells: &Cells, row: u32, keys: &mut Vec<u32>) {
    let values = cells.values(row);
    for &value in values {
        column.comparison.keys(column.form(cells, value), keys);
        keys.push(hash(1, value.into()) as u32);
    }
    if values.len() > 1 {
        keys.sort_unstable();
        keys.dedup();
    }
}
