//! Node classifiers: label every node of a graph from its features and a few known labels.
//!
//! State a [`Task`], and [`fit`](Classifier::fit) a [`Classifier`] to it. The six [`Model`]s share one
//! training loop, which stops early by validation nodes and never reads a test node's label.
//!
//! ```
//! use graphmate_classify::{Classifier, Model, Task};
//! use graphmate_graph::{Features, Matrix, generate};
//!
//! // Two communities, with features that tell the nodes apart and say nothing else.
//! let graph = generate::planted_communities(2, 30, 10.0, 0.5, 1)?;
//! let features = Features::dense(Matrix::from_fn(60, 60, |row, col| f32::from(row == col)))?;
//! let task = Task::new(&graph, &features, [(0, "red"), (1, "red"), (30, "blue"), (31, "blue")])?;
//!
//! let fit = Classifier { model: Model::Gat, ..Classifier::default() }.fit(&task)?;
//! assert_eq!((fit.prediction.label(10), fit.prediction.label(50)), ("red", "blue"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classifier;
mod error;
mod model;
mod mvmgr;
mod network;
mod pass;
mod prediction;
mod prepared;
mod scaling;
mod sicat;
mod task;
mod trained;
mod training;
mod validation;

pub use classifier::Classifier;
pub use error::ClassifyError;
pub use graphmate_graph::Split;
pub use model::Model;
pub use mvmgr::MvmgrPo;
pub use prediction::{Evaluation, Prediction};
pub use sicat::{Attention, Index, Sicat};
pub use task::Task;
pub use trained::TrainedClassifier;
pub use training::{Epoch, Fit};
