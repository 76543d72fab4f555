//! GraphML. Nested graphs are flattened.

use std::io::{self, Write};

use graphmate_graph::{Edge, Graph, Names};
use quick_xml::escape::escape;

use super::collect::{Dialect, Document, OpenEdge, Rules, several_graphs};
use crate::Cause;
use crate::limits::{MAX_ATTRIBUTES, within};
use crate::source::xml::Tag;

/// An open element, as far as it matters.
enum Element {
    /// With whether its edges have directions unless they say otherwise.
    Graph(Option<bool>),
    Node(u32),
    Edge(OpenEdge),
    Key(u32),
    Default(u32),
    Data(u32),
    /// yEd keeps the label inside the drawing.
    DrawnLabel,
    Other,
}

/// A declared attribute.
struct Key {
    name: String,
    is_for: String,
}

#[derive(Default)]
pub(super) struct Graphml {
    open: Vec<Element>,
    has_graph: bool,
    key_ids: Names,
    keys: Vec<Key>,
}

impl Graphml {
    /// The number of a key. One that was not declared is named by its id.
    fn key(&mut self, id: &str) -> Result<u32, Cause> {
        let key = self.key_ids.intern(id);
        if key as usize == self.keys.len() {
            within("keys", u64::from(key) + 1, MAX_ATTRIBUTES)?;
            self.keys.push(Key { name: id.into(), is_for: "all".into() });
        }
        Ok(key)
    }
}

impl Dialect for Graphml {
    fn rules(&self) -> &'static Rules {
        &Rules { format: "GraphML", name_attributes: &["name", "label"], allows_unlisted: true }
    }

    fn start(&mut self, document: &mut Document, tag: &Tag<'_>) -> Result<(), Cause> {
        let element = match (tag.name(), self.open.last()) {
            ("graph", _) => {
                let directed = tag.get("edgedefault")?.map(|value| value == "directed");
                if self.open.len() == 1 {
                    document.directed = directed;
                    if std::mem::replace(&mut self.has_graph, true) {
                        return Err(several_graphs());
                    }
                }
                Element::Graph(directed)
            }
            ("hyperedge", _) => {
                return Err(Cause::WrongFormat { found: "a hypergraph", advice: "give each edge two ends" });
            }
            ("node", _) => Element::Node(document.node(&tag.required("id")?)?),
            ("edge", parent) => {
                let mut edge = document.open_edge([&tag.required("source")?, &tag.required("target")?])?;
                let usual = if let Some(&Element::Graph(directed)) = parent { directed } else { None };
                edge.directed = tag
                    .get("directed")?
                    .map(|value| value == "true" || value == "1")
                    .or(edge.directed)
                    .or(usual);
                Element::Edge(edge)
            }
            ("key", _) => {
                let number = self.key(&tag.required("id")?)?;
                let key = &mut self.keys[number as usize];
                tag.get("attr.name")?.into_iter().for_each(|name| key.name = name.into());
                tag.get("for")?.into_iter().for_each(|owner| key.is_for = owner.into());
                Element::Key(number)
            }
            ("default", Some(&Element::Key(key))) => Element::Default(key),
            ("data", Some(Element::Node(..) | Element::Edge(_))) => {
                Element::Data(self.key(&tag.required("key")?)?)
            }
            ("NodeLabel", _) => Element::DrawnLabel,
            _ => Element::Other,
        };
        self.open.push(element);
        Ok(())
    }

    fn end(&mut self, document: &mut Document, text: &str) -> Result<(), Cause> {
        let name = |key: u32| &self.keys[key as usize].name;
        match (self.open.pop(), self.open.last_mut()) {
            (Some(Element::Edge(edge)), _) => document.edge(edge),
            (Some(Element::Node(node)), _) => document.end_node(node),
            (Some(Element::Default(key)), _) => {
                for (defaults, owner) in document.defaults.iter_mut().zip(["node", "edge"]) {
                    let applies = [owner, "all"].contains(&&*self.keys[key as usize].is_for);
                    defaults.extend(applies.then(|| (name(key).clone(), text.into())));
                }
                Ok(())
            }
            (Some(Element::Data(key)), Some(Element::Edge(edge))) => {
                document.edge_value(edge, name(key), text)
            }
            (Some(Element::Data(key)), Some(Element::Node(node))) => {
                document.node_value(*node, name(key), text)
            }
            (Some(Element::DrawnLabel), _) => {
                match self.open.iter().rfind(|open| matches!(open, Element::Node(..))) {
                    Some(&Element::Node(node)) => document.node_value(node, "label", text),
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}

/// Whether XML 1.0 has a way to write the name. It has none for most control characters.
pub(crate) fn can_hold(name: &str) -> bool {
    name.chars().all(|c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..))
}

pub(crate) fn write(sink: &mut dyn Write, graph: &Graph) -> io::Result<()> {
    // A parser turns plain tabs and line ends in an attribute into spaces.
    let escaped =
        |text: &str| escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;");
    let ids: Vec<String> = graph.nodes().map(|node| escaped(&graph.name(node))).collect();
    let relations: Vec<String> =
        graph.relations().iter().flat_map(|names| names.iter()).map(escaped).collect();
    writeln!(sink, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(sink, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    if graph.is_weighted() {
        writeln!(sink, r#"  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>"#)?;
    }
    if !relations.is_empty() {
        writeln!(sink, r#"  <key id="relation" for="edge" attr.name="relation" attr.type="string"/>"#)?;
    }
    // NetworkX refuses mixed directions, so an edge without one goes both ways, marked in Gephi's words.
    let is_marked = |edge: &Edge| edge.directed != graph.is_directed();
    if graph.typed_edges().any(|edge| is_marked(&edge)) {
        writeln!(sink, r#"  <key id="type" for="edge" attr.name="type" attr.type="string"/>"#)?;
    }
    let back =
        graph.typed_edges().filter(is_marked).map(|edge| Edge { from: edge.to, to: edge.from, ..edge });
    writeln!(sink, r#"  <graph edgedefault="{}directed">"#, if graph.is_directed() { "" } else { "un" })?;
    ids.iter().try_for_each(|id| writeln!(sink, r#"    <node id="{id}"/>"#))?;
    for edge in graph.edges_and_loops().chain(back) {
        write!(
            sink,
            r#"    <edge source="{}" target="{}">"#,
            ids[edge.from as usize], ids[edge.to as usize]
        )?;
        if is_marked(&edge) {
            write!(sink, r#"<data key="type">Undirected</data>"#)?;
        }
        if graph.is_weighted() {
            write!(sink, r#"<data key="weight">{}</data>"#, edge.weight)?;
        }
        if let Some(relation) = relations.get(edge.relation as usize).filter(|name| !name.is_empty()) {
            write!(sink, r#"<data key="relation">{relation}</data>"#)?;
        }
        writeln!(sink, "</edge>")?;
    }
    writeln!(sink, "  </graph>\n</graphml>")
}
