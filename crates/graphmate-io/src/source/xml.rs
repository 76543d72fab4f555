//! XML within the limits, for every format that is written in it.

use std::borrow::Cow;
use std::error::Error;
use std::io::Read;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Bytes, Metered, Source};
use crate::error::Result;
use crate::limits::{MAX_DEPTH, MAX_LINE_BYTES, within};
use crate::{Cause, ReadOptions};

pub(crate) struct Xml<R = Bytes> {
    parser: quick_xml::Reader<Metered<R>>,
    /// What the bytes were decoded from.
    encoding: &'static Encoding,
    /// What messages call the file.
    format: &'static str,
    depth: u64,
    buffer: Vec<u8>,
}

/// A start tag, and the format that messages name.
pub(crate) struct Tag<'a>(BytesStart<'a>, &'static str);

pub(crate) enum Step<'a> {
    Start(Tag<'a>),
    /// With the element's name, and what stands between the last tag and this end.
    End(#[cfg_attr(not(feature = "rdf"), allow(dead_code))] &'a str, &'a str),
}

/// The bytes as UTF-8, and the encoding that the options name or the document declares.
pub(crate) fn decode(source: Source, options: &ReadOptions) -> Result<(Bytes, &'static Encoding)> {
    let start = source.ascii_start();
    let declared = || {
        let declaration = start.trim_start().strip_prefix("<?xml")?.split_once("?>")?.0;
        let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
        // Real UTF-16 has a byte-order mark, which wins anyway.
        (!label.to_lowercase().starts_with("utf-16")).then_some(label)
    };
    source.decode(options.encoding.as_deref().or_else(declared))
}

impl<R: Read> Xml<R> {
    pub(crate) fn new(bytes: R, encoding: &'static Encoding, format: &'static str) -> Self {
        let mut parser = quick_xml::Reader::from_reader(Metered::new(bytes));
        parser.config_mut().expand_empty_elements = true;
        Self { parser, encoding, format, depth: 0, buffer: Vec::new() }
    }

    pub(crate) fn line(&self) -> u64 {
        self.parser.get_ref().line
    }

    pub(crate) fn next(&mut self) -> Result<Event<'_>, Cause> {
        let (format, not_text) = (self.format, || Cause::Encoding(self.encoding.name()));
        self.buffer.clear();
        self.parser.get_ref().taken.set(0);
        let event = self.parser.read_event_into(&mut self.buffer).map_err(|error| match error {
            quick_xml::Error::Encoding(_) => not_text(),
            quick_xml::Error::Io(error) => {
                Arc::try_unwrap(error).map_or_else(|it| fault(format, it), Cause::from)
            }
            error => fault(format, error),
        })?;
        match &event {
            Event::Eof if self.depth > 0 => return Err(Cause::malformed(format, "it is cut off")),
            _ if self.encoding != UTF_8 && event.contains(char::REPLACEMENT_CHARACTER) => {
                return Err(not_text());
            }
            Event::Start(_) => self.depth = within("levels of XML", self.depth + 1, MAX_DEPTH)? as u64,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        Ok(event)
    }

    /// Shows `visit` the start and the end of each element.
    pub(crate) fn walk(&mut self, mut visit: impl FnMut(Step<'_>) -> Result<(), Cause>) -> Result<(), Cause> {
        let (mut text, format) = (String::new(), self.format);
        while text.len() <= MAX_LINE_BYTES {
            match self.next()? {
                Event::Start(tag) => visit(Step::Start(Tag(tag, format))).map(|()| text.clear())?,
                Event::End(tag) => {
                    visit(Step::End(tag.local_name().into_inner(), &text)).map(|()| text.clear())?
                }
                part @ (Event::Text(_) | Event::CData(_)) => text.push_str(&part),
                Event::GeneralRef(name) => {
                    text.push_str(&unescape(&format!("&{};", &*name)).map_err(|error| fault(format, error))?);
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
        Err(Cause::LongLine)
    }
}

impl Tag<'_> {
    /// The name, without its prefix.
    pub(crate) fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub(crate) fn get(&self, name: &str) -> Result<Option<Cow<'_, str>>, Cause> {
        self.find(|key| key == name)
    }

    /// The value of the first attribute whose name, with its prefix, is wanted.
    pub(crate) fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Option<Cow<'_, str>>, Cause> {
        let mut attributes = self.0.attributes();
        let found = attributes
            .with_checks(false)
            .find(|it| it.as_ref().is_ok_and(|it| is_wanted(it.key.0)) || it.is_err());
        let found = found.transpose().map_err(|error| fault(self.1, error))?;
        found
            .map(|it| it.normalized_value(XmlVersion::Implicit1_0).map_err(|error| fault(self.1, error)))
            .transpose()
    }

    pub(crate) fn required(&self, name: &str) -> Result<Cow<'_, str>, Cause> {
        let missing = || Cause::malformed(self.1, format!("this {} has no {name}", self.name()));
        self.get(name)?.filter(|value| !value.is_empty()).ok_or_else(missing)
    }
}

fn fault(format: &'static str, error: impl Error + 'static) -> Cause {
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    Cause::malformed(format, causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}
