use graphmate_graph::{Alignment, Observer, Silent};

use crate::{AlignError, Inputs, Problem};

/// A method that finds which node is which.
///
/// Every aligner keeps the problem's anchors, gives one result for one seed on any number of threads,
/// and breaks ties by neither name nor position, which [`Renumbered`](crate::Renumbered) sees to.
pub trait Aligner: Send + Sync {
    /// The method's name, as the command line spells it.
    fn name(&self) -> &str;

    /// Which inputs the method needs, and which it can use.
    fn inputs(&self) -> Inputs;

    /// Solves a problem that fits [`inputs`](Self::inputs). Implement this, and call
    /// [`align`](Self::align) or [`align_with`](Self::align_with), which check that it does.
    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError>;

    /// Aligns the problem's graphs.
    fn align(&self, problem: &Problem<'_>) -> Result<Alignment, AlignError> {
        self.align_with(problem, &Silent)
    }

    /// Aligns the problem's graphs, while the observer sees the progress and can cancel.
    fn align_with(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.inputs().check(self.name(), problem)?;
        self.solve(problem, observer)
    }
}
