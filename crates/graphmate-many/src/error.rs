use graphmate_graph::{Cancelled, GraphError};
use graphmate_problem::{AlignError, InputKind};

/// Why several graphs could not be aligned. Its fields count graphs from 0, and its messages from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ManyError {
    /// There is nothing to align.
    #[error("at least 2 graphs are needed, not {0}")]
    TooFew(usize),
    /// Attributes or groups are of other graphs.
    #[error("the {0} are not of these graphs: their number or their numbers of nodes differ")]
    OtherGraphs(&'static str),
    /// Features, text or kinds are not of their graph's nodes.
    #[error("in graph {}, {cause}", graph + 1)]
    Attributes {
        /// The graph.
        graph: usize,
        /// What does not fit.
        cause: GraphError,
    },
    /// One graph alone has features or kinds.
    #[error("only graph {} has {input}, so there are none to compare with", graph + 1)]
    OneSided {
        /// The graph.
        graph: usize,
        /// What it has.
        input: InputKind,
    },
    /// Two graphs' features have different columns.
    #[error(
        "the features of graph {} have {} columns, but those of graph {} have {}",
        graphs[0] + 1, widths[0], graphs[1] + 1, widths[1]
    )]
    FeatureWidths {
        /// The graphs.
        graphs: [usize; 2],
        /// Their numbers of columns.
        widths: [usize; 2],
    },
    /// A known group joins two kinds.
    #[error("{:?} is anchored to {:?}, but their kinds are {:?} and {:?}", names[0], names[1], kinds[0], kinds[1])]
    AnchoredAcrossKinds {
        /// The two nodes' names.
        names: [String; 2],
        /// Their kinds.
        kinds: [String; 2],
    },
    /// A union of the graphs could not be built.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The observer ended the run.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// A graph could not be aligned to the others.
    #[error(transparent)]
    Align(AlignError),
}

impl From<AlignError> for ManyError {
    fn from(error: AlignError) -> Self {
        match error {
            AlignError::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Align(error),
        }
    }
}
