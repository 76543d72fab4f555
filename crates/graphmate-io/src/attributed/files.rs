use std::path::{Path, PathBuf};

use crate::Columns;

/// The files of one graph. A node that only the table, the features, the text or the kinds name has no edges.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GraphFiles {
    /// The edges, in any format. Beside a `table` the path may be empty, for no edges.
    pub graph: PathBuf,
    /// A table of records, whose rows are the nodes. Without a column of ids they are named 1, 2 and so on.
    pub table: Option<PathBuf>,
    /// The nodes' features: a table, svmlight, `.npy`, or a graph file whose nodes have attributes.
    pub features: Option<PathBuf>,
    /// A node and its text, with any number of columns or rows a node.
    pub text: Option<PathBuf>,
    /// A node and its kind a row.
    pub kinds: Option<PathBuf>,
    /// This graph's columns, if they are not those of the reader's options.
    pub columns: Option<Columns>,
}

impl GraphFiles {
    /// A graph alone.
    pub fn new(graph: impl Into<PathBuf>) -> Self {
        Self { graph: graph.into(), ..Self::default() }
    }

    /// A table of records alone.
    pub fn of_table(table: impl Into<PathBuf>) -> Self {
        Self { table: Some(table.into()), ..Self::default() }
    }

    /// The table, or else the edges.
    pub fn main(&self) -> &Path {
        self.table.as_ref().unwrap_or(&self.graph)
    }
}
