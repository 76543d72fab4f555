//! Features: the columns of tables as numbers, and matrices without names.

mod columns;
mod matrices;
mod write;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use columns::Prose;
use graphmate_graph::{Column, Features, Field, Graph, GraphError, SparseMatrix};
pub(crate) use matrices::Nameless;

use crate::error::{Locate, Result};
use crate::limits::{MAX_FEATURE_COLUMNS, within};
use crate::records::Records;
use crate::{Cause, FileReport, counted};

/// A file of features whose columns are not yet matched with the other graph's.
pub(crate) enum FeatureFile {
    Table(Records),
    Matrix(Nameless),
}

/// One graph's features, before they are given their form.
struct Values {
    matrix: SparseMatrix,
    /// The columns of each empty cell.
    unknown: Vec<(u32, Range<u32>)>,
    /// The columns that are free text.
    text: Vec<Field>,
    notes: Vec<String>,
}

/// A file's features, unless every column is free text, those columns, and its report.
pub(crate) type Joined = (Option<Features>, Vec<Field>, FileReport);

/// Gives the files the same columns.
pub(crate) fn join(files: Vec<(FeatureFile, &Graph)>, prose: Prose) -> Result<Vec<Joined>> {
    let (mut tables, mut matrices) = (Vec::new(), Vec::new());
    files.iter().for_each(|(file, graph)| match file {
        FeatureFile::Table(records) => tables.push((records, *graph)),
        FeatureFile::Matrix(matrix) => matrices.push(matrix),
    });
    let (of_tables, mut names) = columns::encode(&tables, prose)?;
    let indices = matrices.iter().filter_map(|matrix| matrix.indices.clone());
    let indices = indices.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
    if let Some(matrix) = matrices.first().filter(|_| tables.is_empty() && indices.is_none()) {
        names =
            (1..=matrix.width).map(|number| Column { name: number.to_string(), category: None }).collect();
    }
    let (names, mut of_tables) = (Arc::<[Column]>::from(names), of_tables.into_iter());
    let span = indices.clone().unwrap_or(0..names.len() as u32);
    let mut first = None;

    let finish = |(file, graph): (FeatureFile, &Graph)| {
        let has_indices = matches!(&file, FeatureFile::Matrix(matrix) if matrix.indices.is_some());
        let (path, nodes, mut report, values) = match file {
            FeatureFile::Table(table) => (table.path, table.nodes, table.report, of_tables.next()),
            FeatureFile::Matrix(matrix) => {
                let fits = has_indices || matrix.width == span.len();
                let values = fits.then(|| matrix.in_graph(graph, span.clone()));
                (matrix.path, matrix.nodes, matrix.report, values)
            }
        };
        let other = first.get_or_insert(report.file.clone()).clone();
        let is_odd = has_indices != indices.is_some();
        let Some(Values { matrix, mut unknown, text, notes }) = values.filter(|_| !is_odd) else {
            let narrow = format!("it does not have {}", counted(span.len(), "column"));
            let difference = if is_odd { "one is svmlight and the other is not".into() } else { narrow };
            return Err(Cause::DifferentFeatures { other, difference }.in_file(&path));
        };
        let width = within("feature columns", span.len() as u64, MAX_FEATURE_COLUMNS).in_file(&path)?;
        report.notes.extend(notes);
        report.content = format!("{}, {}", counted(nodes.len(), "row"), counted(width, "feature"));
        match (width, text.len()) {
            (0, 0) => return Err(Cause::Empty("feature values").in_file(&path)),
            (0, _) => return Ok((None, text, report)),
            _ => {}
        }
        let has_row = Vec::from_iter(graph.nodes().map(|node| nodes.find(&graph.name(node)).is_some()));
        unknown.retain(|cell| has_row[cell.0 as usize]);
        report.note_count(unknown.len(), "empty cell", "taken as unknown");
        let rowless = graph.nodes().filter(|&node| !has_row[node as usize]);
        report.note_count(rowless.clone().count(), "node", "without a row taken as unknown");
        unknown.extend(rowless.map(|node| (node, 0..width as u32)));
        let features = shaped(matrix, &unknown, (!has_indices).then(|| names.clone()));
        Ok((Some(features.in_file(&path)?), text, report))
    };
    files.into_iter().map(finish).collect()
}

fn shaped(
    matrix: SparseMatrix,
    unknown: &[(u32, Range<u32>)],
    names: Option<Arc<[Column]>>,
) -> Result<Features, GraphError> {
    // Narrow tables of numbers are dense even when many of their values are 0.
    let is_numeric =
        names.as_ref().is_some_and(|names| names.windows(2).all(|pair| pair[0].name != pair[1].name));
    let is_full = 4 * matrix.entries().items().len() >= matrix.rows() * matrix.cols();
    let is_dense = is_numeric && (is_full || matrix.cols() <= 64);
    let features = if is_dense { Features::dense(matrix.to_dense())? } else { Features::sparse(matrix)? };
    let features = if unknown.is_empty() { features } else { features.with_unknown(unknown)? };
    names.into_iter().try_fold(features, Features::with_columns)
}
