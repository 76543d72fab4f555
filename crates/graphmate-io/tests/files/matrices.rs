use graphmate_graph::Repeats;
use graphmate_io::Format;

use crate::{assert_fails, assert_reads, npy, npz, outcome, read, remarks};

#[test]
fn a_matrix_with_names_reads_as_every_program_lays_it_out() {
    for content in [
        ",p,q,r\np,0,2,0\nq,2,0,-0.5\nr,0,-0.5,0\n",
        "id\tp\tq\tr\nr\t\t-0.5\t\np\t1\t2\t\nq\t2\tNA\t-0.5\n",
        "p,q,r\n0,2,0\n2,0,-0.5\n0,-0.5,0\n",
        "p 0 2 0\nq 2 0 -0.5\nr 0 -0.5 0\n",
        "\"p\" \"q\" \"r\"\n\"p\" 0 2 0\n\"q\" 2 0 -0.5\n\"r\" 0 -0.5 0\n",
        "\"\";\"V1\";\"V2\";\"V3\"\n\"p\";0;2;0\n\"q\";2;0;-0,5\n\"r\";0;-0,5;0\n",
        ",p,q,r\n0,0,2,0\n1,2,0,-0.5\n2,0,-0.5,0\n",
        ",p,q,r\np,0\nq,2,0\nr,0,-0.5,0\n",
    ] {
        assert_reads("g", content, "p-q:2 q-r:-0.5");
    }
    assert_reads("g", ",start,end\nstart,0,1\nend,3,0\n", "end>start:3 start>end:1");
}

#[test]
fn a_matrix_without_names_counts_from_0() {
    for content in
        ["0 1 0\n1 0 1\n0 1 0\n", "0,1,2\n0,1,0\n1,0,1\n0,1,0\n", ",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n"]
    {
        assert_reads("g", content, "0-1 1-2");
    }
    assert_eq!(outcome("g", "5 2\n2 5\n", |options| options.format = Some(Format::Matrix)), "0-1:2");
    let wide = |rows: usize| {
        (0..rows)
            .map(|row| (0..300).map(|at| if at == row + 1 { "1 " } else { "0 " }).collect::<String>() + "\n")
    };
    assert_eq!(read("g", wide(300).collect::<String>()).unwrap().edge_count(), 299);
    assert_fails(read("g", wide(200).collect::<String>()), &["200 by 300", "`bipartite`"]);
    assert_eq!(
        outcome("g", ",x,y,z\np,1,0,1\nq,0,1,0\n", |options| options.bipartite = true),
        "Lp-Rx Lp-Rz Lq-Ry"
    );
}

#[test]
fn only_a_matrix_that_is_neither_symmetric_nor_a_triangle_is_directed() {
    assert_reads("g", "0 1 0\n0 0 1\n1 0 0\n", "0>1 1>2 2>0");
    assert_reads("g", "0 0.3 0\n0.3000001 0 2\n0 2 0\n", "0-1:0.3 1-2:2");
    let triangle = "0 0 0\n1 0 0\n0 1 0\n";
    assert_reads("g", triangle, "0-1 1-2");
    assert!(remarks("g", triangle).contains("`directed`"));
    assert_eq!(outcome("g", triangle, |options| options.directed = Some(true)), "1>0 2>1");
    let by_columns = npz("csc", [("indptr", &[0, 1, 3, 3, 3]), ("indices", &[1, 2, 3])]);
    assert_eq!(outcome("g", by_columns, |options| options.directed = Some(true)), "1>0:2 2>1:3 3");
}

#[test]
fn repeated_entries_add_up_and_a_zero_is_no_edge() {
    let market =
        "%%MatrixMarket matrix coordinate real symmetric\n4 4 5\n2 1 1\n2 1 2\n3 1 0\n4 1 1\n4 1 -1\n";
    assert_reads("g", market, "1-2:3 3 4");
    assert_eq!(outcome("g", market, |options| options.repeats = Some(Repeats::Largest)), "1-2:2 1-4:1 3");
    assert_reads("g", npz("coo", [("row", &[0, 0, 1]), ("col", &[1, 1, 3])]), "0-1:5 2 3");
}

#[test]
fn numpy_arrays_are_matrices_or_ends() {
    assert_reads("g", npy("|u1", false, "3, 3", [0, 2, 0, 0, 0, 3, 4, 0, 0]), "0>1:2 1>2:3 2>0:4");
    assert_reads("g", npy("|u1", true, "3, 3", [0, 2, 0, 0, 0, 3, 4, 0, 0]), "0>2:4 1>0:2 2>1:3");
    for (is_column_major, shape, data) in [
        (false, "2, 3", [5, 6, 7, 6, 7, 8]),
        (false, "3, 2", [5, 6, 6, 7, 7, 8]),
        (true, "2, 3", [5, 6, 6, 7, 7, 8]),
    ] {
        assert_reads("g", npy("|u1", is_column_major, shape, data), "5-6 6-7 7-8");
    }
    assert_fails(read("g", npy("|u1", false, "4, 3", [0; 12])), &["4 by 3"]);
    assert_fails(read("g", npy("|u1", false, "90000, 90000", [0; 12])), &["cut off"]);
    assert_fails(read("g", npy("|u1", false, "2, 90000000000", [0; 12])), &["limit"]);
}

#[test]
fn names_that_only_count_the_columns_stand_above_edges_or_a_matrix() {
    for header in ["column_0,column_1,column_2", "X0,X1,X2", "Column1,Column2,Column3"] {
        assert_reads("g", format!("{header}\n4,5,2\n5,6,3\n"), "4-5:2 5-6:3");
    }
    assert_reads("g", "column_0,column_1\np,q\nq,r\n", "p-q q-r");
    assert_reads("g", "node0 node1\nnode1 node2\n", "node0-node1 node1-node2");
    let matrix = "neuron1,neuron2,neuron3\n0,2,0\n2,0,5\n0,5,0\n";
    assert_reads("g", matrix, "neuron1-neuron2:2 neuron2-neuron3:5");
}
