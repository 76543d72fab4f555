//! Two made-up brains whose halves all follow one wiring plan, roughly.

use std::collections::BTreeMap;
use std::io;

use graphmate::linalg::random::rng;
use rand::RngExt;

use crate::Folder;
use crate::words::{ids, popular};

/// Each is one neuron on the left, and one on the right.
const CELL_TYPES: usize = 60;
const CONNECTIONS: usize = 360;

pub(crate) fn write(folder: &Folder) -> io::Result<()> {
    let random = &mut rng(2024, 2);
    let mut plan = BTreeMap::new();
    while plan.len() < CONNECTIONS {
        let (pre, post) = (random.random_range(0..CELL_TYPES), popular(CELL_TYPES, random));
        let kind = if random.random_bool(0.8) { "chemical" } else { "electrical" };
        let crosses = random.random_bool(0.25);
        if pre != post {
            plan.insert((pre, post, crosses), (kind, 2.0 + popular(20, random) as f64));
        }
    }
    let neurons = [ids("", 1000, 2 * CELL_TYPES, random), ids("", 5000, 2 * CELL_TYPES, random)];
    for (animal, size) in [(0, 1.0), (1, 1.6)] {
        let name = |cell: usize, side: usize| &neurons[animal][side * CELL_TYPES + cell];
        let mut rows = Vec::new();
        for (&(pre, post, crosses), &(kind, strength)) in &plan {
            for side in 0..2 {
                let synapses = (strength * size * random.random_range(0.7..1.3)).round();
                if random.random_bool(0.85) {
                    let (pre, post) = (name(pre, side), name(post, side ^ usize::from(crosses)));
                    rows.push(format!("{pre},{post},{kind},{synapses}"));
                }
            }
        }
        let sides = neurons[animal].iter().enumerate();
        let sides = sides.map(|(at, neuron)| format!("{neuron},{}", ["left", "right"][at / CELL_TYPES]));
        folder.write(&format!("brain-{}.csv", animal + 1), Some("pre,post,type,synapses"), rows)?;
        folder.write(&format!("brain-{}.sides.csv", animal + 1), Some("id,side"), sides.collect())?;
    }
    let [first, second] = &neurons;
    let mirrored = first.iter().cycle().skip(CELL_TYPES);
    let pair = |(a, b)| format!("{a}\t{b}");
    folder.write("brains.truth.tsv", None, first.iter().zip(second).map(pair).collect())?;
    folder.write("brain-1.halves.tsv", None, first.iter().zip(mirrored).map(pair).collect())
}
