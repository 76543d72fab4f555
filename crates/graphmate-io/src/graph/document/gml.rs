//! GML: keys with numbers, strings or lists in brackets.

use html_escape::decode_html_entities;

use super::collect::{Document, Rules, several_graphs};
use crate::error::{Result, excerpt};
use crate::graph::contents::Contents;
use crate::limits::{MAX_DEPTH, MAX_LINE_BYTES, MAX_ROW_CELLS, within};
use crate::source::{Text, count_line_ends, line_end};
use crate::{Cause, FileError, ReadOptions};

const RULES: Rules = Rules { format: "GML", name_attributes: &["label", "name"], allows_unlisted: false };

enum Token {
    Open,
    Close,
    Word(String),
}

/// What follows a key: a plain value, or `None` for a list, whose entries come next.
type Value = Option<String>;

struct Parser {
    text: Text,
    depth: u64,
}

pub(crate) fn read(text: Text, options: &ReadOptions) -> Result<Contents> {
    let (mut parser, mut document, mut has_graph) =
        (Parser { text, depth: 0 }, Document::new(options), false);
    while let Some((key, value)) = parser.entry()? {
        match (key.as_str(), value) {
            ("graph", None) if has_graph => return Err(parser.fault(several_graphs())),
            ("graph", None) => has_graph = parser.graph(&mut document).map(|()| true)?,
            (_, value) => parser.skip(&value)?,
        }
    }
    if !has_graph {
        return Err(malformed("it has no graph [ ... ]").in_file(parser.text.path()));
    }
    document.finish(parser.text.path(), &RULES)
}

impl Parser {
    fn graph(&mut self, document: &mut Document) -> Result<()> {
        while let Some((key, value)) = self.entry()? {
            match (key.as_str(), value) {
                ("directed", Some(value)) => document.directed = Some(value != "0"),
                (key @ ("node" | "edge"), None) => {
                    let (entries, add) =
                        (self.plain_entries()?, if key == "node" { add_node } else { add_edge });
                    add(document, &entries).map_err(|cause| self.fault(cause))?;
                }
                (_, value) => self.skip(&value)?,
            }
        }
        Ok(())
    }

    /// The rest of a list, without the lists inside it, which hold the drawing.
    fn plain_entries(&mut self) -> Result<Vec<(String, String)>> {
        let mut entries = Vec::new();
        while let Some((key, value)) = self.entry()? {
            match value {
                Some(value) => entries.push((key, value)),
                list => self.skip(&list)?,
            }
            within("entries of a list", entries.len() as u64, MAX_ROW_CELLS)
                .map_err(|cause| self.fault(cause))?;
        }
        Ok(entries)
    }

    fn skip(&mut self, value: &Value) -> Result<()> {
        let depth = self.depth;
        while value.is_none() && self.depth >= depth {
            self.entry()?;
        }
        Ok(())
    }

    /// The next key and its value, or `None` at the end of a list or of the file.
    fn entry(&mut self) -> Result<Option<(String, Value)>> {
        let problem = match self.token()? {
            None if self.depth == 0 => return Ok(None),
            None => "it is cut off".into(),
            Some(Token::Close) if self.depth > 0 => {
                self.depth -= 1;
                return Ok(None);
            }
            Some(Token::Open | Token::Close) => "a bracket stands where it needs a key".into(),
            Some(Token::Word(key)) => match self.token()? {
                Some(Token::Word(value)) => return Ok(Some((key, Some(value)))),
                Some(Token::Open) => {
                    self.depth += 1;
                    within("levels of GML", self.depth, MAX_DEPTH).map_err(|cause| self.fault(cause))?;
                    return Ok(Some((key, None)));
                }
                _ => format!("the key {:?} has no value", excerpt(&key)),
            },
        };
        Err(self.fault(malformed(problem)))
    }

    fn token(&mut self) -> Result<Option<Token>> {
        loop {
            let (length, token) = match self.text.rest().bytes().next() {
                None if self.text.extend()? => continue,
                None => return Ok(None),
                Some(b'#') => (line_end(self.text.rest().as_bytes(), 0), None),
                Some(b'[') => (1, Some(Token::Open)),
                Some(b']') => (1, Some(Token::Close)),
                Some(b'"') => return self.string().map(|string| Some(Token::Word(string))),
                Some(byte) if byte.is_ascii_whitespace() => {
                    let rest = self.text.rest();
                    (rest.len() - rest.trim_ascii_start().len(), None)
                }
                Some(_) => {
                    let is_end = |c: char| c.is_ascii_whitespace() || "[]\"".contains(c);
                    let word = self.text.rest().split(is_end).next();
                    (word.map_or(0, str::len), word.map(|word| Token::Word(word.into())))
                }
            };
            self.take(length);
            if token.is_some() {
                return Ok(token);
            }
        }
    }

    /// A string, which may span lines and writes special characters as HTML does.
    fn string(&mut self) -> Result<String> {
        loop {
            if let Some((inside, _)) = self.text.rest()[1..].split_once('"') {
                let (length, string) = (inside.len() + 2, decode_html_entities(inside).into_owned());
                self.take(length);
                return Ok(string);
            }
            if self.text.rest().len() > MAX_LINE_BYTES || !self.text.extend()? {
                return Err(self.fault(Cause::OpenQuote));
            }
        }
    }

    fn take(&mut self, length: usize) {
        self.text.line += count_line_ends(&self.text.rest().as_bytes()[..length]);
        self.text.position += length;
    }

    fn fault(&self, cause: Cause) -> FileError {
        cause.at(self.text.path(), self.text.line)
    }
}

fn required<'a>(entries: &'a [(String, String)], owner: &str, key: &str) -> Result<&'a str, Cause> {
    let found = entries.iter().find(|entry| entry.0 == key && !entry.1.is_empty());
    found.map(|entry| &*entry.1).ok_or_else(|| malformed(format!("this {owner} has no {key}")))
}

fn add_node(document: &mut Document, entries: &[(String, String)]) -> Result<(), Cause> {
    let node = document.node(required(entries, "node", "id")?)?;
    let mut others = entries.iter().filter(|entry| entry.0 != "id" && entry.1 != "_networkx_list_start");
    others.try_for_each(|(key, value)| document.node_value(node, key, value))
}

fn add_edge(document: &mut Document, entries: &[(String, String)]) -> Result<(), Cause> {
    let mut edge =
        document.open_edge([required(entries, "edge", "source")?, required(entries, "edge", "target")?])?;
    let mut others = entries.iter().filter(|entry| !matches!(&*entry.0, "source" | "target"));
    others.try_for_each(|(key, value)| document.edge_value(&mut edge, key, value))?;
    document.edge(edge)
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed("GML", problem)
}
