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
use graphmate_graph::Repeats;
use plan::Plan;

use super::contents::{Contents, suggest_directions};
use super::matrix::table::{self as matrix, Frame};
use crate::error::Result;
use crate::source::Text;
use crate::table::{Subject, Table, wanted_names};
use crate::{Cause, Columns, Format, ReadOptions, Separator};

/// Reads a table as what it looks like, unless the options say what it is.
pub(super) fn read(text: Text, options: &ReadOptions) -> Result<Contents> {
    let banner = Banner::of(text.rest());
    let Columns { source, target, weight, relation } = &options.columns;
    let is_told = options.format.is_some() || source.is_some() || target.is_some() || banner.is_of_a_list;
    if !is_told {
        lookalikes::refuse(&text, options)?;
    }
    let wanted = wanted_names([source, target, weight, relation].map(Option::as_ref));
    let mut table = match &banner.columns {
        Some(_) => {
            Table::new(text, &ReadOptions { separator: Some(Separator::Tab), ..options.clone() }, None)?
        }
        None => Table::new(text, options, Some(Subject::Pairs(&wanted)))?,
    };
    table.header = banner.columns.clone().or(table.header);

    let is_matrix = options.format == Some(Format::Matrix);
    if is_matrix || !is_told {
        match Frame::find(&table, guess::names_ends_firmly(&table), options) {
            Some(frame) => return matrix::read(table, frame, options),
            None if is_matrix => {
                return Err(
                    Cause::Unclear("its cells are not a matrix of numbers".into()).in_file(table.path())
                );
            }
            None if rows::has_two_rows_of_ends(&table) => return rows::read_two_rows(table, options),
            None => guess::refuse_records(&table).and_then(|()| guess::refuse_damaged_matrix(&table))?,
        }
    }
    let mut plan = Plan::of(&mut table, options, is_told)?;
    plan.is_bipartite |= banner.is_bipartite;
    if banner.is_dynamic {
        plan.weight = Some(2);
    }
    let (mut builder, mut report) = rows::read(&mut table, &plan)?;
    if !is_told {
        lookalikes::refuse_counts_row(&table, &builder)?;
    }

    let directed = banner.directed.or(plan.is_triples.then_some(true));
    if directed == Some(true) && plan.direction.is_none() {
        builder.direct_all();
    }
    let says_directions = directed.is_some() || plan.direction.is_some();
    if let Some(reason) =
        banner.suggestion.or(plan.suggestion).filter(|_| !says_directions && options.directed.is_none())
    {
        suggest_directions(&mut report, reason);
    }
    let sums_repeats = banner.is_dynamic || (banner.counts_repeats && !options.unweighted);
    if sums_repeats {
        builder.set_repeats(Repeats::Sum);
    }
    if banner.is_dynamic {
        report.notes.push("dynamic: the edges that are left at the end are kept".into());
    }
    let (keeps_positive, first_row) = (banner.is_dynamic, plan.first_row);
    Ok(Contents {
        sums_repeats,
        keeps_positive,
        first_row,
        ..Contents::new(builder, report, says_directions)
    })
}
