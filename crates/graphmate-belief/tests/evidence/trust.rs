//! Pairs that invite confident mistakes.

use graphmate_graph::{Features, Graph, Matrix, Verdict, generate};
use graphmate_metrics::Truth;
use graphmate_problem::Problem;

use crate::{Copies, align, confident, noise};

/// Points in a square, joined if they are close.
fn geometric(nodes: u32, degree: f32, seed: u64) -> Graph {
    let squared = |a: u32, b: u32| {
        (0..2).map(|axis| (noise(seed, a, axis) - noise(seed, b, axis)).powi(2)).sum::<f32>()
    };
    let pairs = (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b)));
    Graph::from_edges(nodes as usize, pairs.filter(|&(a, b)| squared(a, b) * nodes as f32 * 3.0 < degree))
        .unwrap()
}

/// A ring of near neighbours, with a few edges led elsewhere.
fn small_world(nodes: u32, seed: u64) -> Graph {
    let end = |node: u32, step: u32| match noise(seed, node, step) {
        draw if draw < 0.08 => (noise(seed + 9, node, step) * nodes as f32) as u32,
        _ => (node + step) % nodes,
    };
    Graph::from_edges(
        nodes as usize,
        (0..nodes).flat_map(|node| (1..=4).map(move |step| (node, end(node, step)))),
    )
    .unwrap()
}

/// Two halves that differ in a tenth of their edges, with edges across that keep the symmetry.
fn mirrored(half: u32) -> Graph {
    let (inner, across) = (
        generate::power_law(half as usize, 4).unwrap(),
        generate::erdos_renyi(half as usize, 1.0, 5).unwrap(),
    );
    let side = |shift: u32| {
        inner
            .edges()
            .filter(move |&(a, b)| noise(shift.into(), a, b) > 0.05)
            .map(move |(a, b)| (a + shift, b + shift))
    };
    let across = across.edges().flat_map(|(a, b)| [(a, b + half), (a + half, b)]);
    Graph::from_edges(2 * half as usize, side(0).chain(side(half)).chain(across)).unwrap()
}

#[test]
fn unrelated_graphs_of_any_shape_and_size_are_not_said_to_correspond() {
    let shapes: [fn(u32, u64) -> Graph; 3] = [
        |nodes, seed| geometric(nodes, 9.0, seed),
        small_world,
        |nodes, seed| generate::erdos_renyi(nodes as usize, 5.0, seed).unwrap(),
    ];
    for (shape, nodes) in shapes.into_iter().flat_map(|shape| [20, 60, 500].map(|nodes| (shape, nodes))) {
        let alignment = align(&Problem::new(shape(nodes, 1), shape(nodes, 2)));
        confident(&Truth::new([]).complete(), &alignment);
        assert_ne!(alignment.findings().verdict, Verdict::Found, "{nodes} nodes");
    }
}

#[test]
fn a_geometric_graph_that_does_correspond_keeps_its_confident_matches() {
    let copies = Copies::new(&geometric(600, 12.0, 3), 0.04, 0.0);
    let alignment = align(&copies.problem());
    assert!(confident(&copies.truth, &alignment).right > 300);
    assert_eq!(alignment.findings().verdict, Verdict::Found);
}

#[test]
fn a_damaged_tree_without_hubs_is_found_although_its_edges_are_few() {
    for seed in 0..3 {
        // These parents make every tree equally likely.
        let parent = |node: u32| ((noise(seed, node, 0) * 1000.0) as u32).min(node - 1);
        let tree = Graph::from_edges(1000, (1..1000).map(|node| (node, parent(node)))).unwrap();
        let copies = Copies::new(&tree, 0.02, 0.0);
        let alignment = align(&copies.problem());
        confident(&copies.truth, &alignment);
        assert!(copies.truth.reliability(&alignment).at_least(0.75).right > 400, "seed {seed}");
        assert!([Verdict::Found, Verdict::Weak].contains(&alignment.findings().verdict));
    }
}

#[test]
fn nodes_without_a_counterpart_are_known_as_such() {
    let copies = Copies::new(&generate::chung_lu(1500, 24.0, 2.6, 1).unwrap(), 0.0, 0.25);
    let (alignment, shared) = (align(&copies.problem()), copies.truth.len());
    assert!(2 * confident(&copies.truth, &alignment).right > shared);
    let findings = alignment.findings();
    assert!(
        (findings.overlap.unwrap() / shared as f32 - 1.0).abs() < 0.1,
        "{:?} of {shared}",
        findings.overlap
    );
    let has = |source: usize| copies.originals[1].contains(&copies.originals[0][source]);
    let misjudged = findings.has_counterpart[0]
        .iter()
        .enumerate()
        .filter(|&(source, &chance)| (chance > 0.5) != has(source));
    assert!(10 * misjudged.count() < shared);
}

