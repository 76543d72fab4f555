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
use self::worth::{Arcs, Plain, Worth};
use crate::Objective;
use crate::solve::Task;

/// Each source node's target, in a matching that is at least as good as `start`.
pub(crate) fn anneal(task: &Task<'_>, start: &[u32], observer: &dyn Observer) -> Result<Vec<u32>, Cancelled> {
    let is_weighted = task.graphs.iter().any(|graph| graph.is_weighted());
    match task.settings.objective {
        Objective::Product | Objective::MinProduct => anneal_as(task, start, observer, Arcs::<true>),
        Objective::Overlap if is_weighted => anneal_as(task, start, observer, Arcs::<false>),
        _ if task.is_directed() => anneal_as(task, start, observer, Arcs::<false>),
        _ => anneal_as(task, start, observer, |_| Plain),
    }
}

fn anneal_as<W: Worth>(
    task: &Task<'_>,
    start: &[u32],
    observer: &dyn Observer,
    worth: fn([f32; 2]) -> W,
) -> Result<Vec<u32>, Cancelled> {
    schedule::run(&Landscape::new(task, start, worth), start, task.settings, observer)
}
