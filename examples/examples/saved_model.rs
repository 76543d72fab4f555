//! Trains FAROS on a small pair, saves the model, and aligns a larger pair without training again.

use graphmate::align::trained::{Faros, TrainedAligner};
use graphmate::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let noise = Noise { remove_edges: 0.01, ..Noise::default() };
    let small = generate::power_law(300, 1)?;
    let model = Faros::default().train(&Problem::new(&small, &noise.apply(&small)?.graph))?;

    let path = std::env::temp_dir().join(format!("faros-{}.safetensors", std::process::id()));
    model.save(&path)?;
    let loaded = TrainedAligner::load(&path)?;
    std::fs::remove_file(&path)?;

    let large = generate::power_law(2000, 2)?;
    let copy = noise.apply(&large)?;
    let alignment = loaded.align(&Problem::new(&large, &copy.graph))?;
    println!("Hits@1 on the unseen pair: {:.3}", Truth::new(copy.truth).ranking(&alignment).hits_at(1));
    Ok(())
}
