//! A file's statements, by number.

use graphmate_graph::Names;

use crate::Cause;
use crate::limits::{MAX_EDGES, MAX_NODES, within};

/// What stands before the label of a blank node.
pub(super) const BLANK: &str = "_:";

/// What a statement says of its subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Object {
    Resource(u32),
    Literal(u32),
}

/// Grouping fills a table before it writes to it.
impl Default for Object {
    fn default() -> Self {
        Self::Resource(0)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Statement {
    pub(crate) subject: u32,
    pub(crate) predicate: u32,
    pub(crate) object: Object,
}

#[derive(Debug, Default)]
pub(crate) struct Statements {
    /// The subjects and the objects: IRIs, and blank nodes' labels after [`BLANK`].
    pub(crate) resources: Names,
    pub(crate) predicates: Names,
    pub(crate) all: Vec<Statement>,
    spellings: String,
    /// Where each literal's spelling ends.
    literals: Vec<usize>,
}

impl Statements {
    pub(super) fn link(&mut self, subject: &str, predicate: &str, object: &str) -> Result<(), Cause> {
        let object = Object::Resource(self.resources.intern(object));
        self.add(subject, predicate, object)
    }

    pub(super) fn describe(&mut self, subject: &str, predicate: &str, spelling: &str) -> Result<(), Cause> {
        self.spellings.push_str(spelling.trim());
        self.literals.push(self.spellings.len());
        self.add(subject, predicate, Object::Literal(self.literals.len() as u32 - 1))
    }

    fn add(&mut self, subject: &str, predicate: &str, object: Object) -> Result<(), Cause> {
        let (subject, predicate) = (self.resources.intern(subject), self.predicates.intern(predicate));
        self.all.push(Statement { subject, predicate, object });
        within("resources", self.resources.len() as u64, MAX_NODES)?;
        within("statements", self.all.len() as u64, MAX_EDGES).map(drop)
    }

    pub(super) fn literal(&self, literal: u32) -> &str {
        let start = literal.checked_sub(1).map_or(0, |before| self.literals[before as usize]);
        &self.spellings[start..self.literals[literal as usize]]
    }

    pub(crate) fn is_blank(&self, resource: u32) -> bool {
        self.resources.get(resource).starts_with(BLANK)
    }
}
