//! Scores for network alignments and node classifiers.
//!
//! | Given | Score with |
//! |---|---|
//! | An alignment and the [`Truth`] | [`Ranking`] (Hits@k, MRR), [`MatchingScores`] (precision, recall), [`Reliability`] |
//! | An alignment and its graphs | [`StructureScores`] (EC, ICS, S3, MNC, largest common subgraph) |
//! | The groups of several graphs and the [`GroupTruth`] | [`GroupScores`] (wholly right, precision and recall of pairs) |
//! | An alignment and its nodes' terms | [`AnnotationScores`] |
//! | True and predicted classes | [`Confusion`] (accuracy, macro F1) |
//!
//! A share of nothing, such as the precision of an empty matching, is 0.
//!
//! ```
//! use graphmate_graph::{Alignment, Rows};
//! use graphmate_metrics::Truth;
//!
//! let mut candidates = Rows::default();
//! candidates.push([(0, 0.9), (1, 0.1)]);
//! candidates.push([(1, 0.5), (2, 0.5)]);
//! let alignment = Alignment::from_candidates(candidates, 3)?;
//!
//! let truth = Truth::new([(0, 0), (1, 2)]);
//! // The second true target is tied for the first place, which is half a hit.
//! assert_eq!(truth.ranking(&alignment).hits_at(1), 0.75);
//! # Ok::<(), graphmate_graph::GraphError>(())
//! ```

mod annotations;
mod classes;
mod conserved;
mod error;
mod groups;
mod matching;
mod ranking;
mod relations;
mod reliability;
mod structure;
mod subgraph;
mod truth;

pub use annotations::AnnotationScores;
pub use classes::Confusion;
pub use conserved::ConservedEdges;
pub use error::MetricError;
pub use groups::{GroupScores, GroupTruth};
pub use matching::MatchingScores;
pub use ranking::Ranking;
pub use reliability::{Reliability, Tally};
pub use structure::StructureScores;
pub use truth::Truth;

/// `part / whole`, or 0 if there is no whole.
#[doc(hidden)]
pub fn share(part: f64, whole: usize) -> f64 {
    // Adding 0 turns the -0 of an empty sum into 0.
    if whole == 0 { 0.0 } else { part / whole as f64 + 0.0 }
}
