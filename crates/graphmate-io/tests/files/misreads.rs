//! Files that are easily taken for something else.

use graphmate_graph::{Graph, GraphBuilder, Names};
use graphmate_io::{Output, ReadOptions, Reader};

use crate::{Folder, assert_fails, assert_reads, describe, npy, read, remarks, zip_of};

#[test]
fn whole_numbers_written_as_floats_are_names_unless_they_lost_digits() {
    assert_reads(
        "g",
        "1.000000000000000000e+00 2.000000000000000000e+01 5.000000000000000000e-01\n",
        "1-20:0.5",
    );
    assert_reads("g", "1.000000,2.000000\n2.000000,3.000000\n", "1-2 2-3");
    assert_reads("g", "1.0 1.10\n1.10 2.0\n", "1.0-1.10 1.10-2.0");
    assert_fails(read("g", "a b\n1.23457E+17 b\n"), &["line 2", "lost its last digits"]);
    assert_fails(read("g", "9.007199254740992000e+15 1.000000000000000000e+00\n"), &["lost its last digits"]);
}

#[test]
fn a_failed_formula_is_no_node() {
    assert_fails(read("g.csv", "source,target\na,b\nb,#N/A\n"), &["line 3", "#N/A"]);
}

#[test]
fn a_matrix_may_have_nodes_called_source_and_target() {
    let matrix = "source,target,c,d\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n";
    assert_reads("g.csv", matrix, "c-d c-target source-target");
    assert_reads(
        "g.csv",
        "source,target,weight,year\n0,1,5,7\n1,2,3,7\n2,3,1,8\n3,0,2,9\n",
        "0-1:5 0-3:2 1-2:3 2-3:1",
    );
}

