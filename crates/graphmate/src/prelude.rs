//! The traits and the most used types, for `use graphmate::prelude::*`.

#[cfg(feature = "anchored")]
pub use graphmate_align::anchored::{Bright, Final, IsoRank, NextAlign, Parrot};
#[cfg(feature = "landmark")]
pub use graphmate_align::landmark::Regal;
#[cfg(feature = "trained")]
pub use graphmate_align::trained::{Faros, GAlign};
#[cfg(feature = "align")]
pub use graphmate_align::{Aligner, Belief, Problem};
#[cfg(feature = "anneal")]
pub use graphmate_anneal::{Anneal, Objective};
#[cfg(feature = "classify")]
pub use graphmate_classify::{Classifier, Task};
#[cfg(feature = "coarsen")]
pub use graphmate_coarsen::{CoarsenMethod, Coarsener, Coarsening, VariationNeighborhoods};
#[cfg(feature = "embed")]
pub use graphmate_embed::{Embedder, Node2Vec};
#[cfg(feature = "gnn")]
pub use graphmate_gnn::Layer;
#[cfg(feature = "petgraph")]
pub use graphmate_graph::Mapped;
pub use graphmate_graph::{
    Alignment, Features, Graph, GraphBuilder, Match, Matrix, Noise, Observer, Progress, Side, Silent,
    SparseMatrix, Verdict, generate,
};
#[cfg(feature = "io")]
pub use graphmate_io::read_graph;
#[cfg(feature = "many")]
pub use graphmate_many::{Many, ManyProblem};
#[cfg(feature = "metrics")]
pub use graphmate_metrics::{Confusion, StructureScores, Truth};
#[cfg(feature = "similarity")]
pub use graphmate_similarity::{AdamicAdar, Jaccard, Similarity, SimilarityIndex, SimilarityOptions};

#[cfg(feature = "jobs")]
pub use crate::jobs::AlignJob;
#[cfg(feature = "methods")]
pub use crate::methods::AlignMethod;
#[cfg(feature = "summary")]
pub use crate::summary::Assessment;
