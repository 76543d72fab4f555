//! What the comments at the top of an edge list declare.

use crate::ReadOptions;

const OWN: &str = "# graphmate ";

#[derive(Default)]
pub(super) struct Banner {
    /// Whether it or the options leave no doubt of what the file is.
    pub(super) is_told: bool,
    pub(super) columns: Option<Vec<String>>,
    pub(super) directed: Option<bool>,
    /// Why the edges may have directions.
    pub(super) suggestion: Option<&'static str>,
    /// Whether each side is numbered from 1, so that equal numbers are different nodes.
    pub(super) is_bipartite: bool,
    /// Whether a repeated row is a further edge.
    pub(super) counts_repeats: bool,
    /// Whether the third column adds an edge with +1 and removes it with -1.
    pub(super) is_dynamic: bool,
}

impl Banner {
    pub(super) fn of(text: &str, options: &ReadOptions) -> Self {
        let line = text.split(['\n', '\r']).next().unwrap_or("");
        // SNAP says so of undirected graphs too, so it is only a suggestion.
        let suggestion = line.starts_with("# Directed graph").then_some("its first line says so");
        let is_told =
            options.format.is_some() || options.columns.source.is_some() || options.columns.target.is_some();
        Self::own(line).or_else(|| Self::konect(line)).unwrap_or(Self {
            is_told,
            suggestion,
            ..Self::default()
        })
    }

    fn own(line: &str) -> Option<Self> {
        let (kind, columns) = line.strip_prefix(OWN)?.split_once("edges: ")?;
        let columns = Some(columns.split(',').map(|name| name.trim().into()).collect());
        Some(Self {
            is_told: true,
            columns,
            directed: (kind == "directed ").then_some(true),
            ..Self::default()
        })
    }

    /// KONECT's `% sym unweighted`, `% asym positive` or `% bip weighted`.
    fn konect(line: &str) -> Option<Self> {
        let mut words = line.strip_prefix('%')?.split_whitespace();
        let (format @ ("sym" | "asym" | "bip"), weights) = (words.next()?, words.next()?) else {
            return None;
        };
        Some(Self {
            is_told: true,
            directed: (format != "bip").then_some(format == "asym"),
            is_bipartite: format == "bip",
            counts_repeats: matches!(weights, "positive" | "multiposweighted"),
            is_dynamic: weights == "dynamic",
            ..Self::default()
        })
    }
}

/// The first line of a list of ours that could not do without one.
pub(crate) fn own_banner(is_directed: bool, columns: &[&str]) -> String {
    format!("{OWN}{}edges: {}\n", if is_directed { "directed " } else { "" }, columns.join(", "))
}
