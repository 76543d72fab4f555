//! A problem checks its parts, and keeps them together when it is cut down or renumbered.

use std::fmt::Debug;

use graphmate_graph::{Attributes, Features, Kinds, Matrix, Side, SparseMatrix, Text, generate};
use graphmate_problem::{AlignError, InputKind, Inputs, Naming, Problem, Renumbered};

const SIZES: [usize; 2] = [9, 12];

/// Attributes from which each node's number can be read back.
fn attributes(nodes: usize) -> Attributes<'static> {
    let all = || 0..nodes as u32;
    Attributes::default()
        .with_features(Features::dense(Matrix::from_fn(nodes, 1, |node, _| node as f32)).unwrap())
        .with_text(Text::new(nodes, all().map(|node| (node, "number", node.to_string()))).unwrap())
        .with_kinds(Kinds::new(nodes, all().map(|node| (node, ["even", "odd"][node as usize % 2]))).unwrap())
}

fn bare() -> Problem<'static> {
    Problem::new(generate::path(SIZES[0]).unwrap(), generate::path(SIZES[1]).unwrap())
}

/// A problem with every input.
fn full() -> Problem<'static> {
    let [source, target] = SIZES.map(|nodes| {
        let path = graphmate_graph::Graph::from_weighted_edges(
            nodes,
            (1..nodes as u32).map(|b| (b - 1, b, b as f32)),
        );
        let graph = generate::random_directions(&generate::random_types(&path.unwrap(), 3, 1).unwrap(), 1);
        graph.with_names((0..nodes).map(|node| format!("v{node}")).collect()).unwrap()
    });
    let prior = SparseMatrix::from_triplets(SIZES[0], SIZES[1], [(1, 11, 0.5), (8, 0, 2.0)]).unwrap();
    let problem = Problem::new(source, target).with_naming(Naming::Equal).with_prior(prior).unwrap();
    let problem = problem.with_attributes(attributes(SIZES[0]), attributes(SIZES[1])).unwrap();
    let [source, target] = SIZES.map(|nodes| {
        graphmate_graph::Fields::new(
            nodes,
            vec![graphmate_graph::Field::wholes("year", nodes, [(0, 1990)]).unwrap()],
        )
        .unwrap()
    });
    let problem = problem.with_fields(source, target).unwrap();
    problem.with_anchors(&[(3, 5), (0, 10), (3, 5)]).unwrap().with_forbidden(&[(2, 4), (1, 1)]).unwrap()
}

#[track_caller]
fn assert_says(result: Result<impl Debug, AlignError>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    assert_says(bare().with_anchors(&[(9, 0)]), "no node 9 in the source");
    assert_says(bare().with_forbidden(&[(0, 12)]), "no node 12 in the target");
    assert_says(full().with_anchors(&[(0, 2), (4, 2)]), "target node \"v2\" is anchored to two");
    assert_says(bare().with_attributes(attributes(9), attributes(9)), "in the target graph, 9 rows");
    let zeros = |rows, cols| Features::dense(Matrix::zeros(rows, cols)).unwrap();
    assert_says(bare().with_features(zeros(9, 2), zeros(12, 3)), "2 columns");
    assert_says(bare().with_prior(SparseMatrix::zeros(12, 9)), "12 by 9");
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_says(
            bare().with_prior(SparseMatrix::from_triplets(9, 12, [(0, 0, bad)]).unwrap()),
            "not a finite",
        );
    }
}

#[test]
fn an_anchor_that_is_ruled_out_is_refused_in_either_order() {
    let anchored = || bare().with_anchors(&[(0, 1)]).unwrap();
    assert_says(anchored().with_forbidden(&[(0, 1)]), "forbidden");
    assert_says(full().with_anchors(&[(2, 4)]), "forbidden");
    assert_says(anchored().with_attributes(attributes(9), attributes(12)), "\"even\" and \"odd\"");
    assert_says(full().with_anchors(&[(0, 1)]), "\"even\" and \"odd\"");
    let kinds = |nodes, node, kind| Kinds::new(nodes, [(node, kind)]).unwrap();
    assert!(anchored().with_kinds(kinds(9, 0, "even"), kinds(12, 5, "odd")).is_ok(), "one end has no kind");
}

