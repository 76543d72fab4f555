//! A matrix that is in memory.

use std::path::Path;

use super::entries::{Entries, Symmetry};
use crate::graph::contents::Contents;
use crate::{Cause, FileReport, HeldMatrix, ReadOptions};

pub(crate) fn read(matrix: &HeldMatrix, name: &Path, options: &ReadOptions) -> Result<Contents, Cause> {
    let mut entries = Entries::new([matrix.values.rows() as u64, matrix.values.cols() as u64], 0, options)?;
    for (row, column, value) in matrix.values.triplets() {
        entries.add([row.into(), column.into()], Some(value))?;
    }
    entries.finish(matrix.names.clone(), Symmetry::Unknown, FileReport::new(name, "matrix"))
}
