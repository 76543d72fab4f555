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

use graphmate_graph::{Cancelled, Observer, Side};

use self::landscape::Scaled;
use self::schedule::Schedule;
use self::worth::{Arcs, Plain, Typed};
use crate::task::Task;

/// Each source node's target, in a matching that is at least as good as each of the `starts`.
pub(crate) fn anneal(
    task: &Task<'_>,
    starts: &[&[u32]],
    effort: f32,
    observer: &dyn Observer,
) -> Result<Vec<u32>, Cancelled> {
    let (is_product, scaled) = (task.settings.objective.is_product(), Scaled::new(task));
    let weights_count =
        task.settings.objective.has_weights() && task.graphs.iter().any(|graph| graph.is_weighted());
    let schedule = Schedule { task, starts, effort, observer };
    if let Some(types) = &task.types {
        let layers = Side::BOTH.map(|side| scaled.layers(side, &types[side]));
        schedule.run(&|side, entry| Typed { layers: layers[side].row(entry), is_product, is_reversed: false })
    } else if is_product {
        schedule.run(&|side, entry| Arcs::<true>(scaled.arcs(side, entry)))
    } else if weights_count || task.is_directed() {
        schedule.run(&|side, entry| Arcs::<false>(scaled.arcs(side, entry)))
    } else {
        schedule.run(&|_, _| Plain)
    }
}
