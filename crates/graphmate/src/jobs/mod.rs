//! The work around alignment, each with its [`Summary`]: what the program and the Python package both call.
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
mod graphs;
mod similarity;

pub use alignment::Aligned;
pub use classification::{Classification, Labeling};
pub use coarsening::{coarsen, tuned_coarsener};
pub use embedding::{EmbedMethod, EmbedMethodError};
use graphmate_graph::Graph;
pub use graphs::{describe_copy, describe_graph};
pub use similarity::{DEFAULT_TOP_K, describe_similarity, similarity_index};

use crate::summary::Summary;

/// Says so if a method that takes every edge as a plain one was given others.
fn note_plain_edges(summary: &mut Summary, graph: &Graph, method: &str) {
    if !graph.is_plain() {
        summary.say(format!(
            "The edges' directions, types and signs were ignored, since {method} does not use them."
        ));
    }
}
