//! OBO, as the statements that its OWL form would make.

use std::collections::HashMap;

use super::statements::Statements;
use super::vocabulary::{OBO_IN_OWL, OWL, RDF, RDFS, spelling};
use crate::Cause;
use crate::error::{Result, excerpt};
use crate::limits::{MAX_ENTITY_BYTES, within};
use crate::links::OBO;
use crate::source::Text;

pub(super) fn read(mut text: Text) -> Result<Statements> {
    let (path, mut file) = (text.path().to_owned(), File::default());
    while let Some((number, line)) = text.next_filled_line()? {
        file.line(line).map_err(|cause| cause.at(&path, number))?;
    }
    Ok(file.statements)
}

#[derive(Default)]
struct File {
    statements: Statements,
    ontology: String,
    /// The prefixes that the header spells out.
    spaces: HashMap<String, String>,
    stanza: Stanza,
    id: Option<String>,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Stanza {
    #[default]
    Header,
    Term,
    Typedef,
    Instance,
    Unknown,
}

impl File {
    fn line(&mut self, line: &str) -> Result<(), Cause> {
        if let Some(heading) = line.strip_prefix('[') {
            self.id = None;
            self.stanza = match heading.split(']').next() {
                Some("Term") => Stanza::Term,
                Some("Typedef") => Stanza::Typedef,
                Some("Instance") => Stanza::Instance,
                _ => Stanza::Unknown,
            };
            return Ok(());
        }
        if line.starts_with('!') {
            return Ok(());
        }
        let (tag, value) = line.split_once(':').ok_or_else(|| bad(line, "has no colon after a tag"))?;
        let (tag, value) = (tag.trim(), value.trim());
        let mut words = plain(value).split_whitespace();
        let (first, second) = (words.next(), words.next());
        let missing = || bad(line, "lacks a value");
        match (self.stanza, tag) {
            (Stanza::Header, "ontology") => self.ontology = short(first.unwrap_or_default())?,
            (Stanza::Header, "idspace") => {
                let (prefix, space) = first.zip(second).ok_or_else(missing)?;
                self.spaces.insert(prefix.into(), short(space)?);
            }
            (Stanza::Header | Stanza::Unknown, _) => {}
            (_, "id") if self.id.is_some() => return Err(bad(line, "is the second id of its stanza")),
            (stanza, "id") => {
                let id = first.ok_or_else(missing)?;
                let (id, class) = match stanza {
                    Stanza::Term => (self.name(id), "Class"),
                    Stanza::Typedef => (self.relation(id), "ObjectProperty"),
                    _ => (self.name(id), "NamedIndividual"),
                };
                self.statements.link(&id, &format!("{RDF}type"), &format!("{OWL}{class}"))?;
                self.id = Some(short(&id)?);
            }
            _ => {
                let id = self.id.take().ok_or_else(|| bad(line, "comes before the id of its stanza"))?;
                match self.link(tag, first, second) {
                    Some((_, None)) => return Err(missing()),
                    Some((predicate, Some(object))) if tag == "union_of" => {
                        self.statements.link(&object, &predicate, &id)?;
                    }
                    Some((predicate, Some(object))) => self.statements.link(&id, &predicate, &object)?,
                    None => self.describe(&id, tag, value)?,
                }
                self.id = Some(id);
            }
        }
        Ok(())
    }

    /// The predicate and the object, if the tag leads to another term.
    fn link(&self, tag: &str, first: Option<&str>, second: Option<&str>) -> Option<(String, Option<String>)> {
        let of_relations =
            |namespace, word| (format!("{namespace}{word}"), first.map(|id| self.relation(id)));
        let of_terms = |namespace, word| (format!("{namespace}{word}"), first.map(|id| self.name(id)));
        let related = || (self.relation(first.unwrap_or_default()), second.map(|id| self.name(id)));
        Some(match tag {
            "is_a" if self.stanza == Stanza::Typedef => of_relations(RDFS, "subPropertyOf"),
            "inverse_of" => of_relations(OWL, "inverseOf"),
            "domain" | "range" => of_terms(RDFS, tag),
            _ if self.stanza == Stanza::Typedef => return None,
            "relationship" => related(),
            "intersection_of" if second.is_some() => related(),
            "is_a" | "intersection_of" | "union_of" => of_terms(RDFS, "subClassOf"),
            "instance_of" => of_terms(RDF, "type"),
            "equivalent_to" => of_terms(OWL, "equivalentClass"),
            "disjoint_from" => of_terms(OWL, "disjointWith"),
            _ => return None,
        })
    }

