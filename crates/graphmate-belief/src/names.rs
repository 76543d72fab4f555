//! Which of the nodes' own names say anything, and how they are compared.

use foldhash::HashMap;
use graphmate_graph::{Names, Side};
use graphmate_linalg::random::hash;
use graphmate_problem::{InputKind, Naming, Problem};

use crate::support::table::{both_sides, per_node};

/// Names with one template are a series if they are this share of a graph's names. Genes have many small families.
const SERIES_SHARE: f32 = 0.05;
/// But it takes at least and at most this many.
const SERIES_LENGTH: [usize; 2] = [5, 1000];
/// The addresses of one program differ only in this many last digits, unlike hashes.
const ADDRESS_DIGITS: usize = 5;

/// The names that count, if any can be compared.
pub(crate) struct TellingNames<'a> {
    names: [&'a Names; 2],
    is_telling: [Vec<bool>; 2],
    /// Whether they are compared as text. Otherwise only equal ones count.
    pub(crate) are_text: bool,
}

impl<'a> TellingNames<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>) -> Option<Self> {
        let [source, target] =
            problem.graphs().map(|graph| graph.names().filter(|_| problem.naming() != Naming::Ignored));
        let names = [source?, target?];
        let is_telling = both_sides(|side| telling(names[side]));
        let mut all = Self { names, is_telling, are_text: problem.naming() == Naming::Text };
        let are_iris = |side| {
            2 * all.iter(side).filter(|name| last_part(name.1).is_some()).count() > all.iter(side).count()
        };
        let has_text = problem.has(InputKind::Text) || problem.has(InputKind::Fields);
        all.are_text |= !has_text && Side::BOTH.into_iter().all(are_iris);
        // As text, one graph's names can be compared with the other's labels.
        let sides = all.is_telling.iter().filter(|is_telling| is_telling.contains(&true)).count();
        let count = match all.are_text {
            true => sides == 2 || sides == 1 && problem.naming() == Naming::Text,
            false => all.iter(Side::Source).any(|name| all.namesake(name.0).is_some()),
        };
        count.then_some(all)
    }

    fn iter(&self, side: Side) -> impl Iterator<Item = (u32, &'a str)> {
        (0..).zip(self.names[side].iter()).filter(move |name| self.is_telling[side][name.0 as usize])
    }

    /// The target with a source node's name.
    pub(crate) fn namesake(&self, source: u32) -> Option<u32> {
        let name =
            self.is_telling[Side::Source][source as usize].then(|| self.names[Side::Source].get(source))?;
        self.names[Side::Target].find(name).filter(|&target| self.is_telling[Side::Target][target as usize])
    }

    /// A node's name as text. Of an IRI, that is the last part, with spaces before its inner capitals.
    pub(crate) fn text(&self, side: Side, node: u32) -> Option<String> {
        let name = self.is_telling[side][node as usize].then(|| self.names[side].get(node))?;
        let Some(part) = last_part(name) else { return Some(name.into()) };
        let mut text = String::new();
        for letter in part.chars() {
            text.extend((letter.is_uppercase() && text.ends_with(char::is_lowercase)).then_some(' '));
            text.push(letter);
        }
        Some(text)
    }
}

/// The last part of a name that is an IRI.
fn last_part(name: &str) -> Option<&str> {
    let separators = if name.starts_with("urn:") {
        &['/', '#', ':'][..]
    } else {
        name.contains("://").then_some(&['/', '#'])?
    };
    name.trim_end_matches('>').rsplit(separators).find(|part| !part.is_empty())
}

/// Whether each name is neither one of a series nor a blank node's label. Test data is often left unshuffled, and
/// two exports often number their rows alike.
fn telling(names: &Names) -> Vec<bool> {
    let (templates, mut counts) =
        (per_node(names.len(), |node| template(names.get(node as u32))), HashMap::<u64, usize>::default());
    templates.iter().flatten().for_each(|&template| *counts.entry(template).or_default() += 1);
    let series = ((SERIES_SHARE * names.len() as f32) as usize)
        .clamp(SERIES_LENGTH[0], SERIES_LENGTH[1])
        .min(names.len());
    per_node(names.len(), |node| {
        !names.get(node as u32).starts_with("_:")
            && templates[node].is_none_or(|template| counts[&template] < series)
    })
}

/// A hash of a name without its numbers, if it has any.
fn template(name: &str) -> Option<u64> {
    let (mut state, mut has_number) = (0, false);
    for word in name.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() == b.is_ascii_alphanumeric()) {
        let word = word.strip_prefix(b"0x").unwrap_or(word);
        let is_address = word.len() > ADDRESS_DIGITS
            && word.iter().all(u8::is_ascii_hexdigit)
            && word.iter().any(u8::is_ascii_alphabetic);
        has_number |= word.iter().any(u8::is_ascii_digit);
        let kept = if is_address { &word[..word.len() - ADDRESS_DIGITS] } else { word };
        for run in kept.chunk_by(|a, b| !is_address && a.is_ascii_digit() && b.is_ascii_digit()) {
            state = hash(state, if run[0].is_ascii_digit() && !is_address { b'0' } else { run[0] }.into());
        }
    }
    has_number.then_some(state)
}

#[cfg(test)]
mod tests {
    use graphmate_graph::generate;

    use super::*;

    fn names(count: u32, name: impl Fn(u32) -> String) -> Names {
        Vec::from_iter((0..count).map(name)).iter().map(String::as_str).collect()
    }

    fn count_telling(name: fn(u32) -> String) -> usize {
        telling(&names(300, name)).into_iter().filter(|&is_telling| is_telling).count()
    }

    #[test]
    fn series_and_blank_nodes_say_nothing() {
        let series: [fn(u32) -> String; 8] = [
            |node| node.to_string(),
            |node| format!("user_{node:04}@example.org"),
            |node| format!("{node}.0"),
            |node| format!("{}{}", ["user", "item", "shop"][node as usize % 3], node / 3),
            |node| format!("order-{}-line-{}", node / 3, node % 3),
            |node| format!("sub_{:X}", 0x401000 + 48 * node),
            |node| format!("0x{:08x}", 0x401000 + 48 * node),
            |node| format!("_:{:x}", hash(0, node.into())),
        ];
        series.into_iter().for_each(|name| assert_eq!(count_telling(name), 0, "{}", name(7)));
    }

    #[test]
    fn hashes_small_families_and_names_among_a_series_count() {
        assert!(count_telling(|node| format!("{:010x}", hash(0, node.into()) >> 24)) > 295);
        assert_eq!(count_telling(|node| format!("G{}{}", "N".repeat(node as usize / 8), node % 8)), 300);
        assert_eq!(
            count_telling(|node| if node < 9 { "a".repeat(node as usize + 1) } else { format!("u{node}") }),
            9
        );
    }

    #[test]
    fn names_inside_iris_are_text() {
        let graph = |space: &str| {
            let name = |node: u32| format!("{space}{}", ["HeartValve", "left_lung"][node as usize]);
            generate::path(2).unwrap().with_names(names(2, name)).unwrap()
        };
        let problem = Problem::new(graph("http://a.example/o#"), graph("urn:b:")).with_naming(Naming::Equal);
        let names = TellingNames::new(&problem).unwrap();
        assert!(names.are_text);
        assert_eq!(
            [names.text(Side::Source, 0), names.text(Side::Target, 1)].map(Option::unwrap),
            ["Heart Valve", "left_lung"]
        );
        let problem = Problem::new(graph(""), graph("")).with_naming(Naming::Equal);
        assert!(!TellingNames::new(&problem).unwrap().are_text);
    }
}
