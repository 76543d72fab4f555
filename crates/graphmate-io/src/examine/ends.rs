//! Finds the ends of the edges where no name says which columns they are.
//!
//! The two ends draw on the same names, which types, weights, times and row numbers do not. Where that
//! leaves two readings open, the table is refused with the option that settles it.

use graphmate_graph::Names;

use crate::error::{Result, excerpt, listed};
use crate::table::vocabulary::{
    ID_NAMES, RECORD_WORDS, ROW_ID_NAMES, TIME_NAMES, TYPE_NAMES, find_column, has_word, names_a_measure,
    plain, sort_of,
};
use crate::table::{Overlap, Table, is_dictionary, is_index, is_missing, is_whole, looks_numeric};
use crate::{Cause, FileError, Hint, Separator};

const MAY_BE_TRIPLES: &str = "its rows may be a head, a relation and a tail, or two ends and a third value";
const MAY_BE_INDEXED: &str = "its first column may be a row number, a time or a type, with the ends after it";
const NO_ENDS: &str = "no two columns are clearly the ends of the edges";
/// Fewer rows or values than this can fit any pattern by chance.
const FEWEST_TELLING_ROWS: usize = 7;
/// A narrower block of numbers may be edges with a weight, a time and a type.
const FEWEST_COLUMNS_OF_A_MATRIX: usize = 6;

/// The two ends and, for triples, the relation between them.
pub(super) struct Guess {
    pub(super) ends: [usize; 2],
    pub(super) relation: Option<usize>,
}

impl Guess {
    pub(super) fn ends(ends: [usize; 2]) -> Self {
        Self { ends, relation: None }
    }

    pub(super) fn triples([head, relation, tail]: [usize; 3]) -> Self {
        Self { ends: [head, tail], relation: Some(relation) }
    }
}

pub(super) fn guess(table: &Table) -> Result<Guess> {
    let Some(header) = &table.header else { return among(table, [0, 1, 2]) };
    let all: Vec<usize> = (usize::from(header.len() > 2 && is_index(&header[0]))..header.len()).collect();
    if all.len() <= 2 {
        return table.end_columns().map(Guess::ends);
    }
    let is = |at: usize, names: &[&str]| names.contains(&plain(&header[at]).as_str());
    if is(all[1], TYPE_NAMES) && !is(all[0], ROW_ID_NAMES) && !names_a_measure(&header[all[2]]) {
        return Ok(Guess::triples([all[0], all[1], all[2]]));
    }
    let could_be_end =
        |&at: &usize| !(names_a_measure(&header[at]) || is(at, TYPE_NAMES) || is(at, TIME_NAMES));
    let candidates: Vec<usize> = all.iter().copied().filter(could_be_end).take(3).collect();
    let are_ends =
        |a, b| Overlap::new(table, [a, b]).shared(0, 1) > 0 && table.sampled(a).ne(table.sampled(b));
    match candidates[..] {
        [id, a, b] if is(id, ROW_ID_NAMES) && table.distinct(id) == table.sample.len() => match () {
            () if has_fractions(table, b) => Ok(Guess::ends([id, a])),
            () if are_ends(a, b) => Ok(Guess::ends([a, b])),
            () => Err(doubt(table, NO_ENDS, &[])),
        },
        [a, b] => Ok(Guess::ends([a, b])),
        [a, b, c] if [a, b] == all[..2] => among(table, [a, b, c]),
        [a, b, _] if are_ends(a, b) => Ok(Guess::ends([a, b])),
        _ => table.end_columns().and(Err(doubt(table, NO_ENDS, &[]))),
    }
}

/// The first two of three columns, unless the values that they share speak for another two.
fn among(table: &Table, columns @ [a, b, c]: [usize; 3]) -> Result<Guess> {
    let is_filled = |cell: &str| !cell.is_empty() && !is_dictionary(cell.as_bytes());
    if !table.sampled(c).all(is_filled) || has_fractions(table, c) {
        return Ok(Guess::ends([a, b]));
    }
    let overlap = Overlap::new(table, columns);
    // A third column of few values holds weights or types.
    let has_few_values = 2 * table.distinct(c) <= table.distinct(b);
    match () {
        () if has_few_values && !are_outer_alike(&overlap) => Ok(Guess::ends([a, b])),
        () if is_text(table, c) => among_words(table, columns, &overlap),
        () if table.sampled(c).all(is_whole) => among_numbers(table, columns, &overlap),
        () => Ok(Guess::ends([a, b])),
    }
}

