//! What an aligner found out about two graphs as a whole.

use serde::{Deserialize, Serialize};

/// Whether two graphs correspond, judged without the truth.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The matching fits clearly better than chance allows.
    Found,
    /// There are signs of a correspondence, but few matches can be relied on.
    Weak,
    /// The graphs fit together, but in several ways that are about as good.
    Ambiguous,
    /// The matching fits no better than chance allows.
    None,
    /// The method does not judge its result.
    #[default]
    Unjudged,
}

/// What an aligner found out beyond the pairs. The default is nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Findings {
    /// Whether the graphs correspond.
    pub verdict: Verdict,
}

impl Findings {
    /// The findings with the two graphs swapped.
    pub(super) fn inverted(&self) -> Self {
        self.clone()
    }

    /// The findings with other node numbers.
    pub(super) fn renumbered(&self, _numbers: [&[u32]; 2]) -> Self {
        self.clone()
    }
}
