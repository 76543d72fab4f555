//! Two catalogues of made-up papers and their authors, which overlap in part.

use std::collections::BTreeSet;
use std::io;

use graphmate::linalg::random::rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::Folder;
use crate::words::{ids, mistyped, popular, word};

const PAPERS: usize = 150;
const AUTHORS: usize = 120;
const TOPICS: &str = "adaptive bounds caching colouring cycles dense dynamic flows graphs hashing indexes joins \
                      lattices matching networks online parallel paths planar queries random ranking routing \
                      sampling search sorting sparse streams trees walks";

pub(crate) fn write(folder: &Folder) -> io::Result<()> {
    let random = &mut rng(2024, 3);
    let topics: Vec<&str> = TOPICS.split_whitespace().collect();
    // Surnames repeat, so initials alone do not tell all authors apart.
    let surnames: Vec<String> = (0..AUTHORS / 3).map(|_| word(random)).collect();
    let authors: Vec<(String, &String)> =
        (0..AUTHORS).map(|_| (word(random), &surnames[popular(surnames.len(), random)])).collect();
    let mut paper = || {
        let words: Vec<&str> = topics.sample(random, 4).copied().collect();
        let title = format!("On {} {} for {} {}", words[0], words[1], words[2], words[3]);
        let by: BTreeSet<usize> = (0..random.random_range(1..5)).map(|_| popular(AUTHORS, random)).collect();
        (title, by)
    };
    let papers: Vec<(String, BTreeSet<usize>)> = (0..PAPERS).map(|_| paper()).collect();

    let mut listed = Vec::new();
    for (catalogue, prefix) in [("a", "a"), ("b", "rec")] {
        let names = ids(prefix, 1, PAPERS + AUTHORS, random);
        let (mut links, mut records) = (Vec::new(), vec![None; PAPERS + AUTHORS]);
        for (at, (title, by)) in papers.iter().enumerate() {
            if random.random_bool(0.2) {
                continue;
            }
            let title =
                if catalogue == "a" { title.clone() } else { mistyped(title, 0.4, random).to_uppercase() };
            records[at] = Some((title, "paper"));
            for &author in by {
                let (given, surname) = &authors[author];
                let name = match catalogue {
                    "a" => format!("{given} {surname}"),
                    _ => format!("\"{surname}, {}.\"", &given[..1]),
                };
                records[PAPERS + author] = Some((name, "author"));
                links.push(format!("{},{}", names[at], names[PAPERS + author]));
            }
        }
        let rows = || names.iter().zip(&records).filter_map(|(id, record)| Some((id, record.as_ref()?)));
        let text = rows().map(|(id, record)| format!("{id},{}", record.0)).collect();
        let kinds = rows().map(|(id, record)| format!("{id},{}", record.1)).collect();
        folder.write(&format!("papers-{catalogue}.links.csv"), Some("paper,author"), links)?;
        folder.write(&format!("papers-{catalogue}.names.csv"), Some("id,name"), text)?;
        folder.write(&format!("papers-{catalogue}.kinds.csv"), Some("id,kind"), kinds)?;
        listed
            .push(names.into_iter().zip(records).map(|(id, record)| record.map(|_| id)).collect::<Vec<_>>());
    }
    let in_both = listed[0].iter().zip(&listed[1]).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
    folder.write("papers.truth.tsv", None, in_both.map(|(a, b)| format!("{a}\t{b}")).collect())
}
