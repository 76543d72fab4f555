//! Annealing on sparse graphs.
//!
//! In each round, many nodes weigh all their moves at once against one frozen matching, and each draws one.
//! Those moves are then checked and made one after another. So threads share the bulk of the work, and
//! their number changes nothing.

mod cooling;
mod landscape;
mod matching;
mod moves;
mod schedule;
pub(crate) mod worth;

use graphmate_graph::{Cancelled, Observer};

use self::landscape::Landscape;
use self::worth::{Arcs, Plain};
use crate::Anneal;
use crate::solve::Task;

/// Each source node's target, in a matching that is at least as good as each of the `starts`.
pub(crate) fn anneal(
    task: &Task<'_>,
    starts: &[&[u32]],
    effort: f32,
    observer: &dyn Observer,
) -> Result<Vec<u32>, Cancelled> {
    let Anneal { objective, seed, .. } = *task.settings;
    let weights_count = objective.has_weights() && task.graphs.iter().any(|graph| graph.is_weighted());
    if objective.is_product() {
        schedule::run(&Landscape::new(task, starts[0], Arcs::<true>), starts, effort, seed, observer)
    } else if weights_count || task.is_directed() {
        schedule::run(&Landscape::new(task, starts[0], Arcs::<false>), starts, effort, seed, observer)
    } else {
        schedule::run(&Landscape::new(task, starts[0], |_| Plain), starts, effort, seed, observer)
    }
}
