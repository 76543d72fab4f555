//! Dense weighted graphs.

use graphmate_graph::Graph;
use graphmate_metrics::Truth;
use graphmate_problem::Problem;

use crate::{align, confident, noise};

const PUPILS: u32 = 160;

/// One day's contacts in classes of 20. Most of a class meets, and friends meet more. Pupil `n` is node `n * step`.
fn contacts(day: u64, step: u32, scale: f32) -> Graph {
    let pairs = (0..PUPILS).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges = pairs.filter_map(|(a, b)| {
        let usual = if a / 20 == b / 20 { 5.0 } else { 0.12 };
        let count = (usual * (3.5 * noise(0, a, b) + 2.5 * noise(day, a, b) - 3.0).exp()).floor();
        (count > 0.0).then_some((a * step % PUPILS, b * step % PUPILS, scale * count))
    });
    Graph::from_weighted_edges(PUPILS as usize, edges).unwrap()
}

#[test]
fn weights_tell_classmates_apart_on_any_scale() {
    let truth = Vec::from_iter((0..PUPILS).map(|pupil| (pupil, pupil * 7 % PUPILS)));
    let anchors = Vec::from_iter(truth.iter().copied().step_by(4));
    let truth = Truth::new(truth).complete().without_anchors(&anchors);
    let matched = |source: Graph, target: Graph| {
        let alignment = align(&Problem::new(source, target).with_anchors(&anchors).unwrap());
        (truth.matching(&alignment).recall, alignment)
    };
    for scale in [1.0, 1e-20, 1e20] {
        let (share, alignment) = matched(contacts(1, 1, 1.0), contacts(2, 7, scale));
        assert!(share > 0.9, "{share} at a scale of {scale}");
        confident(&truth, &alignment);
    }
}
