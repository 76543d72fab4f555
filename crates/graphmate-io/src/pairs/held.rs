//! A prior that is a matrix in memory.

use std::path::Path;

use graphmate_graph::{Graph, SparseMatrix};

use super::GRAPHS;
use crate::error::{Result, excerpt};
use crate::{Cause, FileReport, HeldMatrix, Reader, counted};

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
        let mut row_of = vec![None; graphs[0].node_count()];
        for (at, source) in sources.into_iter().enumerate() {
            source.into_iter().for_each(|source| row_of[source as usize] = Some(at));
        }
        let prior = SparseMatrix::build(row_of.len(), graphs[1].node_count(), |source, row| {
            let known =
                row_of[source].iter().flat_map(|&at| matrix.values.row(at)).filter(|cell| !cell.1.is_nan());
            row.extend(known.filter_map(|&(column, value)| Some((targets[column as usize]?, value))));
        });
        self.record(FileReport { content: counted(prior.entries().items().len(), "prior pair"), ..report });
        Ok(prior)
    }
}
