//! Gephi's GEXF. Nested nodes are flattened, and times are dropped.

use std::collections::HashMap;

use super::collect::{Dialect, Document, OpenEdge, Rules, several_graphs};
use crate::Cause;
use crate::limits::{MAX_ATTRIBUTES, within};
use crate::source::xml::Tag;

const TIMES: [&str; 5] = ["start", "end", "timestamp", "timestamps", "intervals"];

/// An open element, as far as it matters. An owner is 0 for nodes and 1 for edges.
enum Element {
    Node(u32),
    /// With the `(title, value)` of its attributes.
    Edge(OpenEdge, Vec<(String, String)>),
    /// The declarations for an owner.
    Attributes(usize),
    /// One of them, or its default, with its title.
    Attribute(usize, String),
    Default(usize, String),
    Other,
}

#[derive(Default)]
pub(super) struct Gexf {
    open: Vec<Element>,
    has_graph: bool,
    /// The attributes' titles, by owner and id.
    titles: [HashMap<String, String>; 2],
}

impl Dialect for Gexf {
    fn rules(&self) -> &'static Rules {
        &Rules { format: "GEXF", name_attributes: &["label", "name"], allows_unlisted: true }
    }

    fn start(&mut self, document: &mut Document, tag: &Tag<'_>) -> Result<(), Cause> {
        document.has_times =
            document.has_times || TIMES.iter().any(|time| matches!(tag.get(time), Ok(Some(_))));
        let element = match (tag.name(), self.open.last()) {
            ("graph", _) if std::mem::replace(&mut self.has_graph, true) => return Err(several_graphs()),
            ("graph", _) => {
                document.directed = tag.get("defaultedgetype")?.map(|value| value == "directed");
                Element::Other
            }
            ("attributes", _) => Element::Attributes(tag.get("class")?.is_some_and(|it| it == "edge").into()),
            ("attribute", Some(&Element::Attributes(owner))) => {
                let id = tag.required("id")?;
                let title = tag.get("title")?.unwrap_or(id.clone()).into_owned();
                self.titles[owner].insert(id.into(), title.clone());
                within("attributes", self.titles[owner].len() as u64, MAX_ATTRIBUTES)?;
                Element::Attribute(owner, title)
            }
            ("default", Some(Element::Attribute(owner, title))) => Element::Default(*owner, title.clone()),
            ("node", _) => {
                let node = document.node(&tag.required("id")?)?;
                document.node_value(node, "label", &tag.get("label")?.unwrap_or_default())?;
                Element::Node(node)
            }
            ("edge", _) => {
                let mut edge = document.open_edge([&tag.required("source")?, &tag.required("target")?])?;
                // NetworkX puts an attribute of its own called `type` where the direction belongs.
                for name in ["type", "weight", "kind", "label"] {
                    tag.get(name)?
                        .iter()
                        .try_for_each(|value| document.edge_value(&mut edge, name, value))?;
                }
                Element::Edge(edge, Vec::new())
            }
            ("attvalue", _) => {
                // Version 1.0 calls it `id`.
                let id = tag.get("for")?.map_or_else(|| tag.required("id"), Ok)?;
                let value = tag.get("value")?.unwrap_or_default();
                let title = |owner: usize| self.titles[owner].get(&*id).map_or(&*id, String::as_str);
                match self.open.iter_mut().rfind(|open| matches!(open, Element::Node(_) | Element::Edge(..)))
                {
                    Some(Element::Edge(_, values)) => values.push((title(1).into(), value.into())),
                    Some(Element::Node(node)) => document.node_value(*node, title(0), &value)?,
                    _ => {}
                }
                Element::Other
            }
            _ => Element::Other,
        };
        self.open.push(element);
        Ok(())
    }

    fn end(&mut self, document: &mut Document, text: &str) -> Result<(), Cause> {
        match self.open.pop() {
            Some(Element::Edge(mut edge, mut values)) => {
                // Of an attribute's values at several times, the last in this order stays.
                let size = |value: &str| value.parse().map_or(0, |number: f32| number.abs().to_bits());
                values.sort_by_cached_key(|(_, value)| (size(value), value.clone()));
                values.iter().try_for_each(|(title, value)| document.edge_value(&mut edge, title, value))?;
                document.edge(edge)?;
            }
            Some(Element::Default(owner, title)) => document.defaults[owner].push((title, text.into())),
            Some(Element::Node(node)) => document.end_node(node)?,
            _ => {}
        }
        Ok(())
    }
}
