//! Links two catalogues of papers and authors by their text and by who wrote what, and says why.

use std::path::Path;

use graphmate::io::{GraphFiles, ProblemFiles, Reader};
use graphmate::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = Path::new(graphmate_examples::DATA);
    let graphs = ["a", "b"].map(|catalogue| {
        let [links, names, kinds] =
            ["links", "names", "kinds"].map(|table| data.join(format!("papers-{catalogue}.{table}.csv")));
        GraphFiles { text: Some(names), kinds: Some(kinds), ..GraphFiles::new(links) }
    });
    let files = ProblemFiles { graphs, truth: Some(data.join("papers.truth.tsv")), ..Default::default() };
    let (problem, truth) = Reader::default().problem(&files)?;

    let assessment = Assessment::run(&Belief::default(), problem, &Silent)?;
    let assessment = assessment.with_min_score(0.5).with_truth(truth.map(Truth::complete));
    print!("{}", assessment.summary().to_words(&[]));

    let mut links: Vec<Match> = assessment.alignment().matches().collect();
    links.sort_by(|a, b| a.score.total_cmp(&b.score));
    let [source, target] = assessment.problem().text().ok_or("the text is missing")?;
    println!("The least certain links, for someone to check:");
    for link in links.iter().take(3) {
        let why = assessment.explain(link.source, link.target);
        println!("  {:.2}  {} = {}", link.score, source.joined(link.source), target.joined(link.target));
        println!("        conserved edges: {}, evidence: {:.1?}", why.conserved, why.evidence);
    }
    println!("{} records have no link.", assessment.unmatched().count());
    Ok(())
}
