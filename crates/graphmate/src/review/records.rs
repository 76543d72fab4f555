//! What is known of the nodes, as people read it.

use graphmate_align::Problem;
use graphmate_graph::{Attributes, Side};

/// A long list of values, such as a vector, is no use to a reader.
const MOST_VALUES: usize = 12;

/// The columns of both graphs' nodes.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a>(&'a [Attributes<'a>; 2]);

impl<'a> Records<'a> {
    pub(crate) fn of(problem: &'a Problem<'a>) -> Self {
        Self(problem.attributes())
    }

    pub(crate) fn columns(self, side: Side) -> Vec<&'a str> {
        let Attributes { fields, text, .. } = &self.0[side];
        let typed = fields.iter().flat_map(|fields| fields.columns()).map(|column| column.name());
        typed.chain(text.iter().flat_map(|text| text.fields().iter())).collect()
    }

    /// A node's values on one line, for each of the [`columns`](Self::columns).
    pub(crate) fn cells(self, side: Side, node: u32) -> Vec<String> {
        let Attributes { fields, text, .. } = &self.0[side];
        let typed = fields.iter().flat_map(|fields| fields.columns());
        let mut cells: Vec<String> = typed.map(|column| line(column.values(node))).collect();
        if let Some(text) = text {
            let of_field =
                |field| line(text.pieces(node).filter(|piece| piece.0 == field).map(|piece| piece.1));
            cells.extend(text.fields().iter().map(of_field));
        }
        cells
    }
}

fn line(mut values: impl Iterator<Item = impl ToString>) -> String {
    let mut shown: Vec<String> = values.by_ref().take(MOST_VALUES).map(|value| value.to_string()).collect();
    shown.extend(values.next().map(|_| "…".into()));
    shown.join("; ")
}
