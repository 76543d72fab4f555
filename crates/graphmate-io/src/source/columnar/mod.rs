//! Parquet and Arrow files, whose columns come with their types.

mod arrow;
mod cells;
mod parquet;

pub(crate) use self::parquet::write as write_parquet;
use graphmate_graph::{Field, Fields};

use super::grid::Grid;
use super::unpack::Allowance;
use crate::Cause;

/// What pandas calls a row index that has no name.
const PANDAS_INDEX: &str = "__index_level_0__";

pub(super) fn read(bytes: Vec<u8>, mut allowance: Allowance) -> Result<Grid, Cause> {
    let (format, mut columns) = match bytes.starts_with(b"PAR1") {
        true => ("Parquet", parquet::read(bytes, &mut allowance)?),
        false => ("Arrow", arrow::read(&bytes, &mut allowance)?),
    };
    // It goes first and has no name, as in a CSV file from pandas.
    if let Some(at) = columns.iter().position(|column| column.name() == PANDAS_INDEX) {
        let index = columns.remove(at).renamed("");
        columns.insert(0, index);
    }
    let fields = Fields::new(columns.first().map_or(0, Field::node_count), columns)?;
    Ok(Grid { format: format.into(), fields, has_header: Some(true), notes: Vec::new() })
}
