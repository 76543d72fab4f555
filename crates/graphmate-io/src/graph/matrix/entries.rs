//! From a matrix's entries to edges. Repeated entries add up, 0 is no edge, and a matrix that is not
//! symmetric is directed from its rows to its columns.

use std::path::Path;

use graphmate_graph::{Edge, GraphBuilder, Names, Repeats, Rows};

use crate::graph::contents::{Contents, SIDES, TWO_SIDES};
use crate::limits::{MAX_EDGES, MAX_NODES, MAX_UNLISTED_NODES, within};
use crate::{Cause, FileReport, HeldMatrix, Hint, ReadOptions};

/// Mirrored entries that differ by no more than this share are equal, as in a computed correlation matrix.
const ROUNDING: f32 = 1e-5;

/// The entries of a matrix whose size a file has only declared.
pub(super) struct Entries<'a> {
    options: &'a ReadOptions,
    size: [usize; 2],
    /// The number of the first row, as the file counts.
    first: u64,
    list: Vec<(u32, (u32, f32))>,
    has_values: bool,
}

impl<'a> Entries<'a> {
    pub(super) fn new(
        [rows, columns]: [u64; 2],
        first: u64,
        options: &'a ReadOptions,
    ) -> Result<Self, Cause> {
        let nodes = if options.bipartite { rows.saturating_add(columns) } else { rows.max(columns) };
        within("nodes", nodes, MAX_NODES)?;
        if rows != columns && !options.bipartite {
            return Err(Cause::NotSquare { rows, columns });
        }
        let size = [rows as usize, columns as usize];
        Ok(Self { options, size, first, list: Vec::new(), has_values: false })
    }

    /// Sets the number of rows, for a file that declares none.
    pub(super) fn set_rows(&mut self, rows: usize) {
        self.size[0] = rows;
    }

    #[inline]
    pub(super) fn add(&mut self, place: [u64; 2], value: Option<f32>) -> Result<(), Cause> {
        let index = |axis: usize| match place[axis].checked_sub(self.first) {
            Some(index) if index < self.size[axis] as u64 => Ok(index as u32),
            _ => Err(Cause::NoSuchIndex { index: place[axis], first: self.first, count: self.size[axis] }),
        };
        let (row, column) = (index(0)?, index(1)?);
        let value = match value {
            Some(0.0) => return Ok(()),
            Some(_) if self.options.unweighted => None,
            // A diagonal often holds NaN, infinity or minus its row's sum, which are no weights.
            Some(value) if row == column && !self.options.bipartite => {
                (value.is_finite() && value > 0.0).then_some(value)
            }
            Some(value) if !value.is_finite() => return Err(Cause::BadWeight(value.to_string())),
            value => value,
        };
        self.has_values |= value.is_some();
        self.list.push((row, (column, value.unwrap_or(1.0))));
        within("edges", self.list.len() as u64, MAX_EDGES).map(drop)
    }

    /// The graph, with the given names of the rows and of the columns, or else with their numbers.
    pub(super) fn finish(
        self,
        names: [Option<Names>; 2],
        declared: Option<Symmetry>,
        mut report: FileReport,
    ) -> Result<Contents, Cause> {
        let Self { options, size, first, list, has_values } = self;
        if names[0].is_none() {
            let unlisted = size[0].max(size[1]).saturating_sub(2 * list.len());
            within("declared nodes without an edge", unlisted as u64, MAX_UNLISTED_NODES)?;
        }
        let repeats = options.repeats.unwrap_or(if has_values { Repeats::Sum } else { Repeats::Largest });
        let (rows, merged) = merged(size[0], list, repeats);
        let fate = if repeats == Repeats::Sum { "added up" } else { "merged" };
        report.note_count(merged, "repeated value", fate);

        let numbered =
            |count: usize| (first..).take(count).map(|number| number.to_string()).collect::<Names>();
        let [of_rows, of_columns] = names;
        let (mut names, mut shift) = (of_rows.unwrap_or_else(|| numbered(size[0])), 0);
        if options.bipartite {
            let of_columns = of_columns.unwrap_or_else(|| numbered(size[1]));
            let sides = SIDES.iter().zip([&names, &of_columns]);
            let sides = sides.flat_map(|(side, names)| names.iter().map(move |name| [side, name].concat()));
            (names, shift) = (sides.collect(), size[0] as u32);
            report.notes.push(TWO_SIDES.into());
        }
        let symmetry = if options.bipartite {
            Symmetry::TwoSides
        } else {
            declared.unwrap_or_else(|| Symmetry::of(&rows, options))
        };
        let has_edges = || rows.entries().any(|(row, entry)| row != entry.0);
        if symmetry == Symmetry::Triangle && options.directed.is_none() && has_edges() {
            let reason = "only one triangle is filled, so the edges are taken as undirected";
            report.hints.push(Hint::to_direct(reason));
        }
        let kept =
            rows.entries().filter(|(row, (column, _))| symmetry != Symmetry::Mirrored || row <= column);
        let directed = symmetry == Symmetry::Directed;
        let edges =
            kept.map(|(from, (to, weight))| Edge { from, to: to + shift, directed, relation: 0, weight });
        let is_weighted = has_values || repeats == Repeats::Sum;
        let builder = GraphBuilder::from_numbered(names, &Names::default(), is_weighted, edges)?;
        let says_directions = !matches!(symmetry, Symmetry::Triangle | Symmetry::TwoSides);
        Ok(Contents { sums_repeats: true, ..Contents::new(builder, report, says_directions) })
    }
}

