//! A club's made-up members, who live in families, and the forms that visitors filled in.

use std::io;

use graphmate::linalg::random::rng;
use rand::RngExt;

use crate::Folder;
use crate::words::{ids, mistyped, popular, word};

const PEOPLE: usize = 400;

pub(crate) fn write(folder: &Folder) -> io::Result<()> {
    let random = &mut rng(2024, 4);
    let [given, family, streets] =
        [60, 150, 25].map(|count| (0..count).map(|_| word(random)).collect::<Vec<_>>());
    let (member_ids, form_ids) = (ids("m", 1, PEOPLE, random), ids("f", 1, PEOPLE, random));
    let (mut members, mut forms, mut truth) = (Vec::new(), Vec::new(), Vec::new());
    let (mut surname, mut address) = (&family[0], String::new());
    for (member, form) in member_ids.iter().zip(&form_ids) {
        if address.is_empty() || random.random_bool(0.45) {
            surname = &family[popular(family.len(), random)];
            address =
                format!("{} {} Street", random.random_range(1..60), streets[popular(streets.len(), random)]);
        }
        let name = &given[popular(given.len(), random)];
        let [year, month, day] = [1940..2015, 1..13, 1..29].map(|range| random.random_range(range));
        let (is_member, is_visitor) = (random.random_bool(0.75), random.random_bool(0.5));
        if is_member {
            members.push(format!("{member},{name},{surname},{year}-{month:02}-{day:02},{address}"));
        }
        if is_visitor {
            let written = mistyped(&format!("{name} {surname}"), 0.2, random).to_uppercase();
            let born =
                if random.random_bool(0.1) { "unknown".into() } else { format!("{day}/{month}/{year}") };
            let street =
                if random.random_bool(0.1) { String::new() } else { address.replace("Street", "St.") };
            forms.push(format!("{form},{written},{born},{street}"));
            truth.extend(is_member.then(|| format!("{form}\t{member}")));
        }
    }
    folder.write("members.csv", Some("id,given_name,family_name,birth_date,address"), members)?;
    folder.write("forms.csv", Some("id,name,dob,street"), forms)?;
    folder.write("forms.truth.tsv", None, truth)
}
