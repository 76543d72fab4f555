//! Gathers a document's nodes, edges and attributes, and decides what each attribute is for.

use std::path::Path;

use graphmate_graph::{Edge, GraphBuilder, Names};

use crate::error::{Locate, Result, excerpt, listed};
use crate::graph::contents::Contents;
use crate::limits::{FREELY_UNPACKED_BYTES, MAX_ATTRIBUTES, MAX_DEFAULT_BYTES, MAX_EDGES, MAX_NODES, within};
use crate::records::NodeValues;
use crate::source::xml::Tag;
use crate::table::vocabulary::{TYPE_NAMES, VALUE_NAMES, plain};
use crate::table::{is_missing, is_whole, looks_numeric, says_directed};
use crate::{Cause, FileReport, Hint, ReadOptions};

/// Edge attributes that only keep a program's books.
const BOOKKEEPING: &[&str] = &["id", "key", "suid", "selected", "name", "sharedname", "sharedinteraction"];

/// What an edge attribute is for. Of several for one purpose, the lowest rank counts.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It is sure once it has held a number, or if it is chosen or called `weight`.
    Weight {
        rank: usize,
        is_sure: bool,
    },
    Type {
        rank: usize,
    },
    Unused {
        is_numeric: bool,
    },
    Bookkeeping,
}

/// An edge between the numbers of two ids.
#[derive(Default)]
pub(super) struct OpenEdge {
    pub(super) ends: [u32; 2],
    /// `None` leaves it to the document.
    pub(super) directed: Option<bool>,
    weight: Option<f32>,
    relation: Option<u32>,
}

#[derive(Default)]
pub(super) struct Document {
    options: ReadOptions,
    /// Its `nodes` are all the ids, of nodes and of edges' ends.
    values: NodeValues,
    /// The ids of the nodes that are listed, in their order.
    listed: Vec<u32>,
    edges: Vec<OpenEdge>,
    relations: Names,
    edge_fields: Names,
    roles: Vec<Role>,
    /// The ranks of the attributes that gave the open edge its weight and its type.
    ranks: [usize; 2],
    /// Whether edges have directions unless they say otherwise. `None` if the document does not say.
    pub(super) directed: Option<bool>,
    /// Whether it gave times, which are dropped.
    pub(super) has_times: bool,
    /// The `(attribute, value)` of the defaults for nodes and for edges.
    pub(super) defaults: [Vec<(String, String)>; 2],
    /// What the defaults have taken so far.
    default_bytes: usize,
}

/// What differs from format to format.
pub(super) struct Rules {
    pub(super) format: &'static str,
    /// The attributes that may name the nodes, the likelier first.
    pub(super) name_attributes: &'static [&'static str],
    /// Whether an edge may end at a node that is not listed.
    pub(super) allows_unlisted: bool,
}

/// How a format in XML reads the elements.
pub(super) trait Dialect {
    fn rules(&self) -> &'static Rules;

    fn start(&mut self, document: &mut Document, tag: &Tag<'_>) -> Result<(), Cause>;

    /// `text` is what stands between the last tag and this end.
    fn end(&mut self, document: &mut Document, text: &str) -> Result<(), Cause>;
}

pub(super) fn several_graphs() -> Cause {
    Cause::WrongFormat { found: "a file of several graphs", advice: "keep one" }
}

impl Document {
    pub(super) fn new(options: &ReadOptions) -> Self {
        Self { options: options.clone(), ranks: [usize::MAX; 2], ..Self::default() }
    }

    /// The number of an id.
    pub(super) fn id(&mut self, id: &str) -> Result<u32, Cause> {
        let number = self.values.nodes.intern(id);
        within("nodes", self.values.nodes.len() as u64, MAX_NODES).map(|_| number)
    }

    /// Lists a node, and returns the number of its id.
    pub(super) fn node(&mut self, id: &str) -> Result<u32, Cause> {
        let number = self.id(id)?;
        self.listed.push(number);
        within("nodes", self.listed.len() as u64, MAX_NODES).map(|_| number)
    }

