//! The `graphmate` program: arguments and progress bars around the libraries.

mod aligning;
mod annealing;
mod commands;
#[cfg(unix)]
mod interrupt;
mod methods;
mod options;
mod problem_files;
mod progress;
mod reading;
mod session;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;
use graphmate::io::FileError;
use graphmate::jobs::JobError;

/// The result of a command, whose error is only ever printed.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Finds which node of one graph is which node of another
#[derive(Parser)]
#[command(name = "graphmate", version, after_help = AFTER_HELP)]
struct Program {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
Examples:
  graphmate align old.edges new.edges -o matches.tsv --report report.html
  graphmate link customers.csv accounts.csv --joined linked.csv

Results go to standard output, and the summary to standard error.
Exit codes: 0 done, 1 bad input or failure, 2 bad usage.";

/// Runs the program with these arguments, its own name first, and returns its exit code. It takes over the
/// process's threads and signals, so it can run only once.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let program = Program::parse_from(arguments);
    match program.command.run() {
        Ok(()) => 0,
        Err(error) if error.downcast_ref().is_some_and(FileError::is_closed_pipe) => 0,
        Err(mut error) => {
            let hint =
                error.downcast_mut::<FileError>().and_then(|error| error.hint.take().map(|hint| *hint));
            let hint = hint.or_else(|| error.downcast_mut().and_then(JobError::take_hint));
            let advice = hint.map_or_else(String::new, |hint| format!("; {}", reading::advice(&hint)));
            // With standard error closed, the exit code is all that is left to tell.
            writeln!(io::stderr(), "error: {error}{advice}").ok();
            1
        }
    }
}
