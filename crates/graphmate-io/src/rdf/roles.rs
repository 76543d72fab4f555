//! What each resource is.

use std::collections::BTreeMap;

use graphmate_graph::{Names, Rows};

use super::statements::{Object, Statement, Statements};
use super::vocabulary::fact::{CARRIES_TEXT, CLASS, DEPRECATED, INDIVIDUAL, PROPERTY, VOCABULARY};
use super::vocabulary::{Verb, facts_of_type, is_vocabulary, leads_to_text};
use crate::links::kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Something that the file is about.
    Node,
    /// A blank node, or a named one that only carries a synonym or a note. It describes what it hangs on.
    Helper,
    Deprecated,
    Vocabulary,
}

/// The statements by subject, with what they show of each resource.
pub(super) struct Roles<'a> {
    pub(super) statements: &'a Statements,
    /// The statements' predicates, and those that only axioms name.
    pub(super) predicates: Names,
    verbs: Vec<Verb>,
    said: Rows<(u32, Object)>,
    facts: Vec<u8>,
    /// Of how many statements each resource is the object, up to 2.
    parents: Vec<u8>,
}

impl<'a> Roles<'a> {
    pub(super) fn new(statements: &'a Statements) -> Self {
        let mut predicates = statements.predicates.clone();
        let mut verbs: Vec<Verb> = predicates.iter().map(Verb::of).collect();
        let annotated = annotated(statements, &verbs, &mut predicates);
        verbs.extend(predicates.iter().skip(verbs.len()).map(Verb::of));

        let resources = &statements.resources;
        let mut facts: Vec<u8> =
            resources.iter().map(|iri| if is_vocabulary(iri) { VOCABULARY } else { 0 }).collect();
        let mut parents = vec![0u8; resources.len()];
        for &Statement { predicate, object, .. } in &statements.all {
            if let Object::Resource(object) = object
                && !matches!(verbs[predicate as usize], Verb::Annotated(_))
            {
                parents[object as usize] = 2.min(parents[object as usize] + 1);
            }
        }
        let all = statements.all.iter().chain(&annotated);
        for &Statement { subject, predicate, object } in all.clone() {
            let verb = verbs[predicate as usize];
            match object {
                Object::Resource(object) => {
                    let [of_subject, of_object] =
                        shown_by(verb, predicates.get(predicate), resources.get(object));
                    facts[subject as usize] |= of_subject;
                    facts[object as usize] |= of_object;
                }
                Object::Literal(literal) => {
                    if verb == Verb::Deprecated && matches!(statements.literal(literal), "true" | "1") {
                        facts[subject as usize] |= DEPRECATED;
                    }
                }
            }
        }
        let said = Rows::group(resources.len(), all.map(|it| (it.subject, (it.predicate, it.object))));
        Self { statements, predicates, verbs, said, facts, parents }
    }

    pub(super) fn of(&self, resource: u32) -> Role {
        let facts = self.facts[resource as usize];
        match () {
            () if facts & VOCABULARY != 0 => Role::Vocabulary,
            () if facts & DEPRECATED != 0 => Role::Deprecated,
            () if facts == CARRIES_TEXT || self.statements.is_blank(resource) => Role::Helper,
            () => Role::Node,
        }
    }

    /// A resource that is used in two ways, or in none that shows, may be matched to any.
    pub(super) fn kind(&self, resource: u32) -> Option<&'static str> {
        match self.facts[resource as usize] & !CARRIES_TEXT {
            CLASS => Some(kind::CLASS),
            PROPERTY => Some(kind::PROPERTY),
            INDIVIDUAL => Some(kind::INDIVIDUAL),
            _ => None,
        }
    }

    pub(super) fn parents(&self, resource: u32) -> u8 {
        self.parents[resource as usize]
    }

    /// Each statement about a resource: its predicate, what that does, and its object.
    pub(super) fn said(&self, resource: u32) -> impl ExactSizeIterator<Item = (u32, Verb, Object)> + Clone {
        let row = self.said.row(resource as usize).iter();
        row.map(|&(predicate, object)| (predicate, self.verbs[predicate as usize], object))
    }

    pub(super) fn object(&self, resource: u32, verb: Verb) -> Option<Object> {
        self.said(resource).find(|said| said.1 == verb).map(|said| said.2)
    }
}

/// The facts that a statement shows about its subject and its object.
fn shown_by(verb: Verb, predicate: &str, object: &str) -> [u8; 2] {
    let is_obsolete = || if is_vocabulary(object) { facts_of_type(object) & DEPRECATED } else { 0 };
    match verb {
        Verb::Type if is_vocabulary(object) => [facts_of_type(object), 0],
        Verb::Type => [INDIVIDUAL, CLASS],
        Verb::SubclassOf => [CLASS | is_obsolete(), CLASS],
        Verb::EquivalentClass | Verb::DisjointWith => [CLASS; 2],
        Verb::PropertyLink | Verb::InverseOf => [PROPERTY | is_obsolete(), PROPERTY],
        Verb::DomainOrRange => [PROPERTY, CLASS],
        _ if leads_to_text(predicate) => [0, CARRIES_TEXT],
        _ => [0; 2],
    }
}

/// The statements that axioms annotate, which some files do not also make plainly.
fn annotated(statements: &Statements, verbs: &[Verb], predicates: &mut Names) -> Vec<Statement> {
    let mut axioms = BTreeMap::<u32, [Option<Object>; 3]>::new();
    for &Statement { subject, predicate, object } in &statements.all {
        if let Verb::Annotated(part) = verbs[predicate as usize] {
            axioms.entry(subject).or_default()[part] = Some(object);
        }
    }
    let statement = |parts: [Option<Object>; 3]| match parts {
        [Some(Object::Resource(subject)), Some(Object::Resource(predicate)), Some(object)] => {
            Some(Statement {
                subject,
                predicate: predicates.intern(statements.resources.get(predicate)),
                object,
            })
        }
        _ => None,
    };
    axioms.into_values().filter_map(statement).collect()
}
