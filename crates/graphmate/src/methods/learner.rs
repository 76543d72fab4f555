//! The default aligner with a memory.

use std::sync::{Mutex, PoisonError};

use graphmate_align::{AlignError, Aligner, Belief, Inputs, Learned, Problem};
use graphmate_gnn::{ModelError, ModelFile, Weights};
use graphmate_graph::{Alignment, Observer};

/// The kind of the default aligner's model files.
pub(crate) const KIND: &str = "belief";

/// The default aligner as one that starts from what was learned, and keeps what it learns.
pub(crate) struct Learner<'a> {
    method: &'a Belief,
    learned: Mutex<Learned>,
}

impl<'a> Learner<'a> {
    pub(crate) fn new(method: &'a Belief, learned: Learned) -> Self {
        Self { method, learned: learned.into() }
    }

    pub(crate) fn into_file(self) -> Result<ModelFile, ModelError> {
        ModelFile::new(
            KIND,
            &self.learned.into_inner().unwrap_or_else(PoisonError::into_inner),
            &Weights::seeded(0),
        )
    }
}

impl Aligner for Learner<'_> {
    fn name(&self) -> &str {
        self.method.name()
    }

    fn inputs(&self) -> Inputs {
        self.method.inputs()
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.method.align_from_with(
            problem,
            &mut self.learned.lock().unwrap_or_else(PoisonError::into_inner),
            observer,
        )
    }
}
