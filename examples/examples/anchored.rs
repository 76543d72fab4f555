//! Aligns two graphs from a few known pairs with five methods, without and with features.

use graphmate::align::AlignError;
use graphmate::align::anchored::{Bright, Final, IsoRank, NextAlign, Parrot};
use graphmate::io::Reader;
use graphmate::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = Reader::default().folder(concat!(env!("CARGO_MANIFEST_DIR"), "/data"))?;
    let [source, target] = &data.graphs;
    let [source_features, target_features] = data.features.as_ref().ok_or("the features are missing")?;
    let truth = Truth::from(data.truth.ok_or("the truth is missing")?).without_anchors(&data.anchors);

    let plain = Problem::new(source, target).with_anchors(&data.anchors)?;
    let described = plain.clone().with_features(source_features, target_features)?;

    let methods: [&dyn Aligner; 5] = [
        &IsoRank::default(),
        &Final::default(),
        &Bright::default(),
        &NextAlign::default(),
        &Parrot::default(),
    ];
    println!("Hits@1 from {} anchors", data.anchors.len());
    for method in methods {
        let hits = |problem| method.align(problem).map(|alignment| truth.ranking(&alignment).hits_at(1));
        print!("{:<10} {:.3}", method.name(), hits(&plain)?);
        if method.inputs().features {
            print!(", with features {:.3}", hits(&described)?);
        }
        println!();
    }

    // A job that would not fit is refused before it starts.
    let frugal = Parrot { memory_limit: Some(500_000), ..Parrot::default() };
    if let Err(AlignError::TooLarge { estimate, limit, .. }) = frugal.align(&plain) {
        println!("parrot would need {estimate} bytes, and was allowed {limit}");
    }
    Ok(())
}
