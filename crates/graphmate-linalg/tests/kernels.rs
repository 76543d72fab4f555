//! Each kernel against a slow, plain way to get the same answer.

use graphmate_linalg::random::rng;
use graphmate_linalg::{
    Forest, Matrix, Rows, Search, Sinkhorn, SparseMatrix, max_weight_matching, nearest_rows, top_k_products,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

/// Small whole numbers, whose sums are exact and often tie. About `density` of them are not 0.
fn random_matrix(rows: usize, cols: usize, density: f64, seed: u64) -> Matrix {
    let mut random = rng(seed, (rows * 31 + cols) as u64);
    Matrix::from_fn(rows, cols, |_, _| {
        if random.random_bool(density) { random.random_range(-3..9) as f32 } else { 0.0 }
    })
}

fn plain_product(a: &Matrix, b: &Matrix) -> Matrix {
    Matrix::from_fn(a.rows(), b.cols(), |row, col| (0..a.cols()).map(|at| a[(row, at)] * b[(at, col)]).sum())
}

fn transposed(matrix: &Matrix) -> Matrix {
    Matrix::from_fn(matrix.cols(), matrix.rows(), |row, col| matrix[(col, row)])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn products_follow_the_definition(rows in 0usize..40, depth in 0usize..40, cols in 0usize..70, seed: u64) {
        let (a, b) = (random_matrix(rows, depth, 0.3, seed), random_matrix(depth, cols, 1.0, seed));
        let expected = plain_product(&a, &b);
        prop_assert_eq!(&a.times(&b), &expected);
        prop_assert_eq!(&transposed(&a).t().times(transposed(&b).t()), &expected);
        prop_assert_eq!(&SparseMatrix::from_dense(&a).times(&b), &expected);
        prop_assert_eq!(SparseMatrix::from_dense(&a).transpose().to_dense(), transposed(&a));
    }

    #[test]
    fn searches_agree_with_sorting(queries in 1usize..40, keys in 0usize..300, k in 0usize..12, cols in 0usize..110, seed: u64) {
        let (a, b) = (random_matrix(queries, cols, 1.0, seed), random_matrix(keys, cols, 1.0, !seed));
        let (largest, nearest) = (top_k_products(&a, &b, k), nearest_rows(&a, &b, k));
        prop_assert_eq!(&Search::distances(&a, &b).top(k), &nearest);
        for query in 0..queries {
            let first = |measure: fn(f32, f32) -> f32| {
                let score = |key| a.row(query).iter().zip(b.row(key)).map(|(&x, &y)| measure(x, y)).sum::<f32>() + 0.0;
                let mut all: Vec<(u32, f32)> = (0..keys).map(|key| (key as u32, score(key))).collect();
                all.sort_by(|x, y| y.1.total_cmp(&x.1));
                all.into_iter().take(k)
            };
            prop_assert_eq!(largest.row(query), first(|x, y| x * y).collect::<Vec<_>>());
            let distances = first(|x, y| -(x - y) * (x - y)).map(|(key, score)| (key, score.abs().sqrt()));
            prop_assert_eq!(nearest.row(query), distances.collect::<Vec<_>>());
        }
    }

    #[test]
    fn sparse_columns_count_as_dense_ones_do(queries in 1usize..300, cols in 0usize..20, seed: u64) {
        let dense = [queries, 50].map(|rows| random_matrix(rows, cols, 1.0, seed));
        let more = [queries, 50].map(|rows| random_matrix(rows, 30, 0.1, !seed));
        let sparse = more.each_ref().map(SparseMatrix::from_dense);
        let [a, b] = [0, 1].map(|at| Matrix::side_by_side(&[&dense[at], &more[at]]));
        let mixed = Search::mixed_products((&dense[0], &sparse[0]), (&dense[1], &sparse[1]));
        prop_assert_eq!(mixed.top(4), top_k_products(&a, &b, 4));
    }

    #[test]
    fn the_matching_has_the_largest_weight(rows in 1usize..30, cols in 1usize..30, density in 0.05f64..1.0, seed: u64) {
        let dense = random_matrix(rows, cols, density, seed);
        let chosen = max_weight_matching(SparseMatrix::from_dense(&dense).entries(), cols);
        let mut used: Vec<u32> = chosen.iter().flatten().copied().collect();
        used.sort_unstable();
        prop_assert!(used.windows(2).all(|two| two[0] != two[1]));
        let weights: Vec<f32> = (0..rows).filter_map(|row| Some(dense[(row, chosen[row]? as usize)])).collect();
        prop_assert!(weights.iter().all(|&weight| weight > 0.0));

        let gains: Vec<f64> = dense.values().iter().map(|&weight| f64::from(weight.max(0.0))).collect();
        let (best_rows, best_cols) = lsap::solve(rows, cols, &gains, true).unwrap();
        let best: f64 = best_rows.iter().zip(&best_cols).map(|(row, col)| gains[row * cols + col]).sum();
        prop_assert_eq!(f64::from(weights.iter().sum::<f32>()), best);
    }

    /// The fixed point is `p (1 - sharpness p) = exp(score) (1 - row sum) (1 - column sum)`.
    #[test]
    fn sinkhorn_reaches_its_fixed_point(rows in 1usize..12, cols in 1usize..12, sharpness in 0.0f32..0.95, seed: u64) {
        let mut scores = SparseMatrix::from_dense(&random_matrix(rows, cols, 0.5, seed));
        scores.map_values(|_, _, score| score / 4.0);
        let mut table = scores.entries().clone();
        Sinkhorn { sweeps: 400, sharpness }.balance(&mut table, &mut vec![0.0; cols]);
        for (row, (col, share)) in table.entries() {
            let in_row: f32 = table.row(row as usize).iter().map(|entry| entry.1).sum();
            let in_col: f32 = table.items().iter().filter(|entry| entry.0 == col).map(|entry| entry.1).sum();
            let expected = scores.get(row as usize, col).unwrap().exp() * (1.0 - in_row) * (1.0 - in_col);
            prop_assert!((share * (1.0 - sharpness * share) - expected).abs() < 1e-3);
        }
    }

    /// A pair of classes spreads its score over the members of the larger one.
    #[test]
    fn classes_are_balanced_as_their_members_are(rows in 1usize..6, cols in 1usize..6, seed: u64) {
        let (scores, mut random) = (random_matrix(rows, cols, 1.0, seed), rng(seed, 0));
        let sizes = [rows, cols].map(|count| Vec::from_iter((0..count).map(|_| random.random_range(1..4u32))));
        let larger = |row: usize, col: usize| sizes[0][row].max(sizes[1][col]) as f32;
        let [row_classes, col_classes] = sizes.each_ref().map(|sizes| {
            Vec::from_iter(sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size as usize]))
        });
        let mut classes = Rows::build(rows, |at, row| row.extend((0..cols).map(|col| (col as u32, scores[(at, col)] / 4.0))));
        let mut members = Rows::build(row_classes.len(), |at, row| {
            let score = |&col: &usize| scores[(row_classes[at], col)] / 4.0 - larger(row_classes[at], col).ln();
            row.extend((0..).zip(col_classes.iter().map(score)));
        });
        let sinkhorn = Sinkhorn { sweeps: 400, sharpness: 0.0 };
        sinkhorn.balance_classes([&sizes[0], &sizes[1]], &mut classes, &mut vec![0.0; cols]);
        sinkhorn.balance(&mut members, &mut vec![0.0; col_classes.len()]);
        for (row, (col, share)) in members.entries() {
            let (row, col) = (row_classes[row as usize], col_classes[col as usize]);
            prop_assert!((share * larger(row, col) - classes.row(row)[col].1).abs() < 1e-3);
        }
    }
}

