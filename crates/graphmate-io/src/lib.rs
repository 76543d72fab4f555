//! Reads graphs, features and node pairs as people save them, and writes results in their own names.
//!
//! A [`Reader`] reads every kind of input and keeps a [`FileReport`] of what each file held and what was
//! skipped. An [`Output`] writes a file whole or not at all.
//!
//! Four Cargo features, all on by default, add the formats that need libraries of their own: `compression`
//! (bzip2, xz and zstd), `excel` (`.xlsx`), `parquet` (Parquet and Arrow) and `rdf` (N-Triples, Turtle, RDF/XML and OBO).
//!
//! ```
//! use graphmate_io::{Output, Reader};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("friends.csv");
//! std::fs::write(&path, "Source;Target\r\nAda;Bo\r\nBo;Ada\r\nBo;\"Cy; the elder\"\r\n")?;
//!
//! let reader = Reader::default();
//! let graph = reader.graph(&path)?;
//! assert_eq!((graph.node_count(), graph.edge_count()), (3, 2));
//! assert_eq!(reader.reports()[0].notes, ["header: Source, Target", "1 repeated edge merged"]);
//!
//! Output::new(folder.path().join("friends.tsv"), &[&path])?.write_graph(&graph)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alignment;
mod answers;
mod attributed;
mod error;
mod examine;
mod features;
mod folder;
mod graph;
mod groups;
mod held;
mod hint;
pub mod limits;
mod links;
mod lookalike;
mod nodes;
mod numpy;
mod options;
mod output;
mod pairs;
mod plan;
mod problem;
#[cfg(feature = "rdf")]
mod rdf;
mod reader;
mod records;
mod report;
mod source;
mod table;

pub use alignment::NamedAlignment;
pub use answers::for_spreadsheet;
pub use attributed::GraphFiles;
pub use error::{Cause, FileError, printable};
pub use folder::PairFolder;
pub use groups::NamedGroups;
pub use held::{Held, HeldInput, HeldMatrix, HeldTable};
pub use hint::Hint;
pub use nodes::NodeLabels;
pub use options::{BadOption, Columns, Format, Measure, PriorColumns, ReadOptions};
pub use output::{Batch, Content, Output, discard_unfinished_outputs};
pub use pairs::TruePairs;
pub use plan::{Plan, Role};
pub use problem::ProblemFiles;
pub use reader::{GraphPair, Reader, read_graph};
pub use report::{FileReport, counted, grouped};
pub use table::{Separator, TableWriter};
