use std::path::PathBuf;

use graphmate_align::AlignError;
use graphmate_align::trained::ModelError;
use graphmate_io::{FileError, Hint};
use graphmate_many::ManyError;

use crate::methods::MethodError;
use crate::summary::ComparisonError;

/// Why a job failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The method could not be set up.
    #[error(transparent)]
    Method(#[from] MethodError),
    /// The method could not align the two graphs.
    #[error(transparent)]
    Align(#[from] AlignError),
    /// Several graphs could not be aligned.
    #[error(transparent)]
    Many(#[from] ManyError),
    /// The methods could not be compared.
    #[error(transparent)]
    Comparison(#[from] ComparisonError),
    /// A saved model could not be read or written.
    #[error("{}{cause}", if matches!(cause, ModelError::Io { .. }) { String::new() } else { format!("{}: ", path.display()) })]
    Model {
        /// The model's file.
        path: PathBuf,
        /// What is wrong with it.
        cause: ModelError,
    },
}

impl JobError {
    /// Takes out the option that would help, so that a front end can spell it in its own way.
    pub fn take_hint(&mut self) -> Option<Hint> {
        if let Self::File(error) = self { error.hint.take().map(|hint| *hint) } else { None }
    }
}
