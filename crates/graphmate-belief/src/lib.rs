//! The default aligner. `docs/methods/belief.md` explains the method.
//!
//! Side 0 is the source and side 1 the target. Nodes are numbered by falling degree.

mod attempt;
mod confidence;
mod degrees;
mod edge_classes;
mod edges;
mod evidence;
mod features;
mod fit;
mod gain;
mod look_ahead;
mod model;
mod node_map;
mod pass;
mod points;
mod prior;
mod propose;
mod round;
mod schedule;
mod signatures;
mod start;
mod state;
mod symmetry;
mod table;
mod voices;

use graphmate_graph::{Alignment, Graph, Observer, ParameterError};
use serde::{Deserialize, Serialize};

use graphmate_problem::{AlignError, Aligner, Input, Inputs, Problem, Renumbered};

/// The default aligner: a pair is likely when its neighbours are likely pairs.
///
/// It works with or without anchors, features, a prior and edge weights, needs no training, and its
/// scores are probabilities. Time and memory grow in step with nodes plus edges.
///
/// ```
/// use graphmate_belief::Belief;
/// use graphmate_problem::{Aligner, Problem};
/// use graphmate_graph::{Noise, generate};
///
/// let source = generate::power_law(500, 1)?;
/// let copy = Noise { remove_edges: 0.05, ..Noise::default() }.apply(&source)?;
/// let alignment = Belief::default().align(&Problem::new(&source, &copy.graph))?;
/// let right = alignment.matches().filter(|found| copy.truth.contains(&(found.source, found.target)));
/// assert!(right.count() > 480);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Belief {
    /// The most candidates to rank for each source node.
    pub top_k: usize,
    /// Decides between nodes that the input cannot tell apart.
    pub seed: u64,
}

impl Default for Belief {
    fn default() -> Self {
        Self { top_k: 10, seed: 0 }
    }
}

impl Aligner for Belief {
    fn name(&self) -> &str {
        "belief"
    }

    fn inputs(&self) -> Inputs {
        Inputs::of(&[Input::Features, Input::Anchors, Input::Prior, Input::Weights])
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        ParameterError::check_count("top_k", self.top_k)?;
        let renumbered = Renumbered::by_key(problem, self.seed, hubs_first)?;
        let alignment = schedule::run(renumbered.problem(), self.top_k, observer)?;
        renumbered.restore(&alignment)
    }
}

/// Orders nodes by falling degree, then by their neighbours' degrees, so that a node and its
/// counterpart have similar ranks and the busiest nodes share the cache.
fn hubs_first(graph: &Graph, node: u32) -> u64 {
    let around: usize = graph.neighbors(node).iter().map(|&other| graph.degree(other)).sum();
    !((graph.degree(node) as u64) << 36 | around as u64)
}
