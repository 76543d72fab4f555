//! Results, in the forms that Python takes them in.

use std::path::Path;

use graphmate::io::{Content, FileReport, Output};
use graphmate::summary::Summary;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::errors::{Result, advice, exception};
use crate::worker::Worker;

/// The bytes of an array, for `numpy.frombuffer`.
pub(crate) struct Packed(Vec<u8>);

impl Packed {
    pub(crate) fn numbers(values: impl IntoIterator<Item = u32>) -> Self {
        Self(values.into_iter().flat_map(u32::to_ne_bytes).collect())
    }

    pub(crate) fn wholes(values: impl IntoIterator<Item = i64>) -> Self {
        Self(values.into_iter().flat_map(i64::to_ne_bytes).collect())
    }

    pub(crate) fn floats(values: impl IntoIterator<Item = f32>) -> Self {
        Self(values.into_iter().flat_map(f32::to_ne_bytes).collect())
    }

    pub(crate) fn doubles(values: impl IntoIterator<Item = f64>) -> Self {
        Self(values.into_iter().flat_map(f64::to_ne_bytes).collect())
    }
}

impl<'py> IntoPyObject<'py> for Packed {
    type Target = PyByteArray;
    type Output = Bound<'py, PyByteArray>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> std::result::Result<Self::Output, Self::Error> {
        Ok(PyByteArray::new(py, &self.0))
    }
}

/// What a result was made of, and on how many threads.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The reports, with their hints among the notes.
    pub(crate) files: Vec<FileReport>,
    pub(crate) threads: usize,
}

impl Origin {
    pub(crate) fn new(mut files: Vec<FileReport>, threads: usize) -> Self {
        files.iter_mut().for_each(|file| file.notes.extend(file.hints.iter().map(advice)));
        Self { files, threads }
    }

    /// A summary as JSON, for `graphmate.Summary`.
    pub(crate) fn told(&self, summary: Summary) -> String {
        let summary = summary.advised(advice);
        json!({
            "words": summary.to_words(&self.files), "sentences": summary.sentences(), "figures": summary.figures(),
            "warnings": Vec::from_iter(summary.warnings()), "alarms": Vec::from_iter(summary.alarms()),
        })
        .to_string()
    }

    /// Where a result goes. It is never one of the files that were read.
    pub(crate) fn output(&self, path: &Path, content: Content) -> Result<Output> {
        let output = Output::new(path, &Vec::from_iter(self.files.iter().map(|file| Path::new(&file.file))))?;
        output.check(content)?;
        Ok(output)
    }

    /// Does further work on the result, away from the interpreter.
    pub(crate) fn apart<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (origin, worker) = (self.clone(), Worker { threads: self.threads, progress: None });
        worker.run(py, move |_| work(&origin))?.map_err(|failure| exception(failure, &[]))
    }
}
