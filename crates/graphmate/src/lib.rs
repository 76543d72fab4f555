//! Network alignment: find which node of one graph is which node of another.
//!
//! This crate gathers graphmate's crates as modules, and their common names in the [`prelude`]. It adds what
//! spans them: methods by name, summaries and reports. With those it does all that the program does.
//!
//! # Cargo features
//!
//! All are on by default. With `default-features = false`, only [`graph`] and [`linalg`] are left.
//!
//! | Feature | Adds |
//! |---|---|
//! | `align` | The `Aligner` trait and the default aligner, `Belief` |
//! | `anchored` | IsoRank, FINAL, BRIGHT, NeXtAlign and PARROT |
//! | `anneal` | The matching that conserves the most edges, and quadratic assignment |
//! | `landmark` | REGAL and MU3S |
//! | `trained` | FAROS and GAlign |
//! | `many` | Aligning three or more graphs at once |
//! | `methods` | All of those aligners by name, and parameters from TOML or JSON |
//! | `summary` | The assessment of an alignment and the comparison of aligners, in words and figures |
//! | `report`, `classify-report` | The HTML page about an alignment, and that about a classification |
//! | `jobs` | Aligning, linking, coarsening, classification and the rest as the program runs them, with their summaries |
//! | `classify` | Node classifiers: MLP, GCN, GraphSAGE, GAT, SiCAT and MVMGr-PO |
//! | `coarsen` | Graph coarsening |
//! | `dense` | Dense matrix products and the eigensolvers |
//! | `embed` | Node embeddings |
//! | `gnn` | Graph neural network layers and their training |
//! | `io` | Reading and writing files |
//! | `formats` | Reading `.xlsx`, RDF, bzip2, xz and zstd too |
//! | `metrics` | Scores for alignments and classifiers |
//! | `similarity` | Similarity indices, such as Adamic-Adar |
//! | `petgraph`, `nalgebra` | Those libraries' graphs and matrices, in and out |

#[cfg(feature = "align")]
pub use graphmate_align as align;
#[cfg(feature = "anneal")]
pub use graphmate_anneal as anneal;
#[cfg(feature = "classify")]
pub use graphmate_classify as classify;
#[cfg(feature = "coarsen")]
pub use graphmate_coarsen as coarsen;
#[cfg(feature = "embed")]
pub use graphmate_embed as embed;
#[cfg(feature = "gnn")]
pub use graphmate_gnn as gnn;
pub use graphmate_graph as graph;
#[cfg(feature = "io")]
pub use graphmate_io as io;
#[cfg(feature = "many")]
pub use graphmate_many as many;
#[cfg(feature = "metrics")]
pub use graphmate_metrics as metrics;
#[cfg(feature = "similarity")]
pub use graphmate_similarity as similarity;

#[cfg(feature = "jobs")]
pub mod jobs;
pub mod linalg;
#[cfg(feature = "methods")]
pub mod methods;
pub mod prelude;
#[cfg(feature = "report")]
pub mod report;
#[cfg(feature = "align")]
pub mod review;
#[cfg(feature = "summary")]
pub mod summary;
