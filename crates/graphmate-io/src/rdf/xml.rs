//! XML that is safe to hand to a parser: UTF-8, within the limits, and without entities of its own.

use std::collections::HashMap;
use std::io::{self, Read};

use quick_xml::escape::escape;
use quick_xml::events::Event;

use crate::error::{Result, excerpt};
use crate::limits::{MAX_ENTITY_BYTES, MAX_LINE_BYTES, within};
use crate::source::xml::{self, Xml};
use crate::source::{Allowance, Source};
use crate::{Cause, ReadOptions};

const FORMAT: &str = "RDF/XML";

/// Passes a document on one tag at a time, so that [`line`](Self::line) is where its reader stands. It opens
/// nothing that the document refers to.
pub(crate) struct PlainXml {
    xml: Xml,
    pub(super) allowance: Allowance,
    entities: Entities,
    /// The last tag and the text before it, and how much of that has been passed on.
    ready: String,
    passed: usize,
}

impl PlainXml {
    pub(crate) fn open(source: Source, options: &ReadOptions) -> Result<Self> {
        let (allowance, (bytes, encoding)) = (Allowance::for_abbreviations(), xml::decode(source, options)?);
        let xml = Xml::new(allowance.earned_by(bytes), encoding, FORMAT);
        Ok(Self { xml, allowance, entities: Entities::default(), ready: String::new(), passed: 0 })
    }

    pub(crate) fn line(&self) -> u64 {
        self.xml.line()
    }

    /// Moves to the next tag. At the end of the file, nothing is ready.
    fn advance(&mut self) -> Result<(), Cause> {
        let Self { xml, allowance, entities, ready, passed } = self;
        ready.clear();
        *passed = 0;
        while ready.len() <= MAX_LINE_BYTES {
            match &xml.next()? {
                tag @ (Event::Start(_) | Event::End(_)) => {
                    ready.push_str(if matches!(tag, Event::Start(_)) { "<" } else { "</" });
                    entities.expand(tag, ready)?;
                    ready.push('>');
                    return allowance.spend(ready.len());
                }
                Event::Text(text) => ready.push_str(text),
                Event::CData(text) => ready.push_str(&escape(&**text)),
                Event::GeneralRef(name) => entities.expand(&format!("&{};", &**name), ready)?,
                Event::DocType(text) => entities.declare(text, allowance)?,
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
        Err(Cause::LongLine)
    }
}

impl Read for PlainXml {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.passed == self.ready.len() {
            self.advance()?;
        }
        let count = (&self.ready.as_bytes()[self.passed..]).read(buffer)?;
        self.passed += count;
        Ok(count)
    }
}

/// The entities that a document declares, with which ontologies abbreviate their namespaces. One that
/// stands for another file has no text.
#[derive(Default)]
struct Entities(HashMap<String, Option<String>>);

impl Entities {
    fn declare(&mut self, doctype: &str, allowance: &mut Allowance) -> Result<(), Cause> {
        let outside_comments = doctype.split("<!--").enumerate().map(|(at, part)| match at {
            0 => part,
            _ => part.split_once("-->").map_or("", |parts| parts.1),
        });
        for declaration in outside_comments.flat_map(|part| part.split("<!ENTITY").skip(1)) {
            let Some((name, rest)) = declaration.trim_start().split_once(char::is_whitespace) else {
                return Err(Cause::malformed(FORMAT, "an entity has no value"));
            };
            let rest = rest.trim_start();
            let quoted =
                ['"', '\''].into_iter().find_map(|quote| rest.strip_prefix(quote)?.split_once(quote));
            let text = quoted.map(|(value, _)| {
                // It may come to stand between either sort of quotes.
                let value = value.replace('"', "&quot;").replace('\'', "&apos;").replace('<', "&lt;");
                let mut text = String::new();
                self.expand(&value, &mut text)?;
                within("bytes in an XML entity", text.len() as u64, MAX_ENTITY_BYTES)?;
                allowance.spend(text.len()).map(|()| text)
            });
            self.0.entry(name.into()).or_insert(text.transpose()?);
        }
        Ok(())
    }

    /// Appends XML with the declared entities written out. Those of XML itself stay.
    fn expand(&self, xml: &str, written: &mut String) -> Result<(), Cause> {
        let mut parts = xml.split('&');
        written.extend(parts.next());
        for part in parts {
            match part.split_once(';').and_then(|(name, rest)| Some((name, self.0.get(name)?, rest))) {
                Some((_, Some(text), rest)) => written.extend([text, rest]),
                Some((name, None, _)) => {
                    return Err(Cause::Unclear(format!(
                        "the entity {:?} stands for another file, which is never opened: put its text in its place",
                        excerpt(name)
                    )));
                }
                None => written.extend(["&", part]),
            }
            if written.len() > MAX_LINE_BYTES {
                return Err(Cause::LongLine);
            }
        }
        Ok(())
    }
}
