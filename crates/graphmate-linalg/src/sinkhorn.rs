//! Sparse, partial Sinkhorn balancing.

use std::ops::Range;

use crate::{Rows, elementwise, parallel};

/// Entries this many nats under their row's and column's best count as that far under.
const DEPTH: f32 = 40.0;
/// The least weight of staying unmatched. It keeps every scale finite in `f32`.
const LEAST_FREE: f32 = 1e-15;
const ENTRIES_PER_PART: usize = 1 << 14;
const COLUMNS_PER_TASK: usize = 1 << 14;
const MAX_PARTS: usize = 16;

/// Turns the scores of candidate pairs into the probabilities of a partial matching, whose rows and
/// columns sum to at most 1. A score is the log odds of a pair against leaving both ends unmatched.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sinkhorn {
    /// How often rows and columns are rescaled.
    pub sweeps: usize,
    /// From 0 to under 1: how much of its own claim a pair is spared when it pays for its row and
    /// column. At 0 this is Sinkhorn's method. Towards 1 it becomes belief propagation, which is surer
    /// of clear winners and exact where the candidates form no cycle.
    pub sharpness: f32,
}

impl Sinkhorn {
    /// Replaces each `(column, score)` by `(column, probability)`, in O(sweeps × entries).
    ///
    /// `prices` has a log price for each column. Start them at 0, and pass them again with similar
    /// scores to go on from where the last call ended. The result is the log price of each row.
    ///
    /// ```
    /// use graphmate_linalg::{Rows, Sinkhorn};
    ///
    /// // Two rows want one column equally, and far more than they want to stay unmatched.
    /// let mut table = Rows::default();
    /// table.push([(0, 20.0)]);
    /// table.push([(0, 20.0)]);
    /// Sinkhorn { sweeps: 50, sharpness: 0.0 }.balance(&mut table, &mut [0.0]);
    /// assert!((table.row(0)[0].1 - 0.5).abs() < 1e-3);
    /// ```
    pub fn balance(&self, table: &mut Rows<(u32, f32)>, prices: &mut [f32]) -> Vec<f32> {
        self.balance_up_to(1.0, table, prices)
    }

    /// As [`balance`](Self::balance), where each column may sum to `capacity`, which is at least 1 and may be infinite.
    ///
    /// ```
    /// use graphmate_linalg::{Rows, Sinkhorn};
    ///
    /// // Four rows want one column, which has room for two.
    /// let mut table = Rows::build(4, |_, row| row.push((0, 20.0)));
    /// Sinkhorn { sweeps: 50, sharpness: 0.0 }.balance_up_to(2.0, &mut table, &mut [0.0]);
    /// assert!((table.row(0)[0].1 - 0.5).abs() < 1e-3);
    ///
    /// // Without a limit, each row keeps its own odds, here 3 to 1.
    /// let mut table = Rows::build(4, |_, row| row.push((0, 3f32.ln())));
    /// Sinkhorn { sweeps: 5, sharpness: 0.9 }.balance_up_to(f32::INFINITY, &mut table, &mut [0.0]);
    /// assert!((table.row(0)[0].1 - 0.75).abs() < 1e-3);
    /// ```
    pub fn balance_up_to(&self, capacity: f32, table: &mut Rows<(u32, f32)>, prices: &mut [f32]) -> Vec<f32> {
        let parts = Part::cut(table, prices.len());
        self.balance_parts(parts, capacity.recip(), table, prices)
    }

    /// As [`balance`](Self::balance), where rows and columns stand for classes of equal members, of these `sizes`.
    /// A score is the log odds that a member of the smaller class has its partner in the larger one, and it becomes
    /// the probability of that.
    ///
    /// ```
    /// use graphmate_linalg::{Rows, Sinkhorn};
    ///
    /// // Two rows of three members each want a column of two.
    /// let mut table = Rows::build(2, |_, row| row.push((0, 20.0)));
    /// Sinkhorn { sweeps: 50, sharpness: 0.0 }.balance_classes([&[3, 3], &[2]], &mut table, &mut [0.0]);
    /// assert!((table.row(0)[0].1 - 0.5).abs() < 1e-3);
    /// ```
    pub fn balance_classes(
        &self,
        sizes: [&[u32]; 2],
        table: &mut Rows<(u32, f32)>,
        prices: &mut [f32],
    ) -> Vec<f32> {
        let mut parts = Part::cut(table, prices.len());
        parts.iter_mut().for_each(|part| part.sizes = Some(sizes));
        self.balance_parts(parts, 1.0, table, prices)
    }

