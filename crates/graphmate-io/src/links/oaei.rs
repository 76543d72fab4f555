//! The alignment format of the OAEI. It is read as XML, since many published files are not valid RDF.

use super::Links;
use crate::error::Result;
use crate::rdf::PlainXml;
use crate::source::Source;
use crate::source::xml::{Step, Xml};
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
    let (mut links, mut cell) = (Links::new(source.path(), FORMAT), Cell::default());
    let mut plain = PlainXml::open(source, options)?;
    let walked = Xml::new(&mut plain, encoding_rs::UTF_8, FORMAT).walk(|step| {
        match step {
            Step::Start(tag)
                if let Some(side) = ["entity1", "entity2"].iter().position(|it| *it == tag.name()) =>
            {
                cell.ends[side] = tag.find(|key| key.ends_with("resource"))?.map(Into::into);
            }
            Step::End("relation", text) => cell.relation = Some(text.trim().into()),
            Step::End("measure", text) => {
                let number = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
                cell.measure =
                    Some(number.ok_or_else(|| Cause::bad_value("measure", text.trim(), "a finite number"))?);
            }
            Step::End("Cell", _) => match std::mem::take(&mut cell) {
                Cell { ends: [Some(a), Some(b)], relation, measure } => {
                    let is_same = relation.is_none_or(|it| it == "=" || it.to_lowercase().contains("equiv"));
                    links.add([&a, &b], is_same.then_some(true), measure.unwrap_or(1.0));
                }
                // It relates class expressions.
                _ => links.others += 1,
            },
            _ => {}
        }
        Ok(())
    });
    walked.map_err(|cause| cause.at(&links.path, plain.line()))?;
    Ok(links)
}