    fn describe(&mut self, id: &str, tag: &str, value: &str) -> Result<(), Cause> {
        let quoted = || quoted(value).map_or(plain(value), |parts| parts.0);
        let (namespace, word, text) = match tag {
            "name" => (RDFS, "label", plain(value)),
            "comment" => (RDFS, "comment", plain(value)),
            "def" => (OBO, "IAO_0000115", quoted()),
            "is_obsolete" => (OWL, "deprecated", plain(value)),
            "is_metadata_tag" if plain(value) == "true" => {
                return self.statements.link(id, &format!("{RDF}type"), &format!("{OWL}AnnotationProperty"));
            }
            "xref" => (OBO_IN_OWL, "hasDbXref", value.split_whitespace().next().unwrap_or_default()),
            "alt_id" => (OBO_IN_OWL, "hasAlternativeId", plain(value)),
            "namespace" => (OBO_IN_OWL, "hasOBONamespace", plain(value)),
            "property_value" => return self.property_value(id, value),
            _ if tag.ends_with("synonym") => (OBO_IN_OWL, "hasSynonym", quoted()),
            _ => return Ok(()),
        };
        self.statements.describe(id, &format!("{namespace}{word}"), &unescaped(text))
    }

    /// `mass "18.015" xsd:decimal`, or a relation and an id.
    fn property_value(&mut self, id: &str, value: &str) -> Result<(), Cause> {
        let Some((property, rest)) = value.split_once(char::is_whitespace) else { return Ok(()) };
        // In OWL, the id IAO:0000118 ends in IAO_0000118.
        let predicate = if property.contains('/') { property.into() } else { property.replace(':', "_") };
        let unquoted =
            || rest.trim_start().split_once(char::is_whitespace).filter(|it| it.1.contains("xsd:"));
        let Some((text, after)) = quoted(rest.trim_start()).or_else(unquoted) else { return Ok(()) };
        let typed = plain(after).replace("xsd:", "http://www.w3.org/2001/XMLSchema#");
        self.statements.describe(id, &predicate, spelling(&unescaped(text), &typed))
    }

    /// An id as it is written, or in full if the header says what its prefix stands for.
    fn name(&self, id: &str) -> String {
        let id = unescaped(id);
        match id.split_once(':') {
            Some(("owl", word)) => format!("{OWL}{word}"),
            Some((prefix, rest)) if let Some(space) = self.spaces.get(prefix) => format!("{space}{rest}"),
            _ => id,
        }
    }

    fn relation(&self, id: &str) -> String {
        if id.contains(':') { self.name(id) } else { format!("{OBO}{}#{id}", self.ontology) }
    }
}

fn bad(line: &str, problem: &str) -> Cause {
    Cause::malformed("OBO", format!("{:?} {problem}", excerpt(line)))
}

/// Text that is copied into every statement that uses it.
fn short(text: &str) -> Result<String, Cause> {
    within("bytes in an id", text.len() as u64, MAX_ENTITY_BYTES).map(|_| text.into())
}

/// Each character that no backslash escapes, with its place.
fn unescaped_places(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, letter)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && letter == '\\';
        !was_escaped && !is_escaped
    })
}

/// A value without its comment after ` !` and its qualifiers in `{name="value"}`.
fn plain(value: &str) -> &str {
    let starts_word = |at: usize| at == 0 || value[..at].ends_with(char::is_whitespace);
    let has_qualifier = |at: usize| {
        let name = |letter: char| letter.is_alphanumeric() || "_-:/.#".contains(letter);
        value[at + 1..].trim_start_matches(name).starts_with('=')
    };
    let ends = |&(at, letter): &(usize, char)| {
        matches!(letter, '!' | '{') && starts_word(at) && (letter == '!' || has_qualifier(at))
    };
    unescaped_places(value).find(ends).map_or(value, |(at, _)| &value[..at]).trim()
}

/// The text between a value's opening quotes, and what follows them.
fn quoted(value: &str) -> Option<(&str, &str)> {
    let rest = value.strip_prefix('"')?;
    let (end, _) = unescaped_places(rest).find(|place| place.1 == '"')?;
    Some((&rest[..end], &rest[end + 1..]))
}

fn unescaped(text: &str) -> String {
    let (mut letters, mut plain) = (text.chars(), String::with_capacity(text.len()));
    while let Some(letter) = letters.next() {
        plain.push(match (letter == '\\').then(|| letters.next()).flatten() {
            Some('n' | 't' | 'W') => ' ',
            escaped => escaped.unwrap_or(letter),
        });
    }
    plain
}
