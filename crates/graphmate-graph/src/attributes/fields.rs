//! A table of what is known of the nodes.

use super::field::Field;
use crate::GraphError;

/// The columns of a table with a row for each node. A clone shares the values.
///
/// ```
/// use graphmate_graph::{Field, Fields};
///
/// let names = Field::text("town", 2, [(0, "Oslo"), (1, "Bern")])?;
/// let towns = Fields::new(2, vec![names, Field::wholes("founded", 2, [(1, 1191)])?])?;
/// assert_eq!([towns.joined(0), towns.joined(1)], ["Oslo", "Bern; 1191"]);
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fields {
    nodes: usize,
    columns: Vec<Field>,
}

impl Fields {
    /// A table of `nodes` rows. A column whose name is taken gets a number after it, as in `name 2`.
    pub fn new(nodes: usize, columns: Vec<Field>) -> Result<Self, GraphError> {
        let mut names = crate::Names::default();
        let mut distinct = Vec::with_capacity(columns.len());
        for column in columns {
            if column.node_count() != nodes {
                return Err(GraphError::Count {
                    what: "rows of a column",
                    found: column.node_count(),
                    nodes,
                });
            }
            let (mut name, mut number) = (column.name().to_owned(), 1);
            while names.find(&name).is_some() {
                number += 1;
                name = format!("{} {number}", column.name());
            }
            names.intern(&name);
            distinct.push(column.renamed(name));
        }
        Ok(Self { nodes, columns: distinct })
    }

    /// The number of rows.
    pub fn node_count(&self) -> usize {
        self.nodes
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Field] {
        &self.columns
    }

    /// The column with a name.
    pub fn get(&self, name: &str) -> Option<&Field> {
        self.columns.iter().find(|column| column.name() == name)
    }

    /// A node's values on one line, to show to people.
    pub fn joined(&self, node: u32) -> String {
        let cells = self.columns.iter().map(|column| column.joined(node));
        cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join("; ")
    }

    /// The rows of the given nodes, in the given order. `u32::MAX` stands for a blank row.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn select(&self, nodes: &[u32]) -> Self {
        Self { nodes: nodes.len(), columns: self.columns.iter().map(|column| column.select(nodes)).collect() }
    }
}
