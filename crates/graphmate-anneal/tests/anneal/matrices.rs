use std::ops::ControlFlow;

use graphmate_anneal::{QuadraticAssignment, QuadraticError};
use graphmate_graph::{Progress, Side};
use graphmate_linalg::random::rng;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{each_injection, on_threads};

fn random_matrix(size: usize, symmetric: bool, seed: u64) -> Vec<f64> {
    let mut random = rng(seed, 0);
    let values: Vec<f64> = (0..size * size).map(|_| random.random_range(-9..=9).into()).collect();
    (0..size * size)
        .map(|at| values[if symmetric { at.min(at % size * size + at / size) } else { at }])
        .collect()
}

fn value(a: &[f64], b: &[f64], permutation: &[u32]) -> f64 {
    let size = permutation.len();
    let image = |row: usize| permutation[row] as usize;
    (0..size * size).map(|at| a[at] * b[image(at / size) * size + image(at % size)]).sum()
}

#[test]
fn small_problems_of_every_shape_are_solved_exactly() {
    for seed in 0..64 {
        let [first_symmetric, second_symmetric, maximize] = [1, 2, 4].map(|bit| seed & bit != 0);
        let size = seed as usize / 8;
        let (a, b) =
            (random_matrix(size, first_symmetric, seed), random_matrix(size, second_symmetric, seed + 99));
        let fixed = if seed % 3 == 0 && size > 2 { vec![(0, 2), (2, 1)] } else { vec![] };
        let sign = if maximize { 1.0 } else { -1.0 };
        let mut best = f64::MIN;
        each_injection(size, size as u32, &mut |permutation| {
            if fixed.iter().all(|&(row, partner)| permutation[row as usize] == partner) {
                best = best.max(sign * value(&a, &b, permutation));
            }
        });
        let task = QuadraticAssignment { maximize, fixed, seed, ..Default::default() };
        let found = task.solve(&a, &b).unwrap();
        assert_eq!(
            (sign * found.value, found.value),
            (best, value(&a, &b, &found.permutation)),
            "seed {seed}"
        );
        assert!(task.fixed.iter().all(|&(row, partner)| found.permutation[row as usize] == partner));
    }
}

#[test]
fn a_noisy_copy_is_found_at_any_scale_on_any_number_of_threads() {
    let size = 140;
    let (a, noise) = (random_matrix(size, true, 1), random_matrix(size, true, 2));
    let mut hidden: Vec<u32> = (0..size as u32).collect();
    hidden.shuffle(&mut rng(3, 0));
    for (scale, threads) in [(1.0, 1), (1e100, 3), (1e-100, 2)] {
        let mut b = vec![0.0; size * size];
        for at in 0..size * size {
            b[hidden[at / size] as usize * size + hidden[at % size] as usize] =
                scale * (1e3 + a[at] + noise[at] / 2.0);
        }
        let task = QuadraticAssignment { maximize: true, effort: 0.01, ..Default::default() };
        assert_eq!(on_threads(threads, || task.solve(&a, &b)).unwrap().permutation, hidden);
    }
    let task = QuadraticAssignment { effort: 0.02, ..Default::default() };
    assert_eq!(on_threads(1, || task.solve(&a, &noise)), on_threads(3, || task.solve(&a, &noise)));
}

#[test]
fn a_start_is_never_made_worse() {
    let (a, b) = (random_matrix(30, false, 1), random_matrix(30, false, 2));
    let good = QuadraticAssignment::default().solve(&a, &b).unwrap();
    let hasty = QuadraticAssignment { effort: 1e-6, ..Default::default() };
    assert!(hasty.solve(&a, &b).unwrap().value > good.value);
    let started = QuadraticAssignment { start: (0..).zip(good.permutation).collect(), ..hasty };
    assert!(started.solve(&a, &b).unwrap().value <= good.value);
}

#[test]
fn flat_matrices_give_a_permutation() {
    for (a, b) in [(vec![0.0; 25], vec![0.0; 25]), (vec![7.0; 25], random_matrix(5, false, 1))] {
        let mut permutation = QuadraticAssignment::default().solve(&a, &b).unwrap().permutation;
        permutation.sort_unstable();
        assert_eq!(permutation, [0, 1, 2, 3, 4]);
    }
}

#[test]
fn bad_input_is_named() {
    let (task, square) = (QuadraticAssignment::default, [1.0, 2.0, 3.0, 4.0]);
    let error = |task: QuadraticAssignment, b: &[f64]| task.solve(&square, b).unwrap_err();
    assert_eq!(error(task(), &[1.0]), QuadraticError::Shape([4, 1]));
    let infinite = error(task(), &[0.0, 0.0, f64::INFINITY, 0.0]);
    assert!(matches!(infinite, QuadraticError::NotFinite { side: Side::Target, row: 1, col: 0, .. }));
    let past_the_end = QuadraticAssignment { start: vec![(0, 2)], ..task() };
    assert_eq!(error(past_the_end, &square), QuadraticError::UnknownRow { row: 2, size: 2 });
    let twice = QuadraticAssignment { fixed: vec![(0, 1), (1, 1)], ..task() };
    assert_eq!(error(twice, &square), QuadraticError::PairedTwice { side: Side::Target, row: 1 });
    assert!(matches!(
        error(QuadraticAssignment { effort: f32::NAN, ..task() }, &square),
        QuadraticError::Parameter(_)
    ));
    let stopped = task().solve_with(&square, &square, &|_: &Progress<'_>| ControlFlow::Break(()));
    assert!(matches!(stopped, Err(QuadraticError::Cancelled(_))));
}
