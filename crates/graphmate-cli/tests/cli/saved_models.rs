//! Saved models. Those of format version 1 open, and answer as the program that wrote them did.
//!
//! That program trained each model in `tests/saved-v1` on `examples/data`, with `dimensions = 16` or
//! `hidden = 16`. The table beside a model has every fifth row of its answer. Never write these files again.

use std::fs;

use crate::{PAIR, Sandbox, cells, repository};

fn assert_same_answers(model: &str, command: &str) {
    let (sandbox, saved) =
        (Sandbox::new(), repository().join("crates/graphmate-cli/tests/saved-v1").join(model));
    fs::copy(saved.with_extension("safetensors"), sandbox.path("model")).unwrap();
    let found = sandbox.run(&format!("{command} --load-model model")).0;
    let expected = fs::read_to_string(saved.with_extension("tsv")).unwrap();
    let (found, expected) = (cells(&found), cells(&expected));
    assert_eq!(found.len().div_ceil(5), expected.len(), "{model}");
    for (found, expected) in found.iter().step_by(5).zip(expected).skip(1) {
        let [score, wanted] = [found[2], expected[2]].map(|score| score.parse::<f32>().unwrap());
        assert!(
            found[..2] == expected[..2] && (score - wanted).abs() < 1e-4,
            "{model}: {found:?}, not {expected:?}"
        );
    }
}

#[test]
fn saved_aligners_match_as_they_did() {
    let features = "--source-features examples/data/source.features.csv \
                    --target-features examples/data/target.features.csv";
    for model in ["faros", "galign"] {
        assert_same_answers(model, &format!("align {PAIR} {features}"));
    }
}

#[test]
fn saved_classifiers_label_as_they_did() {
    for model in ["mlp", "gcn", "sage", "gat", "sicat", "mvmgr-po"] {
        assert_same_answers(
            model,
            "classify examples/data/target.edges --features examples/data/target.features.csv",
        );
    }
}

#[test]
fn feature_columns_and_categories_are_matched_by_name() {
    let sandbox = Sandbox::new();
    sandbox
        .write("g", (0..30).map(|node| format!("{node} {}\n", (node * node + 1) % 30)).collect::<String>());
    sandbox.write(
        "labels",
        (0..30).map(|node| format!("{node} {}\n", ["x", "y", "NA"][node % 3])).collect::<String>(),
    );
    let table = |name: &str, header: &str, row: &dyn Fn(usize, &str) -> String| {
        let rows = (0..30).map(|node| row(node, ["Oslo", "Rome", "Bern"][node % 3]) + "\n");
        sandbox.write(name, format!("{header}\n{}", rows.collect::<String>()));
    };
    table("first.csv", "id,age,town", &|node, town| format!("{node},{},{town}", node * 7 % 11));
    table("turned.csv", "id,Town,age", &|node, town| format!("{node},{town},{}", node * 7 % 11));
    table("moved.csv", "id,age,town", &|node, town| format!("{node},1,{}", town.replace("Bern", "Riga")));
    table("other.csv", "id,size,town", &|node, town| format!("{node},1,{town}"));
    for (command, training) in [
        ("align g g --source-features FILE --target-features FILE", "--method galign"),
        ("classify g --features FILE", "--labels labels"),
    ] {
        sandbox.run(&format!("{} {training} --save-model m", command.replace("FILE", "first.csv")));
        let applied = |file: &str| format!("{} --load-model m", command.replace("FILE", file));
        assert_eq!(sandbox.run(&applied("turned.csv")).0, sandbox.run(&applied("first.csv")).0);
        let summary = sandbox.run(&applied("moved.csv")).1;
        assert!(summary.contains("leaves out, \"town=Riga\"") && summary.contains("town=Bern"), "{summary}");
        sandbox.assert_fails(&applied("other.csv"), 1, &["\"age\"", "\"size\""]);
    }
    assert_eq!(sandbox.summary("classify g --features first.csv --load-model m")["classes"], 2);
    sandbox.write("names", (0..30).map(|node| format!("{node} name{node}\n")).collect::<String>());
    sandbox.assert_fails("classify g --features first.csv --labels names", 1, &["names:", "30 different"]);
}
