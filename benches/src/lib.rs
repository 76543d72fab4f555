//! What the experiment programs in `src/bin` share: data folders, block models, measuring, tables and plots.

mod blocks;
mod data;
mod dice;
mod measure;
mod plot;
mod table;

pub use blocks::Blocks;
pub use data::{LabeledGraph, Pair, folders};
pub use dice::{Dice, word};
pub use measure::{Cost, mean_and_deviation, measure, peak_memory_mb};
pub use plot::LinePlot;
pub use table::Table;

/// The result of an experiment, whose errors are only ever printed.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
