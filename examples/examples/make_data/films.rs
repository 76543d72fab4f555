//! Two knowledge graphs of the same made-up films, in other words and formats.

use std::collections::BTreeSet;
use std::io;

use graphmate::linalg::random::rng;
use rand::RngExt;

use crate::Folder;
use crate::words::{ids, mistyped, popular, two_words, word};

const FILMS: usize = 90;
const PEOPLE: usize = 120;
const TOWNS: usize = 15;
const THINGS: usize = FILMS + PEOPLE + TOWNS;

/// Each relation's name in the two graphs, and whether the second states it the other way round.
const RELATIONS: [([&str; 2], bool); 4] = [
    (["director", "directed"], true),
    (["starring", "cast member"], false),
    (["setIn", "narrative location"], false),
    (["birthPlace", "place of birth"], false),
];

pub(crate) fn write(folder: &Folder) -> io::Result<()> {
    let random = &mut rng(2024, 1);
    let mut facts = BTreeSet::new();
    for film in 0..FILMS {
        facts.insert((film, 0, FILMS + popular(PEOPLE / 4, random)));
        facts.insert((film, 2, FILMS + PEOPLE + popular(TOWNS, random)));
        facts.extend((0..4).map(|_| (film, 1, FILMS + PEOPLE - 1 - popular(PEOPLE, random))));
    }
    facts.extend((FILMS..FILMS + PEOPLE).map(|person| (person, 3, FILMS + PEOPLE + popular(TOWNS, random))));
    let names = [ids("e", 1, THINGS, random), ids("Q", 500, THINGS, random)];

    let (mut turtle, mut triples, mut present) = (Vec::new(), Vec::new(), [[false; THINGS]; 2]);
    for (head, relation, tail) in facts {
        let ([first, second], is_reversed) = RELATIONS[relation];
        if random.random_bool(0.85) {
            turtle.push(format!(":{} :{first} :{} .", names[0][head], names[0][tail]));
            (present[0][head], present[0][tail]) = (true, true);
        }
        if random.random_bool(0.85) {
            let (from, to) = if is_reversed { (tail, head) } else { (head, tail) };
            triples.push(format!("{}\t{second}\t{}", names[1][from], names[1][to]));
            (present[1][head], present[1][tail]) = (true, true);
        }
    }
    let (mut labels, mut truth) = (Vec::new(), Vec::new());
    for thing in (0..THINGS).filter(|&thing| present[0][thing] && present[1][thing]) {
        let label = if thing < FILMS + PEOPLE { two_words(random) } else { word(random) };
        turtle.push(format!(":{} rdfs:label \"{label}\" .", names[0][thing]));
        // Only half of the second graph's things have a label.
        if random.random_bool(0.5) {
            labels.push(format!("{}\t{}", names[1][thing], mistyped(&label, 0.3, random)));
        }
        truth.push(format!("http://example.org/{}\t{}", names[0][thing], names[1][thing]));
    }
    let prefixes =
        "@prefix : <http://example.org/> .\n@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .";
    folder.write("films-a.ttl", Some(prefixes), turtle)?;
    folder.write("films-b.tsv", Some("head\trelation\ttail"), triples)?;
    folder.write("films-b.labels.tsv", Some("id\tlabel"), labels)?;
    folder.write("films.truth.tsv", None, truth)
}
