//! The alignment format of the OAEI. It is read as XML, since many published files are not valid RDF.

use std::io::BufReader;
use std::sync::Arc;

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::Links;
use crate::error::{Result, excerpt, printable_up_to};
use crate::rdf::PlainXml;
use crate::source::Source;
use crate::{Cause, ReadOptions};

const FORMAT: &str = "OAEI alignment";

pub(super) fn is_at_start(source: &Source) -> bool {
    source.ascii_start().contains("knowledgeweb.semanticweb.org/heterogeneity/alignment")
}

#[derive(Default)]
struct Cell {
    ends: [Option<String>; 2],
    relation: Option<String>,
    measure: Option<f32>,
}

pub(super) fn read(source: Source, options: &ReadOptions) -> Result<Links> {
    let mut links = Links::new(source.path(), FORMAT);
    let mut xml = PlainXml::open(source, options)?;
    read_cells(&mut xml, &mut links).map_err(|cause| cause.at(&links.path, xml.line()))?;
    Ok(links)
}

fn read_cells(xml: &mut PlainXml, links: &mut Links) -> Result<(), Cause> {
    let mut parser = quick_xml::Reader::from_reader(BufReader::new(xml));
    parser.config_mut().expand_empty_elements = true;
    let (mut cell, mut buffer, mut text) = (Cell::default(), Vec::new(), String::new());
    loop {
        buffer.clear();
        let event = parser.read_event_into(&mut buffer).map_err(|error| match error {
            quick_xml::Error::Io(error) => Arc::try_unwrap(error).map_or_else(malformed, Cause::from),
            error => malformed(error),
        })?;
        match &event {
            Event::Start(tag) => {
                text.clear();
                match tag.local_name().into_inner() {
                    "entity1" => cell.ends[0] = resource(tag)?,
                    "entity2" => cell.ends[1] = resource(tag)?,
                    _ => {}
                }
            }
            Event::End(tag) => match tag.local_name().into_inner() {
                "relation" => cell.relation = Some(text.trim().into()),
                "measure" => cell.measure = Some(measure(text.trim())?),
                "Cell" => match std::mem::take(&mut cell) {
                    Cell { ends: [Some(a), Some(b)], relation, measure } => {
                        let is_same =
                            relation.is_none_or(|it| it == "=" || it.to_lowercase().contains("equiv"));
                        links.add([&a, &b], is_same.then_some(true), measure.unwrap_or(1.0));
                    }
                    // It relates class expressions.
                    _ => links.others += 1,
                },
                _ => {}
            },
            Event::Text(part) => text.push_str(part),
            Event::GeneralRef(name) => {
                text.push_str(&unescape(&format!("&{};", &**name)).map_err(malformed)?)
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn resource(tag: &BytesStart<'_>) -> Result<Option<String>, Cause> {
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(malformed)?;
        if attribute.key.local_name().into_inner() == "resource" {
            return Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?.into()));
        }
    }
    Ok(None)
}

fn measure(text: &str) -> Result<f32, Cause> {
    let number = text.parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| Cause::BadValue {
        what: "measure",
        value: excerpt(text),
        expected: "a finite number",
    })
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::Malformed { format: FORMAT, problem: printable_up_to(&problem.to_string(), 200) }
}
