use graphmate_anneal::{Anneal, Objective};
use graphmate_graph::{Alignment, Edge, EdgeSchema, Graph, Kinds, Noise, Rows, SparseMatrix, generate};
use graphmate_linalg::random::rng;
use graphmate_metrics::StructureScores;
use graphmate_problem::{Aligner, Problem};
use rand::RngExt;

use crate::{each_injection, on_threads};

/// A graph with weights of either sign, and its adjacency matrix.
fn random_graph(nodes: u32, directed: bool, seed: u64) -> (Graph, Vec<Vec<f64>>) {
    let (mut random, mut matrix) = (rng(seed, 0), vec![vec![0.0; nodes as usize]; nodes as usize]);
    let mut edges = Vec::new();
    for (from, to) in (0..nodes).flat_map(|from| (0..nodes).map(move |to| (from, to))) {
        if (from < to || directed && from > to) && (from + to == 1 || random.random_bool(0.4)) {
            let weight = [-2.0, 1.0, 2.0, 3.0, 5.0][random.random_range(0..5)];
            edges.push(Edge { weight, directed, ..Edge::undirected(from, to) });
            matrix[from as usize][to as usize] = weight.into();
            if !directed {
                matrix[to as usize][from as usize] = weight.into();
            }
        }
    }
    (
        Graph::from_typed_edges(nodes as usize, edges, EdgeSchema::default().with_weights(true)).unwrap(),
        matrix,
    )
}

fn objective_of(objective: Objective, [a, b]: [&[Vec<f64>]; 2], images: &[u32]) -> f64 {
    let cells = (0..a.len()).flat_map(|row| (0..a.len()).map(move |col| (row, col)));
    let cells = cells.map(|(row, col)| (a[row][col], b[images[row] as usize][images[col] as usize]));
    let sum = |term: fn(f64, f64) -> f64| cells.clone().map(|(a, b)| term(a, b)).sum::<f64>();
    match objective {
        Objective::S3 => sum(|a, b| f64::from(a * b != 0.0)) / sum(|a, b| f64::from(a != 0.0 || b != 0.0)),
        Objective::Ec => sum(|a, b| f64::from(a * b != 0.0)),
        Objective::Overlap => sum(|a, b| if a * b > 0.0 { a.abs().min(b.abs()) } else { 0.0 }),
        Objective::Product => sum(|a, b| a * b),
        _ => -sum(|a, b| a * b),
    }
}

fn targets(alignment: &Alignment) -> Vec<u32> {
    alignment.matches().map(|found| found.target).collect()
}

fn nothing(problem: &Problem<'_>) -> Alignment {
    Alignment::from_candidates(Rows::empty(problem.sizes()[0]), problem.sizes()[1]).unwrap()
}

fn s3(problem: &Problem<'_>, alignment: &Alignment) -> f64 {
    StructureScores::new(alignment, problem.graphs()[0], problem.graphs()[1]).unwrap().s3
}

#[test]
fn every_objective_reaches_its_optimum_within_the_rules() {
    use Objective::{Ec, MinProduct, Overlap, Product, S3};
    for (seed, objective) in
        (0..8).flat_map(|seed| [S3, Ec, Overlap, Product, MinProduct].map(|each| (seed, each)))
    {
        let [directed, larger_first, has_rules] = [1, 2, 4].map(|bit| seed & bit != 0);
        let ((small, a), (large, b)) =
            (random_graph(6, directed, seed), random_graph(8, directed, seed + 50));
        let (anchors, forbidden) =
            (vec![(0, 3)], if has_rules { vec![(1, 0), (1, 1), (2, 5), (4, 4)] } else { vec![] });
        let allows = |images: &[u32]| {
            let has = |&(node, image): &(u32, u32)| images[node as usize] == image;
            anchors.iter().all(has) && !forbidden.iter().any(has)
        };
        let mut best = f64::MIN;
        each_injection(6, 8, &mut |images| {
            if allows(images) {
                best = best.max(objective_of(objective, [&a, &b], images));
            }
        });
        let turned = |pairs: &[(u32, u32)]| {
            Vec::from_iter(pairs.iter().map(|&(a, b)| if larger_first { (b, a) } else { (a, b) }))
        };
        let problem = if larger_first { Problem::new(&large, &small) } else { Problem::new(&small, &large) };
        let problem =
            problem.with_anchors(&turned(&anchors)).unwrap().with_forbidden(&turned(&forbidden)).unwrap();
        let found = Anneal { objective, effort: 0.2, ..Anneal::default() }.align(&problem).unwrap();
        assert!(!found.has_confidences());
        let images = targets(&if larger_first { found.inverted() } else { found });
        assert!(allows(&images));
        assert_eq!(objective_of(objective, [&a, &b], &images), best, "{objective:?}, seed {seed}");
    }
}

