//! `embed` and `compare`.

use std::fs;

use crate::{PAIR, Sandbox, cells};

const TRUTH: &str = "--truth examples/data/truth.tsv";
const KITE: &str = "ada bo\nbo cy\ncy ada\ncy di\ndi ed\n";

#[test]
fn the_table_and_the_array_hold_the_same_vectors() {
    let sandbox = Sandbox::new();
    sandbox.write("kite.edges", KITE);
    let (table, _) = sandbox.run("embed kite.edges --dimensions 3 --seed 4");
    sandbox.run("embed kite.edges --dimensions 3 --seed 4 --method deepwalk -o kite.npy --nodes rows.tsv");
    let table = cells(&table);
    assert_eq!(table[0], ["node", "x0", "x1", "x2"]);
    assert!(sandbox.read("rows.tsv").lines().eq(table.iter().map(|row| row[0])));
    let values = table[1..].iter().flat_map(|row| &row[1..]).map(|cell| cell.parse::<f32>().unwrap());
    let bytes: Vec<u8> = values.flat_map(f32::to_le_bytes).collect();
    assert_eq!(bytes.len(), 5 * 3 * 4);
    assert!(fs::read(sandbox.path("kite.npy")).unwrap().ends_with(&bytes));
}

#[test]
fn each_embedder_gets_its_own_options() {
    let sandbox = Sandbox::new();
    sandbox.write("kite.edges", KITE);
    sandbox.write("ages.csv", "node,age\nada,20\nbo,60\ncy,30\ndi,30\ned,40\n");
    let twins_agree = |options: &str| {
        let (table, _) = sandbox.run(&format!("embed kite.edges {options}"));
        let table = cells(&table);
        table[1][1..] == table[2][1..]
    };
    assert!(twins_agree("--method xnetmf") && !twins_agree("--method xnetmf --features ages.csv"));
    assert!(!twins_agree("--method positions --anchor ada"));

    sandbox.write("biased.toml", "q = 2.0");
    sandbox.assert_fails("embed kite.edges --method deepwalk --config biased.toml", 1, &["node2vec"]);
    sandbox.assert_fails("embed kite.edges --features ages.csv", 1, &["--features", "xnetmf"]);
    sandbox.assert_fails("embed kite.edges --dimensions 0", 1, &["dimensions is 0"]);
    sandbox.assert_fails("embed kite.edges --method positions", 2, &["--anchor"]);
    sandbox.assert_fails("embed kite.edges --method positions --anchor zed", 1, &["kite.edges", "zed"]);
}

#[test]
fn compare_agrees_with_align() {
    let sandbox = Sandbox::new();
    let inputs = format!("{PAIR} {TRUTH} --anchors examples/data/anchors.tsv --seed 3");
    let compared = sandbox.summary(&format!("compare {inputs} --methods regal,isorank"));
    let alone = sandbox.summary(&format!("align {inputs} --method isorank"));
    for figure in ["method", "hits_at_1", "hits_at_10", "mrr", "recall", "s3"] {
        assert_eq!(compared["methods"][1][figure], alone[figure], "{figure}");
    }
    assert_eq!(compared["true_pairs"], alone["true_pairs"]);
    assert_eq!(compared["methods"][0]["inputs"], serde_json::json!(["edges"]));
}

#[test]
fn compare_says_why_it_skips_a_method() {
    let sandbox = Sandbox::new();
    sandbox.write("kite.edges", KITE);
    let (table, _) = sandbox.run("compare kite.edges kite.edges");
    let table = cells(&table);
    assert_eq!(table.len(), 1 + graphmate::methods::AlignMethod::all().len());
    for row in &table[1..] {
        let needs_anchors = ["isorank", "final", "bright", "nextalign", "parrot"].contains(&row[0]);
        assert_eq!(
            (row[8].contains("needs anchors"), row[6].is_empty()),
            (needs_anchors, needs_anchors),
            "{row:?}"
        );
    }
    sandbox.assert_fails(&format!("compare {PAIR} {TRUTH} --methods parrot"), 1, &["parrot needs anchors"]);
}
