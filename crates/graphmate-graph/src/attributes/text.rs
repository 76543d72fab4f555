use std::sync::Arc;

use graphmate_linalg::Rows;

use crate::error::check_node;
use crate::names::NameList;
use crate::{GraphError, Names};

/// Free text about nodes, such as names and titles. A node has any number of pieces, each in a named field.
///
/// ```
/// use graphmate_graph::Text;
///
/// let text = Text::new(2, [(1, "title", "Graph Theory"), (1, "series", "Graduate Texts")])?;
/// assert_eq!(text.pieces(0).len(), 0);
/// assert_eq!(text.joined(1), "Graph Theory; Graduate Texts");
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Text {
    fields: Arc<Names>,
    strings: Arc<NameList>,
    /// Each node's `(field, string)`.
    pieces: Rows<(u32, u32)>,
}

impl Text {
    /// The text of `nodes` nodes, from `(node, field, text)`. Blank pieces are left out, and each node's
    /// others keep their order.
    pub fn new<F: AsRef<str>, S: AsRef<str>>(
        nodes: usize,
        pieces: impl IntoIterator<Item = (u32, F, S)>,
    ) -> Result<Self, GraphError> {
        let (mut fields, mut strings, mut entries) = (Names::default(), NameList::default(), Vec::new());
        for (node, field, piece) in pieces {
            check_node(node, nodes)?;
            let piece = piece.as_ref().trim();
            if !piece.is_empty() {
                entries.push((node, (fields.intern(field.as_ref()), strings.len() as u32)));
                strings.push_with(|text| text.push_str(piece));
            }
        }
        let pieces = Rows::group(nodes, entries.iter().copied());
        Ok(Self { fields: Arc::new(fields), strings: Arc::new(strings), pieces })
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.pieces.len()
    }

    /// The names of the fields.
    pub fn fields(&self) -> &Names {
        &self.fields
    }

    /// A node's `(field, text)`.
    pub fn pieces(&self, node: u32) -> impl ExactSizeIterator<Item = (&str, &str)> + Clone {
        let piece = |&(field, string): &(u32, u32)| (self.fields.get(field), self.strings.get(string));
        self.pieces.row(node as usize).iter().map(piece)
    }

    /// Every `(node, field, text)`, as [`new`](Self::new) takes them.
    pub fn entries(&self) -> impl Iterator<Item = (u32, &str, &str)> + Clone {
        let nodes = 0..self.node_count() as u32;
        nodes.flat_map(|node| self.pieces(node).map(move |(field, piece)| (node, field, piece)))
    }

    /// A node's pieces on one line, to show to people.
    pub fn joined(&self, node: u32) -> String {
        self.pieces(node).map(|(_, piece)| piece).collect::<Vec<_>>().join("; ")
    }

    /// The text of the given nodes, in the given order. The strings are shared, not copied.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn select(&self, nodes: &[u32]) -> Self {
        Self { fields: self.fields.clone(), strings: self.strings.clone(), pieces: self.pieces.select(nodes) }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.node_count() == other.node_count() && self.entries().eq(other.entries())
    }
}
