//! Runs the program as a user does, in a temporary copy of the example data.

mod align;
mod anneal;
mod cases;
mod classify;
mod coarsen;
mod docs;
mod embed;
mod failures;
mod link;
mod many;
mod misreads;
mod outcomes;
mod report;
mod review;
mod saved_models;
mod similarity;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_graphmate");
const PAIR: &str = "examples/data/source.edges examples/data/target.edges";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A temporary working folder that holds `examples/data`.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(sandbox.path("examples/data")).unwrap();
        for entry in fs::read_dir(repository().join("examples/data")).unwrap() {
            let entry = entry.unwrap();
            fs::copy(entry.path(), sandbox.path("examples/data").join(entry.file_name())).unwrap();
        }
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with arguments that are separated by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Standard output and standard error of a run that must succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let (stdout, stderr) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert!(status.success(), "{arguments}: {stderr}");
        (stdout, stderr)
    }

    /// The JSON summary of a run, wherever the command prints it.
    #[track_caller]
    fn summary(&self, arguments: &str) -> Value {
        let (stdout, stderr) = self.run(&format!("{arguments} --json"));
        serde_json::from_str(if stderr.is_empty() { &stdout } else { &stderr }).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, code: i32, words: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{arguments}: {message}");
        assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
        assert!(output.stdout.is_empty());
    }

    /// Writes a generated graph.
    fn write_graph(&self, name: &str, graph: &graphmate::graph::Graph) {
        graphmate::io::Output::new(self.path(name), &[]).unwrap().write_graph(graph).unwrap();
    }
}

/// The cells of a tab-separated table, header included.
fn cells(table: &str) -> Vec<Vec<&str>> {
    table.lines().map(|line| line.split('\t').collect()).collect()
}
