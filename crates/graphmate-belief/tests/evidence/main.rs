//! What each kind of evidence adds, and whether the scores hold, on small generated pairs.

mod continuity;
mod labels;
mod lists;
mod patterns;
mod text;
mod trust;
mod weights;

use graphmate_belief::Belief;
use graphmate_graph::{Alignment, Graph, Noise};
use graphmate_linalg::random::hash;
use graphmate_metrics::{Tally, Truth};
use graphmate_problem::{Aligner, Problem};

fn align(problem: &Problem<'_>) -> Alignment {
    Belief::default().align(problem).unwrap()
}

/// A number from 0 to 1 that is fixed by its arguments.
fn noise(stream: u64, a: u32, b: u32) -> f32 {
    (hash(hash(stream, a.into()), b.into()) >> 40) as f32 / (1 << 24) as f32
}

/// Two renamed, damaged copies of one graph.
struct Copies {
    graphs: [Graph; 2],
    /// For each side, each node's number in the original.
    originals: [Vec<u32>; 2],
    truth: Truth,
}

impl Copies {
    fn new(graph: &Graph, remove_edges: f64, remove_nodes: f64) -> Self {
        let copies = [1, 2]
            .map(|seed| Noise { remove_edges, remove_nodes, seed, ..Noise::default() }.apply(graph).unwrap());
        let originals = copies.each_ref().map(|copy| {
            let mut originals = vec![0; copy.graph.node_count()];
            copy.truth.iter().for_each(|&(original, node)| originals[node as usize] = original);
            originals
        });
        let in_target =
            |original: u32| copies[1].truth.iter().find(|pair| pair.0 == original).map(|pair| pair.1);
        let pairs =
            copies[0].truth.iter().filter_map(|&(original, source)| Some((source, in_target(original)?)));
        Self { truth: Truth::new(pairs).complete(), graphs: copies.map(|copy| copy.graph), originals }
    }

    fn problem(&self) -> Problem<'_> {
        Problem::new(&self.graphs[0], &self.graphs[1])
    }

    fn hits(&self, problem: &Problem<'_>) -> f64 {
        self.truth.ranking(&align(problem)).hits_at(1)
    }
}

/// The confident matches, once they are seen to meet the standard.
#[track_caller]
fn confident(truth: &Truth, alignment: &Alignment) -> Tally {
    let confident = truth.reliability(alignment).at_least(0.9);
    assert!(confident.count - confident.right <= 3 || confident.share_right >= 0.9, "{confident:?}");
    confident
}
