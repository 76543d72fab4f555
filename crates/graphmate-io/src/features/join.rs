//! Gives feature files the same columns, and their rows their graphs' numbering.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use graphmate_graph::{Column as NamedColumn, Features, Graph, GraphError, SparseMatrix};

use super::{Column, Columns, FeatureFile, Kind, Value};
use crate::error::{Result, listed};
use crate::limits::{MAX_FEATURE_COLUMNS, within};
use crate::nodes::NodeValues;
use crate::table::is_missing_word;
use crate::{Cause, FileError, FileReport, counted, lookalike};

/// Fewer values than this are categories even if no two are alike, as in any very small table.
const FEWEST_TEXTS: usize = 10;

/// What becomes of a column of mostly distinct text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextColumns {
    Text,
    LeftOut,
    Categories,
}

/// What a feature file gives.
pub(crate) struct Joined {
    /// There are none if every column is text.
    pub(crate) features: Option<Features>,
    pub(crate) text: NodeValues,
    pub(crate) report: FileReport,
}

/// Where the cells of a table's column go.
#[derive(Clone, Default)]
struct Slot {
    columns: Range<u32>,
    /// The column of each of the file's categories.
    of_category: Vec<u32>,
    is_text: bool,
}

/// Where a file's cells go.
enum Placement {
    Slots(Vec<Slot>),
    /// Each index goes this many columns to the left.
    Shift(u32),
}

/// The joint columns, and where each file's cells go.
struct Plan {
    width: usize,
    names: Option<Arc<[NamedColumn]>>,
    placements: Vec<Placement>,
}

pub(crate) fn join(files: Vec<(FeatureFile, &Graph)>, text: TextColumns) -> Result<Vec<Joined>> {
    let Some(last) = files.last().map(|file| file.0.path.clone()) else { return Ok(Vec::new()) };
    let Plan { width, names, placements } =
        place(&files.iter().map(|file| &file.0).collect::<Vec<_>>(), text)?;
    within("feature columns", width as u64, MAX_FEATURE_COLUMNS).map_err(|cause| cause.in_file(&last))?;
    let finish = |((mut file, graph), placement): ((FeatureFile, &Graph), Placement)| {
        let (path, text) = (file.path.clone(), take_text(&mut file, &placement));
        if width == 0 && text.is_empty() {
            return Err(Cause::Empty("feature values").in_file(&path));
        }
        file.report.content =
            format!("{}, {}", counted(file.rows.names.len(), "row"), counted(width, "feature"));
        if width == 0 {
            return Ok(Joined { features: None, text, report: file.report });
        }
        let fault = |error| Cause::Graph(error).in_file(&path);
        let (features, report) = arrange(file, graph, width, &placement).map_err(fault)?;
        let features = names.iter().cloned().try_fold(features, Features::with_columns).map_err(fault)?;
        Ok(Joined { features: Some(features), text, report })
    };
    files.into_iter().zip(placements).map(finish).collect()
}

fn differs(file: &FeatureFile, first: &FeatureFile, difference: String) -> FileError {
    Cause::DifferentFeatures { other: first.report.file.clone(), difference }.in_file(&file.path)
}

fn place(files: &[&FeatureFile], text: TextColumns) -> Result<Plan> {
    let (mut tables, mut indices, mut all_named) = (Vec::new(), None::<Range<u32>>, true);
    for file in files {
        match &file.columns {
            Columns::Table { columns, has_header } => {
                tables.push(&columns[..]);
                all_named &= has_header;
            }
            &Columns::Indexed { first, end } => {
                indices = Some(indices.map_or(first..end, |seen| seen.start.min(first)..seen.end.max(end)));
            }
        }
        if indices.is_some() && !tables.is_empty() {
            return Err(differs(file, files[0], "one is svmlight and the other is not".into()));
        }
    }
    let Some(indices) = indices else { return place_tables(files, &tables, all_named, text) };
    let placements = files.iter().map(|_| Placement::Shift(indices.start)).collect();
    Ok(Plan { width: indices.len(), names: None, placements })
}

fn place_tables(
    files: &[&FeatureFile],
    tables: &[&[Column]],
    by_name: bool,
    text: TextColumns,
) -> Result<Plan> {
    let order_of = |(file, table): (&&FeatureFile, &&[Column])| {
        order(tables[0], table, by_name).map_err(|difference| differs(file, files[0], difference))
    };
    let orders = files.iter().zip(tables).map(order_of).collect::<Result<Vec<_>>>()?;
    let filled: Vec<Vec<usize>> =
        files.iter().zip(tables).map(|(file, table)| file.filled(table.len())).collect();
    let mut slots = vec![vec![Slot::default(); tables[0].len()]; tables.len()];
    let (mut names, mut taken) = (Vec::new(), HashSet::new());
    for (index, first) in tables[0].iter().enumerate() {
        let columns = || tables.iter().zip(&orders).map(|(table, order)| &table[order[index]]);
        let categories = || columns().filter_map(|column| column.kind.categories());
        let numeric = columns().position(|column| matches!(column.kind, Kind::Numbers));
        if let Some(at) = numeric.filter(|_| categories().any(|values| !values.is_empty())) {
            return Err(Cause::MixedColumn(first.name.clone()).in_file(&files[at].path));
        }
        let distinct: usize = categories().map(|values| values.len()).sum();
        let cells: usize = filled.iter().zip(&orders).map(|(filled, order)| filled[order[index]]).sum();
        let is_text = text != TextColumns::Categories
            && !first.is_categorical
            && 2 * distinct > cells
            && distinct >= FEWEST_TEXTS * tables.len();

        let mut name = first.name.clone();
        while !taken.insert(name.clone()) {
            name = format!("{name} ({})", index + 1);
        }
        let values: BTreeSet<&str> =
            categories().filter(|_| !is_text).flat_map(|values| values.iter()).collect();
        let start = names.len() as u32;
        let new = values.iter().map(|&value| Some(value.into())).chain(numeric.map(|_| None));
        names.extend(new.map(|category| NamedColumn { name: name.clone(), category }));
        let span = start..names.len() as u32;
        let column_of: HashMap<&str, u32> = values.into_iter().zip(span.clone()).collect();
        for ((slots, order), column) in slots.iter_mut().zip(&orders).zip(columns()) {
            let values = column.kind.categories().into_iter().flat_map(|values| values.iter());
            let of_category = values.map_while(|value| column_of.get(value).copied()).collect();
            slots[order[index]] = Slot { columns: span.clone(), of_category, is_text };
        }
    }
    let placements = slots.into_iter().map(Placement::Slots).collect();
    Ok(Plan { width: names.len(), names: Some(names.into()), placements })
}

