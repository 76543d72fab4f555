//! Each source node's nearest targets. Nodes with the same vector are searched once.

use std::ops::Range;

use graphmate_graph::{Cancelled, Matrix, Observer, Progress, Rows};
use graphmate_linalg::{Forest, Search};
use rayon::prelude::*;

/// Structural embeddings form tight clusters of few dimensions, so small leaves find nearly all neighbours.
const FOREST: Forest = Forest { trees: 8, keys_per_leaf: 128 };

/// For each of the first `sources` rows, the `k` nearest of the other rows, as `(target, distance)`.
pub(super) fn nearest_targets(
    embedding: Matrix,
    sources: usize,
    k: usize,
    observer: &dyn Observer,
) -> Result<Rows<(u32, f32)>, Cancelled> {
    let source_classes = Classes::new(&embedding, 0..sources);
    let target_classes = Classes::new(&embedding, sources..embedding.rows());
    let keys = embedding.select_rows(&target_classes.leaders);
    let queries = cut_down(embedding, &source_classes.leaders);
    let search = Search::distances(&queries, &keys).within(FOREST);
    let nearest_classes =
        search.top_with(k, |done, steps| Progress::new("search", done, steps).report(observer))?;

    let mut places = vec![(0, 0); sources];
    for (class, members) in source_classes.members.iter().enumerate() {
        members.iter().enumerate().for_each(|(rank, &source)| places[source as usize] = (class, rank));
    }
    Ok(Rows::build(sources, |source, row| {
        let (class, rank) = places[source];
        // Equal sources start at different members of a class, so that all of them can be matched.
        let candidates = nearest_classes.row(class).iter().flat_map(|&(target_class, distance)| {
            let members = target_classes.members.row(target_class as usize);
            let (last, first) = members.split_at(rank % members.len());
            first.iter().chain(last).map(move |&member| (member - sources as u32, distance))
        });
        row.extend(candidates.take(k));
    }))
}

/// The given rows, which are in rising order, without a second copy of them.
fn cut_down(matrix: Matrix, rows: &[u32]) -> Matrix {
    let (cols, mut values) = (matrix.cols(), matrix.into_values());
    for (new, &old) in rows.iter().enumerate() {
        values.copy_within(old as usize * cols..(old as usize + 1) * cols, new * cols);
    }
    values.truncate(rows.len() * cols);
    values.shrink_to_fit();
    Matrix::new(rows.len(), cols, values).expect("the rows are whole")
}

/// Groups of equal rows, by their first.
struct Classes {
    /// The first row of each.
    leaders: Vec<u32>,
    members: Rows<u32>,
}

impl Classes {
    fn new(embedding: &Matrix, rows: Range<usize>) -> Self {
        let bits = |row: u32| embedding.row(row as usize).iter().map(|value| value.to_bits());
        let mut sorted: Vec<u32> = (rows.start as u32..rows.end as u32).collect();
        sorted.par_sort_by(|&a, &b| bits(a).cmp(bits(b)));
        let mut classes: Vec<&[u32]> = sorted.chunk_by(|&a, &b| bits(a).eq(bits(b))).collect();
        classes.sort_unstable_by_key(|class| class[0]);
        let mut members = Rows::default();
        classes.iter().for_each(|class| members.push(class.iter().copied()));
        Self { leaders: classes.iter().map(|class| class[0]).collect(), members }
    }
}

#[cfg(test)]
mod tests {
    use graphmate_graph::Silent;
    use graphmate_linalg::random::rng;
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_search_is_exact_among_few_targets() {
        let mut rng = rng(0, 0);
        for (targets, cols, levels, k) in [(1, 3, 9, 4), (33, 1, 99, 40), (400, 4, 3, 10), (500, 37, 1000, 7)]
        {
            let points = Matrix::from_fn(50 + targets, cols, |_, col| {
                rng.random_range(0..levels) as f32 / (1 + col * col) as f32
            });
            let found = nearest_targets(points.clone(), 50, k, &Silent).unwrap();
            for (source, row) in found.iter().enumerate() {
                let distance = |target: usize| {
                    let pairs = points.row(source).iter().zip(points.row(50 + target));
                    pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
                };
                let mut all: Vec<f32> = (0..targets).map(distance).collect();
                all.sort_by(f32::total_cmp);
                assert_eq!(row.len(), k.min(targets));
                for (&(target, stated), expected) in row.iter().zip(all) {
                    assert!((stated - expected).abs() <= 1e-5 * expected);
                    assert!((stated - distance(target as usize)).abs() <= 1e-5 * expected);
                }
            }
        }
    }
}
