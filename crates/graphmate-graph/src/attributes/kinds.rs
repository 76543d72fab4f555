use std::sync::Arc;

use crate::error::check_node;
use crate::{GraphError, Names};

/// What sort of thing each node is, such as a paper or an author. A node is matched only to a node whose
/// kind has the same name. A node without a kind may be matched to any.
///
/// ```
/// use graphmate_graph::Kinds;
///
/// let kinds = Kinds::new(3, [(0, "paper"), (2, "author")])?;
/// assert_eq!([0, 1, 2].map(|node| kinds.name(node)), [Some("paper"), None, Some("author")]);
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Kinds {
    names: Arc<Names>,
    of_node: Vec<u32>,
}

const UNKNOWN: u32 = u32::MAX;

impl Kinds {
    /// The kinds of `nodes` nodes, from `(node, kind)` in any order. A node has at most one.
    pub fn new<S: AsRef<str>>(
        nodes: usize,
        kinds: impl IntoIterator<Item = (u32, S)>,
    ) -> Result<Self, GraphError> {
        let (mut names, mut of_node) = (Names::default(), vec![UNKNOWN; nodes]);
        for (node, name) in kinds {
            check_node(node, nodes)?;
            let kind = names.intern(name.as_ref());
            if ![UNKNOWN, kind].contains(&std::mem::replace(&mut of_node[node as usize], kind)) {
                return Err(GraphError::TwoKinds(node));
            }
        }
        let (names, place) = names.sorted();
        of_node.iter_mut().filter(|kind| **kind != UNKNOWN).for_each(|kind| *kind = place[*kind as usize]);
        Ok(Self { names: Arc::new(names), of_node })
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.of_node.len()
    }

    /// The kinds' names, in rising order.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The number of a node's kind among the [names](Self::names), if it has one.
    #[inline]
    pub fn of(&self, node: u32) -> Option<u32> {
        Some(self.of_node[node as usize]).filter(|&kind| kind != UNKNOWN)
    }

    /// The name of a node's kind, if it has one.
    pub fn name(&self, node: u32) -> Option<&str> {
        self.of(node).map(|kind| self.names.get(kind))
    }

    /// The kinds of the given nodes, in the given order.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn select(&self, nodes: &[u32]) -> Self {
        let of_node = nodes.iter().map(|&node| self.of_node[node as usize]).collect();
        Self { names: self.names.clone(), of_node }
    }
}
