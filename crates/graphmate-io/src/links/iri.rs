//! Between the names of nodes and IRIs.

use graphmate_graph::Side;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// `GO:0005575` stands for this, followed by `GO_0005575`.
pub(crate) const OBO: &str = "http://purl.obolibrary.org/obo/";
/// Where names go that are no IRIs, for each side.
const OWN: [&str; 2] = ["urn:graphmate:source:", "urn:graphmate:target:"];

const NOT_IN_AN_ID: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
const NOT_IN_AN_IRI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'<')
    .add(b'>')
    .add(b'"')
    .add(b'{')
    .add(b'}')
    .add(b'|')
    .add(b'^')
    .add(b'`')
    .add(b'\\');

/// A node's IRI.
pub(super) fn of_name(name: &str, side: Side) -> String {
    let is_word = |word: &str, signs: &str| {
        !word.is_empty()
            && word.chars().all(|letter| letter.is_ascii_alphanumeric() || signs.contains(letter))
    };
    let parts = name.split_once(':').filter(|_| name.starts_with(|first: char| first.is_ascii_alphabetic()));
    match parts {
        // The prefixes of OBO have capitals, and the schemes of IRIs have none.
        Some((prefix, id)) if is_word(prefix, "_") && is_word(id, "_-.") && has_capitals(prefix) => {
            format!("{OBO}{prefix}_{id}")
        }
        Some((scheme, rest)) if is_word(scheme, "+-.") && (rest.starts_with("//") || !rest.contains(' ')) => {
            let mut iri = String::with_capacity(name.len());
            for piece in name.split_inclusive(|_| true) {
                match piece.is_ascii() {
                    true => iri.extend(utf8_percent_encode(piece, NOT_IN_AN_IRI)),
                    false => iri.push_str(piece),
                }
            }
            iri
        }
        _ => format!("{}{}", OWN[side], utf8_percent_encode(name, NOT_IN_AN_ID)),
    }
}

fn has_capitals(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// The names that a node with this IRI may have.
pub(super) fn names_of(iri: &str) -> Vec<String> {
    let mut names = vec![iri.to_owned()];
    // Both the prefix and the id may hold a `_`.
    if let Some(rest) = obo_parts(iri).and(iri.strip_prefix(OBO)) {
        names.extend(
            rest.rmatch_indices('_').take(4).map(|(at, _)| format!("{}:{}", &rest[..at], &rest[at + 1..])),
        );
    }
    if iri.contains('%') || OWN.iter().any(|own| iri.starts_with(own)) {
        names.push(decoded(OWN.iter().find_map(|own| iri.strip_prefix(own)).unwrap_or(iri)));
    }
    names
}

/// The name to show where there is no graph to ask.
pub(super) fn plain_name(iri: &str) -> String {
    OWN.iter().find_map(|own| iri.strip_prefix(own)).map_or_else(|| iri.into(), decoded)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn obo_parts(iri: &str) -> Option<(&str, &str)> {
    iri.strip_prefix(OBO).filter(|rest| !rest.contains(['/', '#']))?.rsplit_once('_')
}

/// An IRI's namespace, a word for that, and the rest.
pub(super) fn split(iri: &str) -> (&str, &str, &str) {
    if let Some((prefix, id)) = obo_parts(iri) {
        return (&iri[..iri.len() - id.len()], prefix, id);
    }
    let end = iri.trim_end_matches(['/', '#', ':']).rfind(['/', '#', ':']).map_or(0, |at| at + 1);
    let (namespace, rest) = iri.split_at(end);
    let words = namespace.rsplit(|letter: char| !letter.is_ascii_alphanumeric());
    let mut words = words.filter(|word| word.starts_with(|first: char| first.is_ascii_alphabetic()));
    let is_telling =
        |word: &&str| !["owl", "rdf", "ttl", "org", "com", "net", "resource", "entity"].contains(word);
    (namespace, words.find(is_telling).unwrap_or("ns"), rest)
}