#[test]
fn an_attribute_of_one_side_does_not_count() {
    let problem = bare().with_attributes(attributes(9), Attributes::default()).unwrap();
    assert!(InputKind::ALL.iter().all(|&input| !problem.has(input)));
}

#[test]
fn a_method_refuses_what_it_cannot_use_unless_that_is_part_of_a_graph() {
    let problem = full().with_cardinality(graphmate_graph::Cardinality::ManyToOne).unwrap();
    let all = Inputs::of(InputKind::ALL);
    assert_eq!((problem.anchors(), problem.forbidden()), (&[(0, 10), (3, 5)][..], &[(1, 1), (2, 4)][..]));
    for &input in InputKind::ALL {
        let inputs = all.using(input, false);
        assert!(inputs.unused(&problem).eq([input]));
        assert_eq!(inputs.check("method", &problem).is_ok(), input.is_part_of_graph(), "{input}");
        let limited = problem.limited_to(inputs);
        assert!(
            InputKind::ALL
                .iter()
                .all(|&other| limited.has(other) == (other != input || input.is_part_of_graph()))
        );
    }
}

#[test]
fn a_problem_outlives_what_it_borrowed_once_it_is_owned() {
    let owned = {
        let (source, target) = (generate::path(9).unwrap(), generate::path(12).unwrap());
        let text = SIZES.map(|nodes| Text::new(nodes, [(0, "name", "first")]).unwrap());
        Problem::new(&source, &target).with_text(&text[0], &text[1]).unwrap().into_owned()
    };
    assert_eq!(owned.graphs(), bare().graphs());
    assert_eq!(owned.text().unwrap()[Side::Target].joined(0), "first");
}

#[test]
fn renumbering_moves_every_part_alike() {
    let problem = full();
    let renumbered = Renumbered::shuffled(&problem, 1).unwrap();
    let (moved, original) = (renumbered.problem(), renumbered.original());
    for side in Side::BOTH {
        let (before, after, old) = (problem.graphs()[side], moved.graphs()[side], original[side]);
        assert!(!old.is_sorted());
        for (node, &was) in (0..).zip(old) {
            assert_eq!(after.name(node), before.name(was));
            assert_eq!(
                moved.features().unwrap()[side].to_sparse().to_dense()[(node as usize, 0)],
                was as f32
            );
            assert_eq!(moved.text().unwrap()[side].joined(node), was.to_string());
            assert_eq!(moved.kinds().unwrap()[side].name(node), problem.kinds().unwrap()[side].name(was));
            assert!(
                (0..)
                    .zip(old)
                    .all(|(to, &was_to)| after.links_between(node, to).eq(before.links_between(was, was_to)))
            );
        }
    }
    let back = |(a, b): (u32, u32)| (original[Side::Source][a as usize], original[Side::Target][b as usize]);
    for (after, before) in [(moved.anchors(), problem.anchors()), (moved.forbidden(), problem.forbidden())] {
        assert!(after.len() == before.len() && after.iter().all(|&pair| before.contains(&back(pair))));
    }
    let mut prior: Vec<_> =
        moved.prior().unwrap().triplets().map(|(a, b, value)| (back((a, b)), value)).collect();
    prior.sort_by_key(|entry| entry.0);
    assert_eq!(prior, [((1, 11), 0.5), ((8, 0), 2.0)]);

    let nameless = Renumbered::shuffled(&problem.with_naming(Naming::Ignored), 1).unwrap();
    assert!(nameless.problem().graphs().iter().all(|graph| graph.names().is_none()));
}
