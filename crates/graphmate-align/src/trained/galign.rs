//! The settings of GAlign.

use graphmate_graph::ParameterError;
use serde::{Deserialize, Serialize};

use super::network::Network;

/// GAlign (Trung and others, 2020): one GCN, trained on both graphs and on perturbed copies of them,
/// and a refinement in which nodes with a stable match gain influence.
///
/// A pair's score is its mean cosine over the input and the layers. An epoch takes linear time, and each
/// refinement a search like that of [`Faros`](super::Faros). Memory is O(nodes × dimensions + edges).
///
/// ```
/// use graphmate_align::trained::GAlign;
/// use graphmate_align::{Aligner, Problem};
/// use graphmate_graph::{Noise, generate};
///
/// let source = generate::power_law(100, 1)?;
/// let copy = Noise::default().apply(&source)?;
/// let alignment = GAlign::default().align(&Problem::new(&source, &copy.graph))?;
/// let right = alignment.matches().filter(|found| copy.truth.contains(&(found.source, found.target)));
/// assert!(right.count() > 90);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GAlign {
    /// The number of layers, from 1 to 6.
    pub layers: usize,
    /// Each layer's width, from 1 to 4096.
    pub dimensions: usize,
    /// Epochs of training. With 0, the network stays untrained.
    pub epochs: usize,
    /// Adam's step size.
    pub learning_rate: f32,
    /// The weight of the loss for reconstructing each graph. 0 leaves it out.
    pub consistency_weight: f32,
    /// The weight of the loss for a node's moving in a perturbed copy. 0 leaves it out.
    pub adaptivity_weight: f32,
    /// A node that moves further than this has really changed, and is left out of that loss.
    pub adaptivity_limit: f32,
    /// The share of edges or feature rows that a perturbed copy changes. With 0 there are no copies.
    pub noise: f64,
    /// The most rounds of refinement. 0 leaves it out.
    pub refinements: usize,
    /// A node is stable if its best match is the same in every layer, with a cosine above this.
    pub stable_similarity: f32,
    /// The factor by which each round multiplies a stable node's influence.
    pub stable_gain: f32,
    /// Candidates to keep for each source node.
    pub top_k: usize,
    /// The seed of the initial weights, the copies and ties.
    pub seed: u64,
}

impl Default for GAlign {
    fn default() -> Self {
        Self {
            layers: 2,
            dimensions: 128,
            epochs: 30,
            learning_rate: 0.01,
            consistency_weight: 0.8,
            adaptivity_weight: 0.2,
            adaptivity_limit: 0.5,
            noise: 0.05,
            refinements: 30,
            stable_similarity: 0.94,
            stable_gain: 1.1,
            top_k: 10,
            seed: 0,
        }
    }
}

impl GAlign {
    pub(super) fn check(&self) -> Result<(), ParameterError> {
        Network::check_size(self.layers, self.dimensions)?;
        ParameterError::check_non_negative("consistency_weight", self.consistency_weight)?;
        ParameterError::check_non_negative("adaptivity_weight", self.adaptivity_weight)?;
        ParameterError::check_non_negative("adaptivity_limit", self.adaptivity_limit)?;
        ParameterError::check_share("noise", self.noise)?;
        ParameterError::check_share("stable_similarity", self.stable_similarity)?;
        ParameterError::check_positive("stable_gain", self.stable_gain)?;
        ParameterError::check_count("top_k", self.top_k)
    }
}
