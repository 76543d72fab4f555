//! A prior that is a matrix in memory.

use std::borrow::Cow;
use std::path::Path;

use graphmate_graph::{Field, Graph, Names, SparseMatrix, Storage};

use super::GRAPHS;
use crate::error::{Result, excerpt};
use crate::{Cause, FileReport, HeldInput, HeldMatrix, HeldTable, Reader, counted};

/// BLAST's table has this many columns of numbers, if its ids are numbers too.
const WIDEST_LIST: usize = 12;

impl HeldInput {
    /// A matrix, or a table of numbers that has the target's nodes along its top.
    pub(super) fn as_prior_matrix(&self, graphs: [&Graph; 2]) -> Option<Cow<'_, HeldMatrix>> {
        let HeldTable { fields, has_header, node_columns: 0, .. } = (match self {
            Self::Matrix(matrix) => return Some(Cow::Borrowed(matrix)),
            Self::Fields(table) => table,
            Self::Graph(_) => return None,
        }) else {
            return None;
        };
        let index = fields.columns().first().filter(|first| first.name().is_empty());
        let (rows, columns) = (fields.node_count(), &fields.columns()[usize::from(index.is_some())..]);
        let known = columns.iter().filter(|column| graphs[1].find(column.name()).is_some()).count();
        // Names that only count the columns are those of numbered nodes by chance.
        let only_count =
            !has_header || (0..).zip(columns).all(|(at, column)| column.name().parse() == Ok(at));
        let is_matrix = 2 * known > columns.len()
            && (!only_count
                || columns.len() > WIDEST_LIST
                || [rows, columns.len()] == graphs.map(Graph::node_count));
        let has_numbers =
            |column: &Field| column.storage() != Storage::Text || column.entries().next().is_none();
        if !is_matrix || !columns.iter().all(has_numbers) {
            return None;
        }
        let values = SparseMatrix::build(rows, columns.len(), |row, cells| {
            let cell =
                |(at, column): (u32, &Field)| Some((at, column.first(row as u32)?.as_number()? as f32));
            cells.extend((0..).zip(columns).filter_map(cell).filter(|cell| cell.1 != 0.0));
        });
        let down = index.map(|index| Names::from_iter((0..rows as u32).map(|row| index.joined(row))));
        let names = [down, Some(columns.iter().map(Field::name).collect())];
        names[0]
            .as_ref()
            .is_none_or(|down| down.len() == rows)
            .then_some(Cow::Owned(HeldMatrix { values, names }))
    }
}

impl Reader {
    /// The matrix in the graphs' numbers. NaN, and the rows and columns of unknown nodes, are left out.
    pub(super) fn held_prior(
        &self,
        matrix: &HeldMatrix,
        name: &Path,
        graphs: [&Graph; 2],
    ) -> Result<SparseMatrix> {
        let mut report = FileReport::new(name, "matrix");
        let mut nodes = |side: usize, count: usize| {
            let name_of = |at: u32| match &matrix.names[side] {
                Some(names) if (at as usize) < names.len() => names.get(at).to_owned(),
                _ => at.to_string(),
            };
            let nodes = Vec::from_iter((0..count as u32).map(|at| graphs[side].find(&name_of(at))));
            let unknown = nodes.iter().filter(|node| node.is_none()).count();
            if unknown == count {
                let (example, graph) = (excerpt(&name_of(0)), GRAPHS[side]);
                return Err(Cause::NoNameInCommon { example, graph, hint: "" }.in_file(name));
            }
            report.note_count(unknown, ["row", "column"][side], "of an unknown node skipped");
            Ok(nodes)
        };
        let (sources, targets) = (nodes(0, matrix.values.rows())?, nodes(1, matrix.values.cols())?);
        let known = matrix.values.triplets().filter(|cell| !cell.2.is_nan());
        let cells = known.filter_map(|(row, column, value)| {
            Some((sources[row as usize]?, targets[column as usize]?, value))
        });
        let prior = SparseMatrix::from_triplets(graphs[0].node_count(), graphs[1].node_count(), cells)
            .expect("they are nodes");
        self.record(FileReport { content: counted(prior.entries().items().len(), "prior pair"), ..report });
        Ok(prior)
    }
}