#[test]
fn a_shifted_lattice_is_not_trusted() {
    let copies = Copies::new(&generate::grid(24, 24).unwrap(), 0.04, 0.0);
    let alignment = align(&copies.problem());
    assert!(alignment.matches().filter(|found| found.score > 0.9).count() <= 3);
    assert!([Verdict::Ambiguous, Verdict::Unrelated].contains(&alignment.findings().verdict));
}

#[test]
fn a_mirror_image_shares_the_score_until_the_named_nodes_are_anchored() {
    let copies = Copies::new(&mirrored(150), 0.1, 0.0);
    let alignment = align(&copies.problem());
    let findings = alignment.findings();
    assert!(findings.verdict == Verdict::Ambiguous && findings.contested > 250, "{}", findings.contested);
    assert!(alignment.matches().filter(|found| found.score > 0.9).count() < 10);
    assert!(copies.truth.ranking(&alignment).hits_at(2) > 0.9);

    let is_named = |pair: &(u32, u32)| findings.forks.iter().any(|fork| fork.node == pair.0);
    let anchors: Vec<_> = copies.truth.pairs().iter().copied().filter(is_named).collect();
    let decided = align(&copies.problem().with_anchors(&anchors).unwrap());
    assert!(confident(&copies.truth, &decided).right > 250);
}

#[test]
fn a_noisy_feature_that_knows_the_side_decides_between_mirror_images() {
    let copies = Copies::new(&mirrored(150), 0.1, 0.0);
    let [source, target] = [0, 1].map(|side| {
        let half = |node: usize| {
            (copies.originals[side][node] / 150 + u32::from(noise(side as u64, node as u32, 0) < 0.05)) % 2
        };
        Features::dense(Matrix::from_fn(300, 2, |node, col| f32::from(half(node) == col as u32))).unwrap()
    });
    assert!(
        confident(&copies.truth, &align(&copies.problem().with_features(source, target).unwrap())).right
            > 250
    );
}

#[test]
fn wrong_anchors_are_kept_and_listed() {
    let copies = Copies::new(&generate::power_law(800, 2).unwrap(), 0.05, 0.0);
    let mut anchors: Vec<_> = copies.truth.pairs().iter().copied().step_by(10).collect();
    let targets: Vec<u32> = anchors[..10].iter().map(|pair| pair.1).collect();
    (0..10).for_each(|at| anchors[at].1 = targets[(at + 1) % 10]);
    let alignment = align(&copies.problem().with_anchors(&anchors).unwrap());
    assert!(anchors.iter().all(|&(source, target)| alignment.match_of(source).unwrap().target == target));
    let listed = &alignment.findings().contradicted_anchors;
    assert!(listed.len() >= 8 && listed.iter().all(|pair| anchors[..10].contains(pair)), "{listed:?}");
}

#[test]
fn row_numbers_among_the_features_prove_nothing() {
    let [source, target] = [1, 2].map(|seed| generate::power_law(500, seed).unwrap());
    let numbers = Features::dense(Matrix::from_fn(500, 1, |node, _| node as f32)).unwrap();
    confident(
        &Truth::new([]).complete(),
        &align(&Problem::new(source, target).with_features(&numbers, &numbers).unwrap()),
    );
}

#[test]
fn the_reasons_count_the_edges_of_each_match() {
    let copies = Copies::new(&generate::power_law(300, 6).unwrap(), 0.1, 0.1);
    let (alignment, [source, target]) = (align(&copies.problem()), &copies.graphs);
    assert!(alignment.matches().count() > 200);
    for found in alignment.matches() {
        let partners = source.neighbors(found.source).iter().filter_map(|&next| alignment.match_of(next));
        let (kept, lost): (Vec<_>, Vec<_>) =
            partners.partition(|next| target.has_edge(found.target, next.target));
        let (edges, _) = alignment.findings().reasons.of(found.source, found.target).unwrap();
        assert_eq!([edges.conserved, edges.missing[0]], [kept.len() as u32, lost.len() as u32]);
    }
}
