//! A start from the relaxed problem, in which each row is shared out among all its possible partners.
//!
//! Swaps cannot find a hidden correspondence of two large matrices, since the first right pairs earn
//! nothing. Shares can, since they add up weak signs from all pairs.

use graphmate_graph::{Cancelled, Matrix, Observer, Progress, Rows};
use graphmate_linalg::random::rng;
use graphmate_linalg::simd::{add_scaled, dot, vectorized};
use graphmate_linalg::{Best, elementwise, max_weight_matching};
use rand::RngExt;

use super::reduced::{Reduced, completed};

const STEPS: usize = 40;
const LAST_SHARPNESS: f32 = 20.0;
/// A step is at least this share of the way, so that the shares go on sharpening.
const LEAST_LENGTH: f32 = 0.1;
const BALANCING_SWEEPS: usize = 10;
/// Keeps every share a normal number, which is far quicker to multiply.
const LEAST_EXPONENT: f32 = -30.0;
/// The partners of each row that the rounding chooses among.
const PARTNERS: usize = 16;

/// Climbs by conditional gradient steps towards ever sharper shares, and rounds them.
pub(super) fn permutation(
    problem: &Reduced,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<u32>, Cancelled> {
    let (size, mut random) = (problem.size, rng(seed, 0));
    if size < 2 {
        return Ok(vec![0; size]);
    }
    let layers = Vec::from_iter((0..problem.layers[0].cols()).step_by(problem.stride).map(|left| {
        problem.layers.each_ref().map(|all| Matrix::from_fn(size, size, |row, col| all.row(row)[left + col]))
    }));
    // Even shares would stay even if all rows had the same sum.
    let mut shares = Matrix::from_fn(size, size, |_, _| random.random_range(0.99..1.01) / size as f32);
    let mut slopes = gradient(&layers, &problem.linear, &shares);
    let mut prices = vec![0.0; size];
    for step in 0..STEPS {
        Progress::new("relaxing", step, STEPS).report(observer)?;
        let sharpness = LAST_SHARPNESS.powf(step as f32 / STEPS as f32);
        let mut towards = favored(&slopes, sharpness, &mut prices);
        let mut change = gradient(&layers, &problem.linear, &towards);
        add_scaled(towards.values_mut(), -1.0, shares.values());
        add_scaled(change.values_mut(), -1.0, slopes.values());
        let [rise, bend] = [&slopes, &change].map(|matrix| dot(matrix.values(), towards.values()));
        let length = if bend < 0.0 { (rise / -bend).clamp(LEAST_LENGTH, 1.0) } else { 1.0 };
        add_scaled(shares.values_mut(), length, towards.values());
        add_scaled(slopes.values_mut(), length, change.values());
    }
    let leading = Rows::build_with(
        size,
        || Best::new(PARTNERS),
        |best, row, kept| {
            best.clear();
            (0..).zip(shares.row(row)).for_each(|(partner, &share)| best.offer(partner, share));
            kept.extend_from_slice(best.items());
        },
    );
    Ok(completed(&max_weight_matching(&leading, size)))
}

/// What each pair would earn, given the shares of the others.
fn gradient(layers: &[[Matrix; 2]], linear: &Matrix, shares: &Matrix) -> Matrix {
    let mut sum = linear.clone();
    for [a, b] in layers {
        add_scaled(sum.values_mut(), 1.0, a.times_transposed(&b.times_transposed(shares)).values());
    }
    sum
}

/// Shares that grow exponentially with the slopes, which are measured in standard deviations. Each row
/// and column sums to about 1. The columns' `prices` carry that balance from one call to the next.
fn favored(slopes: &Matrix, sharpness: f32, prices: &mut [f32]) -> Matrix {
    let (size, mut shares) = (slopes.rows(), slopes.clone());
    let ones = vec![1.0; size];
    shares.update_rows(|_, row| add_scaled(row, -dot(row, &ones) / size as f32, &ones));
    let sums = column_sums(&shares);
    shares.update_rows(|_, row| add_scaled(row, -1.0 / size as f32, &sums));
    let spread = dot(shares.values(), shares.values()).sqrt() / size as f32;
    let scale = sharpness / spread.max(1e-20);
    shares.update_rows(|_, row| {
        row.iter_mut().zip(&*prices).for_each(|(value, price)| *value = scale * *value - sharpness * price);
        let highest = row.iter().fold(f32::MIN, |highest, &value| highest.max(value));
        row.iter_mut().for_each(|value| *value = (*value - highest).max(LEAST_EXPONENT));
        elementwise::exp(row);
    });
    let mut factors = ones;
    for _ in 0..BALANCING_SWEEPS {
        let mut sums = vec![0.0; size];
        vectorized(
            #[inline(always)]
            || {
                for row in shares.values().chunks(size) {
                    add_scaled(&mut sums, 1.0 / dot(row, &factors), row);
                }
            },
        );
        factors.iter_mut().zip(sums).for_each(|(factor, sum)| *factor = (1.0 / sum).clamp(1e-8, 1e8));
    }
    prices.iter_mut().zip(&factors).for_each(|(price, factor)| *price -= factor.ln() / sharpness);
    shares.update_rows(|_, row| {
        let scale = 1.0 / dot(row, &factors);
        row.iter_mut()
            .zip(&factors)
            .for_each(|(share, factor)| *share = (*share * factor * scale).max(1e-12));
    });
    shares
}

fn column_sums(matrix: &Matrix) -> Vec<f32> {
    let mut sums = vec![0.0; matrix.cols()];
    matrix.values().chunks(matrix.cols()).for_each(|row| add_scaled(&mut sums, 1.0, row));
    sums
}
