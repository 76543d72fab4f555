//! Features as a NumPy array, whose rows are the nodes that are named by numbers.

use graphmate_graph::{GraphBuilder, Rows};

use super::{Column, Columns, FeatureFile, FeatureRows, Kind, Value};
use crate::limits::{MAX_FEATURE_COLUMNS, MAX_NODES, MAX_UNLISTED_NODES, within};
use crate::numpy::Array;
use crate::source::Source;
use crate::{Cause, FileReport};

pub(super) fn read(source: Source, graph: &GraphBuilder) -> Result<FeatureFile, Cause> {
    let mut array = Array::open(source.bytes)?;
    let (height, width) = match array.shape[..] {
        [height] => (height, 1),
        [height, width] => (height, width),
        _ => return Err(misfit(format!("it has {} dimensions, not 2", array.shape.len()))),
    };
    let height = within("rows", height, MAX_NODES)?;
    let width = within("feature columns", width, MAX_FEATURE_COLUMNS)?;
    within("rows without a node", height.saturating_sub(graph.node_count()) as u64, MAX_UNLISTED_NODES)?;
    let first = first_number(graph, height)?;

    let mut cells = Vec::new();
    for at in 0..height * width {
        let (row, column) =
            if array.is_column_major { (at % height, at / height) } else { (at / width, at % width) };
        match array.next()? as f32 {
            0.0 => {}
            value if value.is_finite() => cells.push((row as u32, (column as u32, Value::Number(value)))),
            value => {
                let value = format!("{value} at [{row}, {column}]");
                return Err(Cause::BadValue { what: "feature", value, expected: "a finite number" });
            }
        }
    }
    let names = (first..first + height).map(|number| number.to_string()).collect();
    let rows = FeatureRows { names, cells: Rows::group(height, cells.iter().copied()), lines: Vec::new() };
    let columns = (1..=width)
        .map(|number| Column { name: number.to_string(), kind: Kind::Numbers, is_categorical: false })
        .collect();
    let mut report = FileReport::new(&source.origin.path, "NumPy array");
    report.notes.push(format!("the rows are the nodes {first} to {}", first + height - 1));
    Ok(FeatureFile {
        path: source.origin.path,
        rows,
        columns: Columns::Table { columns, has_header: false },
        report,
    })
}

/// The name of the first row's node: 0, or 1 as in Matrix Market.
pub(super) fn first_number(graph: &GraphBuilder, height: usize) -> Result<usize, Cause> {
    let covers = |first: &usize| {
        let numbers = *first..first + height;
        numbers.filter(|number| graph.contains(&number.to_string())).count() == graph.node_count()
    };
    match [0, 1].iter().copied().filter(covers).collect::<Vec<_>>()[..] {
        [first] => Ok(first),
        [] => Err(misfit(format!(
            "it has {height} rows, but the graph's nodes are not named by the numbers 0 to {} or 1 to {height}",
            height.saturating_sub(1)
        ))),
        _ => Err(misfit(format!(
            "the graph has neither a node 0 nor a node {height}, so its rows could count from 0 or from 1"
        ))),
    }
}

fn misfit(problem: String) -> Cause {
    Cause::Malformed { format: "as features by row", problem: format!("{problem}; use a table with names") }
}