/// The cells of the file's columns of text. Among the categories of the others, it notes near twins.
fn take_text(file: &mut FeatureFile, placement: &Placement) -> NodeValues {
    let mut text = NodeValues::default();
    let (Columns::Table { columns, .. }, Placement::Slots(slots)) = (&file.columns, placement) else {
        return text;
    };
    let categorical = columns.iter().zip(slots).filter(|(_, slot)| !slot.is_text);
    let categories = categorical.filter_map(|(column, _)| column.kind.categories());
    file.report.notes.extend(categories.filter_map(|values| lookalike::note(values, "category value")));
    for (row, (at, value)) in file.rows.cells.entries().filter(|cell| slots[cell.1.0 as usize].is_text) {
        let column = &columns[at as usize];
        if let (Value::Category(value), Some(values)) = (value, column.kind.categories())
            && !is_missing_word(values.get(value))
        {
            text.add(file.rows.names.get(row), &column.name, values.get(value));
        }
    }
    text
}

/// Where each of the first table's columns stands in another table.
fn order(first: &[Column], other: &[Column], by_name: bool) -> Result<Vec<usize>, String> {
    if !by_name && first.len() != other.len() {
        return Err(format!("it has {}, not {}", counted(other.len(), "column"), first.len()));
    }
    if !by_name {
        return Ok((0..first.len()).collect());
    }
    // Case counts only where it tells two columns apart.
    let folded: BTreeSet<String> = first.iter().map(|column| column.name.to_lowercase()).collect();
    let key = |column: &Column| match folded.len() == first.len() {
        true => column.name.to_lowercase(),
        false => column.name.clone(),
    };
    let mut unmatched: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, column) in other.iter().enumerate().rev() {
        unmatched.entry(key(column)).or_default().push(at);
    }
    let found: Vec<Option<usize>> =
        first.iter().map(|column| unmatched.get_mut(&key(column))?.pop()).collect();
    let lacking = first.iter().zip(&found).filter(|pair| pair.1.is_none()).map(|pair| &pair.0.name);
    let extra: BTreeSet<usize> = unmatched.into_values().flatten().collect();
    match (listed(lacking).as_str(), listed(extra.iter().map(|&at| &other[at].name)).as_str()) {
        ("", "") => Ok(found.into_iter().flatten().collect()),
        (lacking, "") => Err(format!("it lacks the columns {lacking}")),
        ("", extra) => Err(format!("only it has the columns {extra}")),
        (lacking, extra) => Err(format!("it lacks the columns {lacking}, and only it has {extra}")),
    }
}

fn arrange(
    file: FeatureFile,
    graph: &Graph,
    width: usize,
    placement: &Placement,
) -> Result<(Features, FileReport), GraphError> {
    let FeatureFile { rows, mut report, .. } = file;
    let row_of: Vec<Option<u32>> = graph.nodes().map(|node| rows.names.find(&graph.name(node))).collect();
    let cells = |node: usize| row_of[node].map_or(&[][..], |row| rows.cells.row(row as usize));
    let columns = |column: u32| match placement {
        Placement::Slots(slots) => slots[column as usize].columns.clone(),
        Placement::Shift(shift) => column - shift..column - shift + 1,
    };
    let matrix = SparseMatrix::build(graph.node_count(), width, |node, row| {
        row.extend(cells(node).iter().filter_map(|&(column, value)| match (value, placement) {
            (Value::Number(number), _) => Some((columns(column).start, number)),
            (Value::Category(category), Placement::Slots(slots)) => {
                Some((*slots[column as usize].of_category.get(category as usize)?, 1.0))
            }
            _ => None,
        }));
    });

    let mut unknown: Vec<(u32, Range<u32>)> = Vec::new();
    for node in graph.nodes() {
        let empty = cells(node as usize).iter().filter(|cell| cell.1 == Value::Unknown);
        unknown.extend(empty.map(|cell| (node, columns(cell.0))).filter(|cell| !cell.1.is_empty()));
    }
    report.note_count(unknown.len(), "empty cell", "taken as unknown");
    let rowless = graph.nodes().filter(|&node| row_of[node as usize].is_none());
    report.note_count(rowless.clone().count(), "node", "without a row taken as unknown");
    unknown.extend(rowless.map(|node| (node, 0..width as u32)));
    drop(rows);

    // Narrow tables of numbers are dense even when many of their values are 0.
    let is_numeric =
        matches!(placement, Placement::Slots(slots) if slots.iter().all(|slot| slot.columns.len() <= 1));
    let is_full = 4 * matrix.entries().items().len() >= graph.node_count() * width;
    let is_dense = is_numeric && (is_full || width <= 64);
    let features = if is_dense { Features::dense(matrix.to_dense())? } else { Features::sparse(matrix)? };
    Ok((if unknown.is_empty() { features } else { features.with_unknown(&unknown)? }, report))
}
