//! Priors, equal names, forbidden pairs and wide features.

use graphmate_belief::Belief;
use graphmate_graph::{Features, Graph, Matrix, SparseMatrix, generate};
use graphmate_problem::{Aligner, Naming, Problem};

use crate::text::title;
use crate::{Copies, align, confident, noise};

fn prior(copies: &Copies, pairs: impl Iterator<Item = (u32, u32)>) -> SparseMatrix {
    let [sources, targets] = copies.graphs.each_ref().map(Graph::node_count);
    SparseMatrix::from_triplets(sources, targets, pairs.map(|(a, b)| (a, b, 1.0)).collect::<Vec<_>>())
        .unwrap()
}

#[test]
fn a_perfect_prior_is_followed_on_any_graph() {
    for (nodes, seed) in [2, 3, 4, 9, 40, 300].into_iter().zip(0..) {
        let graphs = [
            generate::empty(nodes),
            generate::path(nodes),
            generate::star(nodes),
            generate::clique(nodes.min(40)),
            generate::grid(nodes.isqrt(), nodes.isqrt() + 1),
            generate::random_tree(nodes, seed),
            generate::erdos_renyi(nodes + 4, 3.0, seed),
        ];
        for (shape, graph) in graphs.into_iter().enumerate() {
            let copies = Copies::new(&graph.unwrap(), 0.0, 0.0);
            let problem =
                copies.problem().with_prior(prior(&copies, copies.truth.pairs().iter().copied())).unwrap();
            for problem in [problem.clone().with_anchors(&copies.truth.pairs()[..1]).unwrap(), problem] {
                assert_eq!(
                    copies.truth.matching(&align(&problem)).recall,
                    1.0,
                    "shape {shape} of {nodes} nodes"
                );
            }
        }
    }
}

#[test]
fn a_prior_for_three_leaves_decides_between_them_at_every_seed() {
    let copies = Copies::new(&generate::star(4).unwrap(), 0.0, 0.0);
    let leaves = copies.truth.pairs().iter().copied().filter(|pair| copies.graphs[0].degree(pair.0) == 1);
    let problem = copies.problem().with_prior(prior(&copies, leaves)).unwrap();
    for seed in 0..12 {
        let alignment = Belief { seed, ..Belief::default() }.align(&problem).unwrap();
        assert_eq!(copies.truth.matching(&alignment).recall, 1.0, "seed {seed}");
    }
}

#[test]
fn edges_that_agree_by_chance_do_not_bear_a_prior_out() {
    let [source, target] = [1, 2].map(|seed| generate::erdos_renyi(40, 20.0, seed).unwrap());
    let equal = SparseMatrix::build(40, 40, |node, row| row.push((node as u32, 1.0)));
    let alignment = align(&Problem::new(source, target).with_prior(equal).unwrap());
    assert!(alignment.matches().filter(|found| found.score > 0.9).count() <= 3);
}

#[test]
fn a_useless_prior_changes_nothing() {
    let copies = Copies::new(&generate::chung_lu(1000, 5.0, 2.4, 1).unwrap(), 0.05, 0.0);
    let wrong = prior(&copies, (0..1000).map(|node| (node, (node * 7 + 3) % 1000)));
    let misled = align(&copies.problem().with_prior(wrong).unwrap());
    assert!(confident(&copies.truth, &misled).right > 600);
    assert!(copies.truth.ranking(&misled).hits_at(1) > copies.hits(&copies.problem()) - 0.015);
}

#[test]
fn a_good_prior_speaks_against_the_pairs_that_it_leaves_out() {
    let copies = Copies::new(&generate::power_law(600, 1).unwrap(), 0.05, 0.0);
    let &(source, target) =
        copies.truth.pairs().iter().max_by_key(|pair| copies.graphs[0].degree(pair.0)).unwrap();
    let listed = copies.truth.pairs().iter().map(|&(a, b)| (a, if a == source { (b + 1) % 600 } else { b }));
    let alignment = align(&copies.problem().with_prior(prior(&copies, listed)).unwrap());
    let (edges, mut terms) = alignment.findings().reasons.of(source, target).unwrap();
    assert!(edges.evidence > 20.0 && terms.any(|(name, ratio)| name == "prior" && ratio < -3.0));
}

#[test]
fn equal_names_count_when_asked_for_unless_they_are_serial() {
    let copies = Copies::new(&generate::cycle(200).unwrap(), 0.0, 0.0);
    let run = |name: fn(u32) -> String, naming: Naming| {
        let [source, target] = [0, 1].map(|side| {
            let names: Vec<String> = copies.originals[side].iter().map(|&original| name(original)).collect();
            copies.graphs[side].clone().with_names(names.iter().map(String::as_str).collect()).unwrap()
        });
        let alignment = align(&Problem::new(source, target).with_naming(naming));
        (alignment.findings().equal_names, confident(&copies.truth, &alignment).right)
    };
    assert_eq!(run(|node| title(node, 0), Naming::Equal), (200, 200));
    assert_eq!(run(|node| title(node, 0), Naming::Ignored), (0, 0));
    assert_eq!(run(|node| title(node, 0), Naming::Text).0, 0, "they would count twice");
    assert_eq!(run(|node| format!("{node}th stop"), Naming::Equal), (0, 0));
    assert_eq!(run(|node| format!("stop{node}"), Naming::Equal), (0, 0));
}

#[test]
fn names_that_were_dealt_out_again_in_order_lose_to_the_edges() {
    // Nodes with close numbers share many neighbours, so that names which moved on by one still conserve many edges.
    let far = generate::chung_lu(400, 4.0, 2.3, 1).unwrap();
    let near = (0..397).flat_map(|node| (1..4).map(move |step| (node, node + step)));
    let graph =
        Graph::from_edges(400, far.edges().chain(near.filter(|&(a, b)| noise(1, a, b) < 0.85))).unwrap();
    let copies = Copies::new(&graph, 0.02, 0.0);
    let [source, target] = [0, 1].map(|side| {
        let name = |&original: &u32| title(original + u32::from(side == 1 && original >= 20), 0);
        let names: Vec<String> = copies.originals[side].iter().map(name).collect();
        copies.graphs[side].clone().with_names(names.iter().map(String::as_str).collect()).unwrap()
    });
    assert!(
        confident(&copies.truth, &align(&Problem::new(source, target).with_naming(Naming::Equal))).right
            > 340
    );
}

#[test]
fn a_forbidden_pair_is_not_even_a_candidate() {
    for remove_edges in [0.0, 0.05] {
        let copies = Copies::new(&generate::power_law(300, 1).unwrap(), remove_edges, 0.0);
        let forbidden = &copies.truth.pairs()[..30];
        let alignment = align(&copies.problem().with_forbidden(forbidden).unwrap());
        assert!(
            forbidden
                .iter()
                .all(|&(source, target)| alignment.candidates(source).iter().all(|found| found.0 != target))
        );
        assert!(copies.truth.matching(&alignment).right > 255);
    }
}

#[test]
fn embeddings_find_every_node_without_the_help_of_edges() {
    let copies = Copies::new(&generate::empty(12_000).unwrap(), 0.0, 0.0);
    let [source, target] = [0, 1].map(|side| {
        let value = |node: usize, col: usize| {
            let original = copies.originals[side][node];
            noise(7, original, col as u32) - 0.5 + 0.3 * (noise(side as u64, original, col as u32) - 0.5)
        };
        Features::dense(Matrix::from_fn(12_000, 48, value)).unwrap()
    });
    assert!(copies.hits(&copies.problem().with_features(source, target).unwrap()) > 0.97);
}
