//! Aligns three or more graphs at once. `docs/many-graphs.md` explains the method.
//!
//! State a [`ManyProblem`], hand it to [`Many`], and read the [`ManyAlignment`]'s groups. Each graph is
//! aligned, by the default aligner, to the union of the others.

mod attributes;
mod edges;
mod error;
mod found;
mod kin;
mod problem;
mod schedule;
mod seating;
mod union;

use graphmate_belief::Belief;
use graphmate_graph::{Observer, Silent};
use serde::{Deserialize, Serialize};

pub use edges::merged_graph;
pub use error::ManyError;
pub use found::ManyAlignment;
pub use problem::ManyProblem;

/// Gathers the nodes of several graphs into groups that are one entity each.
///
/// The order of the graphs does not matter. A turn costs one pairwise alignment a graph, so time and memory
/// grow in step with the number of graphs that correspond.
///
/// ```
/// use graphmate_graph::{Noise, generate};
/// use graphmate_many::{Many, ManyProblem};
///
/// let original = generate::power_law(300, 1)?;
/// let copy = |seed| Noise { remove_edges: 0.1, seed, ..Noise::default() }.apply(&original);
/// let problem = ManyProblem::new([copy(1)?.graph, copy(2)?.graph, copy(3)?.graph])?;
/// let found = Many::default().align(&problem)?;
/// let sure = found.groups.with_min_score(0.9);
/// assert!(sure.iter().filter(|members| members.len() == 3).count() > 250);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Many {
    /// The most times that each graph is aligned again, after all have joined.
    pub turns: usize,
    /// Decides between nodes that the input cannot tell apart.
    pub seed: u64,
}

impl Default for Many {
    fn default() -> Self {
        Self { turns: 4, seed: 0 }
    }
}

impl Many {
    /// Aligns the problem's graphs.
    pub fn align(&self, problem: &ManyProblem<'_>) -> Result<ManyAlignment, ManyError> {
        self.align_with(problem, &Silent)
    }

    /// Aligns the problem's graphs, while the observer sees the progress and can cancel.
    pub fn align_with(
        &self,
        problem: &ManyProblem<'_>,
        observer: &dyn Observer,
    ) -> Result<ManyAlignment, ManyError> {
        schedule::run(problem, &Belief { seed: self.seed, ..Belief::default() }, self.turns, observer)
    }
}
