//! RDF. A statement about two resources is an edge, and one with a literal is text about its subject.

use std::borrow::Cow;

use graphmate_graph::{GraphBuilder, Names};
use oxrdf::{BlankNode, NamedOrBlankNode, Quad, Term};
use oxttl::{NQuadsParser, TriGParser, TurtleParseError};

use super::contents::{Contents, check_size};
use crate::error::Result;
use crate::nodes::NodeValues;
use crate::source::Source;
use crate::{Cause, FileReport, Format, ReadOptions};

/// The parser names a node without a label by a random number of 128 bits, in hexadecimal.
const SHORTEST_RANDOM_LABEL: usize = 24;

pub(super) fn read(source: Source, format: Format, options: &ReadOptions) -> Result<Contents> {
    let path = source.path().to_owned();
    let (bytes, _) = source.decode(options.encoding.as_deref())?;
    // Public dumps are full of IRIs that break the rules, and a name needs none of them.
    let (name, statements): (_, Box<dyn Iterator<Item = Result<Quad, TurtleParseError>>>) = match format {
        Format::NTriples => ("N-Triples", Box::new(NQuadsParser::new().lenient().for_reader(bytes))),
        _ => ("Turtle", Box::new(TriGParser::new().lenient().for_reader(bytes))),
    };
    let (mut builder, mut literals, mut unlabeled) =
        (GraphBuilder::default(), NodeValues::default(), Names::default());
    let mut blank = |node: &BlankNode| match node.as_ref().unique_id() {
        Some(_) if node.as_str().len() >= SHORTEST_RANDOM_LABEL => {
            format!("_:unlabeled{}", unlabeled.intern(node.as_str()))
        }
        _ => node.to_string(),
    };
    for statement in statements {
        let Quad { subject, predicate, object, .. } = statement.map_err(|error| match error {
            TurtleParseError::Io(error) if error.kind() == std::io::ErrorKind::OutOfMemory => {
                Cause::LongLine.in_file(&path)
            }
            TurtleParseError::Io(error) => Cause::from(error).in_file(&path),
            TurtleParseError::Syntax(error) => {
                let problem = crate::error::printable_up_to(error.message(), 200);
                Cause::Malformed { format: name, problem }.at(&path, error.location().start.line + 1)
            }
        })?;
        let subject = match &subject {
            NamedOrBlankNode::NamedNode(node) => Cow::Borrowed(node.as_str()),
            NamedOrBlankNode::BlankNode(node) => blank(node).into(),
        };
        let object = match &object {
            Term::NamedNode(node) => Cow::Borrowed(node.as_str()),
            Term::BlankNode(node) => blank(node).into(),
            Term::Literal(literal) => {
                builder.add_node(&subject);
                literals.add(&subject, predicate.as_str(), literal.value());
                check_size(&builder).map_err(|cause| cause.in_file(&path))?;
                continue;
            }
        };
        let added = builder.add_typed_edge(&subject, &object, true, Some(predicate.as_str()), None);
        added
            .map_err(Cause::Graph)
            .and_then(|()| check_size(&builder))
            .map_err(|cause| cause.in_file(&path))?;
    }
    Ok(Contents { literals, ..Contents::new(builder, FileReport::new(&path, name), true) })
}
