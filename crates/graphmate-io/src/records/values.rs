//! The node attributes of a graph file.

use std::path::Path;

use graphmate_graph::{Graph, Kinds, Names};

use super::Records;
use super::spelled::Spelled;
use crate::error::{Locate, Result, excerpt, listed};
use crate::limits::{MAX_ATTRIBUTE_CELLS, within};
use crate::table::Notation;
use crate::{Cause, FileReport, ReadOptions};

/// Strings about named nodes, each in a named field.
#[derive(Debug, Default)]
pub(crate) struct NodeValues {
    pub(crate) nodes: Names,
    pub(crate) fields: Names,
    /// Their rows are the numbers of the nodes.
    pub(crate) columns: Vec<Spelled>,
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
            let field = self.fields.intern(field) as usize;
            self.columns.resize_with(self.fields.len(), Spelled::default);
            self.columns[field].push(node, value);
        }
    }

    /// The field with a name, or else with that name in another case.
    pub(crate) fn find_field(&self, name: &str) -> Result<usize, Cause> {
        let loosely = || self.fields.iter().position(|field| field.eq_ignore_ascii_case(name));
        self.fields.find(name).map(|field| field as usize).or_else(loosely).ok_or_else(|| {
            Cause::NoSuchAttribute { owner: "node", wanted: excerpt(name), known: listed(self.fields.iter()) }
        })
    }

    /// A field's values as the kinds of a graph's nodes.
    pub(crate) fn kinds(&self, field: usize, graph: &Graph) -> Result<Kinds, Cause> {
        let cells = self.columns.get(field).into_iter().flat_map(Spelled::iter);
        let kinds = cells.filter_map(|(node, kind)| Some((graph.find(self.nodes.get(node))?, kind)));
        Ok(Kinds::new(graph.node_count(), kinds)?)
    }

    /// The named fields, if there are any, as a table of the file at `path`.
    pub(crate) fn records(
        &self,
        names: &[&str],
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Option<Records>> {
        let rows = self.nodes.len();
        let column = |name: &&str| {
            let at = self.find_field(name)?;
            let is_text = options.categorical.iter().any(|given| given.eq_ignore_ascii_case(name));
            let notation = (!is_text).then_some(Notation::PLAIN);
            Ok((self.columns[at].typed(self.fields.get(at as u32), rows, notation)?, is_text))
        };
        let columns =
            within("cells of node attributes", rows as u64 * names.len() as u64, MAX_ATTRIBUTE_CELLS)
                .and_then(|_| names.iter().map(column).collect::<Result<Vec<_>, Cause>>());
        let (columns, are_categories) = columns.in_file(path)?.into_iter().unzip();
        Ok((!names.is_empty()).then(|| Records {
            path: path.into(),
            nodes: self.nodes.clone(),
            rows: (0..rows as u32).map(|node| (node, 0)).collect(),
            columns,
            are_categories,
            has_header: true,
            report: FileReport::new(path, "node attributes"),
        }))
    }
}
