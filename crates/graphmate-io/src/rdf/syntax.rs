//! The RDF syntaxes, through their parsers.

use std::borrow::Cow;
use std::io::ErrorKind;

use oxrdf::{NamedOrBlankNodeRef, Quad, TermRef, Triple, TripleRef};
use oxrdfxml::{RdfXmlParseError, RdfXmlParser};
use oxttl::{NQuadsParser, TriGParser, TurtleParseError};

use super::budget::Budget;
use super::statements::{BLANK, Statements};
use super::vocabulary::datatype;
use super::xml::PlainXml;
use crate::error::{Result, printable_up_to};
use crate::source::Source;
use crate::{Cause, Format, ReadOptions};

/// The base of a file that declares none. It is taken off again, so that a relative IRI stays as it was
/// written, wherever the file lies.
const NO_BASE: &str = "graphmate-relative:///";

// The parsers are lenient, since public dumps are full of IRIs that break the rules.

pub(super) fn read_turtle(source: Source, format: Format, options: &ReadOptions) -> Result<Statements> {
    let (path, mut sink) = (source.path().to_owned(), Sink::default());
    let bytes = sink.budget.earned_by(source.decode(options.encoding.as_deref())?.0);
    let quads: Box<dyn Iterator<Item = Result<Quad, TurtleParseError>>> = match format {
        Format::NTriples => Box::new(NQuadsParser::new().lenient().for_reader(bytes)),
        _ => Box::new(TriGParser::new().lenient().with_base_iri(NO_BASE).expect(VALID).for_reader(bytes)),
    };
    for quad in quads {
        let quad = quad.map_err(|error| match error {
            TurtleParseError::Io(error) if error.kind() == ErrorKind::OutOfMemory => {
                Cause::LongLine.in_file(&path)
            }
            TurtleParseError::Io(error) => Cause::from(error).in_file(&path),
            TurtleParseError::Syntax(error) => {
                malformed(format, error.message()).at(&path, error.location().start.line + 1)
            }
        })?;
        sink.add(quad.as_ref().into()).map_err(|cause| cause.in_file(&path))?;
    }
    Ok(sink.statements)
}

pub(super) fn read_xml(source: Source, options: &ReadOptions) -> Result<Statements> {
    let path = source.path().to_owned();
    let mut xml = PlainXml::open(source, options)?;
    let mut sink = Sink { budget: xml.budget.clone(), ..Sink::default() };
    let parser = RdfXmlParser::new().lenient().with_base_iri(NO_BASE).expect(VALID);
    let added = parser.for_reader(&mut xml).try_for_each(|triple: Result<Triple, _>| match triple {
        Ok(triple) => sink.add(triple.as_ref()),
        Err(RdfXmlParseError::Io(error)) => Err(Cause::from(error)),
        Err(RdfXmlParseError::Syntax(error)) => Err(malformed(Format::RdfXml, &error.to_string())),
    });
    added.map_err(|cause| cause.at(&path, xml.line()))?;
    Ok(sink.statements)
}

const VALID: &str = "the base is an IRI";

pub(super) fn malformed(format: Format, problem: &str) -> Cause {
    Cause::Malformed { format: super::name(format), problem: printable_up_to(problem, 200) }
}

#[derive(Default)]
struct Sink {
    statements: Statements,
    budget: Budget,
}

impl Sink {
    fn add(&mut self, TripleRef { subject, predicate, object }: TripleRef<'_>) -> Result<(), Cause> {
        let (subject, predicate) = (name(subject), relative(predicate.as_str()));
        self.budget.spend(subject.len() + predicate.len())?;
        let object = match object {
            TermRef::NamedNode(node) => name(node.into()),
            TermRef::BlankNode(node) => name(node.into()),
            TermRef::Literal(literal) => {
                let datatype = datatype(literal.datatype().as_str());
                return self.statements.describe(&subject, predicate, literal.value(), datatype);
            }
        };
        self.budget.spend(object.len())?;
        self.statements.link(&subject, predicate, &object)
    }
}

fn name(node: NamedOrBlankNodeRef<'_>) -> Cow<'_, str> {
    match node {
        NamedOrBlankNodeRef::NamedNode(node) => relative(node.as_str()).into(),
        NamedOrBlankNodeRef::BlankNode(node) => [BLANK, node.as_str()].concat().into(),
    }
}

fn relative(iri: &str) -> &str {
    match iri.strip_prefix(NO_BASE) {
        Some("") => "./",
        rest => rest.unwrap_or(iri),
    }
}
