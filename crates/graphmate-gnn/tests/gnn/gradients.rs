//! Every operation's backward step against finite differences.

use graphmate_gnn::{Activation, GnnError, Proximity, Tape, Topology, Var, gradient_error};
use graphmate_linalg::{Matrix, SparseMatrix};

use crate::{random_matrix, small_graph};

/// Checks the operation alone, and used twice, so that it must also add to a gradient under way.
#[track_caller]
fn check(shapes: &[(usize, usize)], operation: impl Fn(&mut Tape, &[Var]) -> Result<Var, GnnError>) {
    let inputs: Vec<Matrix> =
        (0..).zip(shapes).map(|(seed, &(rows, cols))| random_matrix(rows, cols, seed)).collect();
    let twice = |tape: &mut Tape, inputs: &[Var]| {
        let (first, second) = (operation(tape, inputs)?, operation(tape, inputs)?);
        tape.add_scaled(first, 0.5, second)
    };
    for error in [gradient_error(&inputs, &operation), gradient_error(&inputs, twice)] {
        assert!(error.clone().unwrap() < 0.01, "{error:?} for {shapes:?}");
    }
}

#[test]
fn the_checker_finds_a_wrong_backward_step() {
    let error = gradient_error(&[random_matrix(2, 2, 0)], |tape, x| {
        let (input, doubled) = (x[0], tape.affine(x[0], 2.0, 0.0));
        Ok(tape.record(tape.value(doubled).clone(), x, move |pass| {
            let upstream = pass.upstream();
            *pass.gradient(input).unwrap() = Matrix::from_fn(2, 2, |row, col| 1.9 * upstream[(row, col)]);
        }))
    });
    assert!(error.unwrap() > 0.04);
}

#[test]
fn arithmetic() {
    for other in [(4, 3), (1, 3), (4, 1), (1, 1)] {
        check(&[(4, 3), other], |tape, x| tape.add(x[0], x[1]));
        check(&[(4, 3), other], |tape, x| tape.subtract(x[0], x[1]));
        check(&[(4, 3), other], |tape, x| tape.multiply(x[0], x[1]));
    }
    check(&[(4, 3)], |tape, x| tape.multiply(x[0], x[0]));
    check(&[(4, 3)], |tape, x| Ok(tape.affine(x[0], -1.5, 2.0)));
    check(&[(4, 3)], |tape, x| Ok(tape.sum(x[0])));
    check(&[(4, 3)], |tape, x| Ok(tape.mean(x[0])));
    check(&[(4, 3)], |tape, x| Ok(tape.sum_of_squares(x[0])));
    check(&[(4, 3)], |tape, x| {
        let positive = tape.affine(x[0], 1.0, 1.5);
        Ok(tape.sqrt(positive))
    });
}

#[test]
fn activations_and_dropout() {
    use Activation::{Elu, LeakyRelu, Relu, Sigmoid, Softplus, Tanh};
    for activation in [Relu, LeakyRelu(0.2), Elu, Tanh, Sigmoid, Softplus] {
        check(&[(5, 7)], |tape, x| Ok(tape.activate(x[0], activation)));
    }
    check(&[(5, 7)], |tape, x| tape.dropout(x[0], 0.4));
}

#[test]
fn products() {
    let graph = Topology::new(&small_graph());
    check(&[(4, 3), (3, 5)], |tape, x| tape.matmul(x[0], x[1]));
    check(&[(3, 3)], |tape, x| tape.matmul(x[0], x[0]));
    for operator in [graph.adjacency(), graph.mean(), graph.normalized()] {
        check(&[(6, 3)], |tape, x| tape.propagate(operator, x[0]));
        check(&[(6, 3), (3, 2)], |tape, x| tape.convolve(operator, x[0], x[1]));
        check(&[(6, 2), (2, 3)], |tape, x| tape.convolve(operator, x[0], x[1]));
    }
    let sparse = SparseMatrix::from_dense(&random_matrix(5, 4, 9)).into();
    check(&[(4, 3)], |tape, x| {
        let input = tape.input(&sparse);
        let thinned = tape.dropout(input, 0.5)?;
        tape.matmul(thinned, x[0])
    });
}

#[test]
fn rows_and_pairs() {
    check(&[(4, 3)], |tape, x| tape.gather(x[0], &[3, 0, 3]));
    check(&[(4, 3), (4, 1)], |tape, x| tape.concatenate(&[x[0], x[1], x[0]]));
    check(&[(4, 5)], |tape, x| tape.columns(x[0], 1..3));
    check(&[(3, 19)], |tape, x| Ok(tape.normalize_rows(x[0])));
    check(&[(4, 5)], |tape, x| Ok(tape.softmax_rows(x[0])));
    let pairs = [(0, 1), (2, 0), (0, 2), (2, 1)];
    for compare in [Tape::pair_dots, Tape::pair_l1_distances, Tape::pair_squared_distances] {
        check(&[(3, 18), (4, 18)], |tape, x| compare(tape, x[0], x[1], &pairs));
        check(&[(3, 4)], |tape, x| compare(tape, x[0], x[0], &pairs));
    }
}

#[test]
fn losses() {
    check(&[(5, 4)], |tape, x| tape.cross_entropy(x[0], &[(0, 3), (4, 1), (0, 2)]));
    check(&[(4, 3), (4, 3)], |tape, x| tape.mean_squared_error(x[0], x[1]));
    check(&[(4, 1), (4, 3)], |tape, x| tape.margin_loss(x[0], x[1], 0.3));
    check(&[(4, 1)], |tape, x| Ok(tape.logistic_loss(x[0], true)));
    check(&[(4, 1)], |tape, x| Ok(tape.logistic_loss(x[0], false)));
}

#[test]
fn attention() {
    let graph = Topology::new(&small_graph());
    let (edges, count) = (graph.edges(), graph.edges().pairs().len());
    for (heads, width) in [(1, 3), (2, 32), (8, 8), (8, 64), (16, 16)] {
        check(&[(6, width), (1, width)], |tape, x| tape.head_dots(x[0], x[1], heads));
        check(&[(6, heads), (6, heads)], |tape, x| tape.edge_sums(edges, x[0], x[1]));
        check(&[(count, heads)], |tape, x| tape.edge_softmax(edges, x[0]));
        check(&[(count, heads), (6, width)], |tape, x| tape.attend(edges, x[0], x[1]));
    }
}

#[test]
fn reconstruction() {
    let graph = Topology::new(&small_graph());
    for steps in 1..=3 {
        let target = Proximity::new(&graph, steps).unwrap();
        check(&[(6, 4)], |tape, x| tape.reconstruction_loss(&target, x[0]));
    }
    check(&[(6, 4)], |tape, x| tape.row_reconstruction_loss(&graph, x[0]));
}