/// Whether the first and the third column have most of their values in common, and the second none of them.
fn are_outer_alike(overlap: &Overlap<3>) -> bool {
    overlap.shared(0, 1) == 0 && overlap.likeness(0, 2) >= 0.5 && overlap.distinct(2) > FEWEST_TELLING_ROWS
}

fn among_words(table: &Table, columns @ [a, b, c]: [usize; 3], overlap: &Overlap<3>) -> Result<Guess> {
    let [ab, ac, bc] = [(0, 1), (0, 2), (1, 2)].map(|(one, other)| overlap.shared(one, other));
    let ([of_b, of_c], first_number) = ([1, 2].map(|at| overlap.distinct(at)), counts_from(table, a));
    let has_more_words =
        table.separator == Separator::Space && table.header.is_none() && is_text(table, c + 1);
    let has_predicates = table.sampled(b).all(|cell| cell.contains(['/', ':']));
    let shares_nothing = ab + ac + bc == 0 && !starts_with_digits(table, c);
    match () {
        () if has_more_words && !starts_with_digits(table, c + 1) && (ab == 0 || ab < ac.max(bc)) => Err(
            doubt(table, "its rows have more words than two names, so the names may hold spaces", &[a, b]),
        ),
        () if bc > ab.max(ac) && first_number.is_some() => Ok(Guess::ends([b, c])),
        () if bc > ab.max(ac) || (shares_nothing && first_number == Some(0)) => {
            Err(doubt(table, MAY_BE_INDEXED, &[b, c]))
        }
        () if (ac > ab && of_b <= of_c)
            || are_outer_alike(overlap)
            || (has_predicates && (ac > ab || shares_nothing && of_b <= of_c)) =>
        {
            Ok(Guess::triples(columns))
        }
        () if ac > ab || (shares_nothing && of_b < of_c) => Err(doubt(table, MAY_BE_TRIPLES, &[a, c, b])),
        () => Ok(Guess::ends([a, b])),
    }
}

/// Among numbers, any two columns share some by chance, so the signs must be strong.
fn among_numbers(table: &Table, columns @ [a, b, c]: [usize; 3], overlap: &Overlap<3>) -> Result<Guess> {
    let [ab, ac] = [1, 2].map(|other| overlap.shared(0, other));
    let [of_a, of_b, of_c] = [0, 1, 2].map(|at| overlap.distinct(at));
    let [like_ab, like_bc] = [overlap.likeness(0, 1), overlap.likeness(1, 2)];
    let numbers = |at: usize| table.sampled(at).map(|cell| cell.parse::<u64>().unwrap_or(0));
    let is_sorted_by_target = of_b > 50 && numbers(b).is_sorted();
    let is_like_triples =
        ac > 2 * ab && 2 * of_b <= of_c && 10 * ac >= of_a.min(of_c) && !is_sorted_by_target;

    let is_path =
        numbers(a).zip(numbers(b)).filter(|(a, b)| a.abs_diff(*b) == 1).count() * 2 > table.sample.len();
    let is_long = table.sample.len() > FEWEST_TELLING_ROWS;
    let counts_rows =
        counts_from(table, a).is_some_and(|first| first == 0 || is_long || table.column_count() > c + 1);
    let is_indexed = counts_rows && !is_path && (like_bc > like_ab || (of_a > 100 && 3 * of_c > 2 * of_b));
    // The sources of a sorted list are few as well, but they lie among the targets and repeat no pair.
    let are_last_alike = like_bc >= 0.1 && like_bc > 2.0 * like_ab && starts_with_digits(table, a);
    let is_timed = are_last_alike && overlap.largest(0) / 2 > overlap.largest(1).max(overlap.largest(2));
    let is_layered = are_last_alike && is_long && overlap.repetition(0, 1) > overlap.repetition(1, 2) + 0.15;
    let is_dated = are_last_alike && like_bc >= 0.3 && !table.sampled(a).all(is_whole);
    match () {
        () if is_like_triples && is_text(table, b) => Ok(Guess::triples(columns)),
        () if is_like_triples || are_outer_alike(overlap) => Err(doubt(table, MAY_BE_TRIPLES, &[a, c, b])),
        () if of_c > 2 && (is_layered || (of_a > 2 && (is_indexed || is_timed || is_dated))) => {
            Err(doubt(table, MAY_BE_INDEXED, &[b, c]))
        }
        () => Ok(Guess::ends([a, b])),
    }
}

