//! Models of format version 1 open, and answer as the program that wrote them did.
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
