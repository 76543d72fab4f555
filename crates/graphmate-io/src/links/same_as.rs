//! Links as RDF statements.

use super::{Links, says_same};
use crate::error::Result;
use crate::rdf::{self, Object};
use crate::source::Source;
use crate::{Format, ReadOptions};

pub(super) fn read(source: Source, format: Format, options: &ReadOptions) -> Result<Links> {
    let mut links = Links::new(source.path(), rdf::name(format));
    let statements = rdf::statements(source, format, options)?;
    for statement in &statements.all {
        match statement.object {
            Object::Resource(object)
                if !statements.is_blank(statement.subject) && !statements.is_blank(object) =>
            {
                let ends = [statement.subject, object].map(|end| statements.resources.get(end));
                links.add(ends, says_same(statements.predicates.get(statement.predicate)), 1.0);
            }
            _ => links.others += 1,
        }
    }
    Ok(links)
}
