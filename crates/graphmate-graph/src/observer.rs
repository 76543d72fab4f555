use std::ops::ControlFlow;

/// How far a long job has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress<'a> {
    /// What is being done, such as `training`.
    pub stage: &'a str,
    /// Steps of this stage that are finished.
    pub done: usize,
    /// The most steps that this stage can take, if that is known.
    pub total: Option<usize>,
    /// A figure worth watching and its name, such as the loss.
    pub figure: Option<(&'a str, f64)>,
}

impl<'a> Progress<'a> {
    /// `done` of at most `total` steps.
    pub fn new(stage: &'a str, done: usize, total: usize) -> Self {
        Self { stage, done, total: Some(total), figure: None }
    }

    /// Adds a figure worth watching.
    pub fn with_figure(self, name: &'a str, value: impl Into<f64>) -> Self {
        Self { figure: Some((name, value.into())), ..self }
    }

    /// Tells the observer, and passes on its wish to stop.
    pub fn report(self, observer: &dyn Observer) -> Result<(), Cancelled> {
        observer.observe(&self).continue_value().ok_or(Cancelled)
    }
}

/// Sees a job's progress and can cancel it. Any `Fn(&Progress) -> ControlFlow<()>` is one.
pub trait Observer: Sync {
    /// Called after each step. `Break` ends the job with [`Cancelled`].
    fn observe(&self, progress: &Progress<'_>) -> ControlFlow<()>;
}

impl<F: Fn(&Progress<'_>) -> ControlFlow<()> + Sync> Observer for F {
    fn observe(&self, progress: &Progress<'_>) -> ControlFlow<()> {
        self(progress)
    }
}

/// The observer that ignores everything.
#[derive(Debug, Clone, Copy, Default)]
pub struct Silent;

impl Observer for Silent {
    fn observe(&self, _: &Progress<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// An [`Observer`] ended the job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Why a method stopped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StopReason {
    /// It has a fixed amount of work, and did it.
    #[default]
    Finished,
    /// More steps would not have improved the result.
    Converged,
    /// It reached its limit on steps while the result was still changing.
    StepLimit,
    /// It gave up, since nothing that it tried led anywhere.
    Futile,
}
