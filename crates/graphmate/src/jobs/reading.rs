//! The options for reading, by name. The program makes its flags of these, and Python its keywords.

use std::fmt::Display;
use std::str::FromStr;

use graphmate_graph::Repeats;
use graphmate_io::{Format, ReadOptions, Separator};
use strum::VariantNames;

/// One of the [`ReadOptions`], for a front end to offer.
///
/// ```
/// let directed = graphmate::jobs::READ_OPTIONS.iter().find(|option| option.name == "directed").unwrap();
/// let mut options = Default::default();
/// directed.set(&mut options, "true")?;
/// assert_eq!(options.directed, Some(true));
/// # Ok::<(), String>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct ReadOption {
    /// The field's name, which a [`Hint`](graphmate_io::Hint) uses too.
    pub name: &'static str,
    /// What it is given.
    pub takes: Takes,
    /// A line about it.
    pub help: &'static str,
    set: fn(&mut ReadOptions, &str) -> Result<(), String>,
}

/// What a [`ReadOption`] is given.
#[derive(Debug, Clone, Copy)]
pub enum Takes {
    /// `true` or `false`. If the default is neither, this has the name and the help of the flag for `false`.
    Switch(Option<[&'static str; 2]>),
    /// One value, which the help calls so.
    One(&'static str),
    /// One of a few names.
    Choice(&'static [&'static str]),
    /// Any number of columns, each set on its own.
    Columns,
    /// Any number of names, which a command line separates by commas.
    Names,
}

impl ReadOption {
    /// Sets it, or adds to it if it takes several values. The error says what the value should be.
    pub fn set(&self, options: &mut ReadOptions, value: &str) -> Result<(), String> {
        (self.set)(options, value).map_err(|error| match self.takes {
            Takes::Choice(names) => format!("{value:?} is not one of {}", names.join(", ")),
            _ => error,
        })
    }
}

const REPEATS: &[&str] = &["largest", "sum"];

/// Lists `field: what it takes, how a value is stored, help`.
macro_rules! options {
    ($($name:ident: $takes:expr, $store:expr, $help:literal;)*) => {
        &[$(ReadOption {
            name: stringify!($name),
            takes: $takes,
            help: $help,
            set: |options, value| $store(&mut options.$name, value),
        }),*]
    };
}

/// Every option for reading, in the order of the program's help.
pub const READ_OPTIONS: &[ReadOption] = options! {
    format: Takes::Choice(Format::VARIANTS), some,
        "The format of graph files [default: found from the content and the name]";
    columns: Takes::One("CHOICE"), plain,
        "An edge list's columns, by name or by number from 1: source=A,target=B,weight=C,type=D";
    prior_columns: Takes::One("CHOICE"), plain,
        "A prior's columns: source=A,target=B, and one of similarity=C, distance=C, cost=C, evalue=C or rank=C";
    sheet: Takes::One("NAME"), some, "The sheet of a workbook that holds the edges or the records";
    header: Takes::Switch(Some(["no_header", "Take the first row of every table as data"])), some,
        "Take the first row of every table as a header";
    separator: Takes::Choice(Separator::VARIANTS), separator,
        "What separates the cells of tables [default: found from the first rows]";
    encoding: Takes::One("NAME"), some,
        "The encoding of text without a byte-order mark, such as windows-1252 [default: utf-8]";
    repeats: Takes::Choice(REPEATS), repeats,
        "Of repeated edges, keep the weight that is farthest from 0, or add the weights up \
         [default: largest, unless the format has a rule]";
    unweighted: Takes::Switch(None), plain, "Ignore edge weights";
    directed: Takes::Switch(Some(["undirected", "Ignore the directions that a file declares"])), some,
        "Let the edges of a plain list point from the first column to the second";
    untyped: Takes::Switch(None), plain, "Ignore edge types";
    bipartite: Takes::Switch(None), plain,
        "Keep the names of the edges' two ends apart, by putting L and R before them";
    categorical: Takes::Columns, pushed,
        "Take a feature column as categories although it holds numbers or names; may be repeated";
    attributes: Takes::Names, pushed,
        "Take these node attributes of a GraphML, GEXF, GML or JSON file as features, or all";
    text_attributes: Takes::Names, pushed, "Take these node attributes as text";
    kind_attribute: Takes::One("NAME"), some, "Take this node attribute as the nodes' kinds";
    id_column: Takes::Names, pushed,
        "The column of ids in a table of nodes, or one for each table; none numbers the rows of records from 1";
    name_attribute: Takes::One("NAME"), some,
        "Name the nodes by this attribute, or by id [default: by name or label if the ids are serial]";
};

fn plain<T: FromStr<Err: Display>>(field: &mut T, value: &str) -> Result<(), String> {
    value.parse().map(|value| *field = value).map_err(|error| error.to_string())
}

fn some<T: FromStr<Err: Display>>(field: &mut Option<T>, value: &str) -> Result<(), String> {
    value.parse().map(|value| *field = Some(value)).map_err(|error| error.to_string())
}

fn pushed(field: &mut Vec<String>, value: &str) -> Result<(), String> {
    field.push(value.into());
    Ok(())
}

fn separator(field: &mut Option<Separator>, name: &str) -> Result<(), String> {
    let spelled = ["\t", ",", ";", " "].iter().position(|&sign| sign == name);
    some(field, spelled.map_or(name, |at| Separator::VARIANTS[at]))
}

fn repeats(field: &mut Option<Repeats>, name: &str) -> Result<(), String> {
    let at = REPEATS.iter().position(|known| *known == name).ok_or(name)?;
    *field = Some([Repeats::Largest, Repeats::Sum][at]);
    Ok(())
}
