//! Finds an adjacency matrix in a table, with or without names above and before it.

use graphmate_graph::Names;

use crate::plan::Frame;
use crate::table::vocabulary::plain;
use crate::table::{Table, is_index, is_missing, is_whole, looks_numeric};
use crate::{Format, ReadOptions};

/// A square of numbers up to this size may also be a few edges with a weight and a time.
const WIDEST_LIKE_A_LIST: usize = 4;

/// The frame, if the first rows look like a matrix. If the options say that it is one, any block of
/// numbers does. A header that `names_ends` is a matrix's only if the rows have the same names.
pub(super) fn frame(table: &Table, names_ends: bool, options: &ReadOptions) -> Option<Frame> {
    let is_certain = options.format == Some(Format::Matrix);
    let rows = table.first_rows();
    let (is_complete, may_be_data) = (table.is_all_sampled(), table.header.is_none());
    let frames = [(true, true), (true, false), (false, true), (false, false)].into_iter();
    let allowed = frames.filter(|&(top, _)| if top { options.header != Some(false) } else { may_be_data });
    let blocks: Vec<Block<'_>> = allowed.filter_map(|(top, left)| Block::new(&rows, top, left)).collect();
    let is_two_sided = options.bipartite && !names_ends;
    let found = blocks
        .iter()
        .find(|block| block.is_square(is_complete) && (is_certain || block.is_likely(names_ends)));
    let found = found
        .or_else(|| blocks.iter().find(|block| is_certain || (is_two_sided && block.is_wide_or_binary())))?;
    let columns = Names::from_iter(found.top_names());
    let are_columns = |left: &Vec<&str>| left.iter().all(|name| columns.find(name).is_some());
    Some(Frame {
        column_names: found.top.map(<[String]>::to_vec),
        has_row_names: found.left.is_some(),
        goes_by_name: !options.bipartite && found.left.as_ref().is_some_and(are_columns),
        width: found.width,
        skips_row: found.top.is_some() && may_be_data,
    })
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
pub(crate) fn are_serial(names: &[&str]) -> bool {
    let counts = |prefix: &str, first: usize| {
        (first..).zip(names).all(|(number, name)| name.strip_prefix(prefix) == Some(&number.to_string()))
    };
    counts("", 0) || ["", "V", "X"].iter().any(|prefix| counts(prefix, 1))
}