#[test]
fn as_many_nodes_are_matched_as_kinds_and_forbidden_pairs_allow() {
    for seed in 0..60 {
        let mut random = rng(seed, 0);
        let graphs = [5, 6].map(|nodes| random_graph(nodes, false, seed).0);
        let kinds = [5, 6].map(|nodes| {
            let named =
                (0..nodes).filter_map(|node| Some((node, ["a", "b", "c"].get(random.random_range(0..4))?)));
            Kinds::new(nodes as usize, named).unwrap()
        });
        let forbidden: Vec<_> =
            (0..30).map(|at| (at / 6, at % 6)).filter(|_| random.random_bool(0.4)).collect();
        let allows = |source: u32, target: u32| {
            let names = kinds[0].name(source).zip(kinds[1].name(target));
            names.is_none_or(|(a, b)| a == b) && !forbidden.contains(&(source, target))
        };
        let mut most = 0;
        each_injection(5, 6, &mut |images| {
            most = most.max((0..).zip(images).filter(|&(a, &b)| allows(a, b)).count())
        });
        let problem = Problem::new(&graphs[0], &graphs[1]).with_kinds(&kinds[0], &kinds[1]).unwrap();
        let problem = problem.with_forbidden(&forbidden).unwrap();
        let found =
            Anneal { effort: 0.01, ..Anneal::default() }.refine(&problem, &nothing(&problem)).unwrap();
        assert!(found.matches().all(|found| allows(found.source, found.target)));
        assert_eq!(found.matches().count(), most, "seed {seed}");
    }
}

#[test]
fn the_prior_weight_trades_edges_against_the_prior() {
    let path = generate::path(9).unwrap();
    let scattered: Vec<u32> = (0..9).map(|node| node * 4 % 9).collect();
    let prior =
        SparseMatrix::from_triplets(9, 9, (0..).zip(&scattered).map(|(a, &b)| (a, b, 1e-20))).unwrap();
    let problem = Problem::new(&path, &path).with_prior(prior).unwrap();
    let with =
        |prior_weight| Anneal { prior_weight, effort: 0.2, ..Anneal::default() }.align(&problem).unwrap();
    assert_eq!([0.0, 0.1].map(|weight| s3(&problem, &with(weight))), [1.0; 2]);
    assert_eq!([0.9, 1.0].map(|weight| targets(&with(weight))), [scattered.clone(), scattered]);
}

#[test]
fn refining_keeps_a_true_correspondence_and_never_loses() {
    let source = generate::erdos_renyi(400, 8.0, 1).unwrap();
    let copy = Noise { remove_edges: 0.1, ..Noise::default() }.apply(&source).unwrap();
    let problem = Problem::new(&source, &copy.graph);
    let half =
        Rows::group(400, copy.truth.iter().step_by(2).map(|&(source, target)| (source, (target, 1.0))));
    let hasty = Anneal { effort: 0.05, ..Anneal::default() };
    let refined = hasty.refine(&problem, &Alignment::from_candidates(half, 400).unwrap()).unwrap();
    assert!(
        refined.matches().filter(|found| copy.truth.contains(&(found.source, found.target))).count() > 390
    );

    let unrelated = generate::erdos_renyi(500, 8.0, 2).unwrap();
    let problem = Problem::new(&source, &unrelated);
    let [first, again] =
        [1, 4].map(|threads| on_threads(threads, || hasty.refine(&problem, &nothing(&problem)).unwrap()));
    assert!(first == again && first.matches().count() == 400);
    let second = Anneal { effort: 0.001, seed: 1, ..hasty.clone() }.refine(&problem, &first).unwrap();
    assert!(s3(&problem, &second) >= s3(&problem, &first));
    assert!(hasty.refine(&problem, &refined).is_err());
}

