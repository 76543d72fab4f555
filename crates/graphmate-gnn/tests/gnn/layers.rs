//! Layers against their dense formulas, on random weighted graphs.

use std::sync::Arc;

use graphmate_gnn::{
    Block, FarosLayer, Gat, Gcn, Gin, Input, Layer, Linear, Sage, Tape, Topology, Weights,
    weight_gradient_error,
};
use graphmate_graph::{Graph, generate};
use graphmate_linalg::{Matrix, SparseMatrix};
use proptest::prelude::*;

use crate::{assert_close, map, plus, random_matrix, small_graph, symmetrically_scaled, with_loops};

const INPUTS: usize = 5;

/// A layer with random weights, biases included.
struct Subject {
    name: String,
    heads: usize,
    block: Block,
    weights: Weights,
}

fn subjects() -> Vec<Subject> {
    let gat = |heads| Arc::new(Gat { heads, ..Gat::default() });
    let layers: [(Arc<dyn Layer>, usize, usize); 11] = [
        (Arc::new(Linear::default()), 3, 0),
        (Arc::new(Gcn::default()), 3, 0),
        (Arc::new(Gcn::default()), 12, 0),
        (Arc::new(Sage::default()), 7, 0),
        (Arc::new(Gin), 4, 0),
        (Arc::new(FarosLayer), 9, 0),
        (gat(1), 7, 1),
        (gat(2), 32, 2),
        (gat(8), 16, 8),
        (gat(8), 64, 8),
        (gat(3), 33, 3),
    ];
    let subject = |(layer, outputs, heads): (Arc<dyn Layer>, usize, usize)| {
        let (name, mut weights) = (layer.name().to_owned(), Weights::seeded(0));
        let block = weights.shared_layer("only", layer, INPUTS, outputs).unwrap();
        for (seed, id) in (10..).zip(weights.ids()) {
            *weights.get_mut(id) = random_matrix(weights.get(id).rows(), weights.get(id).cols(), seed);
        }
        Subject { name, heads, block, weights }
    };
    layers.map(subject).into()
}

impl Subject {
    fn run(&self, tape: &mut Tape, graph: &Graph, input: impl Into<Input>) -> Matrix {
        tape.start_training(0);
        let input = tape.input(&input.into());
        let output = self.block.forward(tape, &self.weights, &Topology::new(graph), input).unwrap();
        tape.value(output).clone()
    }

    fn formula(&self, graph: &Graph, x: &Matrix) -> Matrix {
        let w: Vec<&Matrix> = self.weights.iter().map(|weight| weight.1).collect();
        let a = graph.adjacency().to_dense();
        let through = |operator: &Matrix, weight: &Matrix| operator.times(x).times(weight);
        match self.name.as_str() {
            "linear" => plus(&x.times(w[0]), w[1]),
            "gcn" => plus(&through(&symmetrically_scaled(&with_loops(graph)), w[0]), w[1]),
            "sage" => {
                let mean = map(&a, |row, _, weight| weight / a.row(row).iter().sum::<f32>().max(1e-9));
                plus(&plus(&x.times(w[0]), &through(&mean, w[1])), w[2])
            }
            "gin" => {
                let operator =
                    map(&a, |row, col, weight| if row == col { 1.0 + w[0][(0, 0)] } else { weight });
                let hidden = map(&plus(&through(&operator, w[1]), w[2]), |_, _, value| value.max(0.0));
                plus(&hidden.times(w[3]), w[4])
            }
            "faros" => plus(&x.times(w[0]), &through(&a, w[1])),
            _ => plus(&self.attention(graph, &x.times(w[0]), w[1], w[2]), w[3]),
        }
    }

