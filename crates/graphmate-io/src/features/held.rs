//! Features that are in memory.

use std::path::Path;

use graphmate_graph::{GraphBuilder, Rows};

use super::{Column, Columns, FeatureFile, FeatureRows, Kind, Value, npy, tabular};
use crate::error::Result;
use crate::limits::{MAX_FEATURE_COLUMNS, within};
use crate::{Cause, FileReport, HeldInput, HeldMatrix, ReadOptions};

impl FeatureFile {
    /// As [`read`](Self::read), for a table or a matrix in memory.
    pub(crate) fn of_held(
        held: &HeldInput,
        name: &Path,
        options: &ReadOptions,
        graph: &mut GraphBuilder,
    ) -> Result<Self> {
        let file = match held {
            HeldInput::Matrix(matrix) => {
                of_matrix(matrix, name, graph).map_err(|cause| cause.in_file(name))?
            }
            table => {
                let (text, options) = table.to_text(name, options)?;
                tabular::read(text, &options, graph)?
            }
        };
        file.added_to(graph)
    }
}

fn of_matrix(matrix: &HeldMatrix, name: &Path, graph: &GraphBuilder) -> Result<FeatureFile, Cause> {
    let (values, height) = (&matrix.values, matrix.values.rows());
    let width = within("feature columns", values.cols() as u64, MAX_FEATURE_COLUMNS)?;
    if let Some((row, column, value)) = values.triplets().find(|cell| cell.2.is_infinite()) {
        let value = format!("{value} at [{row}, {column}]");
        return Err(Cause::BadValue { what: "feature", value, expected: "a finite number" });
    }
    let names = match &matrix.names[0] {
        Some(names) if names.len() == height => names.clone(),
        Some(names) => return Err(Cause::Unclear(format!("it has {height} rows for {} nodes", names.len()))),
        None => (npy::first_number(graph, height)?..).take(height).map(|number| number.to_string()).collect(),
    };
    let cells = Rows::build(height, |node, row| {
        let stored = values.row(node).iter().filter(|cell| cell.1 != 0.0);
        row.extend(
            stored
                .map(|&(at, value)| (at, if value.is_nan() { Value::Unknown } else { Value::Number(value) })),
        );
    });
    let column =
        |number: usize| Column { name: number.to_string(), kind: Kind::Numbers, is_categorical: false };
    Ok(FeatureFile {
        path: name.into(),
        rows: FeatureRows { names, cells, lines: Vec::new() },
        columns: Columns::Table { columns: (1..=width).map(column).collect(), has_header: false },
        report: FileReport::new(name, "matrix"),
    })
}
