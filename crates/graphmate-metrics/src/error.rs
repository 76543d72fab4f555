use graphmate_graph::{Alignment, Graph};

/// Why a score could not be worked out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MetricError {
    /// The alignment belongs to other graphs.
    #[error(
        "the alignment is of {} and {} nodes, but the graphs have {} and {}",
        alignment[0], alignment[1], graphs[0], graphs[1]
    )]
    Sizes {
        /// The alignment's numbers of source and target nodes.
        alignment: [usize; 2],
        /// The graphs' numbers of nodes.
        graphs: [usize; 2],
    },
    /// A class number is not below the number of classes.
    #[error("there is no class {class} among {classes} classes")]
    UnknownClass {
        /// The number given.
        class: u32,
        /// How many classes there are.
        classes: usize,
    },
}

impl MetricError {
    /// An error unless the alignment is of graphs of these sizes.
    pub fn check_sizes(alignment: &Alignment, graphs: [&Graph; 2]) -> Result<(), Self> {
        let (alignment, graphs) =
            ([alignment.source_count(), alignment.target_count()], graphs.map(Graph::node_count));
        if alignment == graphs { Ok(()) } else { Err(Self::Sizes { alignment, graphs }) }
    }
}
