//! The form in which serde stores an alignment.

use graphmate_linalg::Rows;
use serde::{Deserialize, Serialize};

use super::{Alignment, Cardinality, Findings, Match};
use crate::{GraphError, MAX_NODES, ParameterError, StopReason};

/// Version 2 added the cardinality, and the findings on columns and duplicates.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    version: u32,
    targets: usize,
    candidates: Vec<Vec<(u32, f32)>>,
    matches: Vec<Match>,
    confidences: bool,
    stop_reason: StopReason,
    findings: Findings,
    #[serde(default)]
    cardinality: Cardinality,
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
            cardinality: alignment.cardinality,
        }
    }
}

impl TryFrom<Stored> for Alignment {
    type Error = GraphError;

    fn try_from(stored: Stored) -> Result<Self, GraphError> {
        let Stored {
            version,
            targets,
            candidates: lists,
            matches,
            confidences,
            stop_reason,
            findings,
            cardinality,
        } = stored;
        ParameterError::check(
            "the alignment's format version",
            version.into(),
            (1..=VERSION).contains(&version),
            "1 or 2",
        )?;
        if targets > MAX_NODES {
            return Err(GraphError::TooManyNodes(targets));
        }
        let mut candidates = Rows::default();
        lists.into_iter().for_each(|list| candidates.push(list));
        let alignment =
            Self::from_matching_as(cardinality, candidates, targets, matches)?.with_findings(findings)?;
        Ok(Self { confidences, stop_reason, ..alignment })
    }
}