/// Whether the table is a row of sources above a row of targets, as PyTorch Geometric holds edges. Two rows of
/// up to four numbers are two edges, with a weight and a time.
pub(super) fn has_two_rows_of_ends(table: &Table) -> bool {
    let is_number = |cell: &String| cell.parse().is_ok_and(|value: f64| value.fract() == 0.0);
    matches!(&table.sample[..], [a, b] if a.cells.len() == b.cells.len() && a.cells.len() > 4)
        && table.header.is_none()
        && table.sample.iter().flat_map(|row| &row.cells).all(is_number)
        && table.is_all_sampled()
}

/// Refuses a table with a record a row: it has a column of ids, or two columns that describe people or goods.
pub(super) fn refuse_records(table: &Table) -> Result<()> {
    let Some(&names) = table.first_rows().first().filter(|names| !names.is_empty()) else { return Ok(()) };
    let first = usize::from(is_index(&names[0]));
    let has_ids = find_column(names, ID_NAMES) == Some(first) && table.distinct(first) == table.sample.len();
    let described = names.iter().filter(|name| has_word(name, RECORD_WORDS)).count();
    let have_common_names = || {
        let overlap = Overlap::new(table, [first, first + 1, first + 2]);
        [(0, 1), (0, 2), (1, 2)].iter().any(|&(a, b)| overlap.likeness(a, b) >= 0.1)
    };
    let has_relation = find_column(names, &["interaction", "relation", "predicate"]).is_some();
    let is_described = described >= 2 && names.len() > first + 2 && !has_relation;
    if table.names_ends() || !(is_described || (has_ids && (described > 0 || !have_common_names()))) {
        return Ok(());
    }
    Err(Cause::Records(listed(names)).in_file(table.path()).with_hint(Hint::to_insist()))
}

/// Refuses ends that cannot well be the names of one graph's nodes.
pub(super) fn check(table: &Table, ends @ [a, b]: [usize; 2]) -> Result<()> {
    let refuse = |problem| Err(table.unclear(problem).with_hint(Hint::to_insist()));
    let share_names = |columns| Overlap::new(table, columns).shared(0, 1) > 0;
    if !names_ends_firmly(table) && is_table_of_numbers(table, ends) {
        return refuse("it looks like a table of numbers, not like an edge list or a square matrix");
    }
    let widths: Names = table.sample.iter().map(|row| row.cells.len().to_string()).collect();
    let is_ragged = table.header.is_none() && widths.len() > 2;
    if is_ragged && table.distinct(a) == table.sample.len() && share_names([b, b + 1]) {
        return refuse("it looks like an adjacency list, with all of a node's neighbours in one row");
    }
    let names = ends.map(|at| table.name_of(at));
    if matches!(names.map(sort_of), [Some(first), Some(second)] if first != second) && share_names(ends) {
        let problem = format!(
            "the columns {} look like two sides, whose equal names are different nodes",
            listed(names)
        );
        return Err(table.unclear(problem).with_hint(Hint::switch("to keep them apart", "bipartite")));
    }
    // pandas writes a column of whole numbers as floats once it has held a gap.
    let is_float = |at: usize| table.sampled(at).all(|cell| cell.strip_suffix(".0").is_some_and(is_whole));
    let is_int = |at: usize| table.sampled(at).all(is_whole);
    if !table.sample.is_empty() && ((is_float(a) && is_int(b)) || (is_int(a) && is_float(b))) {
        return refuse("one end is written like 7 and the other like 7.0, which are different names");
    }
    Ok(())
}

