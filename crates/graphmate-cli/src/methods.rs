//! The options that choose an aligner.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use graphmate::align::Aligner;
use graphmate::methods::AlignMethod;

/// Parses an aligner's name, and lists the names in the help.
pub(crate) fn by_name() -> impl TypedValueParser<Value = AlignMethod> {
    let value = |(method, about): (AlignMethod, &'static str)| {
        PossibleValue::new(method.name().to_owned()).help(about)
    };
    PossibleValuesParser::new(AlignMethod::catalog().into_iter().map(value)).try_map(|name| name.parse())
}
