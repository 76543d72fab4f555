use std::collections::HashSet;
use std::fs::File;

use graphmate::graph::generate;

use crate::{PAIR, Sandbox, cells};

#[test]
fn the_matching_is_right_and_the_summary_counts_it() {
    let sandbox = Sandbox::new();
    let (table, words) = sandbox.run(&format!("align {PAIR}"));
    let (rows, truth) = (cells(&table), sandbox.read("examples/data/truth.tsv"));
    assert_eq!(rows[0], ["source", "target", "score"]);
    let (rows, truth) = (&rows[1..], cells(&truth));
    assert_eq!(rows.iter().map(|row| row[1]).collect::<HashSet<_>>().len(), rows.len());
    let right = rows.iter().filter(|row| truth.contains(&row[..2].to_vec())).count();
    assert!(right * 10 > truth.len() * 9, "only {right} are right");
    let confident = rows.iter().filter(|row| row[2].parse::<f32>().unwrap() > 0.9).count();
    assert!(words.contains(&format!("Matched {} of", rows.len())), "{words}");
    assert!(words.contains(&format!(" {confident} confident")), "{words}");

    let summary = sandbox.summary(&format!("align {PAIR} --truth examples/data/truth.tsv -o with-truth.tsv"));
    assert_eq!((&summary["right"], &summary["correspondence"]), (&right.into(), &"found".into()));
    assert_eq!(sandbox.read("with-truth.tsv"), table);
}

#[test]
fn threads_line_order_and_standard_input_change_nothing() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run(&format!("align {PAIR} --threads 1 --seed 4 --quiet"));
    assert_eq!(expected.1, "");
    let lines = sandbox.read("examples/data/source.edges");
    let edges = cells(&lines).into_iter().filter(|row| row.len() == 2 && row[0] != "source");
    sandbox.write("turned", edges.rev().map(|row| format!("{}\t{}\n", row[1], row[0])).collect::<String>());
    let mut piped = sandbox.command("align - examples/data/target.edges --threads 3 --seed 4");
    let output = piped.stdin(File::open(sandbox.path("turned")).unwrap()).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected.0);
}

#[test]
fn candidates_are_ranked_and_weak_matches_can_be_left_out() {
    let sandbox = Sandbox::new();
    let table = sandbox.run(&format!("align {PAIR} --top-k 2")).0;
    let rows = cells(&table);
    assert_eq!(rows[0], ["source", "target", "score", "rank"]);
    for group in rows[1..].chunk_by(|a, b| a[0] == b[0]) {
        assert!(group.iter().map(|row| row[3]).eq(["1", "2"].into_iter().take(group.len())));
        assert!(group.is_sorted_by_key(|row| -row[2].parse::<f32>().unwrap()));
    }
    let [all, kept] =
        ["", "--min-score 0.999"].map(|option| sandbox.run(&format!("align {PAIR} {option}")).0);
    let is_kept = |row: &Vec<&str>| row[2].parse::<f32>().map_or(true, |score| score >= 0.999);
    assert_eq!(cells(&kept), cells(&all).into_iter().filter(is_kept).collect::<Vec<_>>());
    assert!(kept.len() < all.len());
}

#[test]
fn all_inputs_work_together_and_anchors_are_not_scored() {
    let sandbox = Sandbox::new();
    let inputs = "--source-features examples/data/source.features.csv --prior examples/data/prior.tsv \
                  --target-features examples/data/target.features.csv";
    let known = "--anchors examples/data/anchors.tsv --truth examples/data/truth.tsv";
    let aligned = sandbox.summary(&format!("align {PAIR} {inputs} {known} -o matches.csv"));
    let pairs = |name: &str| sandbox.read(name).lines().filter(|line| !line.starts_with("source")).count();
    assert_eq!(aligned["anchors"], pairs("examples/data/anchors.tsv"));
    assert_eq!(aligned["true_pairs"], pairs("examples/data/truth.tsv") - pairs("examples/data/anchors.tsv"));
    let graphs = "--source examples/data/source.edges --target examples/data/target.edges";
    let evaluated = sandbox.summary(&format!("evaluate matches.csv {known} {graphs}"));
    for figure in ["matched", "right", "recall", "precision", "conserved_edges", "s3"] {
        assert!(aligned[figure].is_number() && aligned[figure] == evaluated[figure], "{figure}");
    }
}

