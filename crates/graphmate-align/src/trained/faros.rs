//! The settings of FAROS.

use std::sync::Arc;

use graphmate_coarsen::CoarsenMethod;
use graphmate_gnn::{FarosLayer, Gat, Gcn, Gin, Layer, Sage};
use graphmate_graph::ParameterError;
use serde::{Deserialize, Serialize};

use super::network::Network;

/// A built-in layer for [`Faros`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LayerKind {
    /// [`FarosLayer`].
    #[default]
    Faros,
    /// [`Gcn`].
    Gcn,
    /// [`Sage`].
    Sage,
    /// [`Gin`].
    Gin,
    /// [`Gat`] with one head.
    Gat,
}

impl LayerKind {
    pub(super) fn layer(self) -> Arc<dyn Layer> {
        match self {
            Self::Faros => Arc::new(FarosLayer),
            Self::Gcn => Arc::new(Gcn { bias: false }),
            Self::Sage => Arc::new(Sage { bias: false }),
            Self::Gin => Arc::new(Gin),
            Self::Gat => Arc::new(Gat::default()),
        }
    }
}

/// FAROS: coarsen both graphs, train one network on the small ones, and run it on the full ones.
///
/// A pair's score is its mean cosine over the input and the layers. An epoch takes linear time. The
/// final search compares all pairs up to 20,000 nodes, and is approximate and O(nodes × log(nodes))
/// beyond. Memory is O(nodes × dimensions + edges).
///
/// ```
/// use graphmate_align::trained::Faros;
/// use graphmate_align::{Aligner, Problem};
/// use graphmate_graph::{Noise, generate};
///
/// let source = generate::power_law(100, 1)?;
/// let copy = Noise::default().apply(&source)?;
/// let alignment = Faros::default().align(&Problem::new(&source, &copy.graph))?;
/// let right = alignment.matches().filter(|found| copy.truth.contains(&(found.source, found.target)));
/// assert!(right.count() > 90);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Faros {
    /// Whether to train on coarse graphs rather than the full ones.
    pub coarsen: bool,
    /// How to coarsen, and by what ratio.
    pub coarsener: CoarsenMethod,
    /// If both coarse graphs have more nodes than this, each is dealt into parts of at most this size, or into
    /// eight larger ones. An epoch then trains on one part of each, without pseudo-anchors.
    pub part_nodes: usize,
    /// The kind of layer.
    pub layer: LayerKind,
    /// The number of layers, from 1 to 6.
    pub layers: usize,
    /// Each layer's width, from 1 to 4096.
    pub dimensions: usize,
    /// Rounds of training. Pseudo-anchors are picked between them.
    pub rounds: usize,
    /// Epochs in each round. With 0, the network stays untrained.
    pub epochs: usize,
    /// Adam's step size.
    pub learning_rate: f32,
    /// Adam's L2 penalty.
    pub weight_decay: f32,
    /// The weight of the loss for reconstructing each graph. 0 leaves it out.
    pub reconstruction_weight: f32,
    /// The weight of the loss for the distance between pseudo-anchors. 0 leaves it out.
    pub anchor_weight: f32,
    /// The share of the smaller coarse graph that each round adds to the pseudo-anchors. 0 picks none.
    pub anchor_share: f64,
    /// The result has the last weights for which the share of nodes with a mutual best match in the full
    /// graphs is at most this far below its peak. Three times that fall ends the training. 1 checks nothing.
    pub stop_tolerance: f64,
    /// Candidates to keep for each source node.
    pub top_k: usize,
    /// The seed of the initial weights and of ties.
    pub seed: u64,
}

impl Default for Faros {
    fn default() -> Self {
        Self {
            coarsen: true,
            coarsener: CoarsenMethod::default(),
            part_nodes: 4096,
            layer: LayerKind::Faros,
            layers: 2,
            dimensions: 128,
            rounds: 3,
            epochs: 50,
            learning_rate: 0.002,
            weight_decay: 5e-4,
            reconstruction_weight: 1.0,
            anchor_weight: 0.1,
            anchor_share: 0.1,
            stop_tolerance: 0.02,
            top_k: 10,
            seed: 0,
        }
    }
}

impl Faros {
    pub(super) fn check(&self) -> Result<(), ParameterError> {
        Network::check_size(self.layers, self.dimensions)?;
        ParameterError::check_non_negative("reconstruction_weight", self.reconstruction_weight)?;
        ParameterError::check_non_negative("anchor_weight", self.anchor_weight)?;
        ParameterError::check_share("anchor_share", self.anchor_share)?;
        ParameterError::check_share("stop_tolerance", self.stop_tolerance)?;
        ParameterError::check_count("part_nodes", self.part_nodes)?;
        ParameterError::check_count("top_k", self.top_k)
    }
}
