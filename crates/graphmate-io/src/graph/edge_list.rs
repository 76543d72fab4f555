//! Edge lists: plain, SNAP, KONECT, STRING, NetworkX, and spreadsheet exports.

use graphmate_graph::{Graph, GraphBuilder};

use crate::error::{Result, excerpt};
use crate::limits::{MAX_EDGES, MAX_NODES, within};
use crate::source::Text;
use crate::table::{
    Subject, Table, find_column, is_dictionary, is_index, is_missing, looks_numeric, parse_number,
};
use crate::{Cause, FileReport, Output, ReadOptions, Separator};

const ROWS_PER_CHECK: usize = 1 << 12;

/// What one thread has read.
#[derive(Default)]
struct Lane {
    builder: GraphBuilder,
    rows: usize,
    weighted: usize,
}

pub(super) fn read(text: Text, options: &ReadOptions, builder: &mut GraphBuilder) -> Result<FileReport> {
    // KONECT numbers each side of a bipartite graph from 1, so equal numbers are different nodes.
    let is_bipartite = ["% bip ", "%bip "].iter().any(|start| text.rest().starts_with(start));
    let mut table = Table::new(text, options, Some(Subject::Pairs))?;
    if is_matrix(&table) {
        let advice = "save it as an edge list, as Matrix Market or with scipy.sparse.save_npz";
        return Err(Cause::WrongFormat { found: "an adjacency matrix", advice }.in_file(table.path()));
    }
    let ends = table.end_columns()?;
    let weights = weight_column(&table).filter(|column| !options.unweighted && !ends.contains(column));
    let names = ["relation", "predicate", "type", "layer", "edgetype", "interaction"];
    let is_direction =
        |&at: &usize| table.sample.iter().any(|row| row.cell(at).to_lowercase().ends_with("directed"));
    let types = table.header.as_ref().and_then(|header| find_column(header, &names));
    let types = types.filter(|column| !ends.contains(column) && !is_direction(column));
    let is_directed =
        options.directed == Some(true) || types.is_some_and(|at| ends == [at.wrapping_sub(1), at + 1]);
    table.note_unused(&[ends[0], ends[1], weights.unwrap_or(ends[0]), types.unwrap_or(ends[0])]);
    table.limit_width();

    let lanes = table.fold(|Lane { builder, rows, weighted }, table| {
        let [mut a, mut b] = table.ends(ends)?;
        let sides;
        if is_bipartite {
            sides = [format!("L{a}"), format!("R{b}")];
            [a, b] = [&sides[0], &sides[1]];
        }
        let weight = weights.map_or("", |column| weight_text(table.cell(column)));
        if weight.is_empty() && types.is_none() {
            builder.add_edge(a, b);
        } else {
            *weighted += usize::from(!weight.is_empty());
            let number =
                (!weight.is_empty()).then(|| parse_number(weight, table.separator).unwrap_or(f32::NAN));
            builder
                .add_typed_edge(a, b, false, types.map(|column| table.cell(column)), number)
                .map_err(|_| table.fault(Cause::BadWeight(excerpt(weight))))?;
        }
        *rows += 1;
        if rows.is_multiple_of(ROWS_PER_CHECK) {
            check_size(builder).map_err(|cause| table.fault(cause))
        } else {
            Ok(())
        }
    })?;
    let weighted: usize = lanes.iter().map(|lane| lane.weighted).sum();
    lanes.into_iter().for_each(|lane| builder.merge(lane.builder));
    check_size(builder).map_err(|cause| cause.in_file(table.path()))?;
    if is_directed {
        builder.direct_all();
    }

    let mut report = table.report("edge list");
    if weighted > 0 {
        report.note_count(builder.edge_count() - weighted, "edge", "without a weight given the weight 1");
    }
    if is_bipartite {
        report.notes.push("bipartite: the first column's names start with L, and the second's with R".into());
    }
    Ok(report)
}

pub(super) fn check_size(builder: &GraphBuilder) -> Result<(), Cause> {
    within("nodes", builder.node_count() as u64, MAX_NODES)?;
    within("edges", builder.edge_count() as u64, MAX_EDGES).map(drop)
}

/// Whether the table is a square of numbers, whose first two columns would make a senseless graph.
fn is_matrix(table: &Table) -> bool {
    let rows = &table.sample;
    let width = rows.first().map_or(0, |row| row.cells.len());
    let is_numeric = |skipped: usize| {
        rows.iter().all(|row| {
            row.cells.len() == width && row.cells[skipped..].iter().all(|cell| looks_numeric(cell))
        })
    };
    match &table.header {
        Some(header) if width > 3 && rows.len() > 2 => {
            is_numeric(1) && header[1..].iter().zip(rows).all(|(name, row)| row.cell(0) == name)
        }
        None if width > 4 => {
            let has_zero_diagonal = (0..width).zip(rows).all(|(at, row)| row.cell(at).parse() == Ok(0.0));
            rows.len() > 2 && rows.len() <= width && is_numeric(0) && has_zero_diagonal
        }
        _ => false,
    }
}

/// Without a header, the third column holds weights unless every row has text there.
fn weight_column(table: &Table) -> Option<usize> {
    if let Some(header) = &table.header {
        // Under a header of the user's own words, a lone third column of numbers is still the weight.
        let is_third =
            header.len() == 3 && !table.names_ends() && !is_index(&header[0]) && table.has_numbers(2);
        let is_time =
            || find_column(header, &["time", "timestamp", "date", "year", "ts", "t", "id"]).is_some();
        return table.value_column().or((is_third && !is_time()).then_some(2));
    }
    let is_text = |cell: &str| !is_missing(cell) && !is_dictionary(cell.as_bytes());
    let texts = table.sample.iter().filter(|row| is_text(row.cell(2))).count();
    let is_optional = table.separator != Separator::Space && texts > 0;
    (table.has_numbers(2) || !(is_optional || texts == table.sample.len())).then_some(2)
}

/// The cell, or the `weight` in it if it is a NetworkX dictionary. It is empty if there is no weight.
#[inline]
fn weight_text(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'#', b' ', ..] => "",
        bytes if is_dictionary(bytes) => {
            let Some((_, rest)) = cell.split_once("'weight':") else { return "" };
            let value = rest.split([',', '}']).next().unwrap_or(rest).trim();
            // NumPy 2 prints its numbers as np.float64(2.5).
            let inner = value.strip_suffix(')').and_then(|call| call.split_once('('));
            inner.map_or(value, |call| call.1).trim_matches('\'')
        }
        _ => cell,
    }
}

pub(super) fn write(output: &Output, graph: &Graph) -> Result<()> {
    let columns = if graph.is_weighted() { 3 } else { 2 };
    output.write_table(&["source", "target", "weight"][..columns], |table| {
        let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0);
        for (a, b, weight) in graph.weighted_edges().chain(isolated.map(|node| (node, node, 1.0))) {
            table.text(&graph.name(a)).text(&graph.name(b));
            if graph.is_weighted() {
                table.number(weight);
            }
            table.end_row()?;
        }
        Ok(())
    })
}
