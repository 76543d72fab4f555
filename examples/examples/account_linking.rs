//! Links the accounts of two social networks, from friendships, profiles and a few known pairs.

use std::path::Path;

use graphmate::io::{ProblemFiles, Reader};
use graphmate::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = Path::new(graphmate_examples::DATA);
    let mut files = ProblemFiles::new(data.join("source.edges"), data.join("target.edges"));
    files.graphs[0].features = Some(data.join("source.features.csv"));
    files.graphs[1].features = Some(data.join("target.features.csv"));
    files.anchors = Some(data.join("anchors.tsv"));
    files.truth = Some(data.join("truth.tsv"));
    let (problem, truth) = Reader::default().problem(&files)?;
    let [source, target] = problem.graphs();

    let alignment = Belief::default().align(&problem)?;

    let mut links: Vec<Match> = alignment.matches().collect();
    links.sort_by(|a, b| a.score.total_cmp(&b.score));
    println!("Linked {} accounts. The least certain links, for someone to check:", links.len());
    for link in links.iter().take(5) {
        println!("  {:16} {:16} {:.2}", source.name(link.source), target.name(link.target), link.score);
    }

    let truth = truth.ok_or("the truth is missing")?.without_anchors(problem.anchors());
    let confident = truth.reliability(&alignment).at_least(0.9);
    println!("Recall beyond the anchors: {:.3}", truth.matching(&alignment).recall);
    println!("Of {} links with a confidence of 0.9 or more, {} are right.", confident.count, confident.right);
    Ok(())
}
