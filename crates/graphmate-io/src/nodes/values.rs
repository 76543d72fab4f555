use graphmate_graph::{Graph, Names};

/// Strings about named nodes, each in a named field: a text table's cells, RDF literals, node attributes.
#[derive(Debug, Default)]
pub(crate) struct NodeValues {
    pub(crate) nodes: Names,
    pub(crate) fields: Names,
    strings: String,
    /// Each value's node, its field, and where its string ends.
    cells: Vec<(u32, u32, usize)>,
}

impl NodeValues {
    /// Adds a value, unless it is blank.
    pub(crate) fn add(&mut self, node: &str, field: &str, value: &str) {
        if !value.trim().is_empty() {
            self.strings.push_str(value.trim());
            self.cells.push((self.nodes.intern(node), self.fields.intern(field), self.strings.len()));
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Each `(node, field, value)`, in the order of adding.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, u32, &str)> + Clone {
        self.cells.iter().scan(0, |start, &(node, field, end)| {
            Some((node, field, &self.strings[std::mem::replace(start, end)..end]))
        })
    }

    /// Each `(node, field, value)` of a node that the graph has, by the graph's numbers.
    pub(crate) fn in_graph(&self, graph: &Graph) -> impl Iterator<Item = (u32, &str, &str)> {
        let nodes: Vec<Option<u32>> = self.nodes.iter().map(|name| graph.find(name)).collect();
        self.iter().filter_map(move |(node, field, value)| {
            Some((nodes[node as usize]?, self.fields.get(field), value))
        })
    }
}
