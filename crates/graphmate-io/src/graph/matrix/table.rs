//! An adjacency matrix in a table, with or without names above and before it.

use graphmate_graph::Names;

use super::entries::Entries;
use crate::error::{Locate, Result, excerpt};
use crate::examine::are_serial;
use crate::graph::contents::Contents;
use crate::limits::MAX_NODES;
use crate::plan::Frame;
use crate::table::{Table, is_missing};
use crate::{Cause, ReadOptions};

pub(crate) fn read(mut table: Table, frame: &Frame, options: &ReadOptions) -> Result<Contents> {
    let Frame { column_names, has_row_names, goes_by_name, width, skips_row } = frame.clone();
    let (path, first_column) = (table.path().to_owned(), usize::from(has_row_names));
    table.width = usize::MAX;
    if skips_row {
        table.advance()?;
    }
    table.width = width + first_column;
    let most_rows = if options.bipartite { MAX_NODES.saturating_sub(width) } else { width };
    let mut entries = Entries::new([most_rows as u64, width as u64], 0, options).in_file(&path)?;
    let of_columns: Option<Names> = column_names.map(|names| names.iter().collect());

    let (mut of_rows, mut rows, mut missing) = (Names::default(), 0, 0);
    while table.advance()? {
        let mut row = rows;
        rows += 1;
        if has_row_names {
            let name = table.required(0, "name")?;
            if of_rows.intern(name) as usize != row {
                return Err(table.bad_value("name", name, "that of one row only"));
            }
            if let Some(names) = of_columns.as_ref().filter(|_| goes_by_name) {
                row = names.find(name).ok_or_else(|| table.bad_value("name", name, "that of a column"))?
                    as usize;
            }
        }
        // A lower triangle may stop before the diagonal.
        if !table.reaches(first_column + width - 1)
            && !table.reaches(first_column + row.min(width).saturating_sub(1))
        {
            return Err(table.short_row("rest of the matrix's row"));
        }
        for column in (first_column..table.len()).filter(|_| row < most_rows) {
            let value = match table.cell(column) {
                "0" | "" => continue,
                cell => table
                    .notation
                    .parse(cell)
                    .or_else(|| is_missing(cell).then(|| missing += 1).map(|()| 0.0)),
            };
            let value = value.ok_or_else(|| table.fault(Cause::BadWeight(excerpt(table.cell(column)))))?;
            entries
                .add([row as u64, (column - first_column) as u64], Some(value))
                .map_err(|cause| table.fault(cause))?;
        }
    }
    if rows != width && !options.bipartite {
        return Err(Cause::NotSquare { rows: rows as u64, columns: width as u64 }.in_file(&path));
    }
    entries.set_rows(rows.min(most_rows));

    let of_rows = has_row_names.then_some(of_rows);
    let counts = |names: &Names| are_serial(&names.iter().collect::<Vec<_>>());
    let names = match (of_rows, of_columns) {
        (of_rows, of_columns) if options.bipartite => [of_rows, of_columns],
        (Some(of_rows), Some(of_columns)) if goes_by_name || (counts(&of_rows) && !counts(&of_columns)) => {
            [Some(of_columns), None]
        }
        (of_rows, of_columns) => [of_rows.or(of_columns), None],
    };
    let mut report =
        table.report(if names[0].is_some() { "adjacency matrix" } else { "adjacency matrix, nodes from 0" });
    report.note_count(missing, "missing value", "taken as no edge");
    entries.finish(names, None, report).in_file(&path)
}
