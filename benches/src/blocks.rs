//! Weighted block models: two observations of the same people, who mostly meet within their own group.

use graphmate::graph::{Edge, EdgeSchema};
use graphmate::prelude::*;
use graphmate_linalg::random::{Rng, rng};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::{Poisson, StandardNormal};

use crate::Result;

/// The weight of an edge is a count, whose rate depends on the two nodes' blocks, on each node, on the pair,
/// and on the observation.
#[derive(Debug, Clone, Copy)]
pub struct Blocks {
    /// What a table calls it.
    pub name: &'static str,
    nodes: u32,
    block: u32,
    /// The median rate within a block, and between two.
    rates: [f64; 2],
    /// The spread of the log of a rate that is the pair's own, and that is the observation's.
    spreads: [f64; 2],
    directed: bool,
    /// The share of the nodes that each observation misses.
    missed: f64,
}

const CLASSES: Blocks = Blocks {
    name: "classes",
    nodes: 240,
    block: 24,
    rates: [4.0, 0.05],
    spreads: [1.0, 0.9],
    directed: false,
    missed: 0.0,
};

type Draw = ([Graph; 2], Vec<(u32, u32)>);

impl Blocks {
    /// Many noisy blocks, whose nodes fit each other's places well.
    pub const LARGE: Self =
        Blocks { name: "large", nodes: 1000, block: 40, rates: [3.0, 0.01], spreads: [1.0, 1.0], ..CLASSES };

    /// A few that differ in size, density and noise.
    pub const MODELS: &[Self] = &[
        CLASSES,
        Blocks { name: "classes, a tenth missed", missed: 0.1, spreads: [1.0, 0.7], ..CLASSES },
        Blocks { name: "directed", directed: true, spreads: [0.8, 1.0], ..CLASSES },
        Blocks {
            name: "complete",
            nodes: 150,
            block: 50,
            rates: [60.0, 20.0],
            spreads: [0.6, 0.7],
            ..CLASSES
        },
        Blocks { name: "thin", nodes: 400, block: 40, rates: [0.4, 0.004], spreads: [1.3, 0.7], ..CLASSES },
        Self::LARGE,
    ];

    /// One of no name, whose parameters are drawn by `between(least, most)`.
    pub fn random(between: impl Fn(f64, f64) -> f64) -> Self {
        let (nodes, inner) = (between(100.0, 900.0), between(0.5, 20.0));
        Self {
            name: "",
            nodes: nodes as u32,
            block: between(15.0, 50.0) as u32,
            rates: [inner, inner * between(1.0, 6.0) / nodes],
            spreads: [between(0.6, 1.3), between(0.6, 1.2)],
            directed: between(1.0, 16.0) < 2.0,
            missed: between(0.002, 0.2),
        }
    }

    /// Two observations, and the true pairs in a random order.
    pub fn draw(&self, seed: u64) -> Result<Draw> {
        let mut random = rng(seed, self.nodes.into());
        let factor = |random: &mut Rng, spread: f64| (spread * random.sample::<f64, _>(StandardNormal)).exp();
        let activities: Vec<f64> = (0..self.nodes).map(|_| factor(&mut random, 0.3)).collect();
        let seen = (f64::from(self.nodes) * (1.0 - self.missed)) as u32;
        let numbers = [(); 2].map(|()| {
            let mut numbers: Vec<u32> = (0..self.nodes).collect();
            numbers.shuffle(&mut random);
            numbers
        });
        let mut edges = [Vec::new(), Vec::new()];
        let pairs = (0..self.nodes).flat_map(|a| (0..self.nodes).map(move |b| (a, b)));
        for (a, b) in pairs.filter(|(a, b)| a < b || (self.directed && a > b)) {
            let of_nodes = self.rates[usize::from(a / self.block != b / self.block)]
                * activities[a as usize]
                * activities[b as usize];
            let rate = of_nodes * factor(&mut random, self.spreads[0]);
            for (edges, numbers) in edges.iter_mut().zip(&numbers) {
                let count = Poisson::new(rate * factor(&mut random, self.spreads[1]))?;
                let (weight, [from, to]) =
                    (random.sample(count) as f32, [a, b].map(|end| numbers[end as usize]));
                if weight > 0.0 && from.max(to) < seen {
                    edges.push(Edge { from, to, directed: self.directed, relation: 0, weight });
                }
            }
        }
        let [source, target] = edges.map(|edges| {
            Graph::from_typed_edges(
                seen as usize,
                edges.iter().copied(),
                EdgeSchema::default().with_weights(true),
            )
        });
        let both = numbers[0].iter().copied().zip(numbers[1].iter().copied());
        let mut truth: Vec<_> = both.filter(|&(a, b)| a.max(b) < seen).collect();
        truth.shuffle(&mut random);
        Ok(([source?, target?], truth))
    }
}
