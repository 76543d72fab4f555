//! Files that are easily taken for something else. Most are in the folder that GRAPHMATE_CASES names.

use std::process::Command;

use serde_json::Value;

use crate::cases::cases;
use crate::{PROGRAM, Sandbox, cells};

#[test]
fn the_file_on_standard_input_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("g.edges", "a b\n");
    let input = std::fs::File::open(sandbox.path("g.edges")).unwrap();
    let output = sandbox.command("info - -o g.edges").stdin(input).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("also an input"));
    assert_eq!(sandbox.read("g.edges"), "a b\n");
}

#[test]
fn info_shows_how_records_are_read() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "id,name,zip,age\na,Ada,01234,36\nb,Bo,56789,\n");
    let words = sandbox.run("info t.csv").0;
    let parts =
        ["id: id; value: name, zip, age", "\"zip\" has text", "\"age\" has whole numbers for 1 record"];
    assert!(parts.iter().all(|part| words.contains(part)), "{words}");
}

/// Standard output and standard error of a command in one of the folders. Past 500 MB of data, it aborts.
fn run(folder: &str, arguments: &str) -> (Option<i32>, String, String) {
    let output = Command::new("sh")
        .args(["-c", &format!("ulimit -d 500000 && exec \"$0\" {arguments} --threads 2"), PROGRAM])
        .current_dir(cases().join("misreads").join(folder))
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code(), out, err)
}

#[test]
#[ignore = "needs a folder of files, named by GRAPHMATE_CASES"]
fn each_graph_has_its_nodes_and_edges_and_says_what_it_left_out() {
    for (folder, file, size, words) in [
        ("json-d3-same-name", "d3dup.json", [5, 4], ""),
        ("json-d3-same-name", "d3key.json", [3, 2], ""),
        ("json-nan", "nan.json", [4, 3], ""),
        ("text-confidence", "conf.json", [4, 3], "not used: confidence"),
        ("text-confidence", "conf.gml", [4, 3], "not used: confidence"),
        ("text-confidence", "conf.gexf", [4, 3], "not used: confidence"),
        ("gexf-dynamic-weight", "dyn.gexf", [3, 2], "times dropped"),
        ("xlsx-merged", "merged.xlsx", [5, 5], "weighted edges"),
        ("zip-refused", "bz.zip", [3, 2], ""),
        ("zip-refused", "lic.zip", [3, 2], ""),
        ("npy-refused", "n_big.npy", [12, 29], ""),
        ("npy-refused", "n_e3.npy", [5, 4], "weighted edges"),
        ("npy-refused", "n_h.npy", [12, 29], ""),
    ] {
        let (_, out, err) = run(folder, &format!("info --json {file}"));
        let info: Value = serde_json::from_str(&out).unwrap_or_default();
        assert!(
            info["nodes"] == size[0] && info["edges"] == size[1] && out.contains(words),
            "{file}: {out}{err}"
        );
    }
}

#[test]
#[ignore = "needs a folder of files, named by GRAPHMATE_CASES"]
fn each_command_says_the_right_thing() {
    for (folder, arguments, code, words) in [
        ("xlsx-sheet-typo", "info idx.xlsx --sheet nope", 1, "no sheet \"nope\""),
        ("xlsx-formula-unsaved", "info form.xlsx", 0, "without a stored value"),
        ("xlsx-error-cells", "info na.xlsx", 1, "the target is missing"),
        ("gml-entities", "embed ent.gml", 0, "Müller"),
        ("gml-entities", "embed ent.gml", 0, "R&D ü"),
        ("gaf", "evaluate m.tsv --source-terms a01.gaf --target-terms b01.gaf", 0, "40 annotations"),
        ("memory", "info defaults.graphml.gz", 1, "limit"),
        ("memory", "info prefix.ttl.gz", 1, "limit"),
        ("memory", "align types-a.tsv.gz types-b.tsv.gz", 0, "match"),
    ] {
        let (found, out, err) = run(folder, arguments);
        assert!(
            found == Some(code) && (out.contains(words) || err.contains(words)),
            "{arguments}: {out}{err}"
        );
    }
}

#[test]
#[ignore = "needs a folder of files, named by GRAPHMATE_CASES"]
fn each_table_of_hits_pairs_equal_numbers() {
    for (folder, prior) in [
        ("mmseqs-evalue", "bl_q-t-ev.tsv"),
        ("mmseqs-evalue", "mm_q-t-ev.tsv"),
        ("mmseqs-evalue", "mm_q-t-ev-bits.tsv"),
        ("blast-qlen-bits", "bl_q-t-ql-bits.tsv"),
    ] {
        let (_, out, err) = run(folder, &format!("align a.edges b.edges --prior {prior}"));
        let number = |name: &str| name.trim_matches(char::is_alphabetic).to_owned();
        let right = cells(&out).iter().skip(1).filter(|row| number(row[0]) == number(row[1])).count();
        assert_eq!(right, 40, "{prior}: {out}{err}");
    }
}
