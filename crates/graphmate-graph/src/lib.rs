//! The types that all of graphmate shares: [`Graph`], [`Attributes`], [`Alignment`] and [`Observer`].
//!
//! Nodes are numbered from 0 as `u32`. A graph built from names keeps them. [`generate`] and [`Noise`]
//! make test graphs. The `petgraph` and `nalgebra` features let those libraries' types in and out.
//!
//! ```
//! use graphmate_graph::Graph;
//!
//! let graph = Graph::from_named_edges([("ada", "bo"), ("bo", "cy")])?;
//! let bo = graph.find("bo").unwrap();
//! assert_eq!(graph.degree(bo), 2);
//! assert_eq!(graph.name(graph.neighbors(bo)[0]), "ada");
//! # Ok::<(), graphmate_graph::GraphError>(())
//! ```

mod adjacency;
mod alignment;
mod assemble;
mod attributes;
mod builder;
mod edge;
mod error;
pub mod generate;
mod graph;
mod groups;
mod limits;
mod links;
#[cfg(feature = "petgraph")]
mod mapped;
mod names;
mod noise;
mod observer;
mod part;
mod repetition;
mod serials;
mod side;
mod structure;
mod typed;

pub use alignment::{
    Alignment, Cardinality, ComparedColumns, EdgeReason, Findings, Fork, LevelWorth, Match, Reasons,
    RelationMatch, Verdict,
};
pub use attributes::means_missing;
pub use attributes::{
    Attributes, Column, ColumnMatch, Date, FeatureValues, Features, Field, Fields, Kinds, Split, Storage,
    Text, Value,
};
pub use builder::{Cleanup, GraphBuilder};
pub use edge::{Direction, Edge, EdgeLabel, EdgeSchema, Link, MAX_RELATIONS, Repeats};
pub use error::{GraphError, ParameterError};
pub use graph::Graph;
pub use graphmate_linalg::{Matrix, Rows, SparseMatrix};
pub use groups::{GroupError, Groups, Member};
pub use limits::MAX_NODES;
#[cfg(feature = "petgraph")]
pub use mapped::Mapped;
pub use names::Names;
pub use noise::{Noise, NoisyCopy};
pub use observer::{Cancelled, Observer, Progress, Silent, StopReason};
pub use part::Part;
pub use repetition::Repetition;
pub use side::Side;
pub use structure::Components;
