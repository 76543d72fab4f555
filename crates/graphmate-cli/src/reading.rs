//! The options on how to read files, and the library's hints in their terms.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use graphmate::graph::Repeats;
use graphmate::io::{Columns, Format, Hint, PriorColumns, ReadOptions, Separator};

/// Each has the name of its field in [`ReadOptions`], which [`advice`] relies on.
#[derive(Args)]
#[command(next_help_heading = "Reading files")]
pub(crate) struct Reading {
    /// The format of graph files [default: found from the content and the name]
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(Format::NAMED.iter().map(|named| named.0)).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
    /// An edge list's columns, by name or by number from 1: source=A,target=B,weight=C,type=D
    #[arg(long, value_name = "CHOICE")]
    columns: Option<Columns>,
    /// A prior's columns: source=A,target=B, and one of similarity=C, distance=C, cost=C, evalue=C or rank=C
    #[arg(long, value_name = "CHOICE")]
    prior_columns: Option<PriorColumns>,
    /// The sheet of a workbook that holds the edges
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Take the first row of every table as a header
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// Take the first row of every table as data
    #[arg(long)]
    no_header: bool,
    /// What separates the cells of tables [default: found from the first rows]
    #[arg(long, value_enum)]
    separator: Option<SeparatorName>,
    /// The encoding of text without a byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// What becomes of repeated edges [default: largest, unless the format has a rule]
    #[arg(long, value_enum, value_name = "RULE")]
    repeats: Option<RepeatsName>,
    /// Ignore edge weights
    #[arg(long)]
    unweighted: bool,
    /// Let the edges of a plain list point from the first column to the second
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// Ignore the directions that a file declares
    #[arg(long)]
    undirected: bool,
    /// Ignore edge types
    #[arg(long)]
    untyped: bool,
    /// Keep the names of the edges' two ends apart, by putting L and R before them
    #[arg(long)]
    bipartite: bool,
    /// Take a feature column as categories although it holds numbers or names; may be repeated
    #[arg(long, value_name = "COLUMN")]
    categorical: Vec<String>,
    /// Take these node attributes of a GraphML, GEXF, GML or JSON file as features, or all
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub(crate) attributes: Vec<String>,
    /// Take these node attributes as text
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    text_attributes: Vec<String>,
    /// Take this node attribute as the nodes' kinds
    #[arg(long, value_name = "NAME")]
    kind_attribute: Option<String>,
    /// Name the nodes by this attribute, or by id [default: by name or label if the ids are serial]
    #[arg(long, value_name = "NAME")]
    name_attribute: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SeparatorName {
    Tab,
    Comma,
    Semicolon,
    Space,
}

#[derive(Clone, Copy, ValueEnum)]
enum RepeatsName {
    /// Keep the weight that is farthest from 0
    Largest,
    /// Add the weights up, or count the rows if there are none
    Sum,
}

impl Reading {
    pub(crate) fn options(&self) -> ReadOptions {
        let separator = self.separator.map(|name| match name {
            SeparatorName::Tab => Separator::Tab,
            SeparatorName::Comma => Separator::Comma,
            SeparatorName::Semicolon => Separator::Semicolon,
            SeparatorName::Space => Separator::Space,
        });
        let repeats = self.repeats.map(|name| match name {
            RepeatsName::Largest => Repeats::Largest,
            RepeatsName::Sum => Repeats::Sum,
        });
        ReadOptions {
            header: (self.header || self.no_header).then_some(self.header),
            separator,
            encoding: self.encoding.clone(),
            format: self.format,
            sheet: self.sheet.clone(),
            columns: self.columns.clone().unwrap_or_default(),
            prior_columns: self.prior_columns.clone().unwrap_or_default(),
            repeats,
            unweighted: self.unweighted,
            directed: (self.directed || self.undirected).then_some(self.directed),
            untyped: self.untyped,
            bipartite: self.bipartite,
            categorical: self.categorical.clone(),
            attributes: self.attributes.clone(),
            text_attributes: self.text_attributes.clone(),
            kind_attribute: self.kind_attribute.clone(),
            name_attribute: self.name_attribute.clone(),
            ..Default::default()
        }
    }
}

/// A hint with its option as one would type it in a shell.
pub(crate) fn advice(hint: &Hint) -> String {
    let value = hint.value.as_ref().map(|value| {
        match value.chars().all(|c| c.is_alphanumeric() || "=,._-".contains(c)) {
            true => format!(" {value}"),
            false => format!(" '{}'", value.replace('\'', r"'\''")),
        }
    });
    format!("{}, pass --{}{}", hint.purpose, hint.option.replace('_', "-"), value.unwrap_or_default())
}
