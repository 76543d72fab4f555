//! Reads graphs, features and node pairs as people save them, and writes results in their own names.
//!
//! A [`Reader`] reads every kind of input and keeps a [`FileReport`] of what each file held and what was
//! skipped. An [`Output`] writes a file whole or not at all.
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
mod attributed;
mod error;
mod features;
mod folder;
mod graph;
pub mod limits;
mod lookalike;
mod nodes;
mod numpy;
mod output;
mod pairs;
mod problem;
mod reader;
mod report;
mod source;
mod table;

pub use alignment::NamedAlignment;
pub use attributed::GraphFiles;
pub use error::{Cause, FileError};
pub use folder::PairFolder;
pub use nodes::Labels;
pub use output::{Output, discard_unfinished_outputs};
pub use pairs::TruePairs;
pub use problem::ProblemFiles;
pub use reader::{GraphPair, ReadOptions, Reader, read_graph};
pub use report::{FileReport, counted, grouped};
pub use table::{Separator, TableWriter};
