/// Why a method could not be chosen or set up.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MethodError {
    /// No method has this name.
    #[error("there is no method {name:?}: choose one of {}", known.join(", "))]
    UnknownName {
        /// The name given.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// A parameter is unknown, or its value is of the wrong kind.
    #[error("{0}")]
    Parameters(String),
    /// The method of this name has no model to train.
    #[error("{0} trains no model: faros and galign do, and belief saves what it learns")]
    NoModel(String),
}
