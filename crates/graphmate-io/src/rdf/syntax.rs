//! The RDF syntaxes, through their parsers.

use std::borrow::Cow;
use std::io::ErrorKind;

use graphmate_graph::Names;
use oxrdf::{NamedOrBlankNodeRef, Quad, TermRef, Triple, TripleRef};
use oxrdfxml::{RdfXmlParseError, RdfXmlParser};
use oxttl::{NQuadsParser, TriGParser, TurtleParseError};

use super::statements::{BLANK, Statements};
use super::vocabulary::spelling;
use super::xml::PlainXml;
use crate::error::{Locate, Result};
use crate::source::{Allowance, Source};
use crate::{Cause, Format, ReadOptions};

/// The base of a file that declares none. It is taken off again, so that a relative IRI stays as it was
/// written, wherever the file lies.
const NO_BASE: &str = "graphmate-relative:///";

/// A long name that is new takes memory as well as time, so its bytes count this many times.
const COST_OF_KEEPING: usize = 20;
const USUAL_IRI_BYTES: usize = 256;

// The parsers are lenient, since public dumps are full of IRIs that break the rules.

pub(super) fn read_turtle(source: Source, format: Format, options: &ReadOptions) -> Result<Statements> {
    let (path, mut sink) =
        (source.path().to_owned(), Sink { allowance: Allowance::for_abbreviations(), ..Sink::default() });
    let bytes = sink.allowance.earned_by(source.decode(options.encoding.as_deref())?.0);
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
            TurtleParseError::Syntax(error) => Cause::malformed(super::name(format), error.message())
                .at(&path, error.location().start.line + 1),
        })?;
        sink.add(quad.as_ref().into()).in_file(&path)?;
    }
    Ok(sink.statements)
}

pub(super) fn read_xml(source: Source, options: &ReadOptions) -> Result<Statements> {
    let path = source.path().to_owned();
    let mut xml = PlainXml::open(source, options)?;
    let mut sink = Sink { allowance: xml.allowance.clone(), ..Sink::default() };
    let parser = RdfXmlParser::new().lenient().with_base_iri(NO_BASE).expect(VALID);
    let added = parser.for_reader(&mut xml).try_for_each(|triple: Result<Triple, _>| match triple {
        Ok(triple) => sink.add(triple.as_ref()),
        Err(RdfXmlParseError::Io(error)) => Err(Cause::from(error)),
        Err(RdfXmlParseError::Syntax(error)) => Err(Cause::malformed("RDF/XML", error)),
    });
    added.map_err(|cause| cause.at(&path, xml.line()))?;
    Ok(sink.statements)
}

const VALID: &str = "the base is an IRI";

#[derive(Default)]
struct Sink {
    statements: Statements,
    allowance: Allowance,
}

impl Sink {
    fn add(&mut self, TripleRef { subject, predicate, object }: TripleRef<'_>) -> Result<(), Cause> {
        let (subject, predicate) = (name(subject), relative(predicate.as_str()));
        let is_new = |names: &Names, name: &str| name.len() > USUAL_IRI_BYTES && names.find(name).is_none();
        let Statements { resources, predicates, .. } = &self.statements;
        let resource = match object {
            TermRef::NamedNode(node) => name(node.into()),
            TermRef::BlankNode(node) => name(node.into()),
            TermRef::Literal(_) => "".into(),
        };
        for (names, name) in [(resources, &*subject), (predicates, predicate), (resources, &*resource)] {
            self.allowance.spend(name.len() * if is_new(names, name) { COST_OF_KEEPING } else { 1 })?;
        }
        match object {
            TermRef::Literal(it) => {
                self.statements.describe(&subject, predicate, spelling(it.value(), it.datatype().as_str()))
            }
            _ => self.statements.link(&subject, predicate, &resource),
        }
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