    pub(super) fn listed_count(&self) -> usize {
        self.listed.len()
    }

    pub(super) fn node_value(&mut self, node: u32, field: &str, value: &str) -> Result<(), Cause> {
        self.values.add_numbered(node, field, value);
        within("node attributes", self.values.fields.len() as u64, MAX_ATTRIBUTES).map(drop)
    }

    /// Gives a node the defaults of the attributes that it has no value for.
    pub(super) fn end_node(&mut self, node: u32) -> Result<(), Cause> {
        for (field, value) in self.defaults_of(0)? {
            let column = self.values.fields.find(&field).map(|at| &self.values.columns[at as usize]);
            if column.is_none_or(|column| column.last_row() != Some(node)) {
                self.node_value(node, &field, &value)?;
            }
        }
        Ok(())
    }

    /// An edge between two ids, with the defaults.
    pub(super) fn open_edge(&mut self, [from, to]: [&str; 2]) -> Result<OpenEdge, Cause> {
        let mut edge = OpenEdge { ends: [self.id(from)?, self.id(to)?], ..OpenEdge::default() };
        self.defaults_of(1)?
            .iter()
            .try_for_each(|(field, value)| self.edge_value(&mut edge, field, value))?;
        Ok(edge)
    }

    /// Defaults cost memory and time but no bytes of the file, so their use is counted.
    fn defaults_of(&mut self, owner: usize) -> Result<Vec<(String, String)>, Cause> {
        self.default_bytes +=
            self.defaults[owner].iter().map(|it| 16 + it.0.len() + it.1.len()).sum::<usize>();
        let limit = FREELY_UNPACKED_BYTES + MAX_DEFAULT_BYTES * (self.listed.len() + self.edges.len());
        within("bytes of default values", self.default_bytes as u64, limit)
            .map(|_| self.defaults[owner].clone())
    }

    /// Gives an edge an attribute. All of one edge's come before [`edge`](Self::edge) takes it.
    pub(super) fn edge_value(&mut self, edge: &mut OpenEdge, field: &str, value: &str) -> Result<(), Cause> {
        let (at, value) = (self.edge_fields.intern(field) as usize, value.trim());
        if at == self.roles.len() {
            within("edge attributes", at as u64 + 1, MAX_ATTRIBUTES)?;
            self.roles.push(self.role_of(field));
        }
        match &mut self.roles[at] {
            _ if value.is_empty() => {}
            Role::Weight { .. } if is_missing(value) && value.parse::<f32>().is_err() => {}
            role @ Role::Weight { is_sure: false, .. } if !looks_numeric(value) => {
                *role = Role::Unused { is_numeric: false }
            }
            Role::Weight { rank, is_sure } if *rank <= self.ranks[0] => {
                let weight = value.parse().ok().filter(|weight: &f32| weight.is_finite());
                edge.weight = Some(weight.ok_or_else(|| Cause::BadWeight(excerpt(value)))?);
                (self.ranks[0], *is_sure) = (*rank, true);
            }
            // Gephi calls the direction a type.
            Role::Type { .. } if field.eq_ignore_ascii_case("type") && says_directed(value).is_some() => {
                edge.directed = says_directed(value);
            }
            &mut Role::Type { rank } if rank <= self.ranks[1] => {
                (edge.relation, self.ranks[1]) = (Some(self.relations.intern(value)), rank);
            }
            Role::Unused { is_numeric } => *is_numeric = *is_numeric && value.parse::<f64>().is_ok(),
            _ => {}
        }
        Ok(())
    }

    fn role_of(&self, field: &str) -> Role {
        let (name, columns) = (plain(field), &self.options.columns);
        let rank = |chosen: &Option<String>, usual: &[&str]| match chosen {
            Some(chosen) => (plain(chosen) == name).then_some(0),
            None => usual.iter().position(|usual| *usual == name),
        };
        match (rank(&columns.weight, VALUE_NAMES), rank(&columns.relation, TYPE_NAMES)) {
            (_, Some(rank)) if columns.weight.as_ref().is_none_or(|chosen| plain(chosen) != name) => {
                Role::Type { rank }
            }
            (Some(_), _) if self.options.unweighted => Role::Bookkeeping,
            (Some(rank), _) => Role::Weight { rank, is_sure: rank == 0 },
            _ if BOOKKEEPING.contains(&name.as_str()) => Role::Bookkeeping,
            _ => Role::Unused { is_numeric: true },
        }
    }

