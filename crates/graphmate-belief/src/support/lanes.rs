//! A number for each of several candidates, with arithmetic that compiles to vector instructions.

use std::ops::{Add, AddAssign, Div, Mul};

/// How many candidates of a node are scored at once.
pub(crate) const LANES: usize = 16;

/// Aligned to a cache line, which it fills.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub(crate) [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub(crate) const fn all(value: f32) -> Self {
        Self([value; LANES])
    }

    /// Not by `array::from_fn`, which is not always inlined and then loses the wide vectors.
    #[inline(always)]
    pub(crate) fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let mut lanes = Self::default();
        for (lane, place) in lanes.0.iter_mut().enumerate() {
            *place = value(lane);
        }
        lanes
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl $trait for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|lane| self.0[lane].$method(other.0[lane]))
            }
        }

        impl $trait<Lanes> for f32 {
            type Output = Lanes;

            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                Lanes::all(self).$method(other)
            }
        }
    };
}

operator!(Add, add);
operator!(Mul, mul);
operator!(Div, div);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
