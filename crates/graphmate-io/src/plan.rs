//! What the examination of a table settled.

use std::fmt;

use crate::Measure;
use crate::error::listed;
use crate::table::Table;

/// How a table is read. It is settled from the first rows and the options, before any row is taken.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// What separates the cells, such as `comma`. A workbook or a typed table has nothing.
    pub separator: Option<&'static str>,
    /// Whether a row names the columns.
    pub has_header: bool,
    /// The name of each column, and what it is for. A matrix lists none.
    pub columns: Vec<(String, Role)>,
    /// The same, where a column may have several roles, or lie past the end of the first rows.
    #[serde(skip)]
    pub(crate) roles: Vec<(usize, Role)>,
    #[serde(skip)]
    pub(crate) shape: Shape,
}

/// What the roles leave unsaid.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Shape {
    Rows,
    Edges(EdgeRules),
    Matrix(Frame),
    /// A row of sources above a row of targets.
    TwoRows,
    Prior(Measure),
    /// The one value is all the cells after the node, which may be the words of one text.
    Rest {
        are_words: bool,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct EdgeRules {
    /// The keys of the weight and of the type, where a column holds dictionaries.
    pub(crate) keys: [String; 2],
    /// What the file says of the directions of all its edges.
    pub(crate) directed: Option<bool>,
    pub(crate) is_triples: bool,
    pub(crate) is_bipartite: bool,
    pub(crate) sums_repeats: bool,
    pub(crate) is_dynamic: bool,
    /// Whether it is certainly an edge list, so that its values raise no doubts.
    pub(crate) is_told: bool,
    /// The ends in a first row that might be a header.
    pub(crate) first_row: Option<[String; 2]>,
}

/// Where the numbers of a matrix stand in a table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Frame {
    pub(crate) column_names: Option<Vec<String>>,
    pub(crate) has_row_names: bool,
    /// Whether the rows have the columns' names, and so may come in another order.
    pub(crate) goes_by_name: bool,
    pub(crate) width: usize,
    /// Whether the names of the columns are a row that the table took for data.
    pub(crate) skips_row: bool,
}

/// What a column is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The first node of an edge or a pair.
    Source,
    /// The second.
    Target,
    /// An edge's weight.
    Weight,
    /// An edge's type.
    Type,
    /// Whether an edge has a direction.
    Direction,
    /// The node that a row is about.
    Id,
    /// What a row says of its node or its pair.
    Value,
    /// The same, taken as a word whatever it looks like.
    Category,
    /// The chance that an aligner gave a pair, or a member of a group.
    Score,
    /// A candidate's place among its source's.
    Rank,
    /// The group that a row's node is in.
    Group,
    /// The graph that it is of.
    Graph,
    /// Nothing.
    Unused,
}

impl Plan {
    /// Of a column's roles, the last is shown.
    pub(crate) fn new(
        table: &Table,
        shape: Shape,
        roles: impl IntoIterator<Item = (Option<usize>, Role)>,
    ) -> Self {
        let roles = Vec::from_iter(roles.into_iter().filter_map(|(column, role)| Some((column?, role))));
        let width = if roles.is_empty() { 0 } else { table.column_count() };
        let mut columns = Vec::from_iter((0..width).map(|at| (table.label_of(at), Role::Unused)));
        roles.iter().filter(|role| role.0 < width).for_each(|&(at, role)| columns[at].1 = role);
        let (separator, has_header) =
            (table.grid().is_none().then(|| table.separator.name()), table.header.is_some());
        Self { separator, has_header, columns, roles, shape }
    }

    /// The first column with a role, from 0.
    pub fn column(&self, role: Role) -> Option<usize> {
        self.roles.iter().find(|own| own.1 == role).map(|own| own.0)
    }

    /// A column that every plan for the table's purpose has.
    pub(crate) fn the(&self, role: Role) -> usize {
        self.column(role).expect("the purpose calls for it")
    }

    pub(crate) fn ends(&self) -> [usize; 2] {
        [Role::Source, Role::Target].map(|role| self.the(role))
    }
}

/// As in `comma separated, a header; source: pre; target: post; unused: note, time`.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.separator.iter().try_for_each(|separator| write!(f, "{separator} separated, "))?;
        f.write_str(if self.has_header { "a header" } else { "no header" })?;
        self.columns
            .chunk_by(|a, b| a.1 == b.1)
            .try_for_each(|run| write!(f, "; {}: {}", run[0].1, listed(run.iter().map(|column| &column.0))))
    }
}
