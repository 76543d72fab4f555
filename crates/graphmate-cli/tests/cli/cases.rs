//! Files as people save them, from the folder that GRAPHMATE_CASES names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::{PROGRAM, cells};

pub(crate) fn cases() -> PathBuf {
    env::var_os("GRAPHMATE_CASES").expect("GRAPHMATE_CASES names a folder").into()
}

/// A folder's `expected.tsv` has a header, then rows of a file, its nodes, its edges, and a word that the
/// error must contain if it is refused. Where a row has both counts and a word, either result is right.
fn faults_in(folder: &Path) -> Vec<String> {
    let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = cells(&expected);
    assert!(rows.len() > 1);
    let fault = |row: &Vec<&str>| {
        let [file, nodes, edges, word, ..] = row[..] else { panic!("{row:?} does not have four cells") };
        let output =
            Command::new(PROGRAM).args(["info", "--json", file]).current_dir(folder).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        let info: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let is_right = match output.status.code() {
            // The list has no counts for it.
            Some(0) if word == "Parquet" => info["files"][0]["format"] == "edge list, Parquet",
            Some(0) => [info["nodes"].to_string(), info["edges"].to_string()] == [nodes, edges],
            code => code == Some(1) && !word.is_empty() && message.contains(word),
        };
        (!is_right).then(|| format!("{file}: {message}{}", info["files"]))
    };
    rows[1..].iter().filter_map(fault).collect()
}

#[test]
#[ignore = "needs a folder of files, named by GRAPHMATE_CASES"]
fn each_file_is_read_as_expected() {
    let faults = [faults_in(&cases()), faults_in(&cases().join("formats"))].concat();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Whether `align` finds just the true pairs.
fn gives_truth(folder: &Path, arguments: &[String], truth: &str) -> bool {
    let output = Command::new(PROGRAM).arg("align").args(arguments).current_dir(folder).output().unwrap();
    let pairs = |table: &str| -> BTreeSet<String> {
        table.lines().map(|row| row.split_whitespace().take(2).collect::<Vec<_>>().join(" ")).collect()
    };
    let found = String::from_utf8_lossy(&output.stdout);
    pairs(found.split_once('\n').unwrap_or_default().1)
        == pairs(&fs::read_to_string(folder.join(truth)).unwrap())
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
#[ignore = "needs a folder of files, named by GRAPHMATE_CASES"]
fn each_blast_table_gives_the_truth() {
    let folder = cases().join("priors");
    let priors: Vec<String> =
        names_in(&folder).into_iter().filter(|name| name.starts_with("blast")).collect();
    assert!(!priors.is_empty());
    for prior in priors {
        let arguments = ["ring-s.edges", "ring-t.edges", "--prior", &prior].map(String::from);
        assert!(gives_truth(&folder, &arguments, "ring-truth.tsv"), "{prior}");
    }
}

#[test]
#[ignore = "needs a folder of files, named by GRAPHMATE_CASES"]
fn each_small_pair_gives_its_truth() {
    let is_wrong = |name: &String| {
        let folder = cases().join("small").join(name);
        let argument = |file: String| match file.split_once('.').unwrap_or_default().0 {
            "source" | "target" => Some(file),
            option @ ("anchors" | "prior") => Some(format!("--{option}={file}")),
            _ => None,
        };
        !gives_truth(
            &folder,
            &names_in(&folder).into_iter().filter_map(argument).collect::<Vec<_>>(),
            "truth.tsv",
        )
    };
    let pairs = names_in(&cases().join("small"));
    let wrong: Vec<&String> = pairs.iter().filter(|name| is_wrong(name)).collect();
    assert!(!pairs.is_empty() && wrong.is_empty(), "{wrong:?}");
}
