use graphmate_graph::ParameterError;
use graphmate_problem::AlignError;

/// Why a network could not be built, run or trained.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GnnError {
    /// Two matrices do not fit together.
    #[error("mismatched shapes in {operation}: {} by {} does not fit {} by {}", left.0, left.1, right.0, right.1)]
    Shape {
        /// What was to be done.
        operation: &'static str,
        /// Rows and columns of the first matrix.
        left: (usize, usize),
        /// Rows and columns of the second.
        right: (usize, usize),
    },
    /// A row, column or class does not exist.
    #[error("there is no {what} {index} among {count}")]
    Index {
        /// What was asked for.
        what: &'static str,
        /// Its number.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// An edge weight is negative, NaN or infinite.
    #[error("the edge {from}-{to} weighs {weight}, but weights must be finite and not negative")]
    EdgeWeight {
        /// The edge's row.
        from: u32,
        /// The edge's column.
        to: u32,
        /// Its weight.
        weight: f32,
    },
    /// An adjacency matrix has an entry without its mirror image.
    #[error("the adjacency matrix is not symmetric at row {0}, column {1}")]
    NotSymmetric(u32, u32),
    /// Training has diverged.
    #[error("{what} became {value} in step {step}: lower the learning rate, or scale the inputs down")]
    NotFinite {
        /// The loss, or the gradient of a named weight.
        what: String,
        /// NaN or an infinity.
        value: f32,
        /// The step, counted from 1.
        step: usize,
    },
    /// Saved weights lack one that the network needs.
    #[error("the saved model has no weight {name:?} of {} by {}", shape.0, shape.1)]
    MissingWeight {
        /// The weight's name.
        name: String,
        /// The rows and columns needed.
        shape: (usize, usize),
    },
    /// Two weights were given one name.
    #[error("the weight {0:?} is declared twice")]
    RepeatedWeight(String),
    /// A layer was given another number of weights than it declares.
    #[error("the layer needs {needed} weights, but was given {given}")]
    WeightCount {
        /// How many it declares.
        needed: usize,
        /// How many it got.
        given: usize,
    },
    /// A parameter is outside its range.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
}

impl GnnError {
    /// A [`Shape`](Self::Shape) error unless `fits`.
    pub fn check_shapes(
        operation: &'static str,
        left: (usize, usize),
        right: (usize, usize),
        fits: bool,
    ) -> Result<(), Self> {
        if fits { Ok(()) } else { Err(Self::Shape { operation, left, right }) }
    }

    /// An [`Index`](Self::Index) error unless every index is below `count`.
    pub fn check_indices(
        what: &'static str,
        indices: impl IntoIterator<Item = u32>,
        count: usize,
    ) -> Result<(), Self> {
        match indices.into_iter().max().map(|index| index as usize) {
            Some(index) if index >= count => Err(Self::Index { what, index, count }),
            _ => Ok(()),
        }
    }
}

impl From<GnnError> for AlignError {
    fn from(error: GnnError) -> Self {
        match error {
            GnnError::Parameter(error) => error.into(),
            other => Self::Other(other.into()),
        }
    }
}
