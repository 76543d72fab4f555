//! SSSOM: a table of mappings between prefixed ids, under comments that say what the prefixes stand for.

use std::collections::HashMap;

use graphmate_graph::Side;

use super::{Links, iri, says_same};
use crate::error::Result;
use crate::examine::{Purpose, examine};
use crate::limits::{MAX_ENTITY_BYTES, within};
use crate::source::{Source, Text, stem};
use crate::{ReadOptions, Role};

/// The prefixes that a file need not declare.
pub(super) const BUILT_IN: [(&str, &str); 6] = [
    ("owl", "http://www.w3.org/2002/07/owl#"),
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("semapv", "https://w3id.org/semapv/vocab/"),
    ("skos", "http://www.w3.org/2004/02/skos/core#"),
    ("sssom", "https://w3id.org/sssom/"),
];

pub(super) fn is_at_start(source: &Source) -> bool {
    let start = source.ascii_start();
    let is_header =
        |line: &str| ["subject_id", "predicate_id", "object_id"].iter().all(|it| line.contains(it));
    stem(&source.origin.name).ends_with(".sssom")
        || start.lines().any(|line| comment(line).is_some_and(|it| it.trim() == "curie_map:"))
        || start.lines().find(|line| comment(line).is_none()).is_some_and(is_header)
}

/// The text of a comment, without what a spreadsheet puts around it.
fn comment(line: &str) -> Option<&str> {
    Some(line.trim_start_matches('"').strip_prefix('#')?.trim_end_matches(['\t', ',', '"', '\r', '\n', ' ']))
}

pub(super) fn read(source: Source, options: &ReadOptions) -> Result<Links> {
    let mut links = Links::new(source.path(), "SSSOM");
    let mut text = source.into_text(options)?;
    let prefixes = prefixes(&mut text)?;
    let (mut table, plan) =
        examine(text, Purpose::Named(["subject_id", "object_id", "predicate_id"]), options)?;
    let (ends, predicate) = (plan.ends(), plan.the(Role::Value));
    let (modifier, confidence) = (table.named(&["predicatemodifier"]), table.named(&["confidence"]));
    let expanded =
        |id: &str| match id.split_once(':').and_then(|(prefix, rest)| Some((prefixes.get(prefix)?, rest))) {
            Some((namespace, rest)) => format!("{namespace}{rest}"),
            None => iri::of_name(id, Side::Source),
        };
    while table.advance()? {
        let ids = table.ends(ends)?;
        let is_denied = modifier.is_some_and(|column| table.cell(column).eq_ignore_ascii_case("not"));
        let is_same = match says_same(&expanded(table.cell(predicate))) {
            _ if ids.contains(&"sssom:NoTermFound") => None,
            Some(true) if is_denied => Some(false),
            said => said.filter(|_| !is_denied),
        };
        let confidence = confidence.filter(|&column| !table.cell(column).is_empty());
        let confidence = confidence.map_or(Ok(1.0), |column| table.finite(column, "confidence"))?;
        links.add(ids.map(&expanded).each_ref().map(String::as_str), is_same, confidence);
    }
    Ok(links)
}

/// Moves past the comments, and gives the prefixes of their `curie_map`.
fn prefixes(text: &mut Text) -> Result<HashMap<String, String>> {
    let mut prefixes = HashMap::from(BUILT_IN.map(|(prefix, iri)| (prefix.to_owned(), iri.to_owned())));
    let mut map_indent = None;
    while (!text.rest().is_empty() || text.extend()?) && comment(text.rest()).is_some() {
        let line = text.skip_line();
        let line = comment(&text.block[line]).unwrap_or_default();
        let indent = line.len() - line.trim_start().len();
        let Some((key, value)) = line.split_once(':') else { continue };
        let [key, value] = [key, value].map(|part| part.trim().trim_matches(['"', '\'']));
        if map_indent.is_some_and(|outer| indent > outer) {
            within("bytes in a prefix", value.len() as u64, MAX_ENTITY_BYTES)
                .map_err(|cause| cause.at(text.path(), text.line - 1))?;
            prefixes.insert(key.into(), value.replace("''", "'"));
        } else {
            map_indent = (key == "curie_map").then_some(indent);
        }
    }
    Ok(prefixes)
}
