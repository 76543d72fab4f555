//! The options that choose an aligner.

use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use graphmate::align::Aligner;
use graphmate::align::trained::{Model, ModelError};
use graphmate::methods::AlignMethod;

use crate::Result;

/// Parses an aligner's name, and lists the names in the help.
pub(crate) fn by_name() -> impl TypedValueParser<Value = AlignMethod> {
    let value = |(method, about): (AlignMethod, &'static str)| {
        PossibleValue::new(method.name().to_owned()).help(about)
    };
    PossibleValuesParser::new(AlignMethod::catalog().into_iter().map(value)).try_map(|name| name.parse())
}

/// A saved model.
pub(crate) fn load(path: &Path) -> Result<AlignMethod> {
    match Model::load(path) {
        Ok(model) => Ok(AlignMethod::Trained(model)),
        Err(error @ ModelError::Io { .. }) => Err(error.into()),
        Err(error) => Err(format!("{}: {error}", path.display()).into()),
    }
}
