//! Small problems with a known answer, from the folder that GRAPHMATE_CASES names.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::cases::cases;
use crate::{PROGRAM, cells};

/// Whether a row of `expected.tsv` holds, and a line about it. Run in the case's folder, the command must give
/// at least a share of `truth.tsv` a score above a bar, and at most so many other pairs one above 0.9.
fn outcome(folder: &Path, row: &[&str]) -> (bool, String) {
    let [case, command, above, least_found, most_wrong] = row[..] else {
        panic!("{row:?} does not have five cells")
    };
    let folder = folder.join(case);
    let mut program = Command::new(PROGRAM);
    let output =
        program.args(command.split(' ')).args(["-q", "--threads=1"]).current_dir(&folder).output().unwrap();
    if !output.status.success() {
        return (false, format!("{case}: {}", String::from_utf8_lossy(&output.stderr).trim()));
    }
    let (truth, table) =
        (fs::read_to_string(folder.join("truth.tsv")).unwrap(), String::from_utf8(output.stdout).unwrap());
    let truth: HashSet<Vec<&str>> =
        cells(&truth).into_iter().filter(|pair| *pair != ["source", "target"]).collect();
    let (bar, mut found, mut wrong) = (above.parse::<f32>().unwrap(), 0, 0);
    for row in &cells(&table)[1..] {
        let (is_true, score) = (truth.contains(&row[..2]), row[2].parse::<f32>().unwrap());
        found += usize::from(is_true && (score > bar || bar == 0.0));
        wrong += usize::from(!is_true && score > 0.9);
    }
    let least = (least_found.parse::<f64>().unwrap() * truth.len() as f64 - 1e-9).ceil() as usize;
    let all = truth.len();
    (
        found >= least && wrong <= most_wrong.parse().unwrap(),
        format!(
            "{case}: {found} of {all} above {above} (needs {least}), {wrong} wrong above 0.9 (at most {most_wrong})"
        ),
    )
}

fn check_cases_in(folder: &str) {
    let folder = cases().join(folder);
    let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let (rows, mut failed) = (cells(&expected), Vec::new());
    for row in &rows[1..] {
        let (holds, line) = outcome(&folder, row);
        println!("{} {line}", if holds { "ok  " } else { "FAIL" });
        failed.extend((!holds).then_some(row[0]));
    }
    assert!(rows.len() > 1 && failed.is_empty(), "{failed:?}");
}

#[test]
#[ignore = "needs a folder of files, named by GRAPHMATE_CASES"]
fn records_are_linked_as_expected() {
    check_cases_in("records");
}

#[test]
#[ignore = "needs a folder of files, named by GRAPHMATE_CASES"]
fn graphs_are_aligned_as_expected() {
    check_cases_in("graphs");
}
