//! graphmate's default aligner, [`Belief`].

// Nodes are numbered by falling degree throughout. `solve` is the place to start reading.
mod attempts;
mod audit;
mod consistent;
mod contrast;
mod decode;
mod edges;
mod given;
mod guesses;
mod idle_types;
mod learned;
mod names;
mod patterns;
mod rivals;
mod schedule;
mod search;
mod solution;
mod solve;
mod support;
mod tables;
mod terms;
mod tuning;
mod verdict;

#[doc(hidden)]
pub use audit::{Measured, Regression};
use graphmate_graph::{Alignment, Graph, Observer, ParameterError, Side, Silent};
pub use graphmate_link::{ColumnModel, Register};
pub use learned::Learned;
use serde::{Deserialize, Serialize};
#[doc(hidden)]
pub use tuning::Tuning;

use graphmate_problem::{AlignError, Aligner, InputKind, Inputs, Problem, Renumbered};

/// The default aligner: a pair is likely when its neighbours are likely pairs.
///
/// It uses whatever a [`Problem`] holds and needs none of it: anchors, columns, features, text, names, kinds, a prior,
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
            InputKind::Fields,
            InputKind::Features,
            InputKind::Anchors,
            InputKind::Prior,
            InputKind::Forbidden,
            InputKind::Kinds,
            InputKind::Text,
            InputKind::Names,
            InputKind::Weights,
            InputKind::EdgeLabels,
            InputKind::ManyToOne,
        ])
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.solve_tuned(problem, &Tuning::default(), observer, None)
    }
}

impl Belief {
    /// Aligns a problem, starting from what was `learned` on earlier ones, and replaces that by what it learns.
    ///
    /// ```
    /// use graphmate_belief::{Belief, Learned};
    /// use graphmate_graph::{Noise, generate};
    /// use graphmate_problem::Problem;
    ///
    /// let mut learned = Learned::default();
    /// for week in 0..2 {
    ///     let source = generate::power_law(300, week)?;
    ///     let copy = Noise { remove_edges: 0.1, ..Noise::default() }.apply(&source)?;
    ///     let alignment = Belief::default().align_from(&Problem::new(&source, &copy.graph), &mut learned)?;
    ///     assert!(alignment.matches().filter(|found| found.score > 0.9).count() > 250);
    /// }
    /// assert_ne!(learned, Learned::default());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn align_from(&self, problem: &Problem<'_>, learned: &mut Learned) -> Result<Alignment, AlignError> {
        self.align_from_with(problem, learned, &Silent)
    }

    /// As [`align_from`](Self::align_from), while the observer sees the progress and can cancel.
    pub fn align_from_with(
        &self,
        problem: &Problem<'_>,
        learned: &mut Learned,
        observer: &dyn Observer,
    ) -> Result<Alignment, AlignError> {
        self.inputs().check(self.name(), problem)?;
        learned.check()?;
        self.run(problem, &Tuning::default(), observer, learned, None)
    }

    /// Solves a problem with other constants, so that a benchmark can vary them. It fills `measured` with what
    /// the scores rest on.
    #[doc(hidden)]
    pub fn solve_tuned(
        &self,
        problem: &Problem<'_>,
        tuning: &Tuning,
        observer: &dyn Observer,
        measured: Option<&mut Vec<Measured>>,
    ) -> Result<Alignment, AlignError> {
        self.run(problem, tuning, observer, &mut Learned::default(), measured)
    }

    /// The search's beliefs without the audit, for another method to start from, and whether they left little in doubt.
    #[doc(hidden)]
    pub fn search(
        &self,
        problem: &Problem<'_>,
        observer: &dyn Observer,
    ) -> Result<(Alignment, bool), AlignError> {
        let renumbered = Renumbered::by_key(problem, self.seed, hubs_first)?;
        let (alignment, is_clear) = solve::search(renumbered.problem(), self.top_k, observer)?;
        Ok((renumbered.restore(&alignment)?, is_clear))
    }

    fn run(
        &self,
        problem: &Problem<'_>,
        tuning: &Tuning,
        observer: &dyn Observer,
        learned: &mut Learned,
        mut measured: Option<&mut Vec<Measured>>,
    ) -> Result<Alignment, AlignError> {
        ParameterError::check_count("top_k", self.top_k)?;
        if tables::is_of_tables(problem) {
            let linker = graphmate_link::Linker { top_k: self.top_k, seed: self.seed };
            return tables::link(&given::Given::new(problem, tuning), linker, learned, observer);
        }
        let renumbered = Renumbered::by_key(problem, self.seed, hubs_first)?;
        let known = learned.clone();
        let alignment = solve::solve(
            renumbered.problem(),
            self.top_k,
            tuning,
            observer,
            learned,
            measured.as_deref_mut(),
        )?;
        if idle_types::are_idle(renumbered.problem().graphs(), &alignment) {
            measured.iter_mut().for_each(|measured| measured.clear());
            *learned = known;
            return self.run(&problem.untyped(), tuning, observer, learned, measured);
        }
        for measured in measured.into_iter().flatten() {
            measured.source = renumbered.original()[Side::Source][measured.source as usize];
        }
        renumbered.restore(&alignment)
    }
}

/// Orders nodes by falling degree, then by their neighbours' degrees, so that a node and its
/// counterpart have similar ranks and the busiest nodes share the cache.
fn hubs_first(graph: &Graph, node: u32) -> u64 {
    let around: usize = graph.neighbors(node).iter().map(|&other| graph.degree(other)).sum();
    !((graph.degree(node) as u64) << 36 | around as u64)
}
