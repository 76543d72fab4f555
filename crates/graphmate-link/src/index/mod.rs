//! Finding the few target rows that are worth comparing with a row, in a time that does not grow with the table.

mod parts;
mod postings;

use std::sync::{Arc, OnceLock};

use graphmate_linalg::random::hash;
use graphmate_linalg::{Best, NodeMap, parallel};

use self::parts::Parts;
use self::postings::{List, Postings};
use crate::cells::Cells;
use crate::column::Column;

/// A set of columns is a key if about so few rows agree in all of them.
const BLOCK: f32 = 20.0;
/// Each key costs a look-up for each row.
const MOST_KEYS: usize = 24;
/// A longer list of equal values is not read, unless there is no other.
const LONGEST_BLOCK: usize = 64;

pub(crate) const TRIAL_STEP: usize = 16;

/// How far to search.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// Among the rows that are equal in a few columns.
    Values,
    /// Also among those that share rare parts of values, which takes many times as long.
    Parts,
    /// As `Parts`, among one row in [`TRIAL_STEP`], to see whether that is worth it.
    Trial,
}

pub(crate) struct Index {
    rows: usize,
    /// The columns that may find pairs.
    searched: Vec<usize>,
    by_values: Vec<(Vec<usize>, Postings)>,
    /// Of all rows, and of a few. Each is made on first use.
    by_parts: [OnceLock<Parts>; 2],
}

/// Space for searching, to be kept between searches.
pub(crate) struct Search<'a> {
    index: &'a Index,
    columns: &'a [Column],
    by_parts: Option<&'a Parts>,
    votes: NodeMap<f32>,
    best: Best,
    keys: Vec<u32>,
    lists: Vec<(List<'a>, f32)>,
}

impl Index {
    pub(crate) fn new(columns: &[Column], mut searched: Vec<usize>, rows: usize) -> Self {
        searched.retain(|&at| columns[at].collision > 0.0);
        searched.sort_by(|&a, &b| columns[a].collision.total_cmp(&columns[b].collision));
        let cells: Vec<_> = columns.iter().map(|column| column.cells.clone()).collect();
        let by_values = parallel::map(key_sets(columns, &searched, rows), |set| {
            let postings = Postings::new(0..rows as u32, rows, usize::MAX, |row, keys| {
                value_keys(columns, &set, &cells, row, keys)
            });
            (set, postings)
        });
        Self { rows, searched, by_values, by_parts: Default::default() }
    }

    /// Makes searches for at most `count` rows at a time, one for each thread.
    pub(crate) fn searches<'a>(
        &'a self,
        columns: &'a [Column],
        reach: Reach,
        count: usize,
    ) -> impl Fn() -> Search<'a> + Sync {
        let parts = |at: usize, step: usize| {
            self.by_parts[at].get_or_init(|| Parts::new(columns, &self.searched, self.rows, step))
        };
        let by_parts = match reach {
            Reach::Values => None,
            Reach::Parts => Some(parts(0, 1)),
            Reach::Trial => Some(parts(1, TRIAL_STEP)),
        };
        move || Search {
            index: self,
            columns,
            by_parts,
            votes: NodeMap::default(),
            best: Best::new(count),
            keys: Vec::new(),
            lists: Vec::new(),
        }
    }
}

