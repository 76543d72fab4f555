use graphmate_graph::{Graph, Names};

use crate::Cause;
use crate::error::{excerpt, listed};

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
        let node = self.nodes.intern(node);
        self.add_numbered(node, field, value);
    }

    /// As [`add`](Self::add), for one of the `nodes` by its number.
    pub(crate) fn add_numbered(&mut self, node: u32, field: &str, value: &str) {
        if !value.trim().is_empty() {
            self.strings.push_str(value.trim());
            self.cells.push((node, self.fields.intern(field), self.strings.len()));
        }
    }

    /// The field with a name, or else with that name in another case.
    pub(crate) fn find_field(&self, name: &str) -> Option<u32> {
        let loosely = || self.fields.iter().position(|field| field.eq_ignore_ascii_case(name));
        self.fields.find(name).or_else(|| loosely().map(|field| field as u32))
    }

    pub(crate) fn no_such_field(&self, name: &str) -> Cause {
        Cause::NoSuchAttribute { owner: "node", wanted: excerpt(name), known: listed(self.fields.iter()) }
    }

    /// The values of the named fields alone.
    pub(crate) fn select<S: AsRef<str>>(&self, names: &[S]) -> Result<Self, Cause> {
        let (mut is_wanted, mut selected) = (vec![false; self.fields.len()], Self::default());
        for name in names.iter().map(S::as_ref) {
            is_wanted[self.find_field(name).ok_or_else(|| self.no_such_field(name))? as usize] = true;
        }
        for (node, field, value) in self.iter().filter(|cell| is_wanted[cell.1 as usize]) {
            selected.add(self.nodes.get(node), self.fields.get(field), value);
        }
        Ok(selected)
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