    /// A row takes the share `load` of a column.
    fn balance_parts(
        &self,
        mut parts: Vec<Part>,
        load: f32,
        table: &mut Rows<(u32, f32)>,
        prices: &mut [f32],
    ) -> Vec<f32> {
        let entries = table.items();

        // Moving each row's and column's best score into its price leaves a kernel of at most 1.
        parallel::for_each(&mut parts, |part| part.price_rows(table, prices));
        let mut scales = prices.to_vec();
        gather(&mut parts, prices, f32::max, |_, price| price);
        scales.iter_mut().zip(&*prices).for_each(|(scale, price)| *scale = (price - *scale).max(-DEPTH));
        elementwise::exp(&mut scales);
        let mut free: Vec<f32> = prices.iter().map(|price| (-price).max(LEAST_FREE.ln())).collect();
        elementwise::exp(&mut free);
        parallel::for_each(&mut parts, |part| part.fill_kernel(entries, prices));

        for _ in 0..self.sweeps.max(1) {
            parallel::for_each(&mut parts, |part| part.sweep(entries, &scales, self.sharpness, load));
            gather(&mut parts, &mut scales, |a, b| a + b, |col, sum| (free[col] + load * sum).recip());
        }

        let mut rest = table.items_mut();
        let blocks = parts.iter().map(|part| rest.split_off_mut(..part.span.len()).unwrap_or_default());
        let blocks: Vec<_> = blocks.collect();
        parallel::for_each(parts.iter_mut().zip(blocks), |(part, block)| {
            part.finish(block, &scales, self.sharpness * (1.0 - load))
        });
        elementwise::ln(&mut scales);
        prices.iter_mut().zip(scales).for_each(|(price, scale)| *price = (*price - scale).max(0.0));
        let mut row_prices = vec![0.0; table.len()];
        for row in parts.iter().flat_map(|part| &part.rows) {
            row_prices[row.index as usize] = row.price;
        }
        row_prices
    }
}

/// Sets each column's `result` to `end(column, the parts' values joined in order)`, and resets the parts.
fn gather(
    parts: &mut [Part],
    result: &mut [f32],
    join: impl Fn(f32, f32) -> f32 + Sync,
    end: impl Fn(usize, f32) -> f32 + Sync,
) {
    let mut chunks: Vec<_> = parts.iter_mut().map(|part| part.columns.chunks_mut(COLUMNS_PER_TASK)).collect();
    let task = |block| (block, chunks.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>());
    let tasks = result.chunks_mut(COLUMNS_PER_TASK).map(task).enumerate();
    parallel::for_each(tasks, |(task, (block, shares)): (_, (&mut [f32], _))| {
        block.fill(0.0);
        for share in shares {
            block.iter_mut().zip(share).for_each(|(value, own)| *value = join(*value, std::mem::take(own)));
        }
        (task * COLUMNS_PER_TASK..).zip(block).for_each(|(col, value)| *value = end(col, *value));
    });
}

/// A row that has entries.
struct Row {
    index: u32,
    /// Where it lies within its part.
    span: Range<u32>,
    price: f32,
    /// Its weight of staying unmatched.
    free: f32,
    /// The sum that it was last divided by.
    total: f32,
    /// Where its entries' copies start, unless all are 1.
    copies: Option<u32>,
}

impl Row {
    #[inline]
    fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }

    /// The copies of the entry at each place, given those of its part.
    #[inline(always)]
    fn copies<'a>(&self, of_part: &'a [[f32; 2]]) -> impl Fn(usize) -> [f32; 2] + use<'a> {
        let own = self.copies.map(|start| &of_part[start as usize..]);
        move |at| own.map_or([1.0; 2], |own| own[at])
    }
}

/// A run of rows with its own column sums. The table's shape alone decides the runs, so the number of
/// threads changes no sum.
struct Part<'a> {
    sizes: Option<[&'a [u32]; 2]>,
    /// How often an entry counts in its row and in its column. Each member of the smaller class is taken to
    /// choose among an equal part of the larger.
    copies: Vec<[f32; 2]>,
    indices: Range<usize>,
    span: Range<usize>,
    rows: Vec<Row>,
    kernel: Vec<f32>,
    /// What each entry last offered its column.
    offers: Vec<f32>,
    columns: Vec<f32>,
}

