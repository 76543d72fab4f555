//! The option that says how much the truth covers.

use std::path::Path;

use clap::Args;
use graphmate::graph::Groups;
use graphmate::metrics::{GroupTruth, Truth};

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
            Some((truth, path)) if !truth.can_judge() => Err(nothing_in(path, "pairs").into()),
            _ => Ok(truth),
        }
    }

    /// The same for true groups, without the `anchors`.
    pub(crate) fn declare_groups(
        &self,
        groups: Groups,
        anchors: Option<&Groups>,
        path: &Path,
    ) -> Result<GroupTruth> {
        if groups.is_empty() && !self.complete_truth {
            return Err(nothing_in(path, "groups").into());
        }
        let truth = anchors.into_iter().fold(GroupTruth::new(groups), GroupTruth::without_anchors);
        Ok(if self.complete_truth { truth.complete() } else { truth })
    }
}

fn nothing_in(path: &Path, what: &str) -> String {
    let hint = "if the graphs have no node in common, pass --complete-truth";
    format!("{}: the file has no {what}; {hint}", path.display())
}