#[test]
fn a_forest_finds_near_copies_the_same_on_any_number_of_threads() {
    let mut random = rng(1, 0);
    let keys = Matrix::from_fn(4000, 100, |_, col| random.random_range(-1.0..1.0) / (1 + col % 20) as f32);
    let queries = Matrix::from_fn(4000, 100, |row, col| keys[(row, col)] * random.random_range(0.8..1.2));
    let search = Search::distances(&queries, &keys);
    let [found, on_three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| search.within(Forest { trees: 8, keys_per_leaf: 128 }).top(5))
    });
    assert!(found == on_three);
    let (mut first, mut shared) = (0, 0);
    for (found, exact) in found.iter().zip(search.top(5).iter()) {
        assert!(found.len() == 5 && (1..5).all(|at| !found[..at].contains(&found[at])), "{found:?}");
        first += usize::from(found[0] == exact[0]);
        shared += found.iter().filter(|pair| exact.contains(pair)).count();
    }
    assert!(first > 3980 && (15_000..20_000).contains(&shared), "{first} and {shared}");
}

#[test]
fn a_search_ends_at_the_first_error_and_passes_over_nan() {
    let mut keys = random_matrix(500, 3, 1.0, 1);
    let in_forest = Search::products(&keys, &keys).within(Forest { trees: 3, keys_per_leaf: 16 });
    assert_eq!(in_forest.top_with(1, |done, steps| Err((done, steps))), Err((1, 3)));
    keys[(0, 0)] = f32::NAN;
    let found = top_k_products(&keys, &keys, usize::MAX);
    assert_eq!((found.row(0).len(), found.row(1).len()), (0, 499));
}

