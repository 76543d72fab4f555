//! Scores some queries against some keys. The sums stay in registers, and only those that beat their
//! query's bar are ever stored.

use rten_simd::ops::{BitOps, FloatOps, MaskOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::Best;
use crate::{Matrix, Rows, SparseMatrix, parallel};

/// Keys that are scored at once, each against two vectors of queries. That fills 12 of 16 registers.
const KEYS: usize = 6;
/// The queries in two of the widest vectors.
const MOST_LANES: usize = 32;
/// A tile's queries are read again for every few keys, so they should stay in the second-level cache.
const VALUES_PER_TILE: usize = 1 << 15;
const MOST_QUERIES_PER_TILE: usize = 256;
/// Columns between two checks of whether some keys are already too far from some queries.
const STRIDE: usize = 48;
const CACHE_LINE: usize = 64;

/// For each of a few keys, two vectors with a lane for each query.
type Block<I> = [[<I as Isa>::F32; 2]; KEYS];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Product,
    /// Its score is minus its square, summed from differences so that nothing cancels.
    Distance,
}

impl Measure {
    pub(super) fn value(self, score: f32) -> f32 {
        if self == Self::Product { score } else { score.abs().sqrt() }
    }
}

/// A row of the queries, and the best keys that it has met.
pub(super) struct Query<'a> {
    pub(super) row: u32,
    pub(super) best: &'a mut Best,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Scorer<'a> {
    pub(super) measure: Measure,
    pub(super) queries: &'a Matrix,
    pub(super) keys: &'a Matrix,
    /// Further columns of the queries and of the keys.
    pub(super) sparse: Option<(&'a SparseMatrix, &'a SparseMatrix)>,
}

impl Scorer<'_> {
    /// Offers the keys, in their order, to each query. `again` says that a query may have met some of them
    /// before. A pair's score does not depend on what else is scanned.
    pub(super) fn scan(&self, queries: &mut [Query], keys: &[u32], again: bool) {
        let fitting = (VALUES_PER_TILE / self.keys.cols().max(1)).clamp(1, MOST_QUERIES_PER_TILE);
        parallel::for_each(queries.chunks_mut(fitting.next_multiple_of(MOST_LANES)), |queries| {
            Tile { scorer: self, queries, keys, again }.dispatch();
        });
    }
}

struct Tile<'a, 'b> {
    scorer: &'a Scorer<'a>,
    queries: &'a mut [Query<'b>],
    keys: &'a [u32],
    again: bool,
}

impl SimdOp for Tile<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (Self { scorer, queries, keys, again }, ops) = (self, isa.f32());
        let (lanes, depth) = (2 * ops.len(), scorer.keys.cols());
        let mut panels = Panels::new(scorer, queries, lanes);
        for keys in keys.chunks(KEYS) {
            let mut rows = [&[][..]; KEYS];
            for (at, row) in rows.iter_mut().enumerate() {
                *row = scorer.keys.row(keys[at.min(keys.len() - 1)] as usize);
            }
            if let Some((_, sparse)) = scorer.sparse {
                panels.multiply_sparse(sparse, keys);
            }
            for (first, queries) in (0..).step_by(lanes).zip(queries.chunks_mut(lanes)) {
                let mut scores = [[ops.zero(); 2]; KEYS];
                if scorer.sparse.is_some() {
                    for (at, scores) in scores.iter_mut().enumerate() {
                        *scores = ops.load_many(&panels.sparse_products.row(at)[first..]);
                    }
                }
                let panel = &panels.values[panels.padding + first * depth..][..lanes * depth];
                let bars = &mut panels.bars[first..][..lanes];
                let found = match scorer.measure {
                    Measure::Product => products(isa, scores, panel, rows, ops.load_many(bars)),
                    Measure::Distance => distances(isa, panel, rows, ops.load_many(bars)),
                };
                let Some(scores) = found else { continue };
                let (mut stored, mut winners) = ([[0.0; MOST_LANES]; KEYS], [0; KEYS]);
                for at in 0..KEYS {
                    ops.store(scores[at][0], &mut stored[at]);
                    ops.store(scores[at][1], &mut stored[at][ops.len()..]);
                    for lane in 0..lanes {
                        winners[at] |= u32::from(stored[at][lane] > bars[lane]) << lane;
                    }
                }
                offer(queries, bars, keys, (&stored, winners), again);
            }
        }
    }
}

/// The products of a panel of queries with the rows of some keys, added to `start`, unless none beats its bar.
#[inline(always)]
fn products<I: Isa>(
    isa: I,
    start: Block<I>,
    panel: &[f32],
    rows: [&[f32]; KEYS],
    bars: [I::F32; 2],
) -> Option<Block<I>> {
    let sums = add_columns::<I, false>(isa, start, panel, rows);
    if all_at_most(isa, sums, [bars; KEYS]) { None } else { Some(sums) }
}

