//! What tables say about single nodes in words: kinds, labels, splits and terms.

mod annotations;
mod labels;
mod words;

pub use labels::Labels;
pub(crate) use words::read_kinds;
