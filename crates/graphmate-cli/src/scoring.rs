//! The option that says how much the truth covers.

use std::path::Path;

use clap::Args;
use graphmate::metrics::Truth;

use crate::Result;

#[derive(Args)]
pub(crate) struct Scoring {
    /// The truth lists every true pair, so any other match is wrong; it may then be empty
    #[arg(long, requires = "truth")]
    complete_truth: bool,
}

impl Scoring {
    /// The truth that was read from `path`, complete or not.
    pub(crate) fn declare(&self, truth: Option<Truth>, path: Option<&Path>) -> Result<Option<Truth>> {
        let truth = truth.map(|truth| if self.complete_truth { truth.complete() } else { truth });
        match truth.as_ref().zip(path) {
            Some((truth, path)) if !truth.can_judge() => {
                let hint = "if the graphs have no node in common, pass --complete-truth";
                Err(format!("{}: the file has no pairs; {hint}", path.display()).into())
            }
            _ => Ok(truth),
        }
    }
}
