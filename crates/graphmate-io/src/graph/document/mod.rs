//! Formats that list nodes and edges, each with named attributes.

mod collect;
mod gexf;
pub(super) mod gml;
pub(super) mod graphml;
pub(super) mod json;
pub(super) mod leda;
mod metered;
mod xml;

#[cfg(feature = "rdf")]
pub(crate) use {metered::Metered, xml::declared_encoding};

use super::contents::Contents;
use crate::error::Result;
use crate::source::Source;
use crate::{Cause, ReadOptions};

/// Reads GraphML or GEXF, as the root element says.
pub(super) fn read_xml(source: Source, options: &ReadOptions) -> Result<Contents> {
    xml::read(source, options, |root| match root {
        "graphml" => Ok(Box::new(graphml::Graphml::default())),
        "gexf" => Ok(Box::new(gexf::Gexf::default())),
        "RDF" => Err(Cause::WrongFormat { found: "RDF/XML", advice: "name its format, rdfxml" }),
        "Ontology" => Err(Cause::WrongFormat { found: "OWL/XML", advice: super::detect::CONVERT_OWL }),
        _ => Err(Cause::WrongFormat {
            found: "XML or HTML, but not GraphML or GEXF",
            advice: "export the graph as GraphML or as an edge list",
        }),
    })
}
