//! The options that commands share.

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use graphmate::methods::{MethodError, Parameters};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::reading::Reading;

/// The options of every command. Flatten it last, since it brings its own headings to the help.
#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    /// Write the result to this file instead of standard output (.csv for commas, .gz to compress)
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// How many threads to use; the result is the same on any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub(crate) threads: Option<u16>,
    /// Show no progress and no summary in words, but for a warning that the graphs do not correspond
    #[arg(short, long)]
    pub(crate) quiet: bool,
    /// Give the summary as a JSON object
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

/// The options of a command that runs a method with parameters.
#[derive(Args, Default)]
pub(crate) struct Tuning {
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// A TOML file of the method's parameters
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
}

impl Tuning {
    /// A method's parameters: `defaults`, then what `--config` sets, then `--seed` if there is a `seed`.
    pub(crate) fn parameters<T: Serialize + DeserializeOwned>(&self, defaults: T) -> Result<T> {
        self.apply(|changes| changes.apply(&defaults))
    }

    /// What `change` makes of those options. Its error is put down to the file.
    pub(crate) fn apply<T>(
        &self,
        change: impl FnOnce(&Parameters) -> std::result::Result<T, MethodError>,
    ) -> Result<T> {
        let Some(path) = &self.config else {
            return Ok(change(&Parameters::default().with_seed(self.seed))?);
        };
        let fault = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
        let text = fs::read_to_string(path).map_err(|error| fault(&error))?;
        Ok(change(&Parameters::from_toml(text).with_seed(self.seed)).map_err(|error| fault(&error))?)
    }
}

/// How much the truth covers.
#[derive(Args)]
pub(crate) struct Scoring {
    /// The truth lists every true pair, so any other match is wrong; it may then be empty
    #[arg(long, requires = "truth")]
    pub(crate) complete_truth: bool,
}

/// Parses a count of at least 1.
pub(crate) fn count(text: &str) -> std::result::Result<usize, String> {
    text.parse().map(NonZeroUsize::get).map_err(|_| "it must be a whole number of at least 1".into())
}

/// Parses a finite number.
pub(crate) fn finite(text: &str) -> std::result::Result<f32, String> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a finite number".into())
}
