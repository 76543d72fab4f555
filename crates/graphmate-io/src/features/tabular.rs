//! Feature tables: a column of node names, and columns of numbers or categories.

use graphmate_graph::{GraphBuilder, Names};

use super::{Column, Columns, FeatureFile, FeatureRows, Kind, Value};
use crate::error::{Result, excerpt};
use crate::source::Text;
use crate::table::{Subject, Table, is_index, is_missing, looks_numeric};
use crate::{Cause, ReadOptions};

pub(super) fn read(text: Text, options: &ReadOptions, graph: &GraphBuilder) -> Result<FeatureFile> {
    let is_node = |name: &str| graph.contains(name);
    let mut table = Table::new(text, options, Some(Subject::Nodes(&is_node)))?;
    let name_column = table.name_column(&is_node);
    let widest = table.sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let width = table.header.as_ref().map_or(widest, Vec::len);
    table.width = table.width.min(widest.max(width));

    let is_feature =
        |&at: &usize| at != name_column && !table.header.as_ref().is_some_and(|h| is_index(&h[at]));
    let places: Vec<usize> = (0..width).filter(is_feature).collect();
    let mut columns: Vec<Column> = places.iter().map(|&at| column(&table, at, options)).collect();
    table.note_unused(&[&places[..], &[name_column]].concat());

    let (mut rows, mut cells, mut has_totals) = (FeatureRows::default(), Vec::new(), false);
    while table.advance()? {
        let name = table.required(name_column, "node")?;
        if ["total", "totals", "grand total"].iter().any(|total| name.eq_ignore_ascii_case(total))
            && !is_node(name)
        {
            has_totals = true;
            continue;
        }
        cells.clear();
        for ((index, column), &at) in (0..).zip(&mut columns).zip(&places) {
            if !table.reaches(at) {
                return Err(table.short_row(&format!("column {:?}", excerpt(&column.name))));
            }
            match value(&table, table.cell(at), column)? {
                Value::Number(0.0) => {}
                value => cells.push((index, value)),
            }
        }
        rows.add(&table, name, &cells)?;
    }
    let mut report = table.report("feature table");
    report.note_count(has_totals.into(), "row", "of totals skipped");
    let columns = Columns::Table { columns, has_header: table.header.is_some() };
    Ok(FeatureFile { path: table.path().into(), rows, columns, report })
}

/// A column holds what most of its first cells do.
fn column(table: &Table, at: usize, options: &ReadOptions) -> Column {
    let number = (at + 1).to_string();
    let name = table.header.as_ref().map_or(&number, |header| &header[at]).clone();
    let cells = table.sample.iter().map(|row| row.cell(at)).filter(|cell| !is_missing(cell));
    let (numbers, values) = (cells.clone().filter(|cell| looks_numeric(cell)).count(), cells.count());
    let is_named = |given: &String| given.eq_ignore_ascii_case(&name) || *given == number;
    let is_categorical = options.categorical.iter().any(is_named);
    let kind = if 2 * numbers < values || is_categorical {
        Kind::Categories(Names::default())
    } else if values > 0 {
        Kind::Numbers
    } else {
        Kind::Undecided
    };
    Column { name, kind, is_categorical }
}

#[inline]
fn value(table: &Table, cell: &str, column: &mut Column) -> Result<Value> {
    if matches!(column.kind, Kind::Undecided) && !is_missing(cell) {
        column.kind = if looks_numeric(cell) { Kind::Numbers } else { Kind::Categories(Names::default()) };
    }
    if let Kind::Categories(categories) = &mut column.kind {
        return Ok(if cell.is_empty() { Value::Unknown } else { Value::Category(categories.intern(cell)) });
    }
    match table.number::<f32>(cell) {
        Some(number) if number.is_finite() => Ok(Value::Number(number)),
        _ if is_missing(cell) => Ok(Value::Unknown),
        _ => Err(table.fault(Cause::BadFeature { value: excerpt(cell), column: excerpt(&column.name) })),
    }
}
