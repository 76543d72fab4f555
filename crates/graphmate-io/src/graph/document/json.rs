//! Node-link JSON: lists of nodes and of edges, as NetworkX, D3, Cytoscape and graphology write them, or a
//! list of edges alone. One edge is held at a time.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};
use std::rc::Rc;

use graphmate_graph::Names;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::collect::{Document, OpenEdge, Rules};
use crate::error::{Locate, Result, listed};
use crate::graph::contents::Contents;
use crate::limits::{MAX_NODES, within};
use crate::source::{Bytes, Metered, Source};
use crate::table::vocabulary::end_columns;
use crate::{Cause, ReadOptions};

const RULES: Rules =
    Rules { format: "node-link JSON", name_attributes: &["name", "label"], allows_unlisted: false };

struct State<'a> {
    document: Document,
    options: &'a ReadOptions,
    taken: Rc<Cell<usize>>,
    /// The keys of the edges' ends.
    ends: Option<[String; 2]>,
    has_edges: bool,
    /// The `(key, value)` entries of the nodes without an `id`.
    nameless: Vec<Vec<(String, String)>>,
    /// The fault that stopped the parser, whose own errors hold only text.
    fault: Option<Cause>,
}

/// What a JSON value is expected to hold.
#[derive(Clone, Copy)]
enum Part {
    /// An object of lists, or a list of edges or of Cytoscape's elements.
    Graph,
    Nodes,
    Edges,
}

pub(crate) fn read(source: Source, options: &ReadOptions) -> Result<Contents> {
    let path = source.path().to_owned();
    let bytes = Metered::new(source.decode(options.encoding.as_deref())?.0);
    let (document, taken) = (Document::new(options), bytes.taken.clone());
    let mut state =
        State { document, options, taken, ends: None, has_edges: false, nameless: Vec::new(), fault: None };
    let mut parser = serde_json::Deserializer::from_reader(BufReader::new(WithoutNan(bytes, Place::Outside)));
    if let Err(error) = Seed(&mut state, Part::Graph).deserialize(&mut parser).and_then(|()| parser.end()) {
        let line = error.line().max(1) as u64;
        let cause = state.fault.unwrap_or_else(|| match error.is_io() {
            true => io::Error::from(error).into(),
            false => malformed(error),
        });
        return Err(cause.at(&path, line));
    }
    if !state.has_edges {
        let advice = "save the graph with NetworkX's node_link_data, or as GraphML";
        return Err(
            Cause::WrongFormat { found: "JSON without a list of links or edges", advice }.in_file(&path)
        );
    }
    state.name_nodes().in_file(&path)?;
    state.document.finish(&path, &RULES)
}

/// Turns Python's `NaN`, which is not JSON, into an empty string of the same length.
struct WithoutNan(Metered<Bytes>, Place);

#[derive(Clone, Copy)]
enum Place {
    Outside,
    InString,
    Escaped,
    AfterN,
    AfterNa,
}

impl Read for WithoutNan {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        for byte in &mut buffer[..count] {
            (self.1, *byte) = match (self.1, *byte) {
                (Place::InString, b'\\') => (Place::Escaped, *byte),
                (Place::InString, b'"') => (Place::Outside, *byte),
                (Place::InString | Place::Escaped, _) | (Place::Outside, b'"') => (Place::InString, *byte),
                (Place::Outside, b'N') => (Place::AfterN, b'"'),
                (Place::AfterN, b'a') => (Place::AfterNa, b'"'),
                (Place::AfterNa, b'N') => (Place::Outside, b' '),
                // A control character is an error both in a string and after one.
                (Place::AfterN | Place::AfterNa, _) => (Place::Outside, 0),
                (Place::Outside, _) => (Place::Outside, *byte),
            };
        }
        Ok(count)
    }
}

struct Seed<'s, 'a>(&'s mut State<'a>, Part);

impl<'de> DeserializeSeed<'de> for Seed<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes or of edges")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Seed(state, Part::Graph) = self else {
            return Err(Error::custom("the nodes and the edges must be lists"));
        };
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "directed" => state.document.directed = map.next_value()?,
                "options" => {
                    let direction =
                        map.next_value::<Value>()?["type"].as_str().map(|word| word != "undirected");
                    state.document.directed = direction.or(state.document.directed);
                }
                "nodes" | "vertices" => map.next_value_seed(Seed(state, Part::Nodes))?,
                "links" | "edges" => map.next_value_seed(Seed(state, Part::Edges))?,
                "elements" => map.next_value_seed(Seed(state, Part::Graph))?,
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Seed(state, part) = self;
        state.has_edges |= !matches!(part, Part::Nodes);
        while let Some(item) = list.next_element::<Value>()? {
            state.taken.set(0);
            let is_node = match part {
                Part::Graph => item["data"].is_object() && item["data"]["source"].is_null(),
                Part::Nodes => true,
                Part::Edges => false,
            };
            if let Err(cause) = if is_node { state.node(item) } else { state.edge(item) } {
                state.fault = Some(cause);
                return Err(Error::custom("the fault is kept"));
            }
        }
        Ok(())
    }
}

