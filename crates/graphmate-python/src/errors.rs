//! The library's errors and hints, in Python's terms.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use graphmate::classify::ClassifyError;
use graphmate::gnn::ModelError;
use graphmate::io::{FileError, Hint};
use graphmate::jobs::JobError;
use graphmate::methods::MethodError;
use pyo3::PyErr;
use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};

pub(crate) type Failure = Box<dyn Error + Send + Sync>;
pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// A hint with its option as a keyword.
pub(crate) fn advice(hint: &Hint) -> String {
    let keyword = match hint.option {
        "attributes" => "features",
        "text_attributes" => "text",
        "kind_attribute" => "kinds",
        option => option,
    };
    let value = match (hint.option, &hint.value) {
        ("no_header", _) => return format!("{}, pass header=False", hint.purpose),
        ("undirected", _) => return format!("{}, pass directed=False", hint.purpose),
        (_, None) => "True".into(),
        ("attributes", Some(names)) if names.contains(',') => {
            format!("{:?}", Vec::from_iter(names.split(',')))
        }
        (_, Some(value)) => format!("{value:?}"),
    };
    format!("{}, pass {keyword}={value}", hint.purpose)
}

/// `OSError` if the system refused, `TypeError` for a parameter of the wrong name or type, else `ValueError`.
/// The `held` inputs have rows rather than lines.
pub(crate) fn exception(mut failure: Failure, held: &[PathBuf]) -> PyErr {
    failure = match failure.downcast::<JobError>().map(|error| *error) {
        Ok(JobError::File(error)) => error.into(),
        Ok(JobError::Model { cause: cause @ ModelError::Io { .. }, .. }) => cause.into(),
        Ok(error) => error.into(),
        Err(failure) => failure,
    };
    let (mut hint, mut is_held) = (String::new(), false);
    if let Some(error) = failure.downcast_mut::<FileError>() {
        hint.extend(error.hint.take().map(|hint| format!("; {}", advice(&hint))));
        is_held = held.contains(&error.path);
    }
    let mut message = format!("{failure}{hint}");
    if is_held {
        message = message.replacen(", line ", ", row ", 1).replacen("on line ", "in row ", 1);
    }
    if let Some((error, path)) = system_error(&failure) {
        // Either way, Python picks the subclass, such as FileNotFoundError.
        return match error.raw_os_error() {
            Some(code) => {
                let cause = error.to_string().replace(&format!(" (os error {code})"), "");
                PyOSError::new_err((code, cause, path.as_os_str().to_owned()))
            }
            None => io::Error::new(error.kind(), message).into(),
        };
    }
    let is_mistyped = ["unknown field", "invalid type"].iter().any(|start| message.starts_with(start));
    match failure.downcast_ref() {
        Some(MethodError::Parameters(_)) if is_mistyped => {
            PyTypeError::new_err(message.replacen("unknown field", "unexpected keyword argument", 1))
        }
        _ => PyValueError::new_err(message),
    }
}

/// What the system said, and of which file.
fn system_error(failure: &Failure) -> Option<(&io::Error, &Path)> {
    if let Some(error) = failure.downcast_ref::<FileError>() {
        return Some((error.source()?.downcast_ref()?, &error.path));
    }
    match (failure.downcast_ref(), failure.downcast_ref()) {
        (Some(ModelError::Io { path, cause }), _)
        | (_, Some(ClassifyError::File(ModelError::Io { path, cause }))) => Some((cause, path)),
        _ => None,
    }
}
