//! Every guess about a table. [`examine`] settles a [`Plan`] from the first rows and the options, so that
//! reading the rows guesses nothing.

mod banner;
mod edges;
mod ends;
mod lookalikes;
mod matrix;
mod nodes;
mod pairs;

use std::path::Path;

use banner::Banner;
pub(crate) use banner::own_banner;
use graphmate_graph::Graph;
pub(crate) use lookalikes::refuse_counts_row;
pub(crate) use matrix::are_serial;
pub(crate) use nodes::About;

use crate::error::{Result, listed};
use crate::plan::Shape;
use crate::source::{NODE_SHEETS, Sheets, Source, Text};
use crate::table::{Subject, Table};
use crate::{Plan, ReadOptions, Role, Separator};

/// Why a table is read.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Graph,
    /// Anchors, a truth or an alignment.
    Pairs,
    Prior([&'a Graph; 2]),
    /// A format that has these names for its source, its target and its value.
    Named([&'a str; 3]),
    /// Groups among so many graphs. The function tells whether a graph has a node.
    Groups(usize, &'a dyn Fn(usize, &str) -> bool),
    /// A node a row. The function tells whether a name is a known node.
    Nodes(About, &'a dyn Fn(&str) -> bool),
}

/// Opens a file, and [`examine`]s it.
pub(crate) fn open(path: &Path, purpose: Purpose<'_>, options: &ReadOptions) -> Result<(Table, Plan)> {
    let sheets = if matches!(purpose, Purpose::Nodes(..)) { NODE_SHEETS } else { Sheets::Usual(&[]) };
    examine(Source::open(path, options, sheets)?.into_text(options)?, purpose, options)
}

/// A table that stands before its first row of data, and the plan to read it by.
pub(crate) fn examine(mut text: Text, purpose: Purpose<'_>, options: &ReadOptions) -> Result<(Table, Plan)> {
    let is_graph = matches!(purpose, Purpose::Graph);
    let banner = if is_graph { Banner::of(text.rest(), options) } else { Banner::default() };
    if is_graph && !banner.is_told {
        lookalikes::refuse(&text, options)?;
    }
    let is_gaf = matches!(purpose, Purpose::Nodes(About::Terms, _)) && nodes::skip_heading_of_gaf(&mut text)?;
    let wanted = wanted_names(purpose, options);
    let subject = match purpose {
        Purpose::Groups(graphs, has_node) => Subject::Groups(graphs, has_node),
        Purpose::Nodes(About::Records, is_node) => Subject::Records(is_node),
        Purpose::Nodes(_, is_node) => Subject::Nodes(is_node),
        _ => Subject::Pairs(&wanted),
    };
    let header = matches!(purpose, Purpose::Named(_)).then_some(true).or(options.header);
    let mut table = match &banner.columns {
        Some(_) => Table::headless(text, options, Separator::Tab)?,
        None => Table::new(text, &ReadOptions { header, ..options.clone() }, (!is_gaf).then_some(subject))?,
    };
    table.header = banner.columns.clone().or(table.header);

    let plan = match purpose {
        Purpose::Graph => edges::plan(&mut table, &banner, options)?,
        Purpose::Pairs => pairs::plan(&table, Shape::Rows, table.end_columns()?, None),
        Purpose::Prior(graphs) => pairs::plan_of_prior(&mut table, &options.prior_columns, graphs)?,
        Purpose::Named(names) => {
            let [source, target, value] = names.map(|name| table.chosen(name));
            pairs::plan(&table, Shape::Rows, [source?, target?], Some(value?))
        }
        Purpose::Groups(graphs, _) => pairs::plan_of_groups(&table, graphs),
        Purpose::Nodes(_, is_node) if is_gaf => nodes::plan_of_gaf(&table, is_node),
        Purpose::Nodes(about, is_node) => nodes::plan(&mut table, about, options, is_node)?,
    };
    // Our own tables of pairs have many columns that are only there for people.
    if matches!(purpose, Purpose::Graph | Purpose::Prior(_) | Purpose::Nodes(..)) {
        let filled = plan.columns.iter().take(table.widths().max().unwrap_or(0));
        let unused = filled.filter(|column| column.1 == Role::Unused);
        table.report.note_list("not used", listed(unused.map(|column| &column.0)));
    }
    table.report.plan = Some(plan.clone());
    Ok((table, plan))
}

/// The names of columns that the header must have.
fn wanted_names<'a>(purpose: Purpose<'a>, options: &'a ReadOptions) -> Vec<&'a str> {
    let (edges, prior) = (&options.columns, &options.prior_columns);
    let chosen = match purpose {
        Purpose::Graph => Vec::from_iter(
            [&edges.source, &edges.target, &edges.weight, &edges.relation].into_iter().flatten(),
        ),
        Purpose::Prior(_) => {
            prior.source.iter().chain(&prior.target).chain(prior.value.iter().map(|it| &it.1)).collect()
        }
        Purpose::Named(names) => return names.into(),
        _ => Vec::new(),
    };
    chosen.into_iter().map(String::as_str).filter(|name| name.parse::<usize>().is_err()).collect()
}