impl Search<'_> {
    /// The `allowed` targets that have most in common with a row of `cells`, each with its votes, the best first.
    pub(crate) fn likest(
        &mut self,
        cells: &[Arc<Cells>],
        row: u32,
        allowed: impl Fn(u32) -> bool,
    ) -> &[(u32, f32)] {
        self.list_equals(cells, row);
        if let Some(parts) = self.by_parts {
            parts.add_lists(self.columns, cells, row, &mut self.keys, &mut self.lists);
        }
        self.votes.reset(self.lists.iter().map(|list| list.0.len()).sum(), self.index.rows);
        for &(list, vote) in &self.lists {
            self.votes.update(list.rows().map(|target| (target, vote)), |vote, sum| *sum += vote);
        }
        self.best.clear();
        for (target, votes) in self.votes.iter() {
            // Ties must not follow the order of the rows.
            let votes = votes
                + 1e-3 * (target.wrapping_add(row << 7).wrapping_mul(0x9e37_79b1) as f32 / u32::MAX as f32);
            let votes = votes * self.by_parts.map_or(1.0, |parts| parts.scale(target));
            if votes > self.best.bar() && allowed(target) {
                self.best.offer(target, votes);
            }
        }
        self.best.items()
    }

    /// Lists the rows that are equal to a row in each set of columns, with a vote for each list.
    fn list_equals(&mut self, cells: &[Arc<Cells>], row: u32) {
        let sets = &self.index.by_values;
        let mut ends = [0; MOST_KEYS];
        self.keys.clear();
        for ((set, postings), end) in sets.iter().zip(&mut ends) {
            let start = self.keys.len();
            value_keys(self.columns, set, cells, row, &mut self.keys);
            self.keys[start..].iter().for_each(|&key| postings.expect(key));
            *end = self.keys.len();
        }
        self.lists.clear();
        for (at, (_, postings)) in sets.iter().enumerate() {
            let keys = &self.keys[if at == 0 { 0 } else { ends[at - 1] }..ends[at]];
            self.lists.extend(keys.iter().map(|&key| (postings.list(key), 0.0)));
        }
        let shortest = self
            .lists
            .iter()
            .map(|list| list.0)
            .filter(|list| list.len() > LONGEST_BLOCK)
            .min_by_key(|list| list.len());
        self.lists.retain_mut(|(list, vote)| {
            let count = if list.len() <= LONGEST_BLOCK { list.rows().count() } else { 0 };
            *vote = if count > 0 { (self.index.rows as f32 / count as f32).ln_1p() } else { 0.0 };
            count > 0
        });
        if let Some(list) = shortest.filter(|_| self.lists.is_empty()) {
            self.lists.push((list.window(LONGEST_BLOCK, hash(0, row.into())), 1.0));
        }
    }
}

/// Sets of columns in which few rows agree. One alone is brittle, since a common value has a long list, so
/// sets of two follow, and larger ones where those are too weak. `searched` has the most telling first.
fn key_sets(columns: &[Column], searched: &[usize], rows: usize) -> Vec<Vec<usize>> {
    let is_key =
        |set: &[usize]| set.iter().map(|&at| columns[at].collision).product::<f32>() * rows as f32 <= BLOCK;
    let mut sets: Vec<Vec<usize>> = searched.iter().map(|&at| vec![at]).filter(|set| is_key(set)).collect();
    sets.truncate(MOST_KEYS / 2);
    for (place, &second) in searched.iter().enumerate() {
        for &first in &searched[..place] {
            let mut set = vec![first, second];
            let mut further =
                searched[place + 1..].iter().chain(&searched[..place]).filter(|&&at| at != first);
            while let Some(&next) = further.next().filter(|_| !is_key(&set)) {
                set.push(next);
            }
            set.sort_unstable();
            if sets.len() < MOST_KEYS && !sets.contains(&set) {
                sets.push(set);
            }
        }
    }
    if sets.is_empty() && !searched.is_empty() {
        sets.push(searched.to_vec());
    }
    sets
}

#[inline]
fn value_keys(columns: &[Column], set: &[usize], cells: &[Arc<Cells>], row: u32, keys: &mut Vec<u32>) {
    let known =
        |at: usize| cells[at].values(row).iter().copied().filter(move |&value| columns[at].has(value));
    match *set {
        [only] => keys.extend(known(only)),
        _ => {
            let mix = |key: u64, &at: &usize| {
                Some((key.rotate_left(29) ^ u64::from(known(at).next()?)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
            };
            keys.extend(set.iter().try_fold(1, mix).map(|key| (key >> 32) as u32));
        }
    }
}
