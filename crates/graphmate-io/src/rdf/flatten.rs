//! From statements to a graph of the named things alone.
//!
//! What a node says through helpers, it says itself. A restriction `part_of some Eye` becomes an edge of the
//! type `part_of`, and `:address [ :town "Oslo" ]` a value in the column `address.town`.

use std::borrow::Cow;

use graphmate_graph::GraphBuilder;

use super::columns::Columns;
use super::roles::{Role, Roles};
use super::statements::{Object, Statements};
use super::vocabulary::{SUBCLASS_OF, Verb, local_name};
use crate::graph::Contents;
use crate::limits::{FREE_STEPS_THROUGH_BLANKS, MAX_STEPS_A_STATEMENT, within};
use crate::links::{NAME, kind};
use crate::records::NodeValues;
use crate::{Cause, FileReport};

/// Helpers that lie further from a node than this say too little of it.
const DEEPEST: usize = 6;
/// A helper that hangs on nothing joins the nodes that it names, if they are at most this many.
const MOST_JOINED: usize = 4;
/// Each step copies its path.
const BYTES_A_STEP: usize = 64;

pub(super) fn contents(statements: &Statements, mut report: FileReport) -> Result<Contents, Cause> {
    let roles = &Roles::new(statements);
    let (edges, columns) = Default::default();
    let mut flat = Flat { roles, edges, columns, steps: 0 };
    let (mut builder, mut kinds) = (GraphBuilder::default(), NodeValues::default());
    let (mut helpers, mut deprecated, mut has_schema) = (0, 0, false);
    for (resource, name) in (0..).zip(statements.resources.iter()) {
        match roles.of(resource) {
            Role::Node => {
                builder.add_node(name);
                let kind = roles.kind(resource);
                kind.into_iter().for_each(|kind| kinds.add(name, "kind", kind));
                let is_schema = kind.is_some_and(|kind| kind != kind::INDIVIDUAL);
                has_schema |= is_schema;
                flat.node(resource, is_schema)?;
            }
            Role::Helper => {
                helpers += 1;
                flat.join_through(resource)?;
            }
            Role::Deprecated => deprecated += 1,
            Role::Vocabulary => {}
        }
        // A file may say one thing plainly and again in an axiom.
        flat.edges.sort_unstable();
        flat.edges.dedup();
        for (ends, relation, is_directed) in flat.edges.drain(..) {
            let [from, to] = ends.map(|end| statements.resources.get(end));
            builder.add_typed_edge(from, to, is_directed, Some(&relation), None)?;
        }
    }
    if builder.node_count() == 0 && !statements.all.is_empty() {
        return Err(Cause::Empty("resources to match, only blank nodes, deprecated terms and vocabulary"));
    }
    report.note_count(helpers, "blank or auxiliary node", "merged into what they describe");
    report.note_count(deprecated, "deprecated term", "left out");
    let mut contents = Contents::new(builder, report, true);
    contents.literals = flat.columns.finish(&statements.resources, &mut contents.report);
    contents.kinds = has_schema.then_some(kinds);
    Ok(contents)
}

/// How a node reaches an object.
#[derive(Clone)]
struct Path<'a> {
    node: u32,
    /// The first predicate, and the last parts of any further ones after dots.
    relation: Cow<'a, str>,
    /// What the first predicate does, while no further one has changed that.
    verb: Verb,
    is_reversed: bool,
    depth: usize,
}

impl<'a> Path<'a> {
    fn new(node: u32, relation: &'a str, verb: Verb) -> Self {
        Self { node, relation: relation.into(), verb, is_reversed: false, depth: 0 }
    }

    fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }

    fn then(&self, predicate: &str) -> Self {
        let relation = format!("{}.{}", self.relation, local_name(predicate)).into();
        Self { relation, verb: Verb::Other, ..self.deeper() }
    }

    /// Whether all that holds of the object's members holds of the node.
    fn is_inherited(&self) -> bool {
        matches!(self.verb, Verb::SubclassOf | Verb::EquivalentClass | Verb::Type) && !self.is_reversed
    }

    fn as_subclass(&self, is_reversed: bool) -> Self {
        Self { relation: SUBCLASS_OF.into(), verb: Verb::SubclassOf, is_reversed, ..self.deeper() }
    }
}

struct Flat<'a> {
    roles: &'a Roles<'a>,
    /// The current node's edges: their ends, their type, and whether they have a direction.
    edges: Vec<([u32; 2], Cow<'a, str>, bool)>,
    columns: Columns<'a>,
    steps: usize,
}

impl<'a> Flat<'a> {
    fn node(&mut self, node: u32, is_schema: bool) -> Result<(), Cause> {
        let roles = self.roles;
        for (predicate, verb, object) in roles.said(node) {
            let path = Path::new(node, roles.predicates.get(predicate), verb);
            match verb {
                Verb::Ignored | Verb::Deprecated => {}
                Verb::IntersectionOf => self.reach(&path.as_subclass(false), object)?,
                Verb::UnionOf => self.reach(&path.as_subclass(true), object)?,
                _ => self.reach(&path, object)?,
            }
        }
        // Many ontologies have no labels, but name their classes `ConferenceChair`.
        let word = local_name(roles.statements.resources.get(node));
        let is_serial = word.bytes().filter(u8::is_ascii_digit).count() > 2;
        if is_schema && !is_serial && !roles.said(node).any(|said| said.1 == Verb::Label) {
            self.columns.add(node, NAME, words(word).into(), true);
        }
        Ok(())
    }

