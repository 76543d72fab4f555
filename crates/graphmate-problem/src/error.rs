use graphmate_graph::{Cancelled, GraphError, ParameterError, Side};

use crate::InputKind;

/// Why a problem could not be stated or solved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AlignError {
    /// An anchor or a prior names a node that its graph lacks.
    #[error("there is no node {node} in the {side} graph, which has {nodes} nodes")]
    UnknownNode {
        /// The graph.
        side: Side,
        /// The number given.
        node: u32,
        /// How many nodes the graph has.
        nodes: usize,
    },
    /// One node is anchored to two.
    #[error("the {side} node {name:?} is anchored to two nodes")]
    AnchoredTwice {
        /// The graph.
        side: Side,
        /// The node's name.
        name: String,
    },
    /// An anchor is also forbidden, or joins two kinds.
    #[error("{:?} is anchored to {:?}, but {conflict}", names[0], names[1])]
    AnchorRuledOut {
        /// The names of its source node and its target node.
        names: [String; 2],
        /// What rules it out, in words.
        conflict: String,
    },
    /// Features, text or kinds are not of their graph's nodes.
    #[error("in the {side} graph, {cause}")]
    Attributes {
        /// The graph.
        side: Side,
        /// What does not fit.
        cause: GraphError,
    },
    /// A rule for a column cannot be followed, the columns cannot be compared, or they are not those of a model.
    #[error("{0}")]
    Columns(String),
    /// The two feature matrices have different columns.
    #[error("the source features have {} columns, but the target features have {}", .0[0], .0[1])]
    FeatureWidths([usize; 2]),
    /// The prior is not source nodes by target nodes.
    #[error("the prior is {} by {}, but the graphs have {} and {} nodes", found[0], found[1], nodes[0], nodes[1])]
    PriorShape {
        /// The prior's rows and columns.
        found: [usize; 2],
        /// The graphs' sizes.
        nodes: [usize; 2],
    },
    /// A similarity in the prior is negative, NaN or infinite.
    #[error("the prior's similarity {0} is not a finite number of at least 0")]
    BadPrior(f32),
    /// The method lacks an input that it needs.
    #[error("{method} needs {needs}")]
    MissingInput {
        /// The method's name.
        method: String,
        /// What would do, in words.
        needs: &'static str,
    },
    /// The method was given an input that it cannot use.
    #[error("{method} cannot use {input}: leave that out, or use the default aligner")]
    UnusableInput {
        /// The method's name.
        method: String,
        /// The input.
        input: InputKind,
    },
    /// A method that holds dense tables would not fit in memory.
    #[error(
        "{method} would need about {:.1} GB of memory for these graphs, past the limit of {:.1} GB: \
         use the default aligner, whose memory is linear",
        *estimate as f64 / 1e9, *limit as f64 / 1e9
    )]
    TooLarge {
        /// The method's name.
        method: String,
        /// The bytes that it would need.
        estimate: u64,
        /// The bytes that it may use.
        limit: u64,
    },
    /// A parameter is outside its range.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// A graph or the result could not be built.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The observer ended the run.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// A failure in an aligner from another crate.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}
