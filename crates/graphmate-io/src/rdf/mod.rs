//! Knowledge graphs and ontologies: N-Triples, Turtle, RDF/XML and OBO.
//!
//! Each syntax gives [`Statements`]. [`roles`] says what each resource is, and [`flatten`] makes a graph of
//! the things that the authors describe, without the scaffolding that RDF needs to describe them.

mod columns;
mod flatten;
mod obo;
mod roles;
mod statements;
mod syntax;
mod vocabulary;
mod xml;

pub(crate) use statements::{Object, Statements};
pub(crate) use xml::PlainXml;

use crate::error::{Locate, Result};
use crate::graph::Contents;
use crate::source::Source;
use crate::{FileReport, Format, ReadOptions};

pub(crate) fn read(source: Source, format: Format, options: &ReadOptions) -> Result<Contents> {
    let path = source.path().to_owned();
    let statements = statements(source, format, options)?;
    flatten::contents(&statements, FileReport::new(&path, name(format))).in_file(&path)
}

pub(crate) fn statements(source: Source, format: Format, options: &ReadOptions) -> Result<Statements> {
    match format {
        Format::Obo => obo::read(source.into_text(options)?),
        Format::RdfXml => syntax::read_xml(source, options),
        _ => syntax::read_turtle(source, format, options),
    }
}

pub(crate) fn name(format: Format) -> &'static str {
    match format {
        Format::Obo => "OBO",
        Format::RdfXml => "RDF/XML",
        Format::NTriples => "N-Triples",
        _ => "Turtle",
    }
}
