//! The whole method: state the problem from the smaller graph's side, complete the start, search, score.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Alignment, Observer};
use graphmate_problem::{AlignError, Problem, Renumbered};

use crate::settings::Anneal;
use crate::task::Task;
use crate::{dense, scores, search};

/// The share of the effort that is left to make the most of the dense solver's result.
const POLISHING: f32 = 0.05;

pub(crate) fn solve(
    settings: &Anneal,
    problem: &Problem<'_>,
    start: Option<&Alignment>,
    is_found: bool,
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
    let task = Task { is_found, ..Task::new(settings, problem, smaller, start.as_ref()) };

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
