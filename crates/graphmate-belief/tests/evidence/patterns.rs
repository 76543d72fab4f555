//! A smaller graph that the larger one holds exactly, and self-loops.

use graphmate_graph::{Alignment, Edge, EdgeSchema, Graph, Kinds, Noise, Verdict, generate};
use graphmate_linalg::random::hash;
use graphmate_problem::Problem;

use crate::{Copies, align, noise};

/// A connected piece of about `size` nodes in a random order, with the edges that it grew by and a share of the
/// others. Also each node's number in the graph.
fn cut(graph: &Graph, size: usize, kept_share: f32, seed: u64) -> (Graph, Vec<u32>) {
    let joined: Vec<(u32, u32)> = graph.edges().collect();
    let (mut nodes, mut grown_by) = (vec![joined[hash(seed, 0) as usize % joined.len()].0], Vec::new());
    while nodes.len() < size {
        let around =
            nodes.iter().flat_map(|&node| graph.neighbors(node).iter().map(move |&next| (node, next)));
        let draw = |edge: &(u32, u32)| hash(hash(seed, nodes.len() as u64), edge.1.into());
        let Some((node, next)) = around.filter(|edge| !nodes.contains(&edge.1)).min_by_key(draw) else {
            break;
        };
        nodes.push(next);
        grown_by.extend([(node, next), (next, node)]);
    }
    nodes.sort_by_key(|&node| hash(seed, node.into()));
    let piece = graph.subgraph(&nodes).unwrap();
    let is_kept = |edge: &Edge| {
        grown_by.contains(&(nodes[edge.from as usize], nodes[edge.to as usize]))
            || noise(seed, edge.from, edge.to) < kept_share
    };
    (
        Graph::from_typed_edges(nodes.len(), piece.typed_edges().filter(is_kept), piece.schema()).unwrap(),
        nodes,
    )
}

fn weighted(graph: &Graph, levels: f32) -> Graph {
    let edges = graph
        .typed_edges()
        .map(|edge| Edge { weight: (levels * noise(9, edge.from, edge.to)).ceil(), ..edge });
    Graph::from_typed_edges(graph.node_count(), edges, graph.schema().with_weights(true)).unwrap()
}

fn embeds(pattern: &Graph, host: &Graph, image: impl Fn(u32) -> Option<u32>) -> bool {
    pattern.typed_edges().all(|edge| {
        let mut links = image(edge.from)
            .zip(image(edge.to))
            .into_iter()
            .flat_map(|(from, to)| host.links_between(from, to));
        links.any(|link| link.label == edge.label() && link.weight == edge.weight)
    })
}

fn images(alignment: &Alignment) -> impl Fn(u32) -> Option<u32> {
    |node| alignment.match_of(node).map(|found| found.target)
}

#[test]
fn any_piece_of_a_sparse_graph_is_found_and_only_forced_nodes_are_sure() {
    for seed in 0..240 {
        let mut host = match seed % 5 {
            0 => generate::erdos_renyi(1500, 4.0, seed),
            1 => generate::chung_lu(1500, 5.0, 2.5, seed),
            2 => generate::random_tree(1500, seed),
            3 => generate::planted_communities(50, 20, 5.0, 1.0, seed),
            _ => Noise { remove_edges: 0.15, seed, ..Noise::default() }
                .apply(&generate::grid(30, 30).unwrap())
                .map(|copy| copy.graph),
        }
        .unwrap();
        match seed / 5 % 4 {
            0 => host = generate::random_types(&generate::random_directions(&host, seed), 3, seed).unwrap(),
            1 => host = weighted(&host, 3.0),
            _ => {}
        }
        let (pattern, truth) =
            cut(&host, 3 + hash(seed, 1) as usize % 28, [1.0, 0.5][seed as usize / 20 % 2], seed);
        let alignment = align(&Problem::new(&pattern, &host));
        assert!(embeds(&pattern, &host, images(&alignment)), "seed {seed}");
        let mut sure = alignment.matches().filter(|found| found.score > 0.5);
        assert!(sure.all(|found| truth[found.source as usize] == found.target), "seed {seed}");
    }
}

