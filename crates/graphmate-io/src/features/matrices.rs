//! Features whose columns have no names: svmlight, NumPy arrays, and matrices in memory.

use std::ops::Range;
use std::path::{Path, PathBuf};

use graphmate_graph::{Graph, GraphBuilder, Names, Rows, SparseMatrix};

use super::Values;
use crate::error::{Result, excerpt};
use crate::limits::{MAX_FEATURE_COLUMNS, MAX_NODES, MAX_UNLISTED_NODES, within};
use crate::numpy::Array;
use crate::records::add_new;
use crate::source::{Source, Text};
use crate::table::{Notation, Table};
use crate::{Cause, FileReport, HeldMatrix, ReadOptions, Separator};

/// A matrix whose rows are still in the file's order.
pub(crate) struct Nameless {
    pub(super) path: PathBuf,
    pub(super) nodes: Names,
    /// The `(column, value)` of each of the `nodes`. NaN is unknown.
    rows: Rows<(u32, f32)>,
    pub(super) width: usize,
    /// The columns that are used, if the file declares no width.
    pub(super) indices: Option<Range<u32>>,
    pub(super) report: FileReport,
}

impl Nameless {
    pub(crate) fn added_to(mut self, graph: &mut GraphBuilder) -> Result<Self> {
        add_new(&self.nodes, graph, &self.path, &mut self.report).map(|()| self)
    }

