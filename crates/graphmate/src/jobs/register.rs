//! A large table that is read and prepared once, and linked to many times.

use std::path::Path;
use std::sync::Arc;

use graphmate_align::{AlignError, ColumnModel, InputKind, Inputs, Problem, Register};
use graphmate_graph::{Cardinality, Fields, Graph};
use graphmate_io::{Cause, GraphFiles, Reader};

use super::{JobError, load_model};
use crate::methods::AlignMethod;
use crate::summary::Assessment;

/// A [`Register`] with the ids of its rows. A clone shares the table, and any number of threads may use it at once.
///
/// Preparing takes time in step with its rows, and linking in step with the rows that are linked to it.
#[derive(Debug, Clone)]
pub struct PreparedRegister {
    ids: Arc<Graph>,
    table: Fields,
    model: ColumnModel,
    register: Register,
}

impl PreparedRegister {
    /// Reads a table, and the model that [`AlignJob::save_model`](super::AlignJob::save_model) wrote for a target
    /// with the same columns.
    pub fn open(table: impl AsRef<Path>, model: impl AsRef<Path>, reader: &Reader) -> Result<Self, JobError> {
        let columns = match load_model(model.as_ref())? {
            AlignMethod::Resumed(_, learned) => learned.columns().cloned(),
            _ => None,
        };
        let fault = || Cause::Unclear("the model compares no columns: save one with `link`".into());
        let columns = columns.ok_or_else(|| fault().in_file(model.as_ref()))?;
        let (ids, table) = read_records(table.as_ref(), reader)?;
        Ok(Self::new(ids, table, columns)?)
    }

    /// Prepares a table in memory. `ids` is a graph with a node for each row, whose edges are not used.
    pub fn new(ids: Graph, table: Fields, model: ColumnModel) -> Result<Self, AlignError> {
        Problem::new(&ids, &ids).with_fields(&table, &table)?;
        Ok(Self { register: Register::new(&table, &model)?, ids: ids.into(), table, model })
    }

    /// What it was [made](Self::new) of.
    pub fn parts(&self) -> (&Graph, &Fields, &ColumnModel) {
        (&self.ids, &self.table, &self.model)
    }

    /// The register itself, to look up rows in memory.
    pub fn register(&self) -> &Register {
        &self.register
    }

    /// Links the rows of a file, many to one, and ranks `top_k` candidates for each. A row's scores do not depend
    /// on the other rows, so a table may be linked in parts.
    pub fn link(
        &self,
        rows: impl AsRef<Path>,
        top_k: usize,
        reader: &Reader,
    ) -> Result<Assessment<'static>, JobError> {
        let (ids, rows) = read_records(rows.as_ref(), reader)?;
        let alignment = self.register.look_up(&rows, top_k)?;
        let problem = Problem::new(ids, self.ids.clone())
            .with_fields(rows, self.table.clone())?
            .with_cardinality(Cardinality::ManyToOne)?;
        Ok(Assessment::new(problem, alignment).expect("it has a node for each row"))
    }
}

fn read_records(path: &Path, reader: &Reader) -> Result<(Graph, Fields), JobError> {
    let (ids, attributes) =
        reader.graphs_for(&[GraphFiles::of_table(path)], Inputs::of(InputKind::ALL))?.swap_remove(0);
    let table = attributes.fields.ok_or_else(|| Cause::Empty("columns").in_file(path))?;
    Ok((ids, Fields::clone(&table)))
}