/// Minus their squared distances likewise. These only fall, so most are given up early.
#[inline(always)]
fn distances<I: Isa>(isa: I, panel: &[f32], mut rows: [&[f32]; KEYS], bars: [I::F32; 2]) -> Option<Block<I>> {
    let ops = isa.f32();
    let (mut sums, reach) = ([[ops.zero(); 2]; KEYS], [ops.neg(bars[0]), ops.neg(bars[1])]);
    for columns in panel.chunks(STRIDE * 2 * ops.len()) {
        sums = add_columns::<I, true>(isa, sums, columns, rows);
        if all_at_most(isa, [reach; KEYS], sums) {
            return None;
        }
        for row in &mut rows {
            *row = &row[STRIDE.min(row.len())..];
        }
    }
    for sum in sums.as_flattened_mut() {
        *sum = ops.neg(*sum);
    }
    Some(sums)
}

#[inline(always)]
fn add_columns<I: Isa, const DISTANCE: bool>(
    isa: I,
    mut sums: Block<I>,
    panel: &[f32],
    rows: [&[f32]; KEYS],
) -> Block<I> {
    let ops = isa.f32();
    let [a, b, c, d, e, f] = rows;
    let keys = a.iter().zip(b).zip(c).zip(d).zip(e).zip(f);
    for (column, (((((a, b), c), d), e), f)) in panel.chunks_exact(2 * ops.len()).zip(keys) {
        let queries: [I::F32; 2] = ops.load_many(column);
        for (sums, &value) in sums.iter_mut().zip([a, b, c, d, e, f]) {
            let key = ops.splat(value);
            for half in 0..2 {
                let gap = ops.sub(queries[half], key);
                let (left, right) = if DISTANCE { (gap, gap) } else { (queries[half], key) };
                sums[half] = ops.mul_add(left, right, sums[half]);
            }
        }
    }
    sums
}

#[inline(always)]
fn all_at_most<I: Isa>(isa: I, low: Block<I>, high: Block<I>) -> bool {
    let (ops, masks) = (isa.f32(), isa.m32());
    let mut holds = ops.le(low[0][0], high[0][0]);
    for at in 1..2 * KEYS {
        holds = masks.and(holds, ops.le(low[at / 2][at % 2], high[at / 2][at % 2]));
    }
    masks.all(holds)
}

/// Offers each key to the queries whose bit is set among its winners, and raises their bars.
#[inline(never)]
fn offer(
    queries: &mut [Query],
    bars: &mut [f32],
    keys: &[u32],
    (scores, winners): (&[[f32; MOST_LANES]; KEYS], [u32; KEYS]),
    again: bool,
) {
    for (two, winners) in winners.as_chunks::<2>().0.iter().enumerate() {
        let mut winners = u64::from(winners[0]) | u64::from(winners[1]) << MOST_LANES;
        while winners != 0 {
            let bit = winners.trailing_zeros() as usize;
            winners &= winners - 1;
            let (at, lane) = (2 * two + bit / MOST_LANES, bit % MOST_LANES);
            let (Some(&key), best) = (keys.get(at), &mut *queries[lane].best) else { return };
            if !(again && best.items().iter().any(|item| item.0 == key)) {
                best.offer(key, scores[at][lane]);
                bars[lane] = best.bar();
            }
        }
    }
}

/// A tile's queries on their side: in each panel, a column's values lie together, one in each lane.
struct Panels {
    values: Vec<f32>,
    /// The values start here, so that no load straddles two cache lines.
    padding: usize,
    /// Lanes without a query have a bar that nothing beats.
    bars: Vec<f32>,
    /// For each sparse column, the `(query, value)` that it has.
    holders: Rows<(u32, f32)>,
    /// A row for each of the current keys, and a column for each lane.
    sparse_products: Matrix,
}

impl Panels {
    #[inline(never)]
    fn new(scorer: &Scorer, queries: &[Query], lanes: usize) -> Self {
        let (width, depth) = (queries.len().next_multiple_of(lanes), scorer.keys.cols());
        let mut values = vec![0.0f32; width * depth + MOST_LANES];
        let padding = values.as_ptr().align_offset(CACHE_LINE).min(MOST_LANES);
        let mut bars = vec![f32::INFINITY; width];
        for (at, query) in queries.iter().enumerate() {
            bars[at] = query.best.bar();
            let panel = &mut values[padding + (at - at % lanes) * depth..];
            for (column, &value) in panel.chunks_exact_mut(lanes).zip(scorer.queries.row(query.row as usize))
            {
                column[at % lanes] = value;
            }
        }
        let holders = scorer.sparse.map_or_else(Rows::default, |(sparse, _)| {
            let mut own = Rows::default();
            queries.iter().for_each(|query| own.push(sparse.row(query.row as usize).iter().copied()));
            own.transposed(sparse.cols())
        });
        Self { values, padding, bars, holders, sparse_products: Matrix::zeros(KEYS, width) }
    }

    #[inline(never)]
    fn multiply_sparse(&mut self, sparse: &SparseMatrix, keys: &[u32]) {
        self.sparse_products.values_mut().fill(0.0);
        for (at, &key) in keys.iter().enumerate() {
            let products = self.sparse_products.row_mut(at);
            for &(col, value) in sparse.row(key as usize) {
                for &(query, own) in self.holders.row(col as usize) {
                    products[query as usize] += own * value;
                }
            }
        }
    }
}
