//! Follows the people of a network through four years, each of which lacks some of them and some of their links.

use graphmate::graph::{Groups, Member};
use graphmate::many::merged_graph;
use graphmate::metrics::GroupTruth;
use graphmate::prelude::*;
use graphmate::summary::summarize_many;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let everyone = generate::power_law(1000, 1)?;
    let year =
        |seed| Noise { remove_nodes: 0.1, remove_edges: 0.15, seed, ..Noise::default() }.apply(&everyone);
    let years = (1..=4).map(year).collect::<Result<Vec<_>, _>>()?;
    let problem = ManyProblem::new(years.iter().map(|year| &year.graph))?;
    let found = Many::default().align(&problem)?;

    let mut people = vec![Vec::new(); everyone.node_count()];
    for (graph, year) in (0..).zip(&years) {
        year.truth
            .iter()
            .for_each(|&(person, node)| people[person as usize].push(Member::known(graph, node)));
    }
    let truth = GroupTruth::new(Groups::new(&problem.sizes(), people)?).complete();
    print!("{}", summarize_many(&found, &[], Some(&truth)).to_words(&[]));

    let sure = found.groups.with_min_score(0.9);
    let newcomers = sure.iter().filter(|members| members.len() > 1 && members[0].graph > 0).count();
    let merged = merged_graph(&sure, &problem.graphs())?;
    let lasting = merged.weighted_edges().filter(|edge| edge.2 == 4.0).count();
    println!(
        "{newcomers} people were followed who are missing from the first year. {lasting} links are in every year."
    );
    Ok(())
}
