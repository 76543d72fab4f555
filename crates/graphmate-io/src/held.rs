//! Inputs that are in memory, and stand in for files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use graphmate_graph::{Fields, Graph, Names, SparseMatrix};

/// Inputs in memory, each under a name that a [`Reader`](crate::Reader) then takes for that of a file. They
/// follow the same rules as files, and the two can be mixed.
///
/// ```
/// use graphmate_graph::{Field, Fields, Graph};
/// use graphmate_io::{Held, HeldInput, HeldTable, ProblemFiles, ReadOptions, Reader};
///
/// let path = |[a, b, c]: [&str; 3]| Graph::from_named_edges([(a, b), (b, c)]).map(HeldInput::Graph);
/// let fields = Fields::new(1, vec![Field::text("source", 1, [(0, "a")])?, Field::text("target", 1, [(0, "z")])?])?;
/// let anchors = HeldInput::Fields(HeldTable { fields, has_header: true, ..Default::default() });
/// let held = Held::new([("old", path(["a", "b", "c"])?), ("new", path(["x", "y", "z"])?), ("known", anchors)]);
///
/// let files = ProblemFiles { anchors: Some("known".into()), ..ProblemFiles::new("old", "new") };
/// let (problem, _) = Reader::new(ReadOptions { held, ..Default::default() }).problem(&files)?;
/// assert_eq!(problem.anchors(), [(0, 2)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Held(Arc<HashMap<PathBuf, HeldInput>>);

/// One input in memory.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum HeldInput {
    /// A graph.
    Graph(Graph),
    /// An adjacency matrix, or features with a row a node.
    Matrix(HeldMatrix),
    /// Any table, as typed columns with a node for each row. An error's line is the row, from 1.
    Fields(HeldTable),
}

/// A table of typed columns.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HeldTable {
    /// The columns.
    pub fields: Fields,
    /// Whether their names mean anything.
    pub has_header: bool,
    /// How many of the first columns certainly hold nodes: 1 for ids, 2 for the ends of edges, or 0 to find
    /// them as in a file.
    pub node_columns: usize,
    /// Further nodes of a graph, which may have no edges.
    pub nodes: Names,
    /// Whether a graph's edges have directions, if the input itself says so.
    pub directed: Option<bool>,
}

/// A matrix, whose rows and columns go by their numbers from 0 unless they have names.
#[derive(Debug, Clone, PartialEq)]
pub struct HeldMatrix {
    /// The values. Among features, NaN is an unknown one.
    pub values: SparseMatrix,
    /// The names of the rows and of the columns.
    pub names: [Option<Names>; 2],
}

impl Eq for Held {}

impl Held {
    /// These inputs, by their names.
    pub fn new(inputs: impl IntoIterator<Item = (impl Into<PathBuf>, HeldInput)>) -> Self {
        Self(Arc::new(inputs.into_iter().map(|(name, input)| (name.into(), input)).collect()))
    }

    /// The input of a name.
    pub fn get(&self, name: &Path) -> Option<&HeldInput> {
        self.0.get(name)
    }
}