#[test]
fn the_summary_tells_unrelated_graphs_from_symmetric_ones() {
    let sandbox = Sandbox::new();
    sandbox.write_graph("one", &generate::erdos_renyi(500, 8.0, 1).unwrap());
    sandbox.write_graph("other", &generate::erdos_renyi(500, 8.0, 2).unwrap());
    assert!(sandbox.run("align one other").1.contains("no correspondence"));
    for command in ["align one other -q", "compare one other --methods regal,belief -q"] {
        let words = sandbox.run(command).1;
        assert!(
            words.starts_with("The graphs show no correspondence") && words.lines().count() == 1,
            "{words}"
        );
    }
    for graph in [
        generate::clique(6),
        generate::cycle(90),
        generate::clique(60),
        generate::star(200),
        generate::empty(20),
    ] {
        sandbox.write_graph("symmetric", &graph.unwrap());
        let words = sandbox.run("align symmetric symmetric").1;
        assert!(words.contains("cannot be told apart") && !words.contains("no correspondence"), "{words}");
    }
}

#[test]
fn the_summary_says_when_weights_are_ignored() {
    let sandbox = Sandbox::new();
    sandbox.write("weighted", "a b 2\nb c 3\n");
    let ignores = |options| sandbox.run(&format!("align weighted weighted {options}")).1.contains("ignored");
    assert_eq!(["--method regal", "--method regal --unweighted", ""].map(ignores), [true, false, false]);
}

#[test]
fn the_summary_says_when_directions_are_ignored_and_scores_by_them() {
    let sandbox = Sandbox::new();
    sandbox.write("chain", "a b\nb c\nc b\n");
    let summary = sandbox.summary("align chain chain --directed --method regal");
    assert_eq!((&summary["ignored_labels"], &summary["compared_edges"]), (&true.into(), &3.into()));
    assert!(summary["summary"].to_string().contains("directions, types and signs were ignored"), "{summary}");
    assert_eq!(sandbox.summary("align chain chain --method regal")["ignored_labels"], false);
}

#[test]
fn a_complete_truth_makes_every_other_match_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write("star", "a b\na c\n");
    sandbox.write("hub", "a a\n");
    sandbox.write("nothing", "");
    let precision = |command: &str, truth: &str| {
        let summary = sandbox.summary(&format!("{command} --truth {truth}"));
        summary.get("methods").map_or(&summary, |methods| &methods[0])["precision"].as_f64()
    };
    for command in
        ["align star star --method regal -o found", "evaluate found", "compare star star --methods regal"]
    {
        assert_eq!(precision(command, "hub"), Some(1.0), "{command}");
        assert_eq!(precision(command, "hub --complete-truth"), Some(1.0 / 3.0), "{command}");
        assert_eq!(precision(command, "nothing --complete-truth"), Some(0.0), "{command}");
        sandbox.assert_fails(&format!("{command} --truth nothing"), 1, &["nothing", "--complete-truth"]);
        sandbox.assert_fails(&format!("{command} --complete-truth"), 2, &["--truth"]);
    }
}

#[test]
fn a_config_file_sets_parameters_and_options_win() {
    let sandbox = Sandbox::new();
    sandbox.write("seed.toml", "seed = 7\n");
    let run = |options| sandbox.run(&format!("align {PAIR} --method regal {options}")).0;
    assert_eq!(run("--config seed.toml"), run("--seed 7"));
    assert_ne!(run("--config seed.toml"), run(""));
    assert_eq!(run("--config seed.toml --seed 0"), run(""));
    sandbox.write("typo.toml", "seed = 7\nsede = 1\n");
    sandbox.assert_fails(&format!("align {PAIR} --config typo.toml"), 1, &["typo.toml", "line 2", "sede"]);
}

