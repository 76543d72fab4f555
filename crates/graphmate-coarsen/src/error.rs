use graphmate_graph::{Cancelled, GraphError, ParameterError};
use graphmate_linalg::eigen::EigenError;
use graphmate_problem::AlignError;

/// Why a graph could not be coarsened, or values could not be carried between its levels.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CoarsenError {
    /// A parameter is outside its range.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// A node map, a matrix or a graph does not fit the nodes.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// A node map skips a number.
    #[error("no node maps to the supernode {0}: number supernodes from 0, without gaps")]
    EmptySupernode(u32),
    /// A coarse edge is too heavy for an `f32`.
    #[error("edge weights add up to {0:e}, past the limit of 3.4e38: scale them down")]
    WeightOverflow(f64),
    /// No method has this name.
    #[error("there is no coarsening method {0:?}: choose from {names}", names = crate::CoarsenMethod::NAMES.join(", "))]
    UnknownMethod(String),
    /// The Laplacian's eigenpairs were not found.
    #[error(transparent)]
    Eigen(EigenError),
    /// The observer ended the job.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<EigenError> for CoarsenError {
    fn from(error: EigenError) -> Self {
        if error == EigenError::Cancelled { Cancelled.into() } else { Self::Eigen(error) }
    }
}

/// An error unless there is one of `what` for each node.
pub(crate) fn check_count(what: &'static str, found: usize, nodes: usize) -> Result<(), CoarsenError> {
    if found == nodes { Ok(()) } else { Err(GraphError::Count { what, found, nodes }.into()) }
}

impl From<CoarsenError> for AlignError {
    fn from(error: CoarsenError) -> Self {
        match error {
            CoarsenError::Parameter(error) => error.into(),
            CoarsenError::Graph(error) => error.into(),
            CoarsenError::Cancelled(error) => error.into(),
            other => Self::Other(other.into()),
        }
    }
}
