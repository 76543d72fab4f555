//! What the XML formats share.

use std::borrow::Cow;
use std::error::Error;
use std::sync::Arc;

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::collect::{Document, Rules};
use super::metered::Metered;
use crate::error::{Result, printable_up_to};
use crate::graph::contents::Contents;
use crate::limits::{MAX_DEPTH, MAX_LINE_BYTES, within};
use crate::source::Source;
use crate::{Cause, ReadOptions};

/// One format's reading of the elements.
pub(super) trait Dialect {
    fn rules(&self) -> &'static Rules;

    fn start(&mut self, document: &mut Document, tag: &Tag<'_>) -> Result<(), Cause>;

    /// `text` is what stands between the last tag and this end.
    fn end(&mut self, document: &mut Document, text: &str) -> Result<(), Cause>;
}

/// A start tag.
pub(super) struct Tag<'a>(&'a BytesStart<'a>);

impl Tag<'_> {
    /// The name, without its prefix.
    pub(super) fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub(super) fn get(&self, name: &str) -> Result<Option<Cow<'_, str>>, Cause> {
        let found = self.0.try_get_attribute(name).map_err(not_xml)?;
        found.map(|found| found.normalized_value(XmlVersion::Implicit1_0).map_err(not_xml)).transpose()
    }

    pub(super) fn required(&self, name: &str) -> Result<Cow<'_, str>, Cause> {
        let missing = || malformed(format!("this {} has no {name}", self.name()));
        self.get(name)?.filter(|value| !value.is_empty()).ok_or_else(missing)
    }
}

pub(super) fn read(
    source: Source,
    options: &ReadOptions,
    dialect_of: impl Fn(&str) -> Result<Box<dyn Dialect>, Cause>,
) -> Result<Contents> {
    let path = source.path().to_owned();
    let encoding = options.encoding.clone().or_else(|| declared_encoding(&source));
    let (bytes, encoding) = source.decode(encoding.as_deref())?;
    let mut parser = quick_xml::Reader::from_reader(Metered::new(bytes));
    parser.config_mut().expand_empty_elements = true;
    let (mut document, mut dialect) = (Document::new(options), None);
    let (mut buffer, mut text, mut depth) = (Vec::new(), String::new(), 0u64);
    let mut step = |parser: &mut quick_xml::Reader<Metered>| {
        buffer.clear();
        parser.get_ref().taken.set(0);
        let event = parser.read_event_into(&mut buffer).map_err(|error| match error {
            quick_xml::Error::Encoding(_) => Cause::Encoding(encoding.name()),
            quick_xml::Error::Io(error) => Arc::try_unwrap(error).map_or_else(not_xml, Cause::from),
            error => not_xml(error),
        })?;
        match &event {
            Event::Eof if depth == 0 && dialect.is_some() => return Ok(false),
            Event::Eof => return Err(malformed("it is cut off")),
            _ if encoding != encoding_rs::UTF_8 && event.contains(char::REPLACEMENT_CHARACTER) => {
                return Err(Cause::Encoding(encoding.name()));
            }
            Event::Start(_) if depth == 0 && dialect.is_some() => return Err(several_graphs()),
            Event::Start(tag) => {
                depth += 1;
                within("levels of XML", depth, MAX_DEPTH)?;
                let dialect = match &mut dialect {
                    Some(dialect) => dialect,
                    none => none.insert(dialect_of(Tag(tag).name())?),
                };
                dialect.start(&mut document, &Tag(tag))?;
                text.clear();
            }
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                dialect.iter_mut().try_for_each(|dialect| dialect.end(&mut document, &text))?;
                text.clear();
            }
            Event::Text(_) | Event::CData(_) => text.push_str(&event),
            Event::GeneralRef(name) => text.push_str(&unescape(&format!("&{};", &**name)).map_err(not_xml)?),
            _ => {}
        }
        if text.len() > MAX_LINE_BYTES { Err(Cause::LongLine) } else { Ok(true) }
    };
    while step(&mut parser).map_err(|cause| cause.at(&path, parser.get_ref().line))? {}
    document.finish(&path, dialect.expect("the end was taken only after a root").rules())
}

pub(crate) fn declared_encoding(source: &Source) -> Option<String> {
    let start = source.ascii_start();
    let declaration = start.trim_start().strip_prefix("<?xml")?.split_once("?>")?.0;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // Real UTF-16 has a byte-order mark, which wins anyway.
    (!label.to_lowercase().starts_with("utf-16")).then(|| label.into())
}

pub(super) fn several_graphs() -> Cause {
    Cause::WrongFormat { found: "a file of several graphs", advice: "keep one" }
}

fn not_xml(error: impl Error + 'static) -> Cause {
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    malformed(printable_up_to(&causes.map(ToString::to_string).collect::<Vec<_>>().join(": "), 200))
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::Malformed { format: "GraphML or GEXF", problem: problem.to_string() }
}
