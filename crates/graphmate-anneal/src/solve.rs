//! The whole method: state the problem from the smaller graph's side, complete the start, search, score.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Alignment, Graph, Observer, Rows, Side};
use graphmate_problem::{AlignError, Problem, Renumbered};

use crate::rules::Rules;
use crate::{Anneal, dense, scores, search};

/// The share of the effort that is left to make the most of the dense solver's result.
const POLISHING: f32 = 0.05;

/// A problem in which the smaller graph comes first. The search calls that one the source.
pub(crate) struct Task<'a> {
    pub(crate) settings: &'a Anneal,
    pub(crate) graphs: [&'a Graph; 2],
    pub(crate) rules: Rules,
    /// Each source node's `(target, similarity)`, by rising target.
    pub(crate) prior: Option<Rows<(u32, f32)>>,
    /// The pairs to start from, the surest first.
    pub(crate) start: Vec<(u32, u32)>,
}

pub(crate) fn solve(
    settings: &Anneal,
    problem: &Problem<'_>,
    start: Option<&Alignment>,
    observer: &dyn Observer,
) -> Result<Alignment, AlignError> {
    // The busiest nodes come first, where they share the cache.
    let renumbered = Renumbered::by_key(problem, settings.seed, |graph, node| !(graph.degree(node) as u64))?;
    let places = renumbered.original().map(|order| {
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(place, &node)| places[node as usize] = place);
        places
    });
    let start = start.map(|start| start.renumbered([&places[Source], &places[Target]])).transpose()?;
    let (problem, sizes) = (renumbered.problem(), problem.sizes());
    let smaller = if sizes[Source] <= sizes[Target] { Source } else { Target };
    let task = Task::new(settings, problem, smaller, start.as_ref());

    let first = task.rules.completed(&task.start);
    let images = match dense::suits(&task).then(|| dense::solve(&task, &first, observer)).transpose()? {
        Some(solved) if settings.objective.is_product() => solved,
        Some(close) => search::anneal(&task, &[&first, &close], POLISHING * settings.effort, observer)?,
        None => search::anneal(&task, &[&first], settings.effort, observer)?,
    };
    let matched = (0..).zip(images).filter(|&(_, image)| (image as usize) < sizes[smaller.other()]);
    let pairs: Vec<_> = matched.map(|(node, image)| smaller.pair(node, image).into()).collect();
    let allows = |source, target| {
        let [node, image] = smaller.pair(source, target);
        task.rules.allows(node, image)
    };
    let alignment = scores::alignment(problem, &pairs, start.as_ref(), allows, settings.top_k)?;
    renumbered.restore(&alignment)
}

impl<'a> Task<'a> {
    fn new(settings: &'a Anneal, problem: &'a Problem<'_>, smaller: Side, start: Option<&Alignment>) -> Self {
        let mut matches: Vec<_> = start.into_iter().flat_map(Alignment::matches).collect();
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        let prior = problem.prior().filter(|_| settings.prior_weight > 0.0).map(|prior| match smaller {
            Source => prior.entries().clone(),
            Target => prior.entries().transposed(prior.cols()),
        });
        Self {
            settings,
            graphs: [smaller, smaller.other()].map(|side| problem.graphs()[side]),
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
