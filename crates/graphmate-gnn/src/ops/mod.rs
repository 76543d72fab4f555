//! The tape's operations, each with its backward step.

mod activation;
mod arithmetic;
mod attention;
mod dropout;
mod loss;
mod pairs;
mod product;
mod reconstruction;
mod rows;

pub use activation::Activation;
use graphmate_linalg::{Matrix, parallel, simd};
pub use reconstruction::Proximity;

use crate::{Backward, Tape, Var};

/// About this many values make a task that is worth handing to another thread.
pub(crate) const VALUES_PER_TASK: usize = 1 << 15;

/// Calls `change(first index, values)` on runs of a matrix's values, in parallel and vectorized.
#[inline]
fn update_runs(matrix: &mut Matrix, change: impl Fn(usize, &mut [f32]) + Sync + Copy) {
    parallel::for_each(matrix.values_mut().chunks_mut(VALUES_PER_TASK).enumerate(), |(task, run)| {
        simd::vectorized(
            #[inline(always)]
            move || change(task * VALUES_PER_TASK, run),
        );
    });
}

/// Sets each value to `term(index, a, b)`, from the values of `a` and `b` there, or adds that.
#[inline]
fn combine(
    (output, accumulate): (&mut Matrix, bool),
    [a, b]: [&Matrix; 2],
    term: impl Fn(usize, f32, f32) -> f32 + Sync + Copy,
) {
    update_runs(
        output,
        #[inline(always)]
        move |first, run| {
            let (a, b) = (&a.values()[first..][..run.len()], &b.values()[first..][..run.len()]);
            for at in 0..run.len() {
                run[at] = if accumulate { run[at] } else { 0.0 } + term(first + at, a[at], b[at]);
            }
        },
    );
}

/// The sum of `a * b` over all places, in an order that depends on the size alone.
fn inner_product(a: &Matrix, b: &Matrix) -> f64 {
    let runs = a.values().chunks(VALUES_PER_TASK).zip(b.values().chunks(VALUES_PER_TASK));
    let run_sum = |(a, b): (&[f32], &[f32])| {
        simd::vectorized(
            #[inline(always)]
            || f64::from(simd::dot(a, b)),
        )
    };
    parallel::map(runs, run_sum).iter().sum()
}

impl Tape {
    fn buffer_like(&mut self, var: Var) -> Matrix {
        let (rows, cols) = self.shape(var);
        self.buffer(rows, cols)
    }

    /// Records a 1 by 1 result. The backward step also gets that result's gradient.
    fn record_scalar(
        &mut self,
        value: f64,
        inputs: &[Var],
        backward: impl FnOnce(&mut Backward<'_>, f32) + Send + Sync + 'static,
    ) -> Var {
        let mut result = self.buffer(1, 1);
        result[(0, 0)] = value as f32;
        self.record(result, inputs, |pass| backward(pass, pass.upstream()[(0, 0)]))
    }
}

impl Backward<'_> {
    /// Adds `scale * terms` to an input's gradient.
    fn add_scaled(&mut self, input: Var, scale: f32, terms: &Matrix) {
        if let Some(gradient) = self.raw_gradient(input) {
            combine(gradient, [terms, terms], move |_, term, _| scale * term);
        }
    }
}
