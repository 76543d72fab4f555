//! Exact sparse assignment by shortest augmenting paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Rows;

const FREE: u32 = u32::MAX;
/// Weights become integers up to this, so that ties are exact and the search always ends.
const RESOLUTION: f64 = (1u64 << 40) as f64;

/// The one-to-one matching of rows to columns with the largest total weight, as each row's column.
///
/// `weights` lists each row's `(column, weight)`, with columns below `cols`. Any row may stay
/// unmatched, so entries that are not positive are never used. The total is exact to one
/// part in 2⁴⁰ of the largest weight for each row. A row whose best column is free costs its length;
/// a contested one costs a search of the rows that it displaces.
///
/// # Panics
/// If a weight is NaN or +∞, with which no total is the largest.
///
/// ```
/// use graphmate_linalg::{Rows, max_weight_matching};
///
/// let mut weights = Rows::default();
/// weights.push([(0, 0.9), (1, 0.8)]);
/// weights.push([(0, 0.7)]);
/// assert_eq!(max_weight_matching(&weights, 2), [Some(1), Some(0)]);
/// ```
pub fn max_weight_matching(weights: &Rows<(u32, f32)>, cols: usize) -> Vec<Option<u32>> {
    let all = weights.items().iter().map(|entry| entry.1);
    assert!(all.clone().all(|weight| weight < f32::INFINITY), "a weight is NaN or infinite");
    let mut solver = Solver {
        weights,
        scale: RESOLUTION / f64::from(all.fold(f32::MIN_POSITIVE, f32::max)),
        columns: vec![Column { price: 0, loss: i64::MAX, owner: FREE, reached_from: FREE }; cols],
        profit: vec![0; weights.len()],
        choice: vec![FREE; weights.len()],
        reached: Vec::new(),
        queue: BinaryHeap::new(),
    };
    (0..weights.len() as u32).for_each(|row| solver.add_row(row));
    solver.choice.iter().map(|&col| (col != FREE).then_some(col)).collect()
}

#[derive(Clone, Copy)]
struct Column {
    price: i64,
    /// The least loss at which the current search can hand this column to another row.
    loss: i64,
    owner: u32,
    reached_from: u32,
}

struct Solver<'a> {
    weights: &'a Rows<(u32, f32)>,
    scale: f64,
    columns: Vec<Column>,
    /// A row's weight less its column's price. It is never negative, since the row could stay unmatched.
    profit: Vec<i64>,
    choice: Vec<u32>,
    reached: Vec<u32>,
    queue: BinaryHeap<Reverse<(i64, u32)>>,
}

/// The cheapest end of a chain of displacements: `row` moves to a free column or, with `FREE`, to none.
struct Exit {
    loss: i64,
    row: u32,
    col: u32,
}

impl Solver<'_> {
    fn add_row(&mut self, start: u32) {
        let mut exit = Exit { loss: 0, row: start, col: FREE };
        self.relax(start, 0, &mut exit);
        while let Some(Reverse((loss, col))) = self.queue.pop().filter(|next| next.0.0 < exit.loss) {
            let column = self.columns[col as usize];
            if loss == column.loss {
                self.relax(column.owner, loss + self.profit[column.owner as usize], &mut exit);
            }
        }
        self.queue.clear();

        self.profit[start as usize] = -exit.loss;
        for col in self.reached.drain(..) {
            let column = &mut self.columns[col as usize];
            let rise = (exit.loss - column.loss).max(0);
            column.price += rise;
            column.loss = i64::MAX;
            self.profit[column.owner as usize] -= rise;
        }
        let Exit { mut row, mut col, .. } = exit;
        loop {
            if col != FREE {
                self.columns[col as usize].owner = row;
            }
            col = std::mem::replace(&mut self.choice[row as usize], col);
            if row == start {
                return;
            }
            row = self.columns[col as usize].reached_from;
        }
    }

    /// Looks at where `row` could go, given the loss of leaving it unmatched.
    fn relax(&mut self, row: u32, unmatched: i64, exit: &mut Exit) {
        if unmatched < exit.loss {
            *exit = Exit { loss: unmatched, row, col: FREE };
        }
        for &(col, weight) in self.weights.row(row as usize) {
            if weight <= 0.0 {
                continue;
            }
            let column = &mut self.columns[col as usize];
            let loss = unmatched + column.price - ((f64::from(weight) * self.scale) as i64).max(1);
            if loss >= exit.loss || loss >= column.loss {
                continue;
            }
            if column.owner == FREE {
                *exit = Exit { loss, row, col };
            } else {
                if column.loss == i64::MAX {
                    self.reached.push(col);
                }
                (column.loss, column.reached_from) = (loss, row);
                self.queue.push(Reverse((loss, col)));
            }
        }
    }
}
