//! What tables say about single nodes in words: kinds, labels, splits and terms.

mod annotations;
mod labels;

pub use labels::NodeLabels;
pub(crate) use labels::read_kinds;
