//! Formats that list nodes and edges, each with named attributes.

mod collect;
mod gexf;
pub(super) mod gml;
pub(super) mod graphml;
pub(super) mod json;
pub(super) mod leda;

use collect::{Dialect, Document, several_graphs};

use super::contents::Contents;
use crate::error::Result;
use crate::source::Source;
use crate::source::xml::{self, Step, Xml};
use crate::{Cause, ReadOptions};

const XML_FORMATS: &str = "GraphML or GEXF";

/// Reads GraphML or GEXF, as the root element says.
pub(super) fn read_xml(source: Source, options: &ReadOptions) -> Result<Contents> {
    let (path, (bytes, encoding)) = (source.path().to_owned(), xml::decode(source, options)?);
    let (mut xml, mut document) = (Xml::new(bytes, encoding, XML_FORMATS), Document::new(options));
    let (mut dialect, mut depth) = (None::<Box<dyn Dialect>>, 0);
    let walked = xml.walk(|step| match (step, &mut dialect) {
        (Step::Start(_), Some(_)) if depth == 0 => Err(several_graphs()),
        (Step::Start(tag), dialect) => {
            depth += 1;
            match dialect {
                Some(dialect) => dialect.start(&mut document, &tag),
                None => dialect.insert(dialect_of(tag.name())?).start(&mut document, &tag),
            }
        }
        (Step::End(_, text), dialect) => {
            depth -= 1;
            dialect.iter_mut().try_for_each(|dialect| dialect.end(&mut document, text))
        }
    });
    let dialect = walked.and_then(|()| dialect.ok_or_else(|| Cause::malformed(XML_FORMATS, "it is cut off")));
    document.finish(&path, dialect.map_err(|cause| cause.at(&path, xml.line()))?.rules())
}

fn dialect_of(root: &str) -> Result<Box<dyn Dialect>, Cause> {
    let (found, advice) = match root {
        "graphml" => return Ok(Box::new(graphml::Graphml::default())),
        "gexf" => return Ok(Box::new(gexf::Gexf::default())),
        "RDF" => ("RDF/XML", "name its format, rdfxml"),
        "Ontology" => ("OWL/XML", super::detect::CONVERT_OWL),
        _ => ("XML or HTML, but not GraphML or GEXF", super::detect::EXPORT),
    };
    Err(Cause::WrongFormat { found, advice })
}