impl Part<'_> {
    fn cut(table: &Rows<(u32, f32)>, cols: usize) -> Vec<Self> {
        let entries = table.items().len();
        let worthwhile = (entries / ENTRIES_PER_PART).min(2.max(entries / (4 * cols.max(1))));
        let count = worthwhile.clamp(1, MAX_PARTS).next_power_of_two();
        let first_row =
            |part: usize| table.offsets().partition_point(|&start| start < part * entries / count);
        let part = |part: usize| {
            let indices = first_row(part)..first_row(part + 1);
            let span = table.offsets()[indices.start]..table.offsets()[indices.end];
            Self {
                sizes: None,
                copies: Vec::new(),
                indices,
                span,
                rows: Vec::new(),
                kernel: Vec::new(),
                offers: Vec::new(),
                columns: Vec::new(),
            }
        };
        (0..count).map(part).collect()
    }

    fn price_rows(&mut self, table: &Rows<(u32, f32)>, prices: &[f32]) {
        self.columns = vec![0.0; prices.len()];
        let mut end = 0;
        for index in self.indices.clone() {
            let row = table.row(index);
            if row.is_empty() {
                continue;
            }
            let price =
                row.iter().fold(0.0, |best: f32, &(col, score)| best.max(score - prices[col as usize]));
            for &(col, score) in row {
                self.columns[col as usize] = self.columns[col as usize].max(score - price);
            }
            let (span, free) = (end..end + row.len() as u32, (-price).exp().max(LEAST_FREE));
            end = span.end;
            self.rows.push(Row { index: index as u32, span, price, free, total: 1.0, copies: None });
        }
    }

    fn fill_kernel(&mut self, entries: &[(u32, f32)], prices: &[f32]) {
        let entries = &entries[self.span.clone()];
        self.kernel.reserve_exact(entries.len());
        for row in &self.rows {
            let net = |&(col, score): &(u32, f32)| (score - row.price - prices[col as usize]).max(-DEPTH);
            self.kernel.extend(entries[row.span()].iter().map(net));
        }
        elementwise::exp(&mut self.kernel);
        self.offers = vec![0.0; entries.len()];
        let Some([of_rows, of_columns]) = self.sizes else { return };
        for row in &mut self.rows {
            let own = of_rows[row.index as usize] as f32;
            let others = entries[row.span()].iter().map(|entry| of_columns[entry.0 as usize] as f32);
            if own > 1.0 || others.clone().any(|other| other > 1.0) {
                row.copies = Some(self.copies.len() as u32);
                for (other, kernel) in others.zip(&mut self.kernel[row.span()]) {
                    let few = own.min(other);
                    self.copies.push([other / few, own / few]);
                    *kernel *= few / own.max(other);
                }
            }
        }
    }

    fn sweep(&mut self, entries: &[(u32, f32)], scales: &[f32], sharpness: f32, load: f32) {
        let entries = &entries[self.span.clone()];
        for row in &mut self.rows {
            let (entries, kernel) = (&entries[row.span()], &self.kernel[row.span()]);
            let offers = &mut self.offers[row.span()];
            let (mut total, copies) = (row.free, row.copies(&self.copies));
            for (at, ((entry, kernel), offer)) in entries.iter().zip(kernel).zip(&mut *offers).enumerate() {
                let scale = scales[entry.0 as usize];
                *offer = kernel * scale / (1.0 - sharpness * load * *offer * scale);
                total += copies(at)[0] * *offer;
            }
            for (at, ((entry, kernel), offer)) in entries.iter().zip(kernel).zip(offers).enumerate() {
                *offer = kernel / (total - sharpness * *offer);
                self.columns[entry.0 as usize] += copies(at)[1] * *offer;
            }
            row.total = total;
        }
    }

    /// The last step balanced the columns, so only rows can still sum to more than 1. The `unpaid` share of a
    /// pair's own claim was spared in its row, and not charged by its column.
    fn finish(&mut self, entries: &mut [(u32, f32)], scales: &[f32], unpaid: f32) {
        for row in &mut self.rows {
            row.price = (row.price + row.total.ln()).max(0.0);
            let (entries, mut total, copies) = (&mut entries[row.span()], 0.0, row.copies(&self.copies));
            for (at, (entry, offer)) in entries.iter_mut().zip(&self.offers[row.span()]).enumerate() {
                let (claim, [in_row, in_column]) = (offer * scales[entry.0 as usize], copies(at));
                let belief = in_row * claim / (1.0 + unpaid * claim);
                (entry.1, total) = (in_column * belief, total + belief);
            }
            if total > 1.0 {
                entries.iter_mut().for_each(|entry| entry.1 /= total);
            }
        }
    }
}
