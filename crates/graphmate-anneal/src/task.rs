//! A problem as the search sees it.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Alignment, Graph, Rows, Side};
use graphmate_problem::Problem;

use crate::rules::Rules;
use crate::settings::Anneal;

/// A problem in which the smaller graph comes first. The search calls that one the source.
pub(crate) struct Task<'a> {
    pub(crate) settings: &'a Anneal,
    pub(crate) graphs: [&'a Graph; 2],
    pub(crate) rules: Rules,
    /// Each source node's `(target, similarity)`, by rising target.
    pub(crate) prior: Option<Rows<(u32, f32)>>,
    /// The pairs to start from, the surest first.
    pub(crate) start: Vec<(u32, u32)>,
    /// Whether the start is known to be a true correspondence, which needs no more than mending.
    pub(crate) is_found: bool,
    /// If the edges' types count, each side's by numbers that both share.
    pub(crate) types: Option<[Vec<u32>; 2]>,
}

impl<'a> Task<'a> {
    pub(crate) fn new(
        settings: &'a Anneal,
        problem: &'a Problem<'_>,
        smaller: Side,
        start: Option<&Alignment>,
    ) -> Self {
        let mut matches: Vec<_> = start.into_iter().flat_map(Alignment::matches).collect();
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        let prior = problem.prior().filter(|_| settings.prior_weight > 0.0).map(|prior| match smaller {
            Source => prior.entries().clone(),
            Target => prior.entries().transposed(prior.cols()),
        });
        let graphs = [smaller, smaller.other()].map(|side| problem.graphs()[side]);
        Self {
            settings,
            graphs,
            is_found: false,
            types: common_types(graphs),
            rules: Rules::new(problem, smaller),
            prior: prior.filter(|prior| prior.items().iter().any(|entry| entry.1 > 0.0)),
            start: matches.iter().map(|found| smaller.pair(found.source, found.target).into()).collect(),
        }
    }

    /// Whether the edges' directions count.
    pub(crate) fn is_directed(&self) -> bool {
        self.graphs.iter().all(|graph| graph.is_directed())
    }
}

/// Types go by their names. Graphs that name them otherwise would conserve next to nothing, and do without.
fn common_types(graphs: [&Graph; 2]) -> Option<[Vec<u32>; 2]> {
    let (own, mut names) = (graphs[Source].relations()?, graphs[Target].relations()?.clone());
    let known = names.len() as u32;
    let numbers: Vec<u32> = own.iter().map(|name| names.intern(name)).collect();
    let shared = graphs[Source].typed_edges().filter(|edge| numbers[edge.relation as usize] < known).count();
    (names.len() > 1 && 2 * shared > graphs[Source].typed_edge_count())
        .then(|| [numbers, (0..known).collect()])
}
