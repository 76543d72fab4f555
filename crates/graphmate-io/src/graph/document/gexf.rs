//! Gephi's GEXF. Nested nodes are flattened, and times are dropped.

use std::collections::HashMap;

use super::collect::{Document, OpenEdge, Rules};
use super::xml::{Dialect, Tag, several_graphs};
use crate::Cause;
use crate::limits::{MAX_ATTRIBUTES, within};

/// An open element, as far as it matters.
enum Element {
    /// With the ids of the attributes that it has given values to.
    Node(u32, Vec<String>),
    /// With the `(title, value)` of its attributes.
    Edge(OpenEdge, Vec<(String, String)>),
    /// The declarations for nodes or for edges.
    Attributes(Owner),
    Attribute(Owner, String),
    Default(Owner, String),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Node,
    Edge,
}

#[derive(Default)]
pub(super) struct Gexf {
    open: Vec<Element>,
    has_graph: bool,
    titles: HashMap<(Owner, String), String>,
    /// Each default's owner, id and value.
    defaults: Vec<(Owner, String, String)>,
}

impl Gexf {
    /// The `(id, title, value)` of the defaults for nodes or for edges.
    fn defaults_for(&self, owner: Owner) -> impl Iterator<Item = (&String, &str, &str)> {
        let fitting = self.defaults.iter().filter(move |default| default.0 == owner);
        fitting.map(move |(_, id, value)| (id, &*self.titles[&(owner, id.clone())], &**value))
    }

    fn take_value(&mut self, document: &mut Document<'_>, tag: &Tag<'_>) -> Result<(), Cause> {
        // Version 1.0 calls it `id`.
        let id = tag.get("for")?.map_or_else(|| tag.required("id"), Ok)?.into_owned();
        let value = tag.get("value")?.unwrap_or_default();
        let title = |owner| self.titles.get(&(owner, id.clone())).unwrap_or(&id);
        match self.open.iter_mut().rfind(|open| matches!(open, Element::Node(..) | Element::Edge(..))) {
            Some(Element::Edge(_, values)) => {
                values.push((title(Owner::Edge).clone(), value.into()));
                Ok(())
            }
            Some(Element::Node(node, given)) => {
                given.extend((!self.defaults.is_empty()).then(|| id.clone()));
                document.node_value(*node, title(Owner::Node), &value)
            }
            _ => Ok(()),
        }
    }
}

impl Dialect for Gexf {
    fn rules(&self) -> &'static Rules {
        &Rules { format: "GEXF", name_attributes: &["label", "name"], allows_unlisted: true }
    }

    fn start(&mut self, document: &mut Document<'_>, tag: &Tag<'_>) -> Result<(), Cause> {
        document.has_times = document.has_times
            || tag.name() == "spell"
            || ["start", "end", "timestamp", "timestamps", "intervals"]
                .iter()
                .any(|time| matches!(tag.get(time), Ok(Some(_))));
        let element = match (tag.name(), self.open.last()) {
            ("graph", _) if std::mem::replace(&mut self.has_graph, true) => return Err(several_graphs()),
            ("graph", _) => {
                document.directed = tag.get("defaultedgetype")?.map(|value| value == "directed");
                Element::Other
            }
            ("attributes", _) if tag.get("class")?.is_some_and(|class| class == "edge") => {
                Element::Attributes(Owner::Edge)
            }
            ("attributes", _) => Element::Attributes(Owner::Node),
            ("attribute", Some(&Element::Attributes(owner))) => {
                let id = tag.required("id")?.into_owned();
                self.titles
                    .insert((owner, id.clone()), tag.get("title")?.map_or_else(|| id.clone(), String::from));
                within("attributes", (self.titles.len() + self.defaults.len()) as u64, MAX_ATTRIBUTES)?;
                Element::Attribute(owner, id)
            }
            ("default", Some(Element::Attribute(owner, id))) => Element::Default(*owner, id.clone()),
            ("node", _) => {
                let id = tag.required("id")?;
                let node = document.node(&id)?;
                tag.get("label")?.iter().try_for_each(|label| document.node_value(node, "label", label))?;
                Element::Node(node, Vec::new())
            }
            ("edge", _) => {
                let mut edge = OpenEdge::default();
                edge.ends = [document.id(&tag.required("source")?)?, document.id(&tag.required("target")?)?];
                for (_, title, value) in self.defaults_for(Owner::Edge) {
                    document
                        .use_default(value)
                        .and_then(|value| document.edge_value(&mut edge, title, value))?;
                }
                // NetworkX puts an attribute of its own called `type` where the direction belongs.
                for name in ["type", "weight", "kind", "label"] {
                    tag.get(name)?
                        .iter()
                        .try_for_each(|value| document.edge_value(&mut edge, name, value))?;
                }
                Element::Edge(edge, Vec::new())
            }
            ("attvalue", _) => self.take_value(document, tag).map(|()| Element::Other)?,
            _ => Element::Other,
        };
        self.open.push(element);
        Ok(())
    }

    fn end(&mut self, document: &mut Document<'_>, text: &str) -> Result<(), Cause> {
        match self.open.pop() {
            Some(Element::Edge(mut edge, mut values)) => {
                // Of an attribute's values at several times, the last stays.
                values.sort_by_cached_key(|(_, value)| {
                    (value.parse().map_or(0, |size: f32| size.abs().to_bits()), value.clone())
                });
                values.iter().try_for_each(|(title, value)| document.edge_value(&mut edge, title, value))?;
                document.edge(edge)?;
            }
            Some(Element::Default(owner, id)) => self.defaults.push((owner, id, text.into())),
            Some(Element::Node(node, given)) => {
                let mut lacking = self.defaults_for(Owner::Node).filter(|default| !given.contains(default.0));
                lacking.try_for_each(|(_, title, value)| {
                    document.use_default(value).and_then(|value| document.node_value(node, title, value))
                })?;
            }
            _ => {}
        }
        Ok(())
    }
}
