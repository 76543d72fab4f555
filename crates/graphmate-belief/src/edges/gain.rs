//! Multiplying up what a pair's conserved edges add to its likelihood.

/// A product of many factors, held so that few logarithms are taken.
#[derive(Clone, Copy)]
pub(crate) struct Product {
    pending: f64,
    log: f32,
}

impl Product {
    pub(crate) const ONE: Self = Self { pending: 1.0, log: 0.0 };

    #[inline(always)]
    pub(crate) fn times(&mut self, factor: f32) {
        self.pending *= f64::from(factor);
        if self.pending > 1e25 {
            *self = Self { pending: 1.0, log: self.ln() };
        }
    }

    #[inline(always)]
    pub(crate) fn ln(self) -> f32 {
        self.log + if self.pending < 1e38 { (self.pending as f32).ln() } else { self.pending.ln() as f32 }
    }
}

/// What one side's conserved edges add to a pair.
pub(crate) struct Gain {
    product: Product,
    /// Caps each edge's lift at its inverse. In a close-knit group, a rival has the edge by chance too.
    crowding: f32,
    /// What the cap took from the best edge, which still has to single out the group.
    refund: f32,
}

impl Gain {
    #[inline(always)]
    pub(crate) fn new(crowding: f32) -> Self {
        Self { product: Product::ONE, crowding, refund: 1.0 }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, lift: f32, support: f32) {
        let full = 1.0 + lift * support;
        if self.crowding == 0.0 {
            return self.product.times(full);
        }
        let capped = 1.0 + lift * support / (1.0 + lift * self.crowding);
        self.refund = self.refund.max(full / capped);
        self.product.times(capped);
    }

    #[inline(always)]
    pub(crate) fn ln(mut self) -> f32 {
        self.product.pending *= f64::from(self.refund);
        self.product.ln()
    }
}