#[test]
fn dense_graphs_are_matched_under_every_objective() {
    let graph = generate::erdos_renyi(70, 45.0, 1).unwrap();
    let copy = Noise { remove_edges: 0.05, ..Noise::default() }.apply(&graph).unwrap();
    for objective in [Objective::S3, Objective::Overlap, Objective::Product] {
        let anneal = Anneal { objective, effort: 0.1, ..Anneal::default() };
        let found = anneal.align(&Problem::new(&graph, &copy.graph)).unwrap();
        assert!(found.matches().map(|found| (found.source, found.target)).eq(copy.truth.clone()));
    }
}

#[test]
fn an_edge_is_laid_only_on_one_of_its_type() {
    for (seed, objective) in (0..4)
        .flat_map(|seed| [Objective::Ec, Objective::Overlap, Objective::Product].map(|each| (seed, each)))
    {
        let [small, large] = [(6, seed), (7, seed + 50)].map(|(nodes, seed)| {
            generate::random_types(&random_graph(nodes, seed % 2 == 0, seed).0, 2, seed).unwrap()
        });
        let layer = |graph: &Graph, relation: u32| {
            let mut matrix = vec![vec![0.0; graph.node_count()]; graph.node_count()];
            for edge in graph.typed_edges().filter(|edge| edge.relation == relation) {
                let ways = [(edge.from, edge.to), (edge.to, edge.from)];
                for (from, to) in ways.into_iter().take(if edge.directed { 1 } else { 2 }) {
                    matrix[from as usize][to as usize] = edge.weight.into();
                }
            }
            matrix
        };
        let layers = [0, 1].map(|relation| [layer(&small, relation), layer(&large, relation)]);
        let value =
            |images: &[u32]| layers.iter().map(|[a, b]| objective_of(objective, [a, b], images)).sum::<f64>();
        let mut best = f64::MIN;
        each_injection(6, 7, &mut |images| best = best.max(value(images)));
        let problem = Problem::new(&small, &large);
        let found = Anneal { objective, ..Anneal::default() }.refine(&problem, &nothing(&problem)).unwrap();
        assert_eq!(value(&targets(&found)), best, "{objective:?}, seed {seed}");
    }
}

#[test]
fn a_clear_correspondence_is_mended_until_no_swap_gains() {
    let edges = generate::chung_lu(300, 20.0, 2.5, 1).unwrap();
    let source =
        Graph::from_weighted_edges(300, edges.edges().map(|(a, b)| (a, b, (1 + a * b % 7) as f32))).unwrap();
    let target =
        Noise { remove_edges: 0.1, add_edges: 0.1, ..Noise::default() }.apply(&source).unwrap().graph;
    let mut images = targets(
        &Anneal { objective: Objective::Overlap, ..Anneal::default() }
            .align(&Problem::new(&source, &target))
            .unwrap(),
    );
    let earned = |images: &[u32], nodes: [u32; 2]| {
        let of_edge = |node: u32, (next, weight): (u32, f32)| {
            let across = target.links_between(images[node as usize], images[next as usize]).next();
            across.map_or(0.0, |across| across.weight.min(weight))
        };
        nodes
            .iter()
            .flat_map(|&node| source.weighted_neighbors(node).map(move |edge| of_edge(node, edge)))
            .sum::<f32>()
    };
    for (a, b) in (0..300).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let before = earned(&images, [a, b]);
        images.swap(a as usize, b as usize);
        assert!(earned(&images, [a, b]) <= before, "{a} and {b}");
        images.swap(a as usize, b as usize);
    }
}
