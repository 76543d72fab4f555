//! The annealer's options, the common subgraph and the scores of annotations.

use crate::{Sandbox, cells};

/// A weighted path, and a triangle with a tail.
fn small_pair() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.edges", "ann\tbo\t9\nbo\tcy\t1\n");
    sandbox.write("b.edges", "w\tx\t7\nx\ty\t3\nw\ty\t1\ny\tz\t2\n");
    sandbox
}

#[test]
fn the_objective_decides_the_matching() {
    let sandbox = small_pair();
    let targets = |options: &str| {
        let (table, words) = sandbox.run(&format!("align a.edges b.edges --method anneal {options}"));
        assert!(words.contains("not probabilities"), "{words}");
        cells(&table)[1..].iter().map(|row| row[1]).collect::<String>()
    };
    assert_eq!(targets("--objective product"), "wxy");
    assert!(["wzx", "xzw"].contains(&&*targets("--objective min-product --effort 2")));
    assert_eq!(sandbox.summary("align a.edges b.edges --method anneal -o m.tsv")["s3"], 1.0);
    sandbox.write("prior.tsv", "ann\tz\t5\nbo\tw\t5\ncy\tx\t5\n");
    assert_eq!(targets("--prior prior.tsv --prior-weight 1"), "zwx");

    sandbox.assert_fails("align a.edges b.edges --effort 2", 1, &["--method anneal"]);
    sandbox.assert_fails("align a.edges b.edges --method anneal --effort 0", 1, &["effort", "above 0"]);
    sandbox.assert_fails("align a.edges b.edges --method anneal --objective best", 2, &["min-product"]);
}

#[test]
fn the_summary_names_the_evidence_that_the_start_used() {
    let sandbox = small_pair();
    let align = "align a.edges a.edges --method anneal -o m.tsv";
    assert_eq!(sandbox.summary(align)["equal_names"], 3);
    let (_, words) = sandbox.run(&format!("{align} --objective min-product"));
    assert!(words.contains("Evidence: edges (with weights).\n"), "{words}");
    sandbox.write("text.tsv", "ann\tAnn Lee\n");
    let with_text = format!("{align} --objective min-product --source-text text.tsv --target-text text.tsv");
    sandbox.assert_fails(&with_text, 1, &["text"]);
}

#[test]
fn the_common_subgraph_is_written_in_any_format() {
    let sandbox = small_pair();
    for file in ["common.csv", "common.graphml"] {
        sandbox.run(&format!("align a.edges b.edges --method anneal --objective product --conserved {file}"));
        let graph = graphmate::io::read_graph(sandbox.path(file)).unwrap();
        let edges: Vec<_> =
            graph.edges().map(|(a, b)| format!("{} {}", graph.name(a), graph.name(b))).collect();
        assert_eq!(edges, ["ann=w bo=x", "bo=x cy=y"]);
    }
    let (_, words) = sandbox.run("align a.edges b.edges --min-score 2 --conserved none.csv");
    assert!(words.contains("No edge is conserved") && !sandbox.path("none.csv").exists(), "{words}");
}

#[test]
fn annotations_are_scored_against_chance() {
    let sandbox = Sandbox::new();
    sandbox.write("m.tsv", "source\ttarget\nann\tw\nbo\tx\ncy\ty\n");
    sandbox.write("a.tsv", "ann\tGO:1\nann\tGO:2\nbo\tGO:3\nelsewhere\tGO:1\n");
    sandbox.write("b.csv", "protein,term\nw,GO:2; GO:1\nx,GO:4\ny,GO:3\n");
    let scores = sandbox.summary("evaluate m.tsv --source-terms a.tsv --target-terms b.csv");
    assert_eq!(scores["annotated_matches"], 2);
    assert_eq!([&scores["term_similarity"], &scores["term_sharing_by_chance"]], [0.5, 0.25]);
    sandbox.write("bare.csv", "w,1\nx,3\n");
    let (words, _) = sandbox.run("evaluate m.tsv --source-terms a.tsv --target-terms bare.csv");
    assert!(words.contains("never meet"), "{words}");
    sandbox.assert_fails("evaluate m.tsv --source-terms b.csv --target-terms a.tsv", 1, &["b.csv"]);
}
