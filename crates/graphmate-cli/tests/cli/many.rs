use graphmate::graph::generate;

use crate::{Sandbox, cells};

const THREE: &str = "examples/data/source.edges b.edges c.edges";

/// Two copies of the example graph, and the rows of their true groups.
fn with_copies() -> (Sandbox, Vec<[String; 3]>) {
    let sandbox = Sandbox::new();
    for (name, seed) in [("b", 1), ("c", 2)] {
        sandbox.run(&format!("perturb examples/data/source.edges --remove-edges 0.05 --seed {seed} -o {name}.edges --truth {name}.tsv"));
    }
    let (b, c) = (sandbox.read("b.tsv"), sandbox.read("c.tsv"));
    let rows = cells(&b)
        .into_iter()
        .zip(cells(&c))
        .skip(1)
        .map(|(b, c)| [b[0], b[1], c[1]].map(String::from))
        .collect();
    (sandbox, rows)
}

fn table(rows: &[[String; 3]], separator: &str) -> String {
    rows.iter().map(|row| row.join(separator) + "\n").collect()
}

#[test]
fn evaluate_scores_the_written_groups_as_the_run_did() {
    let (sandbox, rows) = with_copies();
    sandbox.write("true.tsv", table(&rows, "\t"));
    sandbox.write("known.tsv", table(&rows[..5], "\t"));
    let run = sandbox.summary(&format!(
        "align-many {THREE} --anchors known.tsv --truth true.tsv -o groups.csv --merged all.edges"
    ));
    assert!(run["wholly_right"].as_f64() > Some(0.9) && run["true_groups"] == rows.len() - 5, "{run}");
    let scored = sandbox.summary("evaluate groups.csv --truth true.tsv --anchors known.tsv");
    for figure in ["wholly_right", "precision", "recall", "confident_right", "full_groups"] {
        assert_eq!(scored[figure], run[figure], "{figure}");
    }
    assert!(sandbox.read("groups.csv").starts_with("group,graph,node,score\n1,1,"));
    assert_eq!(sandbox.summary("info all.edges")["max_weight"], 3.0);
}

#[test]
fn a_truth_may_have_gaps_a_header_and_row_numbers() {
    let sandbox = Sandbox::new();
    let members =
        "1 1 7 1\n1 2 b 1\n1 3 x 1\n2 2 c 0.95\n2 3 y 0.95\n3 1 8 0.5\n3 3 z 0.5\n4 1 9 0\n5 2 d 0\n";
    sandbox.write("groups.tsv", format!("group graph node score\n{members}"));
    for truth in [
        "7\tb\tx\n\tc\ty\n9\t\tz\n",
        "\tc\ty\n7\tb\tx\n9\t\tz",
        "old new newer\n7 b x\n- c y\n9 NA z\n",
        ",one,two,three\r\n0,7.0,b,x\r\n1,,c,y\r\n2,9.0,,z\r\n",
        "7;b;\n;b;x\n;c;y\n9;;z\n",
        "node,graph,group\n7,1,p\nb,2,p\nx,3,p\nc,2,q\ny,3,q\n9,1,r\nz,3,r\n",
    ] {
        sandbox.write("true.csv", truth);
        let scores = sandbox.summary("evaluate groups.tsv --truth true.csv");
        let counts = ["true_groups", "right_groups", "true_pairs", "right_pairs", "wrong_pairs"]
            .map(|name| &scores[name]);
        assert_eq!(counts, [3, 2, 5, 4, 1], "{truth:?}");
    }
    for (truth, words) in [
        ("b,7,x\n", "order of the graphs"),
        ("7,b,x\n8,c,y\n7,c,\n", "line 3"),
        ("7,b,x,w\n", "4 names, but there are 3 graphs"),
        ("", "--complete-truth"),
    ] {
        sandbox.write("true.csv", truth);
        sandbox.assert_fails("evaluate groups.tsv --truth true.csv", 1, &["true.csv", words]);
    }
}

#[test]
fn a_stranger_is_named_even_in_a_quiet_run() {
    let (sandbox, _) = with_copies();
    sandbox.write_graph("other.edges", &generate::erdos_renyi(200, 6.0, 1).unwrap());
    let (_, alarm) = sandbox.run(&format!("align-many {THREE} other.edges -q"));
    assert!(
        alarm.starts_with("Graph 4 (other.edges) corresponds to none") && alarm.lines().count() == 1,
        "{alarm}"
    );
}

#[test]
fn inputs_that_do_not_fit_the_graphs_are_refused() {
    let (sandbox, rows) = with_copies();
    sandbox.assert_fails(
        &format!("align-many {THREE} --features b.tsv c.tsv"),
        1,
        &["each of the 3 graphs, not 2"],
    );
    sandbox.write("known.tsv", table(&rows[..2], "\t") + "nobody\t\tn1\n");
    sandbox.assert_fails(
        &format!("align-many {THREE} --anchors known.tsv"),
        1,
        &["known.tsv, line 3", "nobody"],
    );
    sandbox.assert_fails("align-many b.edges", 2, &["2 values"]);
}
