//! Merges two knowledge graphs that name their things and their relations differently.

use std::path::Path;

use graphmate::io::{Output, ProblemFiles, Reader};
use graphmate::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = Path::new(graphmate_examples::DATA);
    let mut files = ProblemFiles::new(data.join("films-a.ttl"), data.join("films-b.tsv"));
    // The Turtle file brings its own labels.
    files.graphs[Side::Target].text = Some(data.join("films-b.labels.tsv"));
    files.truth = Some(data.join("films.truth.tsv"));
    let (problem, truth) = Reader::default().problem(&files)?;

    let assessment = Assessment::run(&Belief::default(), problem, &Silent)?.with_truth(truth);
    print!("{}", assessment.summary().to_words(&[]));
    assessment.relations().write(&Output::stdout())?;

    let [source, target] = assessment.problem().graphs();
    println!("The first of the confident matches, as statements:");
    for found in assessment.alignment().matches().filter(|found| found.score > 0.9).take(3) {
        println!("<{}> owl:sameAs b:{} .", source.name(found.source), target.name(found.target));
    }
    Ok(())
}
