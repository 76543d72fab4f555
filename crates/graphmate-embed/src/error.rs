use graphmate_graph::{Cancelled, GraphError, ParameterError};
use graphmate_linalg::eigen::EigenError;
use graphmate_problem::AlignError;

/// Why a graph could not be embedded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EmbedError {
    /// A parameter is outside its range.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// The anchors or the features do not fit the graph.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The landmarks' similarities could not be decomposed.
    #[error(transparent)]
    Eigen(#[from] EigenError),
    /// The observer ended the run.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// A failure in an embedder from another crate.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl From<EmbedError> for AlignError {
    fn from(error: EmbedError) -> Self {
        match error {
            EmbedError::Parameter(error) => error.into(),
            EmbedError::Graph(error) => error.into(),
            EmbedError::Cancelled(error) => error.into(),
            other => Self::Other(other.into()),
        }
    }
}