    /// `[] :buyer :ann ; :seller :bo` joins `:ann` to `:bo`, by an edge of the type `buyer.seller`.
    fn join_through(&mut self, helper: u32) -> Result<(), Cause> {
        let roles = self.roles;
        if roles.parents(helper) > 0 {
            return Ok(());
        }
        let is_end = |verb, object| verb == Verb::Other && roles.of(object) == Role::Node;
        let mut ends: Vec<(&str, u32)> = (roles.said(helper))
            .filter_map(|(predicate, verb, object)| match object {
                Object::Resource(end) if is_end(verb, end) => Some((roles.predicates.get(predicate), end)),
                _ => None,
            })
            .collect();
        ends.sort_unstable();
        ends.dedup();
        for &(own, node) in ends.iter().filter(|_| ends.len() <= MOST_JOINED) {
            for (predicate, verb, object) in roles.said(helper) {
                let predicate = roles.predicates.get(predicate);
                let is_made_by_other = matches!(object, Object::Resource(end) if is_end(verb, end))
                    && (predicate < own || object == Object::Resource(node));
                if !is_made_by_other && verb != Verb::Type {
                    self.reach(&Path::new(node, own, Verb::Other).then(predicate), object)?;
                }
            }
        }
        Ok(())
    }

    fn reach(&mut self, path: &Path<'a>, object: Object) -> Result<(), Cause> {
        let roles = self.roles;
        self.step(1 + path.relation.len() / BYTES_A_STEP)?;
        match object {
            Object::Literal(literal) => {
                let spelling = roles.statements.literal(literal);
                let column = if path.verb.is_name() { NAME } else { local_name(&path.relation) };
                self.columns.add(path.node, column, spelling.into(), path.verb == Verb::Label);
            }
            Object::Resource(other) => match roles.of(other) {
                Role::Node => {
                    let ends = if path.is_reversed { [other, path.node] } else { [path.node, other] };
                    self.edges.push((ends, path.relation.clone(), !path.verb.is_symmetric()));
                }
                // Helpers that share helpers could form a maze, whose every path would be walked.
                Role::Helper if path.depth == 0 || (path.depth < DEEPEST && roles.parents(other) < 2) => {
                    self.enter(path, other)?;
                }
                _ => {}
            },
        }
        Ok(())
    }

    fn enter(&mut self, path: &Path<'a>, helper: u32) -> Result<(), Cause> {
        let roles = self.roles;
        self.step(roles.said(helper).len())?;
        if roles.object(helper, Verb::First).is_some() {
            return self.list(&path.deeper(), helper);
        }
        if let Some(Object::Resource(property)) = roles.object(helper, Verb::OnProperty) {
            return self.restriction(path, helper, property);
        }
        for (predicate, verb, object) in roles.said(helper) {
            let further = match verb {
                Verb::Ignored | Verb::Deprecated => continue,
                // What is equivalent to an intersection is below each part, and above each part of a union.
                Verb::IntersectionOf if path.verb == Verb::EquivalentClass => path.as_subclass(false),
                Verb::UnionOf if path.verb == Verb::EquivalentClass => path.as_subclass(true),
                Verb::UnionOf | Verb::OneOf if path.is_inherited() => {
                    path.then(roles.predicates.get(predicate))
                }
                Verb::IntersectionOf | Verb::UnionOf | Verb::OneOf | Verb::Value | Verb::Label => {
                    path.deeper()
                }
                _ => path.then(roles.predicates.get(predicate)),
            };
            self.reach(&further, object)?;
        }
        Ok(())
    }

    fn list(&mut self, path: &Path<'a>, first: u32) -> Result<(), Cause> {
        let (roles, mut cell) = (self.roles, first);
        while let Some(member) = roles.object(cell, Verb::First) {
            self.step(roles.said(cell).len())?;
            self.reach(path, member)?;
            match roles.object(cell, Verb::Rest) {
                // A ring would lead back to a cell with two parents.
                Some(Object::Resource(rest)) if rest != first && roles.parents(rest) == 1 => cell = rest,
                _ => break,
            }
        }
        Ok(())
    }

    fn restriction(&mut self, path: &Path<'a>, restriction: u32, property: u32) -> Result<(), Cause> {
        let roles = self.roles;
        let is_zero = |most| matches!(most, Object::Literal(most) if roles.statements.literal(most) == "0");
        if roles.object(restriction, Verb::AtMost).is_some_and(is_zero) {
            return Ok(());
        }
        let (property, is_reversed) = match roles.of(property) {
            Role::Helper => {
                self.step(roles.said(property).len())?;
                let Some(Object::Resource(inverse)) = roles.object(property, Verb::InverseOf) else {
                    return Ok(());
                };
                (inverse, true)
            }
            _ => (property, false),
        };
        let relation = roles.statements.resources.get(property);
        let Some(filler) = roles.object(restriction, Verb::Filler) else {
            return self.reach(&path.then("onProperty"), Object::Resource(property));
        };
        let further = match path.is_inherited() {
            true => {
                Path { is_reversed, depth: path.depth + 1, ..Path::new(path.node, relation, Verb::Other) }
            }
            false => path.then(relation),
        };
        self.reach(&further, filler)
    }

    /// Many nodes may share one large helper.
    fn step(&mut self, count: usize) -> Result<(), Cause> {
        self.steps += count;
        let most = FREE_STEPS_THROUGH_BLANKS + MAX_STEPS_A_STATEMENT * self.roles.statements.all.len();
        within("steps through shared blank nodes", self.steps as u64, most).map(drop)
    }
}

/// `hasPCMember` as `has PC Member`.
fn words(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut words = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |before| letters[before]);
        let ends_capitals =
            before.is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (before.is_lowercase() || ends_capitals) {
            words.push(' ');
        }
        words.push(if letter == '_' { ' ' } else { letter });
    }
    words
}
