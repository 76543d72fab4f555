//! Counting the work done, and telling the observer.

use std::cell::Cell;

use graphmate_graph::{Cancelled, Graph, Observer, Progress};

use crate::support::table::Table;

/// A pair costs as much as this many edges besides its own.
const EDGES_PER_PAIR: usize = 8;
/// Any stage may do this much work, which takes a few milliseconds.
const LEAST_BUDGET: usize = 1 << 18;

/// Measures a stage in the edges of the pairs that it scores, so that a budget gives one result on any machine.
pub(crate) struct Clock<'a> {
    pub(crate) observer: &'a dyn Observer,
    stage: &'static str,
    budget: usize,
    rounds: Cell<usize>,
    work: Cell<usize>,
}

impl<'a> Clock<'a> {
    pub(crate) fn new(observer: &'a dyn Observer, stage: &'static str) -> Self {
        Self { observer, stage, budget: usize::MAX, rounds: Cell::new(0), work: Cell::new(0) }
    }

    /// A clock for another stage, which may do a `share` of the work done in this one.
    pub(crate) fn next_stage(&self, stage: &'static str, share: f32) -> Self {
        Self {
            budget: LEAST_BUDGET.max((self.work.get() as f32 * share) as usize),
            ..Self::new(self.observer, stage)
        }
    }

    /// The same clock with a budget of at least this much `work`.
    pub(crate) fn at_least(self, work: usize) -> Self {
        Self { budget: self.budget.max(work), ..self }
    }

    /// Counts a round that has `scored` some pairs of a source `graph`.
    pub(crate) fn tick(&self, graph: &Graph, scored: &Table, mass: f32) -> Result<(), Cancelled> {
        let work = graph
            .nodes()
            .zip(scored.iter())
            .map(|(node, row)| row.len() * (EDGES_PER_PAIR + graph.degree(node)));
        self.work.set(self.work.get() + work.sum::<usize>());
        self.rounds.set(self.rounds.get() + 1);
        let progress = Progress { total: None, ..Progress::new(self.stage, self.rounds.get(), 0) };
        progress.with_figure("matched", mass).report(self.observer)
    }

    pub(crate) fn has_run_out(&self) -> bool {
        self.work.get() >= self.budget
    }
}
