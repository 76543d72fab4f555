//! Data structures that know nothing of the method.

pub(crate) mod lanes;
pub(crate) mod logistic;
pub(crate) mod look_ahead;
pub(crate) mod meetings;
pub(crate) mod ratios;
pub(crate) mod sketch;
pub(crate) mod table;
pub(crate) mod work;