#[test]
#[should_panic(expected = "NaN")]
fn the_matching_does_not_pass_over_nan() {
    max_weight_matching(&Rows::from_parts(vec![0, 1], vec![(0, f32::NAN)]), 1);
}

#[test]
fn sinkhorn_stays_finite_on_extreme_scores() {
    let mut table = Rows::default();
    table.push([(0, 9e4), (1, -9e4)]);
    table.push([(0, 8e4), (1, 500.0)]);
    table.push([(2, -1e30)]);
    let mut prices = [0.0; 3];
    Sinkhorn { sweeps: 10, sharpness: 0.95 }.balance(&mut table, &mut prices);
    assert!(table.items().iter().all(|entry| (0.0..=1.0).contains(&entry.1)), "{table:?}");
    assert!(prices.iter().all(|price| price.is_finite()) && table.row(2)[0].1 < 1e-6);
}

#[test]
fn long_and_tall_products_are_cut_up_without_loss() {
    let (tall, small) = (random_matrix(3000, 6, 1.0, 1), random_matrix(6, 5, 1.0, 2));
    assert_eq!(tall.times(&small), plain_product(&tall, &small));
    assert_eq!(tall.t().times(&tall), plain_product(&transposed(&tall), &tall));
}

#[test]
fn rows_built_in_parallel_keep_their_order() {
    let row = |index: usize| 0..(index % 4) as u32;
    let (built, mut pushed) = (Rows::build(70_000, |index, items| items.extend(row(index))), Rows::default());
    (0..70_000).for_each(|index| pushed.push(row(index)));
    assert!(built == pushed && Rows::group(70_000, built.entries()) == pushed);
}

#[cfg(feature = "nalgebra")]
#[test]
fn nalgebra_matrices_go_in_and_out() {
    use nalgebra::DMatrix;
    use nalgebra_sparse::CsrMatrix;

    let theirs = DMatrix::from_row_slice(2, 3, &[1.0f64, 0.0, 2.0, 0.0, -3.0, 0.0]);
    let dense = Matrix::from(&theirs);
    assert_eq!((dense.row(0), dense.row(1)), (&[1.0, 0.0, 2.0][..], &[0.0, -3.0, 0.0][..]));
    assert_eq!(DMatrix::<f64>::from(&dense), theirs);
    let sparse = SparseMatrix::from(&CsrMatrix::from(&theirs));
    assert_eq!(sparse.to_dense(), dense);
    assert_eq!(CsrMatrix::<f64>::from(&sparse), CsrMatrix::from(&theirs));
}
