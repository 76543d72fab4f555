//! What the examination of a table settled.

use std::fmt;

use crate::error::printable;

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
}

/// What a column is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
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
    /// Nothing.
    Unused,
}

impl Plan {
    /// The first column with a role, from 0.
    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.1 == role)
    }
}

/// As in `comma separated, a header; source: pre; target: post; unused: note, time`.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.separator.iter().try_for_each(|separator| write!(f, "{separator} separated, "))?;
        f.write_str(if self.has_header { "a header" } else { "no header" })?;
        self.columns.chunk_by(|a, b| a.1 == b.1).try_for_each(|run| {
            let names = crate::error::listed(run.iter().map(|column| printable(&column.0)));
            write!(f, "; {}: {names}", format!("{:?}", run[0].1).to_lowercase())
        })
    }
}
