use crate::Side;
use crate::limits::{MAX_EDGES, MAX_NODES};

/// Why a graph, its features or an alignment could not be built.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// There is no node.
    #[error("the graph is empty: it has no nodes")]
    Empty,
    /// There are more than [`MAX_NODES`] nodes.
    #[error("{0} nodes are past the limit of {MAX_NODES}")]
    TooManyNodes(usize),
    /// A node number is not below the number of nodes.
    #[error("there is no node {node} among {nodes} nodes")]
    UnknownNode {
        /// The number given.
        node: u32,
        /// How many nodes there are.
        nodes: usize,
    },
    /// One of the caller's node ids, shown here as `Debug` prints it, is not in its graph.
    #[error("the graph has no node {0}")]
    UnknownId(String),
    /// An adjacency matrix is not square.
    #[error("an adjacency matrix must be square, but this one is {rows} by {cols}")]
    NotSquare {
        /// Its rows.
        rows: usize,
        /// Its columns.
        cols: usize,
    },
    /// A list of distinct nodes holds one twice.
    #[error("the node {0} is listed twice")]
    RepeatedNode(u32),
    /// An edge weight is negative, NaN or infinite.
    #[error("the edge weight {0} is not a finite number of at least 0")]
    BadWeight(f32),
    /// The weight of an edge that may be negative, or a sum of such weights, is NaN or infinite.
    #[error("the edge weight {0} is not a finite number")]
    InfiniteWeight(f32),
    /// An edge's type is not among the graph's.
    #[error("there is no edge type {relation} among {relations}")]
    UnknownRelation {
        /// The number given.
        relation: u32,
        /// How many types there are.
        relations: usize,
    },
    /// A node is given two kinds.
    #[error("the node {0} is given two kinds")]
    TwoKinds(u32),
    /// There is not one name for each feature column.
    #[error("{names} names were given for {columns} feature columns")]
    ColumnCount {
        /// How many names there are.
        names: usize,
        /// How many columns there are.
        columns: usize,
    },
    /// Features lack attributes that a model was trained with.
    #[error(
        "the model was trained with the feature columns {lacking}, which these features lack{}",
        if extra.is_empty() { String::new() } else { format!("; only they have {extra}") }
    )]
    OtherColumns {
        /// The attributes that only the model has, in words.
        lacking: String,
        /// Those that only the features have.
        extra: String,
    },
    /// Something that needs one item a node has another number of them.
    #[error("{found} {what} were given for {nodes} nodes")]
    Count {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many nodes there are.
        nodes: usize,
    },
    /// A feature value or a score is NaN or infinite.
    #[error("the {what} in row {row}, column {col} is {value}, not a finite number")]
    NotFinite {
        /// What kind of value it is.
        what: &'static str,
        /// Its node.
        row: u32,
        /// Its column.
        col: u32,
        /// The value.
        value: f32,
    },
    /// A matching uses a node twice.
    #[error("the {side} node {node} is matched twice")]
    MatchedTwice {
        /// The node's graph.
        side: Side,
        /// The node.
        node: u32,
    },
    /// A parameter is outside its range.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
}

/// A parameter outside its range. Every graphmate crate reports bad parameters with this.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{name} is {value}, but must be {expected}")]
pub struct ParameterError {
    /// The parameter's field name.
    pub name: &'static str,
    /// The value given.
    pub value: f64,
    /// The values allowed, in words.
    pub expected: &'static str,
}

impl ParameterError {
    /// An error unless `valid`. State the range that is allowed, so that NaN fails.
    pub fn check(name: &'static str, value: f64, valid: bool, expected: &'static str) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self { name, value, expected }) }
    }

    /// An error unless the value is from 0 to 1.
    pub fn check_share(name: &'static str, value: impl Into<f64>) -> Result<(), Self> {
        let value = value.into();
        Self::check(name, value, (0.0..=1.0).contains(&value), "from 0 to 1")
    }

    /// An error unless the value is finite and above 0.
    pub fn check_positive(name: &'static str, value: impl Into<f64>) -> Result<(), Self> {
        let value = value.into();
        Self::check(name, value, value > 0.0 && value.is_finite(), "a finite number above 0")
    }

    /// An error unless the value is finite and at least 0.
    pub fn check_non_negative(name: &'static str, value: impl Into<f64>) -> Result<(), Self> {
        let value = value.into();
        Self::check(name, value, value >= 0.0 && value.is_finite(), "a finite number of at least 0")
    }

    /// An error unless the count is at least 1.
    pub fn check_count(name: &'static str, count: usize) -> Result<(), Self> {
        Self::check(name, count as f64, count >= 1, "at least 1")
    }
}

pub(crate) fn check_node(node: u32, nodes: usize) -> Result<(), GraphError> {
    if (node as usize) < nodes { Ok(()) } else { Err(GraphError::UnknownNode { node, nodes }) }
}

pub(crate) fn check_finite(
    what: &'static str,
    mut cells: impl Iterator<Item = (u32, u32, f32)>,
) -> Result<(), GraphError> {
    match cells.find(|cell| !cell.2.is_finite()) {
        Some((row, col, value)) => Err(GraphError::NotFinite { what, row, col, value }),
        None => Ok(()),
    }
}

pub(crate) fn check_ends(
    nodes: usize,
    mut edges: impl Iterator<Item = (u32, u32)>,
) -> Result<(), GraphError> {
    match nodes {
        0 => Err(GraphError::Empty),
        1..=MAX_NODES => edges.try_for_each(|(a, b)| check_node(a.max(b), nodes)),
        _ => Err(GraphError::TooManyNodes(nodes)),
    }
}

pub(crate) fn check_weight(weight: f32) -> Result<(), GraphError> {
    if weight >= 0.0 && weight.is_finite() { Ok(()) } else { Err(GraphError::BadWeight(weight)) }
}

pub(crate) fn check_finite_weight(weight: f32) -> Result<(), GraphError> {
    if weight.is_finite() { Ok(()) } else { Err(GraphError::InfiniteWeight(weight)) }
}

pub(crate) fn check_edge_count(edges: f64) -> Result<(), ParameterError> {
    ParameterError::check("the number of edges", edges, edges <= MAX_EDGES as f64, "at most 2,000,000,000")
}