    fn attention(&self, graph: &Graph, values: &Matrix, receiver: &Matrix, sender: &Matrix) -> Matrix {
        let width = values.cols() / self.heads;
        map(values, |node, col, _| {
            let head = col / width * width..(col / width + 1) * width;
            let power = |other: usize| {
                let term =
                    |col| receiver[(0, col)] * values[(node, col)] + sender[(0, col)] * values[(other, col)];
                let score: f32 = head.clone().map(term).sum();
                score.max(0.2 * score).exp()
            };
            let senders = graph.neighbors(node as u32).iter().map(|&other| other as usize).chain([node]);
            senders.clone().map(|other| power(other) * values[(other, col)]).sum::<f32>()
                / senders.map(power).sum::<f32>()
        })
    }
}

/// A graph, and a new order for its nodes.
fn graphs() -> impl Strategy<Value = (Graph, Vec<u32>)> {
    (1..14u32).prop_flat_map(|nodes| {
        let edges = prop::collection::vec((0..nodes, 0..nodes, 0.1..2.0f32), 0..30);
        let graph = edges.prop_map(move |edges| Graph::from_weighted_edges(nodes as usize, edges).unwrap());
        (graph, Just((0..nodes).collect::<Vec<_>>()).prop_shuffle())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: prop::test_runner::RngSeed::Fixed(0), ..ProptestConfig::default() })]

    /// One layer and one tape serve both graphs in turn, with dense and with sparse input.
    #[test]
    fn layers_follow_their_formulas((first, _) in graphs(), (second, _) in graphs(), seed: u64) {
        let mut tape = Tape::default();
        for subject in subjects() {
            for graph in [&first, &second, &first] {
                let x = map(&random_matrix(graph.node_count(), INPUTS, seed), |_, _, value| value.max(0.0));
                let expected = subject.formula(graph, &x);
                assert_close(&subject.run(&mut tape, graph, SparseMatrix::from_dense(&x)), &expected);
                assert_close(&subject.run(&mut tape, graph, x), &expected);
            }
        }
    }

    #[test]
    fn layers_commute_with_renaming((graph, order) in graphs(), seed: u64) {
        let (x, mut tape) = (random_matrix(graph.node_count(), INPUTS, seed), Tape::default());
        for subject in subjects() {
            let renamed = subject.run(&mut tape, &graph.subgraph(&order).unwrap(), x.select_rows(&order));
            assert_close(&renamed, &subject.run(&mut tape, &graph, x.clone()).select_rows(&order));
        }
    }
}

#[test]
fn layers_have_the_gradients_of_finite_differences() {
    let (graph, x) = (Topology::new(&small_graph()), Input::from(random_matrix(6, INPUTS, 1)));
    for Subject { name, block, weights, .. } in subjects() {
        let error = weight_gradient_error(&weights, &|tape, weights| {
            let x = tape.input(&x);
            block.forward(tape, weights, &graph, x)
        });
        assert!(error.clone().unwrap() < 0.01, "{name}: {error:?}");
    }
}

/// The graph has several tasks' worth of nodes, and the larger scores would overflow an exponential.
#[test]
fn gat_shares_are_the_softmax_of_its_scores() {
    let (graph, mut tape) = (Topology::new(&generate::power_law(700, 1).unwrap()), Tape::default());
    for (heads, size) in [(8, 1.0), (8, 300.0), (2, 1.0), (16, 300.0)] {
        let gat = Gat { heads, ..Gat::default() };
        let x = tape.constant(map(&random_matrix(700, INPUTS, 1), |_, _, value| size * value));
        let weights = [(INPUTS, 2), (1, 3), (1, 4), (1, 5)]
            .map(|(rows, seed)| tape.constant(random_matrix(rows, 64, seed)));
        let (_, scores) = gat.scores(&mut tape, &graph, x, &weights).unwrap();
        let (_, shares) = gat.shares(&mut tape, &graph, x, &weights).unwrap();
        let (scores, edges) = (tape.value(scores), graph.edges());
        let expected = map(scores, |edge, head, own| {
            let rivals = edges.incoming(edges.pairs()[edge].0 as usize);
            rivals.map(|rival| (scores[(rival, head)] - own).exp()).sum::<f32>().recip()
        });
        assert_close(tape.value(shares), &expected);
    }
}
