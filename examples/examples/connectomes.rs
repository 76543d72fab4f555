//! Pairs the left and the right neurons of a brain, by aligning it with itself with the sides swapped.

use std::path::Path;

use graphmate::graph::Kinds;
use graphmate::io::{GraphFiles, ReadOptions, Reader};
use graphmate::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = Path::new(graphmate_examples::DATA);
    let reader = Reader::new(ReadOptions { directed: Some(true), ..Default::default() });
    let kinds = Some(data.join("brain-1.sides.csv"));
    let (brain, attributes) =
        reader.graphs(&[GraphFiles { kinds, ..GraphFiles::new(data.join("brain-1.csv")) }])?.remove(0);

    let sides = attributes.kinds.ok_or("the sides are missing")?;
    let is_left = |neuron: u32| sides.name(neuron) == Some("left");
    let swapped = brain.nodes().map(|neuron| (neuron, if is_left(neuron) { "right" } else { "left" }));
    let problem =
        Problem::new(&brain, &brain).with_kinds(&*sides, Kinds::new(brain.node_count(), swapped)?)?;
    let alignment = Belief::default().align(&problem)?;

    // Each pair is found from both of its ends.
    let pairs: Vec<Match> = alignment.matches().filter(|found| is_left(found.source)).collect();
    println!("Paired {} left neurons. The first:", pairs.len());
    for pair in pairs.iter().take(5) {
        println!("  {} and {} ({:.2})", brain.name(pair.source), brain.name(pair.target), pair.score);
    }
    let truth = Truth::from(reader.truth(data.join("brain-1.halves.tsv"), &brain, &brain)?);
    println!("Share of the true pairs found: {:.3}", truth.matching(&alignment).recall);
    Ok(())
}
