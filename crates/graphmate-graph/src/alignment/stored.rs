//! The form in which serde stores an alignment.

use graphmate_linalg::Rows;
use serde::{Deserialize, Serialize};

use super::{Alignment, Findings, Match};
use crate::{GraphError, MAX_NODES, ParameterError, StopReason};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    version: u32,
    targets: usize,
    candidates: Vec<Vec<(u32, f32)>>,
    matches: Vec<Match>,
    confidences: bool,
    stop_reason: StopReason,
    findings: Findings,
}

impl From<Alignment> for Stored {
    fn from(alignment: Alignment) -> Self {
        Self {
            version: VERSION,
            targets: alignment.targets,
            candidates: alignment.candidates.iter().map(<[_]>::to_vec).collect(),
            matches: alignment.matches().collect(),
            confidences: alignment.confidences,
            stop_reason: alignment.stop_reason,
            findings: alignment.findings,
        }
    }
}

impl TryFrom<Stored> for Alignment {
    type Error = GraphError;

    fn try_from(stored: Stored) -> Result<Self, GraphError> {
        let Stored { version, targets, candidates: lists, matches, confidences, stop_reason, findings } =
            stored;
        ParameterError::check("the alignment's format version", version.into(), version == VERSION, "1")?;
        if targets > MAX_NODES {
            return Err(GraphError::TooManyNodes(targets));
        }
        let mut candidates = Rows::default();
        lists.into_iter().for_each(|list| candidates.push(list));
        let alignment = Self::from_matching(candidates, targets, matches)?.with_findings(findings)?;
        Ok(Self { confidences, stop_reason, ..alignment })
    }
}