#[test]
fn a_pattern_that_fits_in_several_places_has_them_all_as_candidates() {
    let (pattern, _) = cut(&weighted(&generate::erdos_renyi(100, 4.0, 1).unwrap(), 1000.0), 12, 1.0, 1);
    let rest = weighted(&generate::erdos_renyi(200, 4.0, 2).unwrap(), 1000.0);
    let once = align(&Problem::new(&pattern, generate::disjoint_union(&[&pattern, &rest]).unwrap()));
    assert!(once.matches().all(|found| (found.target, found.score) == (found.source, 1.0)));
    assert_eq!((once.matches().count(), once.findings().verdict), (12, Verdict::Found));

    let thrice = align(&Problem::new(
        &pattern,
        generate::disjoint_union(&[&pattern, &pattern, &pattern, &rest]).unwrap(),
    ));
    assert_eq!(thrice.findings().verdict, Verdict::Ambiguous);
    for node in pattern.nodes() {
        let mut places: Vec<u32> = thrice.candidates(node).iter().map(|candidate| candidate.0).collect();
        places.sort_unstable();
        assert_eq!(places, [node, node + 12, node + 24]);
        assert!(thrice.candidates(node)[0].1 <= 0.5);
    }
}

#[test]
fn a_pattern_keeps_to_anchors_and_kinds_on_either_side() {
    let (path, ring) = (generate::path(4).unwrap(), generate::cycle(40).unwrap());
    let kinds = |nodes: u32, marked: u32| {
        Kinds::new(nodes as usize, (0..nodes).map(|node| (node, if node == marked { "a" } else { "b" })))
            .unwrap()
    };
    let problem = Problem::new(&ring, &path)
        .with_kinds(kinds(40, 17), kinds(4, 3))
        .unwrap()
        .with_anchors(&[(20, 0)])
        .unwrap();
    let found =
        Vec::from_iter(align(&problem).matches().map(|found| (found.source, found.target, found.score)));
    assert_eq!(found, [(17, 3, 1.0), (18, 2, 1.0), (19, 1, 1.0), (20, 0, 1.0)]);
}

#[test]
fn a_copy_that_only_lost_edges_keeps_all_the_rest() {
    let host = generate::chung_lu(600, 6.0, 2.5, 3).unwrap();
    let pattern = Noise { remove_edges: 0.1, ..Noise::default() }.apply(&host).unwrap().graph;
    assert!(embeds(&pattern, &host, images(&align(&Problem::new(&pattern, &host)))));
}

#[test]
fn a_self_loop_tells_the_ends_of_a_path_apart() {
    let [source, target] = [2, 0].map(|end| Graph::from_edges(3, [(0, 1), (1, 2), (end, end)]).unwrap());
    let alignment = align(&Problem::new(&source, &target));
    assert!(alignment.matches().map(|found| (found.target, found.score)).eq([(2, 1.0), (1, 1.0), (0, 1.0)]));
}

#[test]
fn self_loops_help_if_they_agree_and_do_no_harm_otherwise() {
    let copies = Copies::new(&generate::chung_lu(1500, 5.0, 2.3, 1).unwrap(), 0.1, 0.0);
    let hits = |streams: [u64; 2]| {
        let [source, target] = [0, 1].map(|side| {
            let graph = &copies.graphs[side];
            let looped = graph
                .nodes()
                .filter(|&node| noise(streams[side], copies.originals[side][node as usize], 0) < 0.4);
            let edges = graph.typed_edges().chain(looped.map(|node| Edge::undirected(node, node)));
            Graph::from_typed_edges(graph.node_count(), edges, EdgeSchema::default()).unwrap()
        });
        copies.hits(&Problem::new(&source, &target))
    };
    let (plain, agreeing, unrelated) = (copies.hits(&copies.problem()), hits([1, 1]), hits([1, 2]));
    assert!(agreeing > plain + 0.02 && unrelated > plain - 0.02, "{plain} {agreeing} {unrelated}");
}