    pub(super) fn in_graph(&self, graph: &Graph, columns: Range<u32>) -> Values {
        let rows = Vec::from_iter(graph.nodes().map(|node| self.nodes.find(&graph.name(node))));
        let cells = |node: usize| {
            let cells = rows[node].map_or(&[][..], |row| self.rows.row(row as usize));
            cells.iter().map(|&(column, value)| (column - columns.start, value))
        };
        let matrix = SparseMatrix::build(rows.len(), columns.len(), |node, row| {
            row.extend(cells(node).filter(|cell| cell.1.abs() > 0.0));
        });
        let gaps = |node: u32| {
            cells(node as usize).filter(|cell| cell.1.is_nan()).map(move |(at, _)| (node, at..at + 1))
        };
        Values {
            matrix,
            unknown: graph.nodes().flat_map(gaps).collect(),
            text: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn is_svmlight(text: &Text) -> bool {
        let is_entry = |word: &str| {
            word.split_once(':').is_some_and(|(index, _)| index == "qid" || index.parse::<u64>().is_ok())
        };
        let lines =
            text.rest().split(['\n', '\r']).filter(|line| !line.starts_with(['#', '%', '`'])).take(20);
        let mut second_words = lines.filter_map(|line| line.split_whitespace().nth(1)).peekable();
        match text.origin.extension().as_str() {
            "svm" | "svmlight" | "libsvm" => true,
            "csv" => false,
            _ => second_words.peek().is_some() && second_words.all(is_entry),
        }
    }

    /// svmlight with the node's name in place of the label: `name index:value ...`.
    pub(crate) fn of_svmlight(text: Text, options: &ReadOptions) -> Result<Self> {
        let mut table = Table::headless(text, options, Separator::Space)?;
        let (mut nodes, mut rows, mut lines) = (Names::default(), Rows::default(), Vec::new());
        let (mut cells, mut indices) = (Vec::new(), 1..1);
        while table.advance()? {
            cells.clear();
            let words = (1..table.len()).map(|at| table.cell(at)).take_while(|word| !word.starts_with('#'));
            for word in words.filter(|word| !word.starts_with("qid:")) {
                let (index, value) = entry(word)
                    .ok_or_else(|| table.bad_value("entry", word, "index:value with a finite value"))?;
                let index =
                    within("feature columns", index, MAX_FEATURE_COLUMNS).map_err(|c| table.fault(c))? as u32;
                indices = indices.start.min(index)..indices.end.max(index + 1);
                cells.push((index, value));
            }
            cells.sort_unstable_by_key(|cell| cell.0);
            if let Some(pair) = cells.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(table.bad_value("index", &pair[0].0.to_string(), "given only once"));
            }
            let row = nodes.intern(table.required(0, "node")?) as usize;
            if row == lines.len() {
                rows.push(cells.iter().copied());
                lines.push(table.line);
            } else if rows.row(row) != cells {
                let (name, what) = (excerpt(table.cell(0)), "given different features");
                return Err(table.fault(Cause::Conflict { name, what, first_line: lines[row] }));
            }
        }
        let report = FileReport { format: "svmlight".into(), ..table.report("") };
        Ok(Self { path: table.path().into(), nodes, rows, width: 0, indices: Some(indices), report })
    }

    /// A NumPy array, whose rows are the nodes that are named by numbers.
    pub(crate) fn of_npy(source: Source, graph: &GraphBuilder) -> Result<Self, Cause> {
        let mut array = Array::open(source.bytes)?;
        let (height, width) = match array.shape[..] {
            [height] => (height, 1),
            [height, width] => (height, width),
            _ => return Err(misfit(format!("it has {} dimensions, not 2", array.shape.len()))),
        };
        let (height, width) =
            (within("rows", height, MAX_NODES)?, within("feature columns", width, MAX_FEATURE_COLUMNS)?);
        let (nodes, mut cells) = (numbered(graph, height)?, Vec::new());
        for at in 0..height * width {
            let (row, column) =
                if array.is_column_major { (at % height, at / height) } else { (at / width, at % width) };
            let value = array.next()? as f32;
            cells.extend((value != 0.0).then_some((row as u32, (column as u32, value))));
        }
        let mut report = FileReport::new(&source.origin.path, "NumPy array");
        report
            .notes
            .extend(nodes.iter().next().map(|first| format!("the rows are the nodes from {first} on")));
        Self::checked(&source.origin.path, nodes, Rows::group(height, cells.iter().copied()), width, report)
    }

    pub(crate) fn of_held(matrix: &HeldMatrix, name: &Path, graph: &GraphBuilder) -> Result<Self, Cause> {
        let (values, height) = (&matrix.values, matrix.values.rows());
        let nodes = match &matrix.names[0] {
            Some(names) if names.len() == height => names.clone(),
            Some(names) => {
                return Err(Cause::Unclear(format!("it has {height} rows for {} nodes", names.len())));
            }
            None => numbered(graph, height)?,
        };
        let width = within("feature columns", values.cols() as u64, MAX_FEATURE_COLUMNS)?;
        Self::checked(name, nodes, values.entries().clone(), width, FileReport::new(name, "matrix"))
    }

    fn checked(
        path: &Path,
        nodes: Names,
        rows: Rows<(u32, f32)>,
        width: usize,
        report: FileReport,
    ) -> Result<Self, Cause> {
        if let Some((row, (column, value))) = rows.entries().find(|cell| cell.1.1.is_infinite()) {
            let value = format!("{value} at [{row}, {column}]");
            return Err(Cause::BadValue { what: "feature", value, expected: "a finite number" });
        }
        Ok(Self { path: path.into(), nodes, rows, width, indices: None, report })
    }
}

#[inline]
fn entry(word: &str) -> Option<(u64, f32)> {
    let (index, value) = word.split_at(word.bytes().position(|byte| byte == b':')?);
    Some((index.parse().ok()?, Notation::PLAIN.parse(&value[1..]).filter(|value: &f32| value.is_finite())?))
}

/// The names of rows that count from 0, or from 1 as in Matrix Market.
fn numbered(graph: &GraphBuilder, height: usize) -> Result<Names, Cause> {
    within("rows without a node", height.saturating_sub(graph.node_count()) as u64, MAX_UNLISTED_NODES)?;
    let names = |first: usize| (first..first + height).map(|number| number.to_string());
    match [0, 1].map(|first| names(first).filter(|name| graph.contains(name)).count() == graph.node_count()) {
        [true, true] => Err(misfit(format!(
            "the graph has neither a node 0 nor a node {height}, so its rows could count from 0 or from 1"
        ))),
        [false, false] => Err(misfit(format!(
            "it has {height} rows, but the graph's nodes are not named by the numbers 0 to {} or 1 to {height}",
            height.saturating_sub(1)
        ))),
        [_, from_one] => Ok(names(from_one.into()).collect()),
    }
}

fn misfit(problem: String) -> Cause {
    Cause::Malformed { format: "as features by row", problem: format!("{problem}; use a table with names") }
}
