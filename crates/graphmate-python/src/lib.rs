//! `graphmate._core`: translates between the library and the arrays that `python/graphmate` makes.
//!
//! Arrays come in through the buffer protocol and go out as `bytearray`s, so NumPy's C interface is not needed.

#![cfg(feature = "extension")]

mod alignment;
mod call;
mod cells;
mod errors;
mod graph;
mod held;
mod many;
mod output;
mod quadratic;
mod register;
mod stored;
mod tools;
mod worker;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| graphmate_cli::run(arguments))
}

#[pymodule(name = "_core")]
mod module {
    #[pymodule_export]
    use super::alignment::{Alignment, align, compare, methods};
    #[pymodule_export]
    use super::graph::{Graph, perturb, read_graph};
    #[pymodule_export]
    use super::main;
    #[pymodule_export]
    use super::many::{Groups, align_many};
    #[pymodule_export]
    use super::quadratic::quadratic_assignment;
    #[pymodule_export]
    use super::register::{Register, prepare};
    #[pymodule_export]
    use super::tools::{Classification, classify, coarsen, embed, similarity};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
