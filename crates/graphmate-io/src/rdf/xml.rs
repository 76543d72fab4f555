//! XML that is safe to hand to a parser: UTF-8, within the limits, and without entities of its own.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::escape::escape;
use quick_xml::events::Event;

use super::budget::Budget;
use super::syntax::malformed;
use crate::error::{Result, excerpt};
use crate::graph::{Metered, declared_encoding};
use crate::limits::{MAX_DEPTH, MAX_ENTITY_BYTES, MAX_LINE_BYTES, within};
use crate::source::Source;
use crate::{Cause, Format, ReadOptions};

/// Passes a document on one tag at a time, so that [`line`](Self::line) is where its reader stands. It opens
/// nothing that the document refers to.
pub(crate) struct PlainXml {
    parser: quick_xml::Reader<Metered>,
    encoding: &'static Encoding,
    pub(super) budget: Budget,
    entities: Entities,
    depth: u64,
    buffer: Vec<u8>,
    /// The last tag and the text before it, and how much of that has been passed on.
    ready: String,
    passed: usize,
}

impl PlainXml {
    pub(crate) fn open(source: Source, options: &ReadOptions) -> Result<Self> {
        let budget = Budget::default();
        let encoding = options.encoding.clone().or_else(|| declared_encoding(&source));
        let (bytes, encoding) = source.decode(encoding.as_deref())?;
        let parser = quick_xml::Reader::from_reader(Metered::new(budget.earned_by(bytes)));
        let (entities, depth, buffer, ready, passed) = Default::default();
        Ok(Self { parser, encoding, budget, entities, depth, buffer, ready, passed })
    }

    pub(crate) fn line(&self) -> u64 {
        self.parser.get_ref().line
    }

    /// Moves to the next tag. At the end of the file, nothing is ready.
    fn advance(&mut self) -> Result<(), Cause> {
        let Self { parser, encoding, budget, entities, depth, buffer, ready, passed } = self;
        ready.clear();
        *passed = 0;
        loop {
            buffer.clear();
            parser.get_ref().taken.set(0);
            let event = parser.read_event_into(buffer).map_err(|error| match error {
                quick_xml::Error::Encoding(_) => Cause::Encoding(encoding.name()),
                quick_xml::Error::Io(error) => Arc::try_unwrap(error).map_or_else(not_xml, Cause::from),
                error => not_xml(error),
            })?;
            if *encoding != UTF_8 && event.contains(char::REPLACEMENT_CHARACTER) {
                return Err(Cause::Encoding(encoding.name()));
            }
            let (before, after) = match &event {
                Event::Start(_) => {
                    *depth += 1;
                    within("levels of XML", *depth, MAX_DEPTH)?;
                    ("<", ">")
                }
                Event::End(_) => {
                    *depth = depth.saturating_sub(1);
                    ("</", ">")
                }
                Event::Empty(_) => ("<", "/>"),
                Event::Eof if *depth > 0 => return Err(not_xml("it is cut off")),
                Event::Eof => return Ok(()),
                other => {
                    match other {
                        Event::Text(text) => ready.push_str(text),
                        Event::CData(text) => ready.push_str(&escape(&**text)),
                        Event::GeneralRef(name) => entities.expand(&format!("&{};", &**name), ready)?,
                        Event::DocType(text) => entities.declare(text, budget)?,
                        _ => {}
                    }
                    if ready.len() > MAX_LINE_BYTES {
                        return Err(Cause::LongLine);
                    }
                    continue;
                }
            };
            ready.push_str(before);
            entities.expand(&event, ready)?;
            ready.push_str(after);
            return budget.spend(ready.len());
        }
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
    fn declare(&mut self, doctype: &str, budget: &Budget) -> Result<(), Cause> {
        let outside_comments = doctype.split("<!--").enumerate().map(|(at, part)| match at {
            0 => part,
            _ => part.split_once("-->").map_or("", |parts| parts.1),
        });
        for declaration in outside_comments.flat_map(|part| part.split("<!ENTITY").skip(1)) {
            let Some((name, rest)) = declaration.trim_start().split_once(char::is_whitespace) else {
                return Err(not_xml("an entity has no value"));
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
                budget.spend(text.len()).map(|()| text)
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

fn not_xml(problem: impl ToString) -> Cause {
    malformed(Format::RdfXml, &problem.to_string())
}
