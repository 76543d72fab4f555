//! What one search learned, in a form that outlives its problem.

use std::collections::BTreeMap;

use graphmate_graph::ParameterError;
use graphmate_link::ColumnModel;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// What [`Belief`](crate::Belief) learned of how two graphs differ: the share of the edges that they conserve, which
/// types and directions of edges correspond, and what each kind of evidence is worth. It names no node, so a search
/// on other graphs from the same two sources can [start from it](crate::Belief::align_from).
///
/// The default has learned nothing. serde stores it with a format version.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    version: u32,
    pub(crate) conserved: Option<[f32; 2]>,
    /// Two classes of edges by the hashes of their names, and how often they met.
    pub(crate) classes: Vec<([u64; 2], f32)>,
    /// The numbers of each kind of evidence, by its name.
    pub(crate) evidence: BTreeMap<String, Vec<f32>>,
    pub(crate) columns: Option<ColumnModel>,
}

impl Default for Learned {
    fn default() -> Self {
        Self {
            version: VERSION,
            conserved: None,
            classes: Vec::new(),
            evidence: BTreeMap::new(),
            columns: None,
        }
    }
}

impl Learned {
    /// Which columns correspond and what they are worth, if there were any. Unlike the rest, this is not learned
    /// further, so that a few rows score as they would among many.
    pub fn columns(&self) -> Option<&ColumnModel> {
        self.columns.as_ref()
    }

    /// A value that was read back may be damaged, or from a later release.
    pub(crate) fn check(&self) -> Result<(), ParameterError> {
        ParameterError::check("version", self.version.into(), self.version == VERSION, "1")?;
        let counts = self.conserved.iter().flatten().chain(self.classes.iter().map(|met| &met.1));
        counts.copied().try_for_each(|count| ParameterError::check_non_negative("learned", count))?;
        let mut scores = self.evidence.values().flatten();
        scores.try_for_each(|&score| {
            ParameterError::check("learned", score.into(), score.abs() < 100.0, "from -100 to 100")
        })
    }
}
