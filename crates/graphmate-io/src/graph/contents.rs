use graphmate_graph::GraphBuilder;

use crate::limits::{MAX_EDGES, MAX_NODES, within};
use crate::records::NodeValues;
use crate::{Cause, FileReport};

/// What comes before the names of a bipartite graph's two sides.
pub(super) const SIDES: [&str; 2] = ["L", "R"];
pub(super) const TWO_SIDES: &str = "bipartite: the first side's names start with L, and the second's with R";

/// What the reader of a format finds in a graph file.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) builder: GraphBuilder,
    pub(crate) report: FileReport,
    /// The nodes' attributes, which are used only if they are asked for.
    pub(crate) attributes: NodeValues,
    /// The attribute that gave the nodes their names.
    pub(crate) name_attribute: Option<String>,
    /// The nodes' labels and literals, which are text.
    pub(crate) literals: NodeValues,
    /// Which of an ontology's nodes are classes, properties and individuals.
    pub(crate) kinds: Option<NodeValues>,
    /// Whether the file says which edges have directions, be it none.
    pub(super) says_directions: bool,
    /// Whether the format's own rule adds up repeated edges.
    pub(super) sums_repeats: bool,
    /// Whether the weights only add and remove edges, so that those with a sum above 0 are left.
    pub(super) keeps_positive: bool,
    /// The ends in a first row that might be a header.
    pub(super) first_row: Option<[String; 2]>,
}

impl Contents {
    pub(crate) fn new(builder: GraphBuilder, report: FileReport, says_directions: bool) -> Self {
        Self { builder, report, says_directions, ..Self::default() }
    }
}

pub(super) fn check_size(builder: &GraphBuilder) -> Result<(), Cause> {
    within("nodes", builder.node_count() as u64, MAX_NODES)?;
    within("edges", builder.edge_count() as u64, MAX_EDGES).map(drop)
}