    pub(super) fn edge(&mut self, edge: OpenEdge) -> Result<(), Cause> {
        self.ranks = [usize::MAX; 2];
        self.edges.push(edge);
        within("edges", self.edges.len() as u64, MAX_EDGES).map(drop)
    }

    /// Drops the weights if all are 0, as they are from programs that have none.
    pub(super) fn drop_weights_if_zero(&mut self) {
        if self.edges.iter().all(|edge| edge.weight.is_none_or(|weight| weight == 0.0)) {
            self.edges.iter_mut().for_each(|edge| edge.weight = None);
        }
    }

    pub(super) fn finish(self, path: &Path, rules: &Rules) -> Result<Contents> {
        self.contents(FileReport::new(path, rules.format), rules).in_file(path)
    }

    fn contents(self, mut report: FileReport, rules: &Rules) -> Result<Contents, Cause> {
        self.note_edge_attributes(&mut report)?;
        report.notes.extend(
            self.has_times
                .then(|| "times dropped: every edge counts, with its weight farthest from 0".into()),
        );
        let meant = self.nodes_meant(rules)?;
        let mut names: Vec<&str> = self.values.nodes.iter().collect();
        let name_attribute = self.rename(&mut names, &meant, rules, &mut report)?;
        let name = |id: u32| names[meant[id as usize] as usize];

        let mut nodes = Names::default();
        let numbers = Vec::from_iter((0..meant.len() as u32).map(|id| nodes.intern(name(id))));
        let edges = self.edges.iter().map(|edge| Edge {
            from: numbers[edge.ends[0] as usize],
            to: numbers[edge.ends[1] as usize],
            directed: edge.directed.or(self.directed).or(self.options.directed).unwrap_or(false),
            relation: edge.relation.unwrap_or(u32::MAX),
            weight: edge.weight.unwrap_or(1.0),
        });
        let weightless = self.edges.iter().filter(|edge| edge.weight.is_none()).count();
        let builder =
            GraphBuilder::from_numbered(nodes, &self.relations, weightless < self.edges.len(), edges)?;
        let rest = "without a weight given the weight 1";
        report.note_count(weightless % self.edges.len().max(1), "edge", rest);
        let mut attributes = NodeValues::default();
        for (field, column) in self.values.fields.iter().zip(&self.values.columns) {
            column.iter().for_each(|(id, value)| attributes.add(name(id), field, value));
        }
        let says_directions =
            self.directed.is_some() || self.edges.iter().any(|edge| edge.directed.is_some());
        Ok(Contents { attributes, name_attribute, ..Contents::new(builder, report, says_directions) })
    }

    fn note_edge_attributes(&self, report: &mut FileReport) -> Result<(), Cause> {
        let (fields, columns) = (|| self.edge_fields.iter().zip(&self.roles), &self.options.columns);
        for wanted in [&columns.weight, &columns.relation].into_iter().flatten() {
            if fields().all(|(field, _)| plain(field) != plain(wanted)) {
                let known = listed(self.edge_fields.iter());
                return Err(Cause::NoSuchAttribute { owner: "edge", wanted: excerpt(wanted), known });
            }
        }
        let rank = |role: &Role| if let Role::Weight { rank, .. } = role { Some(*rank) } else { None };
        let weights = fields().filter_map(|(field, role)| Some((rank(role)?, field))).min();
        report.note_list("weights", listed(weights.filter(|weights| weights.0 > 0).map(|weights| weights.1)));
        let is_outranked = |role| rank(role).is_some_and(|rank| Some(rank) != weights.map(|it| it.0));
        let unused = fields().filter(|(_, role)| matches!(role, Role::Unused { .. }) || is_outranked(role));
        report.note_list("edge attributes not used", listed(unused.map(|field| field.0)));
        let numeric =
            fields().find(|field| *field.1 == Role::Unused { is_numeric: true } && weights.is_none());
        report
            .hints
            .extend(numeric.filter(|_| !self.options.unweighted).map(|field| Hint::to_weigh(field.0)));
        Ok(())
    }

