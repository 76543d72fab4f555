use graphmate_graph::{Graph, Matrix};

use crate::error::Result;
use crate::source::extension;
use crate::{Content, Output, numpy};

impl Output {
    /// Writes a row of numbers for each node, as a table of `node` and the named `columns`.
    ///
    /// A name that ends in `.npy` gives a NumPy array instead. That has no names: its rows are in the
    /// order of the nodes, which is that of their names.
    pub fn write_features(&self, graph: &Graph, columns: &[&str], values: &Matrix) -> Result<()> {
        self.check(Content::Vectors)?;
        self.check_count("rows", values.rows(), graph.node_count())?;
        if extension(self.path()) == "npy" {
            return self.write(|sink| numpy::write(sink, values));
        }
        self.write_table(&[&["node"], columns].concat(), |table| {
            graph.nodes().try_for_each(|node| {
                table.text(&graph.name(node)).floats(values.row(node as usize)).end_row()
            })
        })
    }
}
