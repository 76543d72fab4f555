//! The caller's similarities as evidence.

use graphmate_graph::{Rows, SparseMatrix};
use rayon::prelude::*;

use super::table::Table;

/// Log-likelihood ratios that depend on the order of the similarities alone, so any scale works.
///
/// The true pairs are taken to follow Zipf's law: the entry of rank r is right in proportion to 1/r.
pub(super) fn scores(prior: &SparseMatrix) -> Table {
    let positive = prior.entries().items().iter().filter(|entry| entry.1 > 0.0);
    // The bits of positive floats rise with them.
    let mut sorted: Vec<u32> = positive.map(|entry| entry.1.to_bits()).collect();
    sorted.par_sort_unstable();
    let pairs = prior.rows() as f32 * prior.cols() as f32;
    let harmonic_sum = 1.0 + (sorted.len() as f32).ln();
    let mut rank = sorted.len();
    let levels = sorted.chunk_by(|a, b| a == b).map(|equals| {
        let score = (pairs / (harmonic_sum * rank as f32)).ln().max(0.0);
        rank -= equals.len();
        (equals[0], score)
    });
    let levels: Vec<(u32, f32)> = levels.collect();
    Rows::build(prior.rows(), |source, row| {
        row.extend(prior.row(source).iter().filter(|entry| entry.1 > 0.0).map(|&(target, similarity)| {
            (target, levels[levels.partition_point(|level| level.0 < similarity.to_bits())].1)
        }));
    })
}
