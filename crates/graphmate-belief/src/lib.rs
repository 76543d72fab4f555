//! graphmate's default aligner, [`Belief`].

// Nodes are numbered by falling degree throughout. `solve` is the place to start reading.
mod audit;
mod consistent;
mod edges;
mod given;
mod guesses;
mod schedule;
mod search;
mod solve;
mod support;
mod terms;
mod tuning;

use graphmate_graph::{Alignment, Graph, Observer, ParameterError};
use serde::{Deserialize, Serialize};
#[doc(hidden)]
pub use tuning::Tuning;

use graphmate_problem::{AlignError, Aligner, Input, Inputs, Problem, Renumbered};

/// The default aligner: a pair is likely when its neighbours are likely pairs.
///
/// It uses whatever a [`Problem`] holds and needs none of it: anchors, features, text, names, kinds, a prior,
/// and the edges' weights, directions and types. It needs no training, and its scores are probabilities.
/// Time and memory grow in step with nodes plus edges.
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
        Inputs::of(&[
            Input::Features,
            Input::Anchors,
            Input::Prior,
            Input::Forbidden,
            Input::Kinds,
            Input::Text,
            Input::Names,
            Input::Weights,
            Input::EdgeLabels,
        ])
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.solve_tuned(problem, &Tuning::default(), observer)
    }
}

impl Belief {
    /// Solves a problem with other constants, so that a benchmark can vary them.
    #[doc(hidden)]
    pub fn solve_tuned(
        &self,
        problem: &Problem<'_>,
        tuning: &Tuning,
        observer: &dyn Observer,
    ) -> Result<Alignment, AlignError> {
        ParameterError::check_count("top_k", self.top_k)?;
        let renumbered = Renumbered::by_key(problem, self.seed, hubs_first)?;
        let alignment = solve::solve(renumbered.problem(), self.top_k, tuning, observer)?;
        renumbered.restore(&alignment)
    }
}

/// Orders nodes by falling degree, then by their neighbours' degrees, so that a node and its
/// counterpart have similar ranks and the busiest nodes share the cache.
fn hubs_first(graph: &Graph, node: u32) -> u64 {
    let around: usize = graph.neighbors(node).iter().map(|&other| graph.degree(other)).sum();
    !((graph.degree(node) as u64) << 36 | around as u64)
}
