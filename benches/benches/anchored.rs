//! The five aligners that need anchors, on a power-law graph of 2,000 nodes and a noisy copy.

use criterion::{Criterion, criterion_group, criterion_main};
use graphmate::align::anchored::{Bright, Final, IsoRank, NextAlign, Parrot};
use graphmate::prelude::*;
use graphmate_benches::Pair;

fn anchored(criterion: &mut Criterion) {
    let noise = Noise { remove_edges: 0.1, ..Noise::default() };
    let pair = Pair::noisy("power-law", generate::power_law(2000, 1).unwrap(), noise).unwrap();
    let methods: [&dyn Aligner; 5] = [
        &IsoRank::default(),
        &Final::default(),
        &Bright::default(),
        &NextAlign::default(),
        &Parrot::default(),
    ];

    let mut group = criterion.benchmark_group("anchored");
    group.sample_size(10);
    for method in methods {
        let (problem, _) = pair.problem(method.inputs());
        group.bench_function(method.name(), |run| run.iter(|| method.align(&problem).unwrap()));
    }
    group.finish();
}

criterion_group!(benches, anchored);
criterion_main!(benches);
