//! Links visitors' forms to a register of members, and then looks a new form up with what was learned.

use std::path::Path;

use graphmate::align::{Learned, Register};
use graphmate::graph::{Field, Fields};
use graphmate::io::{ProblemFiles, Reader};
use graphmate::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = Path::new(graphmate_examples::DATA);
    let (problem, _) = Reader::default()
        .problem(&ProblemFiles::of_tables(data.join("forms.csv"), data.join("members.csv")))?;
    let [forms, members] = problem.fields().ok_or("the tables have no columns")?;

    let mut learned = Learned::default();
    let links = Belief::default().align_from(&problem, &mut learned)?;
    for compared in &links.findings().columns {
        let [source, target] = compared.columns.each_ref().map(|names| names.join(" + "));
        println!("{source} is compared with {target} as a {}", compared.kind);
    }
    let sure: Vec<Match> = links.matches().filter(|link| link.score > 0.9).collect();
    println!("{} of {} forms are surely a member's, such as:", sure.len(), forms.node_count());
    for link in sure.iter().take(3) {
        println!("  {} = {}", forms.joined(link.source), members.joined(link.target));
    }

    let register = Register::new(members, learned.columns().ok_or("nothing was learned")?)?;
    let cell = |name: &str| members.get(name).map_or(String::new(), |column| column.joined(0));
    let cells = [
        ("name", cell("family_name") + ", " + &cell("given_name")),
        ("dob", cell("birth_date")),
        ("street", String::new()),
    ];
    let columns = cells.into_iter().map(|(name, cell)| Field::text(name, 1, [(0, cell)]));
    let form = Fields::new(1, columns.collect::<Result<_, _>>()?)?;
    let link = register.look_up(&form, 1)?.match_of(0).ok_or("the member was not found")?;
    println!("A new form, {}, is {} ({:.2})", form.joined(0), members.joined(link.target), link.score);
    Ok(())
}
