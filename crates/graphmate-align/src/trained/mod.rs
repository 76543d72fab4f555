//! FAROS and GAlign, which train one graph neural network on both graphs and match the nodes whose
//! embeddings agree. Neither takes anchors. A [`TrainedAligner`] can be saved, and align other pairs.

mod agreement;
mod coarse_parts;
mod embedding;
mod faros;
mod faros_training;
mod galign;
mod galign_training;
mod model;
mod network;
mod node_inputs;
mod refinement;
#[cfg(test)]
mod tests;

pub use faros::{Faros, LayerKind};
pub use faros_training::ComposedFaros;
pub use galign::GAlign;
pub use graphmate_gnn::ModelError;
pub use model::TrainedAligner;

use crate::{InputKind, Inputs};

#[doc(hidden)]
#[deprecated = "it is now called `TrainedAligner`"]
pub type Model = TrainedAligner;

fn inputs() -> Inputs {
    Inputs::of(&[InputKind::Features])
}

/// Makes an aligner of a method that gives a [`TrainedAligner`].
macro_rules! align_by_training {
    ($method:ty, $name:literal) => {
        impl crate::Aligner for $method {
            fn name(&self) -> &str {
                $name
            }

            fn inputs(&self) -> crate::Inputs {
                super::inputs()
            }

            fn solve(
                &self,
                problem: &Problem<'_>,
                observer: &dyn Observer,
            ) -> Result<graphmate_graph::Alignment, AlignError> {
                self.train_with(problem, observer)?.solve(problem, observer)
            }
        }
    };
}
use align_by_training;