#[test]
fn a_saved_model_gives_the_result_of_its_training_run() {
    let sandbox = Sandbox::new();
    sandbox.write("short.toml", "epochs = 2\n");
    let trained =
        sandbox.run(&format!("align {PAIR} --method galign --config short.toml --save-model m.bin")).0;
    assert_eq!(sandbox.run(&format!("align {PAIR} --model m.bin")).0, trained);
    sandbox.assert_fails(
        &format!("align {PAIR} --method regal --save-model other.bin"),
        1,
        &["faros", "galign"],
    );
    sandbox.assert_fails(&format!("align {PAIR} --load-model short.toml"), 1, &["short.toml"]);
}

#[test]
fn explained_rows_are_the_same_matches_and_the_unmatched_nodes_are_the_rest() {
    let sandbox = Sandbox::new();
    let plain = sandbox.run(&format!("align {PAIR} --min-score 0.9")).0;
    let options = "--min-score 0.9 --explain -o why.tsv --unmatched rest.tsv --relations types.tsv";
    let summary = sandbox.summary(&format!("align {PAIR} {options}"));
    let (why, rest) = (sandbox.read("why.tsv"), sandbox.read("rest.tsv"));
    assert!(cells(&why).iter().map(|row| &row[..3]).eq(cells(&plain).iter().map(Vec::as_slice)));
    assert_eq!(cells(&why)[0][3], "conserved_edges");
    assert_eq!(sandbox.summary(&format!("align {PAIR} --anchors why.tsv"))["anchors"], summary["matched"]);
    for side in ["source", "target"] {
        let left_out = cells(&rest).iter().filter(|row| row[0] == side).count();
        assert_eq!(summary[&format!("{side}_nodes")], left_out + cells(&why).len() - 1);
    }
    assert_eq!(sandbox.read("types.tsv").lines().count(), 1);
    assert!(summary["summary"].to_string().contains("their table is empty"));
}

/// In a ring, only what else is known can tell one turn from another.
#[test]
fn names_text_kinds_and_forbidden_pairs_reach_the_aligner() {
    let sandbox = Sandbox::new();
    let towns =
        ["Bergen", "Dresden", "Geneva", "Krakow", "Lisbon", "Madrid", "Naples", "Oxford", "Prague", "Zagreb"];
    let ring = |name: &dyn Fn(usize) -> String| -> String {
        (0..10).map(|at| format!("{}\t{}\n", name(at), name((at + 1) % 10))).collect()
    };
    let table = |cell: &dyn Fn(usize) -> String| -> String {
        (0..10).map(|at| format!("q{at}\t{}\n", cell(at))).collect()
    };
    sandbox.write("towns", ring(&|at| towns[at].into()));
    sandbox.write("links", ring(&|at| format!("http://e.org/{}", towns[at].to_uppercase())));
    sandbox.write("serial", ring(&|at| format!("q{at}")));
    sandbox.write("labels", table(&|at| towns[at].into()));
    sandbox.write("kinds", table(&|at| format!("kind {}", at.min(2))));
    sandbox.write("nothing", "");
    let confident =
        |arguments: &str| sandbox.summary(&format!("align {arguments}"))["confident"].as_u64().unwrap();
    for (arguments, expected) in [
        ("towns towns", 10),
        ("towns towns --ignore-names", 0),
        ("serial serial", 0),
        ("towns links", 0),
        ("towns links --compare-names", 10),
        ("serial links --source-text labels --compare-names", 10),
    ] {
        assert_eq!(confident(arguments), expected, "{arguments}");
    }
    let (table, words) = sandbox.run("align nothing nothing --source-text labels --target-text labels");
    assert_eq!(cells(&table).iter().filter(|row| row[0] == row[1]).count(), 10);
    assert!(words.contains("Evidence: columns.") && !words.contains("conserves"), "{words}");
    let table = sandbox.run("align serial serial --source-kinds kinds --target-kinds kinds --top-k 10").0;
    assert!(cells(&table).iter().filter(|row| row[0] == "q1").map(|row| row[1]).eq(["q1"]), "{table}");
    sandbox.write("forbidden", "Oxford\tOxford\n");
    assert!(sandbox.run("align towns towns").0.contains("Oxford\tOxford"));
    assert!(!sandbox.run("align towns towns --forbid forbidden --top-k 10").0.contains("Oxford\tOxford"));
}
