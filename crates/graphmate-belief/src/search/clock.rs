//! Counting the work done, and telling the observer.

use std::cell::Cell;

use graphmate_graph::{Cancelled, Observer, Progress};

/// Measures a stage in scored pairs, so that a budget gives one result on any machine.
pub(crate) struct Clock<'a> {
    observer: &'a dyn Observer,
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
        Self { budget: (self.work.get() as f32 * share) as usize, ..Self::new(self.observer, stage) }
    }

    /// Counts a round.
    pub(crate) fn tick(&self, scored: usize, mass: f32) -> Result<(), Cancelled> {
        self.work.set(self.work.get() + scored);
        self.rounds.set(self.rounds.get() + 1);
        let progress = Progress { total: None, ..Progress::new(self.stage, self.rounds.get(), 0) };
        progress.with_figure("matched", mass).report(self.observer)
    }

    pub(crate) fn has_run_out(&self) -> bool {
        self.work.get() >= self.budget
    }
}
