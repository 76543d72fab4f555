use graphmate_gnn::{GnnError, ModelError};
use graphmate_graph::{Cancelled, GraphError, ParameterError};
use graphmate_similarity::SimilarityError;

use crate::Model;

/// Why nodes could not be classified.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClassifyError {
    /// There is not one row of features a node.
    #[error("the features have {rows} rows, but the graph has {nodes} nodes")]
    FeatureRows {
        /// Rows of features.
        rows: usize,
        /// Nodes of the graph.
        nodes: usize,
    },
    /// The features have no column.
    #[error("the features have no column")]
    NoFeatures,
    /// The features are not those that the model was trained on.
    #[error("the model was trained on {expected} feature columns, but these features have {found}")]
    FeatureWidth {
        /// Columns given.
        found: usize,
        /// Columns in training.
        expected: usize,
    },
    /// A label or a split names a node that the graph lacks.
    #[error("there is no node {node} among {nodes} nodes")]
    UnknownNode {
        /// The number given.
        node: u32,
        /// How many nodes there are.
        nodes: usize,
    },
    /// A node, named here, has two different labels.
    #[error("the node {0:?} has two different labels")]
    LabeledTwice(String),
    /// There is nothing to learn from.
    #[error("no training node has a label, so there is nothing to learn from")]
    NoLabels,
    /// All training nodes have the class named here.
    #[error("every training node has the class {0:?}, but at least two classes are needed")]
    SingleClass(String),
    /// Nearly every label occurs once, as names and measurements do.
    #[error(
        "the {labels} labels have {classes} different values, so they look like names or measurements, not classes"
    )]
    DistinctLabels {
        /// How many nodes have a label.
        labels: usize,
        /// How many different labels there are.
        classes: usize,
    },
    /// A node is in two parts of the split.
    #[error("the split overlaps: the node {name:?} is both a {} and a {} node", parts[0], parts[1])]
    Overlap {
        /// The node's name.
        name: String,
        /// The two parts.
        parts: [&'static str; 2],
    },
    /// A training or validation node has no label.
    #[error("the {part} node {name:?} has no label")]
    Unlabeled {
        /// The node's name.
        name: String,
        /// Its part of the split.
        part: &'static str,
    },
    /// No model has this name.
    #[error("there is no model {0:?}; the models are {names}", names = Model::ALL.map(Model::name).join(", "))]
    UnknownModel(String),
    /// The network's output is NaN or infinite for the node named here.
    #[error(
        "the model gives no finite result for the node {0:?}: its features are too large, or training diverged"
    )]
    NotFinite(String),
    /// A parameter is outside its range.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// The network could not be built or trained.
    #[error(transparent)]
    Network(#[from] GnnError),
    /// A model could not be saved or loaded.
    #[error(transparent)]
    File(#[from] ModelError),
    /// SiCAT's similar nodes could not be found.
    #[error(transparent)]
    Similarity(#[from] SimilarityError),
    /// SiCAT's graph could not be built, or features lack columns that a model needs.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The observer ended the job.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
