//! FAROS and GAlign, which train one graph neural network on both graphs and match the nodes whose
//! embeddings agree. Neither takes anchors. A trained [`Model`] can be saved, and align other pairs.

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
pub use model::Model;

use crate::{Input, Inputs};

fn inputs() -> Inputs {
    Inputs::of(&[Input::Features])
}

/// Makes an aligner of a method that can train a [`Model`].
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
