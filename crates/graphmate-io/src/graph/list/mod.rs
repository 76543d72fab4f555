//! Tables of edges: plain lists, triples, SNAP, KONECT, STRING, BioGRID, NetworkX, and spreadsheet exports.

mod banner;
mod dictionary;
mod guess;
pub(super) mod held;
mod lookalikes;
mod plan;
mod rows;

use banner::Banner;
pub(super) use banner::own_banner;
use plan::EdgePlan;

use super::contents::Contents;
use super::matrix::table::{self as matrix, Frame};
use crate::error::Result;
use crate::source::Text;
use crate::table::{Subject, Table, wanted_names};
use crate::{Columns, Format, ReadOptions, Separator};

/// What a table holds.
enum Shape {
    Edges(Box<EdgePlan>),
    Matrix(Frame),
    /// A row of sources above a row of targets.
    TwoRows,
}

/// Reads a table as what it looks like, unless the options say what it is.
pub(super) fn read(text: Text, options: &ReadOptions) -> Result<Contents> {
    match examine(text, options)? {
        (table, Shape::Edges(plan)) => rows::read(table, *plan),
        (table, Shape::Matrix(frame)) => matrix::read(table, frame, options),
        (table, Shape::TwoRows) => Ok(rows::read_two_rows(&table, options)),
    }
}

/// Settles from the first rows all that the options leave open, so that reading the rows guesses nothing.
fn examine(text: Text, options: &ReadOptions) -> Result<(Table, Shape)> {
    let banner = Banner::of(text.rest());
    let Columns { source, target, weight, relation } = &options.columns;
    let is_told = options.format.is_some() || source.is_some() || target.is_some() || banner.is_of_a_list;
    if !is_told {
        lookalikes::refuse(&text, options)?;
    }
    let wanted = wanted_names([source, target, weight, relation].map(Option::as_ref));
    let mut table = match &banner.columns {
        Some(_) => Table::headless(text, options, Separator::Tab)?,
        None => Table::new(text, options, Some(Subject::Pairs(&wanted)))?,
    };
    table.header = banner.columns.clone().or(table.header);
    let is_matrix = options.format == Some(Format::Matrix);
    if is_matrix || !is_told {
        match Frame::find(&table, guess::names_ends_firmly(&table), options) {
            Some(frame) => return Ok((table, Shape::Matrix(frame))),
            None if is_matrix => return Err(table.unclear("its cells are not a matrix of numbers")),
            None if guess::has_two_rows_of_ends(&table) => return Ok((table, Shape::TwoRows)),
            None => guess::refuse_records(&table).and_then(|()| guess::refuse_damaged_matrix(&table))?,
        }
    }
    let plan = EdgePlan::of(&mut table, &banner, options, is_told)?;
    Ok((table, Shape::Edges(plan.into())))
}
