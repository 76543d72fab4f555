//! Weighted sums and dot products of rows whose columns are cut into one equal part a head.
//!
//! Loops over a handful of values are fast only if their length is known at compile time. So GAT's usual
//! row, eight heads of eight, is taken whole. Any other is read in panels of eight values. A panel may reach
//! past the end of its head; the surplus lanes are ignored.

use std::array::from_fn;

use graphmate_linalg::{Matrix, simd};

const LANES: usize = 8;
const USUAL_HEADS: usize = 8;
const USUAL_COLS: usize = USUAL_HEADS * LANES;

/// Sums into each output row, head by head, `shares[i] * values[j]` for the `[i, j]` listed for it.
pub(super) fn add_weighted<List: IntoIterator<Item = [usize; 2]>>(
    (output, accumulate): (&mut Matrix, bool),
    shares: &Matrix,
    values: &Matrix,
    terms: impl Fn(usize) -> List + Sync,
) {
    let (heads, cols, shares, values) = (shares.cols(), values.cols(), shares.values(), values.values());
    if (heads, cols) == (USUAL_HEADS, USUAL_COLS) {
        let (shares, values) = (shares.as_chunks::<USUAL_HEADS>().0, values.as_chunks::<USUAL_COLS>().0);
        return update_arrays(
            output,
            #[inline(always)]
            move |index, sums: &mut [f32; USUAL_COLS]| {
                let mut total = if accumulate { *sums } else { [0.0; USUAL_COLS] };
                for [i, j] in terms(index) {
                    let (shares, values) = (&shares[i], &values[j]);
                    for col in 0..USUAL_COLS {
                        total[col] += shares[col / LANES] * values[col];
                    }
                }
                *sums = total;
            },
        );
    }
    let width = cols / heads;
    // Each panel's head, its first column, and the columns from there to the head's end.
    let parts: Vec<[usize; 3]> = (0..heads)
        .flat_map(|head| (0..width).step_by(LANES).map(move |at| [head, head * width + at, width - at]))
        .collect();
    output.update_rows(
        #[inline(always)]
        |index, row| {
            for &[head, start, rest] in &parts {
                let mut total = [0.0; LANES];
                for [i, j] in terms(index) {
                    let share = shares[i * heads + head];
                    let panel = simd::panel::<LANES>(&values[j * cols + start..]);
                    total = from_fn(|lane| total[lane] + share * panel[lane]);
                }
                for (sum, total) in row[start..][..rest.min(LANES)].iter_mut().zip(total) {
                    *sum = if accumulate { *sum } else { 0.0 } + total;
                }
            }
        },
    );
}

/// Sums into each output row, head by head, the dot products of the two rows that `rows` names for it.
pub(super) fn add_dots(
    (output, accumulate): (&mut Matrix, bool),
    [a, b]: [&Matrix; 2],
    rows: impl Fn(usize) -> [usize; 2] + Sync,
) {
    let (heads, cols, a, b) = (output.cols(), a.cols(), a.values(), b.values());
    if (heads, cols) == (USUAL_HEADS, USUAL_COLS) {
        let (a, b) = (a.as_chunks::<USUAL_COLS>().0, b.as_chunks::<USUAL_COLS>().0);
        return update_arrays(
            output,
            #[inline(always)]
            move |index, sums: &mut [f32; USUAL_HEADS]| {
                let [i, j] = rows(index);
                let (a, b, mut products) = (&a[i], &b[j], [0.0; USUAL_COLS]);
                for col in 0..USUAL_COLS {
                    products[col] = a[col] * b[col];
                }
                let dots = halved::<8>(&halved::<16>(&halved::<32>(&products)));
                let before = if accumulate { *sums } else { [0.0; USUAL_HEADS] };
                *sums = from_fn(|head| before[head] + dots[head]);
            },
        );
    }
    let width = cols / heads;
    output.update_rows(
        #[inline(always)]
        move |index, row| {
            let [i, j] = rows(index);
            for (head, sum) in row.iter_mut().enumerate() {
                let (a, b) = (&a[i * cols + head * width..][..width], &b[j * cols + head * width..][..width]);
                *sum = if accumulate { *sum } else { 0.0 } + simd::dot(a, b);
            }
        },
    );
}

/// [`Matrix::update_rows`] for rows of `N` values.
#[inline(always)]
fn update_arrays<const N: usize>(matrix: &mut Matrix, change: impl Fn(usize, &mut [f32; N]) + Sync) {
    matrix.update_rows(
        #[inline(always)]
        move |index, row| change(index, row.try_into().expect("a row has N values")),
    );
}

/// The sums of neighbouring values.
#[inline(always)]
fn halved<const HALF: usize>(values: &[f32]) -> [f32; HALF] {
    let mut sums = [0.0; HALF];
    for at in 0..HALF {
        sums[at] = values[2 * at] + values[2 * at + 1];
    }
    sums
}
