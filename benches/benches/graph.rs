//! Generators, noise and metrics on a power-law graph of a million nodes.

use criterion::{Criterion, criterion_group, criterion_main};
use graphmate::graph::Rows;
use graphmate::prelude::*;

const NODES: usize = 1_000_000;

fn million_nodes(criterion: &mut Criterion) {
    let graph = generate::power_law(NODES, 1).unwrap();
    let noise = Noise { remove_edges: 0.1, add_edges: 0.1, ..Noise::default() };
    let copy = noise.apply(&graph).unwrap();
    let candidates = Rows::build(NODES, |source, row| {
        row.extend((0..10).map(|rank| (copy.truth[(source + rank) % NODES].1, 1.0 / (1 + rank) as f32)));
    });
    let matches = copy.truth.iter().map(|&(source, target)| Match { source, target, score: 1.0 });
    let alignment = Alignment::from_matching(candidates, NODES, matches).unwrap();
    let truth = Truth::new(copy.truth);

    let mut group = criterion.benchmark_group("million-nodes");
    group.sample_size(10);
    group.bench_function("power-law", |run| run.iter(|| generate::power_law(NODES, 1)));
    group.bench_function("noise", |run| run.iter(|| noise.apply(&graph)));
    group.bench_function("ranking", |run| run.iter(|| truth.ranking(&alignment)));
    group.bench_function("matching", |run| run.iter(|| truth.matching(&alignment)));
    group.bench_function("structure", |run| {
        run.iter(|| StructureScores::new(&alignment, &graph, &copy.graph))
    });
    group.finish();
}

criterion_group!(benches, million_nodes);
criterion_main!(benches);