impl State<'_> {
    fn node(&mut self, item: Value) -> Result<(), Cause> {
        let mut entries = match item {
            Value::Object(entries) => flattened(entries),
            id => Map::from_iter([("id".into(), id)]),
        };
        let (id, mut values) = (entries.remove("id").map(text), Vec::new());
        for (key, value) in entries {
            match value {
                Value::Array(list) => values.extend(list.into_iter().map(|value| (key.clone(), text(value)))),
                Value::Object(_) => {}
                value => values.push((key, text(value))),
            }
        }
        match id {
            Some(id) => self.list(&id, &values),
            None => {
                self.nameless.push(values);
                within("nodes", self.nameless.len() as u64, MAX_NODES).map(drop)
            }
        }
    }

    fn list(&mut self, id: &str, values: &[(String, String)]) -> Result<(), Cause> {
        let node = self.document.node(filled(id, "node has no id")?)?;
        values.iter().try_for_each(|(key, value)| self.document.node_value(node, key, value))
    }

    /// Gives the nodes without an id the first of their keys that tells them apart, or else their places.
    fn name_nodes(&mut self) -> Result<(), Cause> {
        let (nodes, first) = (std::mem::take(&mut self.nameless), self.document.listed_count());
        let ids = |key: &str| {
            let ids: Names =
                nodes.iter().filter_map(|node| Some(&node.iter().find(|entry| entry.0 == key)?.1)).collect();
            (ids.len() == nodes.len()).then_some(ids)
        };
        let places = || (first..first + nodes.len()).map(|place| place.to_string()).collect();
        let ids = ids("key").or_else(|| ids("name")).unwrap_or_else(places);
        ids.iter().zip(&nodes).try_for_each(|(id, values)| self.list(id, values))
    }

    fn edge(&mut self, item: Value) -> Result<(), Cause> {
        let mut entries = match item {
            Value::Object(entries) => flattened(entries),
            Value::Array(values)
                if matches!(&values[..], [_, _] | [_, _, Value::Number(_) | Value::Object(_)]) =>
            {
                let third = if values.get(2).is_some_and(Value::is_object) { "data" } else { "weight" };
                flattened(["source", "target", third].map(String::from).into_iter().zip(values).collect())
            }
            _ => {
                return Err(malformed(
                    "an edge must be an object, or a list of two ends and perhaps a weight",
                ));
            }
        };
        let keys = match &mut self.ends {
            Some(keys) => keys,
            none => none.insert(end_keys(&entries, self.options)?),
        };
        let mut edge = OpenEdge::default();
        for (end, key) in edge.ends.iter_mut().zip(&*keys) {
            // After a layout, D3 holds the nodes themselves.
            let id = entries.remove(key).map(|end| if end.is_object() { end["id"].clone() } else { end });
            *end = self.document.id(filled(&id.map(text).unwrap_or_default(), "edge lacks an end")?)?;
        }
        edge.directed = entries.remove("undirected").and_then(|value| Some(!value.as_bool()?));
        entries
            .into_iter()
            .try_for_each(|(key, value)| self.document.edge_value(&mut edge, &key, &text(value)))?;
        self.document.edge(edge)
    }
}

fn end_keys(entries: &Map<String, Value>, options: &ReadOptions) -> Result<[String; 2], Cause> {
    let keys: Vec<String> = entries.keys().cloned().collect();
    let [source, target] = end_columns(&keys).map(|found| found.map(|at| keys[at].clone()));
    let ends = options.columns.source.clone().or(source).zip(options.columns.target.clone().or(target));
    ends.map(Into::into).ok_or_else(|| {
        malformed(format!("an edge has no source and target among its keys, {}", listed(keys)))
    })
}

/// The entries, with those that Cytoscape keeps under `data` and graphology under `attributes`.
fn flattened(mut entries: Map<String, Value>) -> Map<String, Value> {
    for key in ["data", "attributes"] {
        if let Some(Value::Object(inner)) =
            entries.get_mut(key).filter(|inner| inner.is_object()).map(Value::take)
        {
            entries = inner.into_iter().chain(entries).filter(|entry| !entry.1.is_null()).collect();
        }
    }
    entries.retain(|_, value| !value.is_null());
    entries
}

fn text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn filled<'a>(id: &'a str, problem: &str) -> Result<&'a str, Cause> {
    if id.is_empty() { Err(malformed(format!("this {problem}"))) } else { Ok(id) }
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed(RULES.format, problem)
}
