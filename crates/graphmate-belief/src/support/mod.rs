//! Data structures that know nothing of the method.

pub(crate) mod lanes;
pub(crate) mod logistic;
pub(crate) mod look_ahead;
pub(crate) mod meetings;
pub(crate) mod node_map;
pub(crate) mod ratios;
pub(crate) mod table;
