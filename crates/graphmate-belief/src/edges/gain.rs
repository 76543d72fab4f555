//! Multiplying up what conserved edges add to the likelihoods of several pairs at once.

use crate::support::lanes::{LANES, Lanes};

const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// Products of many positive factors. Their powers of 2 are held apart, so that they never overflow.
#[derive(Clone, Copy)]
pub(super) struct Products<const N: usize> {
    /// From 1 to 2.
    fractions: [f32; N],
    exponents: [i32; N],
}

impl<const N: usize> Products<N> {
    pub(super) const ONE: Self = Self { fractions: [1.0; N], exponents: [0; N] };

    #[inline(always)]
    pub(super) fn times(&mut self, factors: [f32; N]) {
        for (lane, factor) in factors.iter().enumerate() {
            let bits = (self.fractions[lane] * factor).to_bits() as i32;
            let exponent = (bits - 1f32.to_bits() as i32) >> FRACTION_BITS;
            self.exponents[lane] += exponent;
            self.fractions[lane] = f32::from_bits((bits - (exponent << FRACTION_BITS)) as u32);
        }
    }

    #[inline(always)]
    pub(super) fn ln(&self, lane: usize) -> f32 {
        // Five terms of the series of 2 artanh are within 2e-6 of the logarithm of a fraction, and need no call.
        let x = (self.fractions[lane] - 1.0) / (self.fractions[lane] + 1.0);
        let series = [9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(0.0, |sum, odd| sum * x * x + 2.0 / odd);
        x * series + self.exponents[lane] as f32 * std::f32::consts::LN_2
    }
}

/// What one side's conserved edges add to each pair.
pub(super) struct Gains {
    products: Products<LANES>,
    /// Caps each edge's lift at its inverse. In a close-knit group, a rival has the edge by chance too.
    crowding: Option<Lanes>,
    /// What the cap took from the best edge, which still has to single out the group.
    refunds: Lanes,
}

impl Gains {
    #[inline(always)]
    pub(super) fn new(crowding: Option<Lanes>) -> Self {
        Self { products: Products::ONE, crowding, refunds: Lanes::all(1.0) }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, lift: Lanes, support: Lanes) {
        let full = 1.0 + lift * support;
        let Some(crowding) = self.crowding else { return self.products.times(full.0) };
        let capped = 1.0 + lift * support / (1.0 + lift * crowding);
        self.refunds = Lanes::from_fn(|lane| self.refunds.0[lane].max(full.0[lane] / capped.0[lane]));
        self.products.times(capped.0);
    }

    #[inline(always)]
    pub(super) fn ln(mut self) -> Lanes {
        self.products.times(self.refunds.0);
        Lanes::from_fn(|lane| self.products.ln(lane))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_far_out_of_range_has_the_sum_of_the_logarithms() {
        let (mut products, mut sums) = (Products::ONE, [0.0; 3]);
        for step in 1..200 {
            let factors = [1e9 * step as f32, 1.0 / step as f32, 1.0 + 0.005 * step as f32];
            products.times(factors);
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum += f64::from(factors[lane]).ln();
                assert!((f64::from(products.ln(lane)) - *sum).abs() < 1e-5 * sum.abs().max(1.0), "{step}");
            }
        }
    }
}