#[test]
fn json_nodes_without_ids_stay_apart_and_nan_is_no_value() {
    let links = r#""links":[{"source":0,"target":1},{"source":1,"target":2}]"#;
    let with_nodes = |nodes: &str| format!(r#"{{"nodes":[{nodes}],{links}}}"#);
    assert_reads("g", with_nodes(r#"{"name":"A"},{"name":"B"},{"name":"A"}"#), "0-1 1-2");
    assert_reads("g", with_nodes(r#"{"name":"A","key":"k"},{"name":"B","key":"k"},{"name":"C"}"#), "A-B B-C");
    assert_reads(
        "g",
        with_nodes(r#"{"id":"NaN","x":NaN},{"id":"a\"NaN"},{"id":"b"}"#),
        "NaN-a\"NaN a\"NaN-b",
    );
    assert_fails(read("g", with_nodes(r#"{"id":Nope}"#)), &["not valid"]);
}

#[test]
fn a_confidence_in_words_is_no_weight() {
    assert_reads("g", r#"[{"source":"a","target":"b","confidence":"high"}]"#, "a-b");
    assert_reads("g", "source,target,confidence\na,b,high\n", "a-b");
    assert_fails(read("g", r#"[{"source":"a","target":"b","weight":"high"}]"#), &["high"]);
}

#[test]
fn the_order_of_a_weight_s_times_changes_nothing() {
    for weights in [[9, 0], [0, 9]] {
        let values =
            weights.map(|weight| format!("<attvalue for='weight' value='{weight}' start='{weight}'/>"));
        let file =
            format!("<gexf><graph><edge source='a' target='b'>{}</edge></graph></gexf>", values.concat());
        assert_reads("g", &file, "a-b:9");
        assert!(remarks("g", &file).contains("times dropped"));
    }
}

#[test]
fn gml_has_the_entities_of_html_and_bare_ampersands() {
    let file =
        r#"graph [ node [ id 0 label "M&uuml;ller &yuml;" ] node [ id 1 label "R&D &#252; &amp; &x;" ] ]"#;
    assert_reads("g", file, "Müller ÿ R&D ü & &x;");
}

#[test]
fn defaults_may_not_outgrow_their_file() {
    let keys = (0..500).map(|key| format!("<key id='{key}'><default>{}</default></key>", "x".repeat(4000)));
    let nodes = (0..200).map(|node| format!("<node id='{node}'/>"));
    let file =
        format!("<graphml>{}<graph>{}</graph></graphml>", String::from_iter(keys), String::from_iter(nodes));
    assert_fails(read("g", file), &["default values", "limit"]);
}

#[test]
fn numpy_has_long_ids_short_floats_and_rows_with_weights() {
    let ids = [(1i64 << 60) + 1, (1 << 60) + 2].repeat(3).into_iter().flat_map(i64::to_le_bytes);
    assert_reads("g", npy("<i8", false, "3, 2", ids), "1152921504606846977-1152921504606846978");
    let halves = [0u16, 0x3800, 0xc100, 0].into_iter().flat_map(u16::to_le_bytes);
    assert_reads("g", npy("<f2", false, "2, 2", halves), "0>1:0.5 1>0:-2.5");
    assert_reads(
        "g",
        npy("|u1", false, "4, 3", [0, 1, 5, 1, 2, 6, 2, 3, 7, 3, 4, 8]),
        "0-1:5 1-2:6 2-3:7 3-4:8",
    );
}

#[test]
fn only_a_licence_itself_is_passed_over_in_an_archive() {
    assert_reads("g", zip_of(&[("LICENSE.txt", b"free"), ("licensees.csv", b"a,b\n")]), "a-b");
}

/// Two paths of 20 nodes, `s0` to `s19` and `t0` to `t19`.
fn paths() -> [Graph; 2] {
    ["s", "t"].map(|side| {
        Graph::from_named_edges((1..20).map(|node| (format!("{side}{}", node - 1), format!("{side}{node}"))))
            .unwrap()
    })
}

#[test]
fn a_prior_s_e_values_may_be_long_and_a_length_is_no_similarity() {
    let ([source, target], folder) = (paths(), Folder::new());
    for values in [["2.159E-98", "2.310E-04"], ["2.1591234e-20", "2.3101234e-06"], ["337\t351", "337\t38.7"]]
    {
        let rows =
            (1..20).map(|at| format!("s{at}\tt{at}\t{}\ns{at}\tt{}\t{}\n", values[0], at - 1, values[1]));
        let prior =
            Reader::default().prior(folder.file("prior", String::from_iter(rows)), &source, &target).unwrap();
        let row = prior.row(source.find("s5").unwrap() as usize);
        assert!(row[1].1 > 2.0 * row[0].1, "{values:?} gave {row:?}");
    }
}

#[test]
fn our_own_guesses_are_neither_anchors_nor_a_prior() {
    let ([source, target], folder) = (paths(), Folder::new());
    let rows = (0..20).map(|at| format!("s{at}\tt{at}\t{}\n", (at as f32 + 0.5) / 20.0));
    let (file, reader) = (
        folder.file("result", format!("source\ttarget\tscore\n{}", String::from_iter(rows))),
        Reader::default(),
    );
    let pairs_in = |reader: &Reader| reader.prior(&file, &source, &target).unwrap().triplets().count();
    assert_eq!([reader.anchors(&file, &source, &target).unwrap().len(), pairs_in(&reader)], [2, 2]);
    assert!(reader.reports().iter().all(|report| report.notes.concat().contains("18 pairs with a score")));
    let prior_columns = "similarity=score".parse().unwrap();
    assert_eq!(pairs_in(&Reader::new(ReadOptions { prior_columns, ..Default::default() })), 20);
}

#[test]
fn an_anchor_at_a_node_without_edges_is_skipped() {
    let ([source, target], reader) = (paths(), Reader::default());
    let anchors = reader.anchors(Folder::new().file("anchors", "s0 t0\ns20 t5\ns1 t1\n"), &source, &target);
    assert_eq!(anchors.unwrap(), [(0, 0), (1, 1)]);
    assert_eq!(reader.reports()[0].notes, ["1 pair with an unknown name (s20) skipped"]);
}

#[test]
fn a_gaf_file_has_its_own_columns() {
    let rows = "!gaf-version: 2.2\n!a note\nDB\ts1\tA\tenables\tGO:1\tx\nDB\ts2\tB\tNOT|enables\tGO:2\tx\n";
    let (mut terms, [graph, _]) = (Names::default(), paths());
    let found = Reader::default().annotations(Folder::new().file("terms", rows), &graph, &mut terms).unwrap();
    assert_eq!((found, terms.get(0)), (vec![(1, 0)], "GO:1"));
}

#[test]
fn what_networkx_would_misread_is_written_otherwise_or_refused() {
    let (mut builder, folder) = (GraphBuilder::default(), Folder::new());
    builder.add_typed_edge("a#1", "b", true, None, None).unwrap();
    builder.add_typed_edge("b", "c", false, None, None).unwrap();
    let graph = builder.build().unwrap().0;
    let write = |name: &str| Output::new(folder.path(name), &[]).unwrap().write_graph(&graph);
    assert_fails(write("g.edgelist"), &["a#1", "NetworkX"]);
    write("g.graphml").unwrap();
    let written = std::fs::read_to_string(folder.path("g.graphml")).unwrap();
    assert!(!written.contains("directed=") && written.matches("<edge ").count() == 3);
    assert_eq!(describe(&read("g", written).unwrap()), "a#1>b b-c");
}