/// Refuses a matrix that a bad cell, a row of totals or a further column kept from being read as one.
pub(super) fn refuse_damaged_matrix(table: &Table) -> Result<()> {
    let rows = table.first_rows();
    let (width, Some((top, body))) = (table.column_count(), rows.split_first()) else { return Ok(()) };
    let cells = || body.iter().copied().flatten().filter(|cell| !cell.is_empty());
    let numbers = cells().filter(|cell| looks_numeric(cell) || is_true_or_false(cell)).count();
    let all = cells().count();
    let is_whole_square = rows.len().abs_diff(width) <= 2 && table.is_all_sampled();
    let is_nearly_square = width >= FEWEST_COLUMNS_OF_A_MATRIX
        && (is_whole_square || (rows.len() <= width && !table.is_all_sampled()))
        && 10 * numbers >= 9 * all;
    let names: Names = top.iter().filter(|name| !looks_numeric(name) && !name.is_empty()).collect();
    let names_rows = |column: usize| {
        let found = body.iter().filter_map(|row| row.get(column)).filter(|cell| names.find(cell).is_some());
        found.collect::<Names>().len() >= 3.max(body.len() / 2)
    };
    let has_names_both_ways =
        2 * numbers > all && [0, 1, width.saturating_sub(1)].into_iter().any(names_rows);
    if names_ends_firmly(table) || !(is_nearly_square || has_names_both_ways) {
        return Ok(());
    }
    let (first, is_word) = (usize::from(has_names_both_ways || is_text(table, 0)), |cell: &&String| {
        !looks_numeric(cell) && !is_missing(cell)
    });
    let mut inner = rows[usize::from(names.len() > 1)..].iter().flat_map(|row| row.iter().skip(first));
    let stranger = body.iter().map(|row| &row[0]).find(|name| is_word(name) && names.find(name).is_none());
    let problem = match (inner.find(is_word), stranger, top.iter().skip(1).position(String::is_empty)) {
        (Some(cell), ..) => format!("{:?} is not a number", excerpt(cell)),
        (_, Some(name), _) => format!("the row {:?} has no column of that name", excerpt(name)),
        (.., Some(at)) => format!("column {} starts with an empty cell", at + 2),
        _ => "its rows do not match its columns".into(),
    };
    Err(table
        .unclear(format!("it looks like an adjacency matrix, but {problem}"))
        .with_hint(Hint::to_insist()))
}

/// Whether the header names the ends by more than `i j` or `node1 node2 node3`, as a matrix's columns may be called.
pub(super) fn names_ends_firmly(table: &Table) -> bool {
    let are_firm = |ends: [usize; 2]| {
        ends.iter().any(|&at| plain(table.name_of(at)).len() > 2) && !table.counts_columns_from(ends[0])
    };
    table.names_ends() && table.end_columns().is_ok_and(are_firm)
}

/// Whether a table of three or more columns has bits, or measurements, where the ends would be.
fn is_table_of_numbers(table: &Table, ends @ [a, b]: [usize; 2]) -> bool {
    let is_bit = |cell: &str| {
        is_true_or_false(cell) || cell.parse::<f32>().is_ok_and(|value| value == 0.0 || value == 1.0)
    };
    // The first row may be pandas' numbers for the columns.
    let are_bits = table.sample.len() > 2
        && table.sample[1..].iter().all(|row| row.cells.iter().skip(a + 1).all(|cell| is_bit(cell)))
        && (table.column_count() > b + 2 || table.sampled(a).skip(1).all(is_bit));
    let overlap = || Overlap::new(table, ends);
    let are_measured =
        !is_text(table, b) && ends.iter().any(|&at| has_fractions(table, at)) && overlap().shared(0, 1) <= 1;
    table.column_count() > b + 1 && (are_bits || are_measured)
}

/// An error that shows how to choose the ends and, if a third column is given, the type.
fn doubt(table: &Table, problem: &str, columns: &[usize]) -> FileError {
    let choices = ["source", "target", "type"].iter().zip(columns);
    let choices = choices.map(|(key, &at)| format!("{key}={}", table.spell(at)));
    let hint = match choices.collect::<Vec<_>>().join(",") {
        choice if choice.is_empty() => Hint::value("to choose them", "columns", "source=A,target=B"),
        choice => Hint::value("to say which columns are which", "columns", choice),
    };
    let shown = table.header.as_ref().or(table.sample.first().map(|row| &row.cells));
    table.unclear(format!("{problem} ({})", listed(shown.into_iter().flatten()))).with_hint(hint)
}

fn is_text(table: &Table, column: usize) -> bool {
    let is_word = |cell: &&str| !is_missing(cell) && !looks_numeric(cell) && !is_dictionary(cell.as_bytes());
    2 * table.sampled(column).filter(is_word).count() > table.sample.len()
}

fn is_true_or_false(cell: &str) -> bool {
    ["true", "false"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

fn starts_with_digits(table: &Table, column: usize) -> bool {
    table.sampled(column).all(|cell| cell.starts_with(|first: char| first.is_ascii_digit()))
}

fn has_fractions(table: &Table, column: usize) -> bool {
    let is_fraction =
        |cell: &str| cell.replace(',', ".").parse::<f64>().is_ok_and(|value| value.fract().abs() > 0.0);
    table.sampled(column).any(is_fraction) && !is_text(table, column)
}

/// The first number of a column that numbers the rows from 0 or from 1.
fn counts_from(table: &Table, column: usize) -> Option<usize> {
    let counts = |&first: &usize| {
        (first..).zip(table.sampled(column)).all(|(number, cell)| cell == number.to_string())
    };
    [0, 1].into_iter().find(counts).filter(|_| table.sample.len() >= 2)
}