pub(crate) fn of_held(matrix: &HeldMatrix, name: &Path, options: &ReadOptions) -> Result<Contents, Cause> {
    let mut entries = Entries::new([matrix.values.rows() as u64, matrix.values.cols() as u64], 0, options)?;
    for (row, column, value) in matrix.values.triplets() {
        entries.add([row.into(), column.into()], Some(value))?;
    }
    entries.finish(matrix.names.clone(), None, FileReport::new(name, "matrix"))
}

/// Each row's distinct columns in rising order without zeros, and how many entries were repeats.
fn merged(rows: usize, list: Vec<(u32, (u32, f32))>, repeats: Repeats) -> (Rows<(u32, f32)>, usize) {
    let mut grouped = Rows::group(rows, list.iter().copied());
    drop(list);
    // The values are sorted too, so that a sum does not depend on the order of the entries.
    grouped
        .update(|_, row| row.sort_unstable_by_key(|entry| (entry.0, entry.1.abs().to_bits(), entry.1 > 0.0)));
    let repeated =
        grouped.iter().flat_map(|row| row.windows(2)).filter(|pair| pair[0].0 == pair[1].0).count();
    if repeated == 0 {
        return (grouped, 0);
    }
    let merge = |row: usize, merged: &mut Vec<(u32, f32)>| {
        for run in grouped.row(row).chunk_by(|a, b| a.0 == b.0) {
            let (column, largest) = run[run.len() - 1];
            let value = if repeats == Repeats::Sum { run.iter().map(|entry| entry.1).sum() } else { largest };
            merged.extend((value != 0.0).then_some((column, value)));
        }
    };
    (Rows::build(rows, merge), repeated)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symmetry {
    /// Each edge is stored once, as the file says.
    Undirected,
    /// Each edge is stored twice.
    Mirrored,
    /// Each edge is stored once, and the file does not say whether it has a direction.
    Triangle,
    Directed,
    TwoSides,
}

impl Symmetry {
    fn of(rows: &Rows<(u32, f32)>, options: &ReadOptions) -> Self {
        let has_mirror = |(row, (column, value)): (u32, (u32, f32))| {
            let other = rows.row(column as usize);
            let mirror = other.binary_search_by_key(&row, |entry| entry.0).map(|at| other[at].1);
            mirror.is_ok_and(|mirror| (mirror - value).abs() <= ROUNDING * value.abs())
        };
        let is_empty = |is_above: bool| {
            !rows.entries().any(|(row, (column, _))| row != column && (row < column) == is_above)
        };
        // With as many entries below the diagonal as above, those above can speak for all.
        let is_mirrored = || {
            let lead: i64 = rows.entries().map(|(row, (column, _))| row.cmp(&column) as i64).sum();
            lead == 0 && rows.entries().filter(|(row, (column, _))| row < column).all(has_mirror)
        };
        match () {
            () if is_empty(true) || is_empty(false) => Self::Triangle,
            () if options.directed != Some(true) && is_mirrored() => Self::Mirrored,
            () => Self::Directed,
        }
    }
}
