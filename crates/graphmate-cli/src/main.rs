//! The `graphmate` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    graphmate_cli::run(std::env::args_os()).into()
}
