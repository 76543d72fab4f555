use std::time::Instant;

use graphmate_align::trained::Model;
use graphmate_align::{AlignError, Problem};
use graphmate_graph::Observer;

use crate::methods::AlignMethod;
use crate::summary::{Assessment, Summary};

/// An alignment by a method that was chosen by name.
#[derive(Debug, Clone)]
pub struct Aligned<'a> {
    /// The result.
    pub assessment: Assessment<'a>,
    /// The model that made it, if that was trained to be kept or was given.
    pub model: Option<Model>,
}

impl<'a> Aligned<'a> {
    /// Aligns the problem's graphs. To `keep_model`, the method must be one that trains a model.
    pub fn run(
        mut method: AlignMethod,
        problem: Problem<'a>,
        keep_model: bool,
        observer: &dyn Observer,
    ) -> Result<Self, AlignError> {
        let start = Instant::now();
        if keep_model {
            method = AlignMethod::Trained(method.train_with(&problem, observer)?);
        }
        let training = start.elapsed();
        let assessment = Assessment::run(&method, problem, observer)?.with_added_time(training);
        Ok(Self {
            assessment,
            model: if let AlignMethod::Trained(model) = method { Some(model) } else { None },
        })
    }

    /// The assessment's summary, and how the features differ from those that the model knows.
    pub fn summary(&self) -> Summary {
        let mut summary = self.assessment.summary();
        if let Some(model) = &self.model {
            let differences = model.column_differences(self.assessment.problem());
            differences.iter().for_each(|found| summary.say(found.to_string()));
        }
        summary
    }
}
