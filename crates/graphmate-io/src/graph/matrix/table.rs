//! An adjacency matrix in a table, with or without names above and before it.

use graphmate_graph::Names;

use super::entries::{Entries, Symmetry};
use crate::error::{Locate, Result, excerpt};
use crate::graph::contents::Contents;
use crate::limits::MAX_NODES;
use crate::table::vocabulary::plain;
use crate::table::{Table, is_index, is_missing, is_whole, looks_numeric};
use crate::{Cause, Format, ReadOptions};

/// A square of numbers up to this size may also be a few edges with a weight and a time.
const WIDEST_LIKE_A_LIST: usize = 4;

/// Where the numbers of a matrix stand in a table.
pub(crate) struct Frame {
    column_names: Option<Vec<String>>,
    has_row_names: bool,
    width: usize,
    /// Whether the names of the columns are a row that the table took for data.
    skips_row: bool,
}

impl Frame {
    /// The frame, if the first rows look like a matrix. If the options say that it is one, any block of
    /// numbers does. A header that `names_ends` is a matrix's only if the rows have the same names.
    pub(crate) fn find(table: &Table, names_ends: bool, options: &ReadOptions) -> Option<Self> {
        let is_certain = options.format == Some(Format::Matrix);
        let rows = table.first_rows();
        let (is_complete, may_be_data) = (table.is_all_sampled(), table.header.is_none());
        let frames = [(true, true), (true, false), (false, true), (false, false)].into_iter();
        let allowed =
            frames.filter(|&(top, _)| if top { options.header != Some(false) } else { may_be_data });
        let blocks: Vec<Block<'_>> = allowed.filter_map(|(top, left)| Block::new(&rows, top, left)).collect();
        let is_two_sided = options.bipartite && !names_ends;
        let found = blocks
            .iter()
            .find(|block| block.is_square(is_complete) && (is_certain || block.is_likely(names_ends)));
        let found = found.or_else(|| {
            blocks.iter().find(|block| is_certain || (is_two_sided && block.is_wide_or_binary()))
        })?;
        Some(Self {
            column_names: found.top.map(<[String]>::to_vec),
            has_row_names: found.left.is_some(),
            width: found.width,
            skips_row: found.top.is_some() && may_be_data,
        })
    }
}

/// One way to part the first rows into names and numbers.
struct Block<'a> {
    top: Option<&'a [String]>,
    left: Option<Vec<&'a str>>,
    /// Empty cells at the end of a row are left out.
    numbers: Vec<&'a [String]>,
    width: usize,
}

impl<'a> Block<'a> {
    fn new(rows: &[&'a [String]], has_top: bool, has_left: bool) -> Option<Self> {
        let body = rows.get(usize::from(has_top)..).filter(|body| !body.is_empty())?;
        let numbers: Vec<&[String]> = body.iter().map(|row| &row[usize::from(has_left)..]).collect();
        if !numbers.iter().copied().flatten().all(|cell| looks_numeric(cell) || is_missing(cell)) {
            return None;
        }
        let widest = numbers.iter().map(|row| row.len()).max()?;
        // R leaves the corner out.
        let has_corner = has_left && rows[0].len() > widest;
        let top = has_top.then(|| &rows[0][usize::from(has_corner)..]);
        let left: Option<Vec<&str>> = has_left.then(|| body.iter().map(|row| &*row[0]).collect());
        let is_set_off =
            has_top && has_left && (!has_corner || is_index(&rows[0][0]) || !looks_numeric(&rows[0][0]));
        let are_names = |names: &[&str], may_count: bool| {
            let distinct: Names = names.iter().filter(|name| !name.is_empty()).collect();
            let is_text = names.iter().any(|name| !looks_numeric(name) && !is_missing(name));
            distinct.len() == names.len() && (is_set_off || is_text || (may_count && are_serial(names)))
        };
        let block = Self { width: top.map_or(widest, <[_]>::len), top, left, numbers };
        let has_names = block.top.is_none_or(|_| are_names(&block.top_names(), !has_left))
            && block.left.as_ref().is_none_or(|left| are_names(left, false));
        (has_names && widest <= block.width && block.width >= 1).then_some(block)
    }

    fn top_names(&self) -> Vec<&'a str> {
        self.top.unwrap_or_default().iter().map(String::as_str).collect()
    }

    fn is_square(&self, is_complete: bool) -> bool {
        if is_complete { self.numbers.len() == self.width } else { self.numbers.len() <= self.width }
    }

    fn value(&self, row: usize, column: usize) -> f32 {
        self.numbers[row].get(column).and_then(|cell| cell.replace(',', ".").parse().ok()).unwrap_or(0.0)
    }

    fn is_binary(&self) -> bool {
        (0..self.numbers.len())
            .all(|row| (0..self.width).all(|column| [0.0, 1.0].contains(&self.value(row, column))))
    }

    fn is_wide_or_binary(&self) -> bool {
        self.width > WIDEST_LIKE_A_LIST || (self.width > 2 && self.is_binary())
    }

