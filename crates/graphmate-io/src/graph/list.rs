//! Tables of edges: plain lists, triples, SNAP, KONECT, STRING, BioGRID, NetworkX, and spreadsheet exports.

use graphmate_graph::{GraphBuilder, Repeats};

use super::contents::{Contents, SIDES, TWO_SIDES, check_size};
use super::matrix;
use crate::error::{Locate, Result, excerpt};
use crate::examine::{Purpose, examine, refuse_counts_row};
use crate::plan::{EdgeRules, Shape};
use crate::source::Text;
use crate::table::{Table, dictionary, is_dictionary, is_missing, says_directed};
use crate::{Cause, Plan, ReadOptions, Role};

const ROWS_PER_CHECK: usize = 1 << 12;

/// What one thread has read.
#[derive(Default)]
struct Lane {
    builder: GraphBuilder,
    /// Those since the size was last checked.
    rows: usize,
    weighted: usize,
}

pub(super) fn read(text: Text, options: &ReadOptions) -> Result<Contents> {
    let (table, plan) = examine(text, Purpose::Graph, options)?;
    match &plan.shape {
        Shape::Edges(rules) => read_edges(table, &plan, rules),
        Shape::Matrix(frame) => matrix::table::read(table, frame, options),
        _ => {
            let (mut builder, sides) =
                (GraphBuilder::default(), if options.bipartite { SIDES } else { ["", ""] });
            for (a, b) in table.sample[0].cells.iter().zip(&table.sample[1].cells) {
                builder.add_edge(&[sides[0], a].concat(), &[sides[1], b].concat());
            }
            Ok(Contents::new(builder, table.report("two rows of the edges' ends"), false))
        }
    }
}

fn read_edges(mut table: Table, plan: &Plan, rules: &EdgeRules) -> Result<Contents> {
    let EdgeRules { keys, directed, is_triples, is_bipartite, sums_repeats, is_dynamic, is_told, first_row } =
        rules.clone();
    let (ends, [weights, types, directions]) =
        (plan.ends(), [Role::Weight, Role::Type, Role::Direction].map(|role| plan.column(role)));
    let is_plain = !is_bipartite && types.or(directions).is_none();
    let lanes = table.fold(|Lane { builder, rows, weighted }, table| {
        let [mut a, mut b] = table.ends(ends)?;
        let sides;
        if is_bipartite {
            sides = [[SIDES[0], a].concat(), [SIDES[1], b].concat()];
            [a, b] = [&sides[0], &sides[1]];
        }
        let weight = parse_weight(table, weights.map_or("", |column| value(table.cell(column), &keys[0])))?;
        let relation = types.map(|column| value(table.cell(column), &keys[1]));
        let directed = directions.map_or(Ok(false), |column| parse_direction(table, table.cell(column)))?;
        builder
            .add_typed_edge(a, b, directed, relation, weight)
            .map_err(|error| table.fault(error.into()))?;
        (*rows, *weighted) = (*rows + 1, *weighted + usize::from(weight.is_some()));
        if is_plain {
            table.take_plain_rows(ends, weights, |ends, weight| {
                builder.add_edge_of_values(ends, weight).expect("it is finite");
                (*rows, *weighted) = (*rows + 1, *weighted + usize::from(weight.is_some()));
            });
        }
        if *rows >= ROWS_PER_CHECK {
            *rows = 0;
            check_size(builder).map_err(|cause| table.fault(cause))?;
        }
        Ok(())
    })?;
    let weighted: usize = lanes.iter().map(|lane| lane.weighted).sum();
    let mut builder = GraphBuilder::default();
    lanes.into_iter().for_each(|lane| builder.merge(lane.builder));
    check_size(&builder).in_file(table.path())?;

    let mut report = table.report(if is_triples { "triples" } else { "edge list" });
    if weighted > 0 {
        report.note_count(builder.edge_count() - weighted, "edge", "without a weight given the weight 1");
    }
    report.notes.extend(is_bipartite.then(|| TWO_SIDES.into()));
    report.notes.extend(is_dynamic.then(|| "dynamic: the edges that are left at the end are kept".into()));
    if !is_told {
        refuse_counts_row(&table, &builder)?;
    }
    if directed == Some(true) && directions.is_none() {
        builder.direct_all();
    }
    builder.set_repeats(if sums_repeats { Repeats::Sum } else { Repeats::default() });
    let contents = Contents::new(builder, report, directed.is_some() || directions.is_some());
    Ok(Contents { sums_repeats, keeps_positive: is_dynamic, first_row, ..contents })
}

/// The cell or, if it is a NetworkX dictionary, the value of a key in it. It is empty if there is none.
#[inline]
fn value<'a>(cell: &'a str, key: &str) -> &'a str {
    match cell.as_bytes() {
        [b'#', b' ', ..] if key == "weight" => "",
        bytes if is_dictionary(bytes) && !key.is_empty() => {
            dictionary::entries(cell).find(|entry| entry.0 == key).map_or("", |entry| entry.1)
        }
        _ => cell,
    }
}

#[inline]
fn parse_weight(table: &Table, cell: &str) -> Result<Option<f32>> {
    match table.notation.parse::<f32>(cell) {
        Some(weight) if weight.is_finite() => Ok(Some(weight)),
        None if cell.is_empty() || is_missing(cell) => Ok(None),
        _ => Err(table.fault(Cause::BadWeight(excerpt(cell)))),
    }
}

fn parse_direction(table: &Table, cell: &str) -> Result<bool> {
    let truth =
        ["true", "1", "yes", "false", "0", "no", ""].iter().position(|it| cell.eq_ignore_ascii_case(it));
    let directed = says_directed(cell).or(truth.map(|at| at < 3));
    directed.ok_or_else(|| table.bad_value("direction", cell, "Directed or Undirected"))
}