    /// The node that each id stands for. That is itself, unless the edges count places in the list of nodes.
    fn nodes_meant(&self, rules: &Rules) -> Result<Vec<u32>, Cause> {
        let ids = &self.values.nodes;
        let mut is_listed = vec![false; ids.len()];
        self.listed.iter().for_each(|&id| is_listed[id as usize] = true);
        let mut meant: Vec<u32> = (0..ids.len() as u32).collect();
        let mut ends = self.edges.iter().flat_map(|edge| edge.ends);
        let Some(unlisted) = ends.clone().find(|&id| !is_listed[id as usize]) else { return Ok(meant) };
        if rules.allows_unlisted || self.listed.is_empty() {
            return Ok(meant);
        }
        let counts_places = ends.all(|id| {
            let place = ids.get(id).parse::<usize>().ok().filter(|_| !is_listed[id as usize]);
            place.and_then(|place| self.listed.get(place)).map(|&node| meant[id as usize] = node).is_some()
        });
        let problem =
            format!("an edge ends at {:?}, which is not among its nodes", excerpt(ids.get(unlisted)));
        if counts_places { Ok(meant) } else { Err(Cause::malformed(rules.format, problem)) }
    }

    /// Replaces the ids by the values of an attribute, if one is chosen or the ids only count the nodes.
    fn rename<'s>(
        &'s self,
        names: &mut Vec<&'s str>,
        meant: &[u32],
        rules: &Rules,
        report: &mut FileReport,
    ) -> Result<Option<String>, Cause> {
        let nodes =
            || (0..).zip(meant).filter(|(id, meant)| id == *meant).map(|(id, _): (u32, _)| id as usize);
        let values_of = |wanted: &str| {
            let (field, mut values) = (self.values.find_field(wanted)?, vec![""; meant.len()]);
            self.values.columns[field].iter().for_each(|(id, value)| values[id as usize] = value);
            let distinct: Names = nodes().map(|id| values[id]).filter(|value| !value.is_empty()).collect();
            Ok::<_, Cause>((
                self.values.fields.get(field as u32),
                (distinct.len() == nodes().count()).then_some(values),
            ))
        };
        let (field, values) = match self.options.name_attribute.as_deref() {
            Some("id") => return Ok(None),
            Some(wanted) => {
                let (field, values) = values_of(wanted)?;
                let problem =
                    format!("{wanted:?} cannot name the nodes, since it is missing or repeated for some");
                (field, values.ok_or(Cause::Unclear(problem))?)
            }
            None if !are_serial(nodes().map(|id| names[id])) => return Ok(None),
            None => {
                let found = rules.name_attributes.iter().filter_map(|wanted| values_of(wanted).ok());
                let Some((field, values)) = found.min_by_key(|found| found.1.is_none()) else {
                    return Ok(None);
                };
                let Some(values) = values else {
                    report.notes.push(format!(
                        "the ids name the nodes, since {field} is missing or repeated for some"
                    ));
                    return Ok(None);
                };
                let note = format!("the ids only count the nodes, so their {field} is used");
                report.notes.extend(nodes().any(|id| names[id] != values[id]).then_some(note));
                (field, values)
            }
        };
        *names = values;
        Ok(Some(field.into()))
    }
}

/// Whether all the ids are numbers after one prefix, as `n0` and `n1` are.
fn are_serial<'a>(mut ids: impl Iterator<Item = &'a str> + Clone) -> bool {
    let prefix = ids.clone().next().unwrap_or("").trim_end_matches(|c: char| c.is_ascii_digit());
    ["", "n", "v", "node", "_"].contains(&prefix)
        && ids.all(|id| id.strip_prefix(prefix).is_some_and(is_whole))
}