    /// Whether a square block is a matrix rather than a list that happens to be as long as it is wide.
    fn is_likely(&self, names_ends: bool) -> bool {
        let (size, top) = (self.numbers.len(), self.top_names());
        if let Some(left) = self.left.as_ref().filter(|_| self.top.is_some()) {
            let top_set: Names = top.iter().collect();
            let are_same = left.iter().all(|name| top_set.find(name).is_some());
            if are_same && self.width >= 2 && !left.iter().all(|name| is_whole(name)) {
                return true;
            }
            // R's read.table turns 1 into X1, and a-b into a.b.
            let is_mangled = |(left, top): (&&str, &&str)| {
                plain(top).trim_start_matches('x') == plain(left).trim_start_matches('x')
            };
            if !(are_same || are_serial(left) || are_serial(&top) || left.iter().zip(&top).all(is_mangled)) {
                return false;
            }
        }
        let is_full = self.top.is_some() || self.numbers.iter().all(|row| row.len() == self.width);
        let is_triangle = self.numbers.iter().enumerate().all(|(at, row)| row.len() == at + 1)
            && self.width > WIDEST_LIKE_A_LIST;
        let is_symmetric =
            || (0..size).all(|row| (0..row).all(|column| self.value(row, column) == self.value(column, row)));
        let is_hollow = || (0..size).all(|at| self.value(at, at) == 0.0);
        // Three edges with weights can be symmetric by chance, but then are whole numbers with any diagonal.
        let is_unlike_edges = || {
            (0..size).all(|at| self.value(at, at) == self.value(0, 0))
                || (0..size).any(|row| self.value(row, 0).fract() != 0.0)
        };
        let is_plausible = is_triangle
            || is_full
                && (self.width > WIDEST_LIKE_A_LIST
                    || (self.width > 2
                        && (self.is_binary() || is_hollow() || (is_symmetric() && is_unlike_edges()))));
        // Nodes may be called `source` and `target` too.
        let is_no_list =
            || self.width > 3 && (self.is_binary() || (is_hollow() && (is_symmetric() || self.width > 6)));
        is_plausible && (!names_ends || is_no_list())
    }
}

/// Whether the names only count, as `0 1 2`, `1 2 3` and R's `V1 V2 V3` do.
fn are_serial(names: &[&str]) -> bool {
    let counts = |prefix: &str, first: usize| {
        (first..).zip(names).all(|(number, name)| name.strip_prefix(prefix) == Some(&number.to_string()))
    };
    counts("", 0) || ["", "V", "X"].iter().any(|prefix| counts(prefix, 1))
}

pub(crate) fn read(mut table: Table, frame: Frame, options: &ReadOptions) -> Result<Contents> {
    let Frame { column_names, has_row_names, width, skips_row } = frame;
    let (path, first_column) = (table.path().to_owned(), usize::from(has_row_names));
    table.width = usize::MAX;
    if skips_row {
        table.advance()?;
    }
    table.width = width + first_column;
    let most_rows = if options.bipartite { MAX_NODES.saturating_sub(width) } else { width };
    let mut entries = Entries::new([most_rows as u64, width as u64], 0, options).in_file(&path)?;
    let of_columns: Option<Names> = column_names.map(|names| names.iter().collect());
    // Rows that have the columns' names may come in another order.
    let is_a_column = |name: &str| of_columns.as_ref().is_some_and(|names| names.find(name).is_some());
    let goes_by_name =
        has_row_names && !options.bipartite && table.sampled(0).skip(skips_row.into()).all(is_a_column);

    let (mut of_rows, mut rows, mut missing) = (Names::default(), 0, 0);
    while table.advance()? {
        let mut row = rows;
        rows += 1;
        if has_row_names {
            let name = table.required(0, "name")?;
            if of_rows.intern(name) as usize != row {
                return Err(table.bad_value("name", name, "that of one row only"));
            }
            if let Some(names) = of_columns.as_ref().filter(|_| goes_by_name) {
                row = names.find(name).ok_or_else(|| table.bad_value("name", name, "that of a column"))?
                    as usize;
            }
        }
        // A lower triangle may stop before the diagonal.
        if !table.reaches(first_column + width - 1)
            && !table.reaches(first_column + row.min(width).saturating_sub(1))
        {
            return Err(table.short_row("rest of the matrix's row"));
        }
        for column in (first_column..table.len()).filter(|_| row < most_rows) {
            let value = match table.cell(column) {
                "0" | "" => continue,
                cell => table
                    .notation
                    .parse(cell)
                    .or_else(|| is_missing(cell).then(|| missing += 1).map(|()| 0.0)),
            };
            let value = value.ok_or_else(|| table.fault(Cause::BadWeight(excerpt(table.cell(column)))))?;
            entries
                .add([row as u64, (column - first_column) as u64], Some(value))
                .map_err(|cause| table.fault(cause))?;
        }
    }
    if rows != width && !options.bipartite {
        return Err(Cause::NotSquare { rows: rows as u64, columns: width as u64 }.in_file(&path));
    }
    entries.set_rows(rows.min(most_rows));

    let of_rows = has_row_names.then_some(of_rows);
    let counts = |names: &Names| are_serial(&names.iter().collect::<Vec<_>>());
    let names = match (of_rows, of_columns) {
        (of_rows, of_columns) if options.bipartite => [of_rows, of_columns],
        (Some(of_rows), Some(of_columns)) if goes_by_name || (counts(&of_rows) && !counts(&of_columns)) => {
            [Some(of_columns), None]
        }
        (of_rows, of_columns) => [of_rows.or(of_columns), None],
    };
    let mut report =
        table.report(if names[0].is_some() { "adjacency matrix" } else { "adjacency matrix, nodes from 0" });
    report.note_count(missing, "missing value", "taken as no edge");
    entries.finish(names, Symmetry::Unknown, report).in_file(&path)
}
