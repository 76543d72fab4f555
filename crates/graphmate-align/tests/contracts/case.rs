//! Test problems, and what holds of any result.

use std::collections::BTreeSet;

use graphmate_align::{Aligner, Problem};
use graphmate_graph::{Alignment, Features, Graph, Matrix, Noise, SparseMatrix, generate};
use graphmate_linalg::random::hash;

/// Two graphs, with their first nodes anchored so that every method can run.
pub(crate) fn anchored(source: &Graph, target: &Graph) -> Problem<'static> {
    Problem::new(source.clone(), target.clone()).with_anchors(&[(0, 0)]).unwrap()
}

/// A graph and a shuffled copy that lacks a few nodes and edges, with every kind of input.
pub(crate) fn easy_with_truth(nodes: usize) -> (Problem<'static>, Vec<(u32, u32)>) {
    let source = generate::power_law(nodes, 1).unwrap();
    let copy = Noise { remove_edges: 0.01, remove_nodes: 0.01, seed: 2, ..Noise::default() };
    let copy = copy.apply(&source).unwrap();
    let targets = copy.graph.node_count();
    let values =
        Matrix::from_fn(nodes, 8, |node, col| f32::from(hash(node as u64, col as u64).is_multiple_of(3)));
    let features = Features::dense(values).unwrap();
    let mut originals = vec![0; targets];
    copy.truth.iter().for_each(|&(source, target)| originals[target as usize] = source);
    let hints =
        copy.truth.iter().step_by(3).flat_map(|&(source, target)| {
            [(source, target, 0.9), (source, (target + 1) % targets as u32, 0.4)]
        });
    let prior = SparseMatrix::from_triplets(nodes, targets, hints).unwrap();
    let anchors: Vec<_> = copy.truth.iter().copied().step_by(4).collect();
    let problem = Problem::new(source, copy.graph).with_anchors(&anchors).unwrap().with_prior(prior).unwrap();
    (problem.with_features(features.clone(), features.select(&originals)).unwrap(), copy.truth)
}

pub(crate) fn easy(nodes: usize) -> Problem<'static> {
    easy_with_truth(nodes).0
}

/// Aligns with the inputs that the method can use, and checks that the result is sound.
pub(crate) fn solve(problem: &Problem<'_>, aligner: &dyn Aligner) -> Alignment {
    let problem = problem.limited_to(aligner.inputs());
    let alignment = aligner.align(&problem).unwrap();
    assert_sound(&problem, &alignment);
    alignment
}

fn assert_sound(problem: &Problem<'_>, alignment: &Alignment) {
    let [sources, targets] = problem.sizes();
    assert_eq!([alignment.source_count(), alignment.target_count()], [sources, targets]);
    let matched: BTreeSet<u32> = alignment.matches().map(|found| found.target).collect();
    assert_eq!(matched.len(), alignment.matches().count(), "a target is matched twice");
    let in_range = |score: f32| {
        if alignment.has_confidences() { (0.0..=1.0).contains(&score) } else { score.is_finite() }
    };
    assert!(alignment.matches().all(|found| in_range(found.score)));

    for &(source, target) in problem.anchors() {
        assert_eq!(alignment.match_of(source).map(|found| found.target), Some(target), "an anchor is lost");
        assert_eq!(alignment.candidates(source).first().map(|best| best.0), Some(target));
    }
    for source in 0..sources as u32 {
        let row = alignment.candidates(source);
        let distinct: BTreeSet<u32> = row.iter().map(|candidate| candidate.0).collect();
        assert_eq!(distinct.len(), row.len(), "a candidate is repeated");
        assert!(row.is_sorted_by(|a, b| a.1 >= b.1) && row.iter().all(|candidate| in_range(candidate.1)));
        let taken = problem.anchors().iter().any(|anchor| anchor.0 != source && distinct.contains(&anchor.1));
        assert!(!taken, "an anchored target is a candidate of another node");
    }
}
