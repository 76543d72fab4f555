//! Each command as a whole job, with its [`Summary`]: what the program and the Python package both call.
//!
//! ```
//! use graphmate::methods::Parameters;
//! use graphmate::{jobs, prelude::*};
//!
//! let graph = generate::grid(10, 10)?;
//! let method = jobs::tuned_coarsener("heavy-edge".parse()?, &Parameters::from_toml("ratio = 0.5"))?;
//! let (coarsening, summary) = jobs::coarsen(&graph, &method, None, &Silent)?;
//! assert_eq!(summary.figures()["nodes"], coarsening.graph().node_count());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alignment;
mod classification;
mod coarsening;
mod embedding;
mod error;
mod graphs;
mod many;
mod reading;
mod register;
mod similarity;
mod truth;

use std::path::PathBuf;

pub use alignment::{AlignJob, load_model};
pub use classification::{Classification, Labeling};
pub use coarsening::{coarsen, tuned_coarsener};
pub use embedding::{EmbedMethod, EmbedMethodError};
pub use error::JobError;
use graphmate_align::AlignError;
use graphmate_graph::{Graph, Observer, Progress};
use graphmate_io::GraphFiles;
pub use graphs::{describe_copy, describe_graph, describe_plans};
pub use many::{Gathered, ManyJob};
pub use reading::{READ_OPTIONS, ReadOption, Takes};
pub use register::PreparedRegister;
pub use similarity::{DEFAULT_TOP_K, describe_similarity, similarity_index};
pub use truth::{declare_true_groups, declare_truth, score_annotations};

use crate::summary::Summary;

/// Says so if a method that takes every edge as a plain one was given others.
fn note_plain_edges(summary: &mut Summary, graph: &Graph, method: &str) {
    if !graph.is_plain() {
        summary.say(format!(
            "The edges' directions, types and signs were ignored, since {method} does not use them."
        ));
    }
}

/// Tells the observer of a stage whose length is not known.
fn begin(stage: &str, observer: &dyn Observer) -> Result<(), AlignError> {
    Ok(Progress { stage, done: 0, total: None, figure: None }.report(observer)?)
}

fn paths_of(files: &GraphFiles) -> impl Iterator<Item = &PathBuf> {
    [&files.table, &files.features, &files.text, &files.kinds].into_iter().flatten().chain([&files.graph])
}
