//! Reads the rows of an edge list by its plan.

use graphmate_graph::{GraphBuilder, Repeats};

use super::plan::EdgePlan;
use super::{dictionary, lookalikes};
use crate::error::{Locate, Result, excerpt};
use crate::graph::contents::{Contents, SIDES, TWO_SIDES, check_size, suggest_directions};
use crate::table::{Table, is_dictionary, is_missing, says_directed};
use crate::{Cause, ReadOptions};

const ROWS_PER_CHECK: usize = 1 << 12;

/// What one thread has read.
#[derive(Default)]
struct Lane {
    builder: GraphBuilder,
    /// Those since the size was last checked.
    rows: usize,
    weighted: usize,
}

pub(super) fn read(mut table: Table, plan: EdgePlan) -> Result<Contents> {
    let is_labeled = plan.relation.is_some() || plan.direction.is_some();
    let are_ends_first =
        plan.ends == [0, 1] && !plan.is_bipartite && !is_labeled && matches!(plan.weight, None | Some(2));
    let lanes = table.fold(|Lane { builder, rows, weighted }, table| {
        let [mut a, mut b] = table.ends(plan.ends)?;
        let sides;
        if plan.is_bipartite {
            sides = [[SIDES[0], a].concat(), [SIDES[1], b].concat()];
            [a, b] = [&sides[0], &sides[1]];
        }
        let weight = match plan.weight.map_or("", |column| value(table.cell(column), &plan.keys[0])) {
            "" => None,
            cell => parse_weight(table, cell)?,
        };
        *weighted += usize::from(weight.is_some());
        let added = match weight {
            _ if is_labeled => {
                let relation = plan.relation.map(|column| value(table.cell(column), &plan.keys[1]));
                let directed =
                    plan.direction.map_or(Ok(false), |column| parse_direction(table, table.cell(column)))?;
                builder.add_typed_edge(a, b, directed, relation, weight)
            }
            Some(weight) => builder.add_weighted_edge(a, b, weight),
            None => {
                builder.add_edge(a, b);
                Ok(())
            }
        };
        added.map_err(|error| table.fault(Cause::Graph(error)))?;
        if are_ends_first && table.len() <= 3 {
            table.take_numbered_rows(|a, b, third| {
                let weight = third.filter(|_| plan.weight.is_some());
                match weight {
                    Some(weight) => builder.add_weighted_edge(a, b, weight).expect("it is finite"),
                    None => builder.add_edge(a, b),
                }
                (*rows, *weighted) = (*rows + 1, *weighted + usize::from(weight.is_some()));
            });
        }
        *rows += 1;
        if *rows >= ROWS_PER_CHECK {
            *rows = 0;
            check_size(builder).map_err(|cause| table.fault(cause))
        } else {
            Ok(())
        }
    })?;
    let weighted: usize = lanes.iter().map(|lane| lane.weighted).sum();
    let mut builder = GraphBuilder::default();
    lanes.into_iter().for_each(|lane| builder.merge(lane.builder));
    check_size(&builder).in_file(table.path())?;

    let mut report = table.report(if plan.is_triples { "triples" } else { "edge list" });
    if weighted > 0 {
        report.note_count(builder.edge_count() - weighted, "edge", "without a weight given the weight 1");
    }
    report.notes.extend(plan.is_bipartite.then(|| TWO_SIDES.into()));
    report
        .notes
        .extend(plan.is_dynamic.then(|| "dynamic: the edges that are left at the end are kept".into()));
    report.hints = plan.hints;
    plan.suggestion.iter().for_each(|reason| suggest_directions(&mut report, reason));
    if !plan.is_told {
        lookalikes::refuse_counts_row(&table, &builder)?;
    }
    if plan.directed == Some(true) && plan.direction.is_none() {
        builder.direct_all();
    }
    builder.set_repeats(if plan.sums_repeats { Repeats::Sum } else { Repeats::default() });
    let contents = Contents::new(builder, report, plan.directed.is_some() || plan.direction.is_some());
    let EdgePlan { sums_repeats, is_dynamic, first_row, .. } = plan;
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
        None if is_missing(cell) => Ok(None),
        _ => Err(table.fault(Cause::BadWeight(excerpt(cell)))),
    }
}

fn parse_direction(table: &Table, cell: &str) -> Result<bool> {
    let truth =
        ["true", "1", "yes", "false", "0", "no", ""].iter().position(|it| cell.eq_ignore_ascii_case(it));
    let directed = says_directed(cell).or(truth.map(|at| at < 3));
    directed.ok_or_else(|| table.bad_value("direction", cell, "Directed or Undirected"))
}

pub(super) fn read_two_rows(table: &Table, options: &ReadOptions) -> Contents {
    let (mut builder, sides) = (GraphBuilder::default(), if options.bipartite { SIDES } else { ["", ""] });
    for (a, b) in table.sample[0].cells.iter().zip(&table.sample[1].cells) {
        builder.add_edge(&[sides[0], a].concat(), &[sides[1], b].concat());
    }
    Contents::new(builder, table.report("two rows of the edges' ends"), false)
}
