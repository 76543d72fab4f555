//! Vector instructions, chosen at run time.

use rten_simd::{Isa, SimdOp};

/// Runs `work` compiled for the widest vectors that this processor has.
///
/// Only inlined code benefits: mark the closure, and the functions that it calls, `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    Work(work).dispatch()
}

struct Work<F>(F);

impl<R, F: FnOnce() -> R> SimdOp for Work<F> {
    type Output = R;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> R {
        self.0()
    }
}

/// The dot product, summed in an order that does not depend on the processor.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_of(a, b, |x, y| x * y)
}

/// The sum of `term(a[n], b[n])`, in an order that does not depend on the processor.
#[inline(always)]
pub fn sum_of(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    const LANES: usize = 16;
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let rest = a_rest.iter().zip(b_rest).map(|(&x, &y)| term(x, y)).sum::<f32>();
    if a_blocks.is_empty() {
        // An empty sum is -0, which would sort below 0.
        return rest + 0.0;
    }
    let mut sums = [0.0f32; LANES];
    for (x, y) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            sums[lane] += term(x[lane], y[lane]);
        }
    }
    sums.iter().sum::<f32>() + rest
}

/// `sum += scale * x`.
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], scale: f32, x: &[f32]) {
    for (sum, x) in sum.iter_mut().zip(x) {
        *sum += scale * x;
    }
}

/// The first `N` values, filled up with zeros.
#[inline(always)]
pub fn panel<const N: usize>(values: &[f32]) -> [f32; N] {
    match values.first_chunk() {
        Some(panel) => *panel,
        None => std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0)),
    }
}
