//! Recognises a header among a table's first rows.

use super::number::{is_missing, looks_numeric};
use super::sample::SampleRow;
use super::vocabulary::{
    DESCRIPTION_NAMES, ID_NAMES, TYPE_NAMES, end_columns, find_column, is_index, names_ids, names_members,
    node_column, plain, sort_of,
};

/// How many rows of title may stand above a header.
const TITLE_ROWS: usize = 12;

/// How many rows must show a pattern before a first row that breaks it counts as a header.
const FEWEST_ROWS_OF_A_PATTERN: usize = 5;

/// What a table's rows are about, which tells how its header can be known.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    /// Two nodes a row. A row with all of these names, if there are any, is the header.
    Pairs(&'a [&'a str]),
    /// One node a row. The function tells whether a name is a known node.
    Nodes(&'a dyn Fn(&str) -> bool),
    /// The same, where the rows need not name their nodes.
    Records(&'a dyn Fn(&str) -> bool),
    /// A member of a group a row, or a node of each of so many graphs. The function tells whether a graph has a node.
    Groups(usize, &'a dyn Fn(usize, &str) -> bool),
}

/// A name without its digits, which is the same for `node1` and `node7`.
pub(crate) fn stem(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_digit(), "")
}

/// The row among the first that is the header.
pub(super) fn find(rows: &[SampleRow], subject: Subject<'_>) -> Option<usize> {
    let candidates = || (0..rows.len().min(TITLE_ROWS + 1)).filter(|&at| rows[at].filled() >= 1);
    if let Subject::Records(_) = subject {
        let mut widths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let at = candidates()
            .find(|&at| widths[(widths.len() - 1) / 2] <= rows[at].cells.len() && !is_title(&rows[at..]))?;
        return has_usual_names(&rows[at..], subject).then_some(at);
    }
    if let Subject::Groups(graphs, has_node) = subject {
        let is_data = |at: usize| (0..graphs).any(|graph| has_node(graph, rows[at].cell(graph)));
        let first = candidates().find(|&at| is_data(at) || rows[at].filled() > 1);
        let of_members = candidates().find(|&at| names_members(&rows[at].cells));
        return of_members.or(first.filter(|&at| has_usual_names(&rows[at..], subject)));
    }
    let is_placed = |at: usize| {
        let (header, title) = (&rows[at], &rows[..at]);
        let is_set_apart = title.iter().all(|row| row.filled() != header.filled())
            || rows[1..=at].iter().any(|row| row.after_blank);
        is_set_apart || is_source_and_target(&header.cells)
    };
    let by_name = candidates().find(|&at| has_usual_names(&rows[at..], subject) && is_placed(at));
    by_name.or_else(|| {
        // Without usual names, only rows that cannot be data count as a title.
        let at = candidates().find(|&at| rows[at].cells.len() >= 2 && !is_title(&rows[at..]))?;
        is_unusual_header(&rows[at..], subject).then_some(at)
    })
}

/// Whether the first row is one cell of text, or a line of prose above a blank one.
pub(super) fn is_title(rows: &[SampleRow]) -> bool {
    let is_lone = rows[0].filled() == 1 && !rows[0].cells[0].is_empty();
    is_lone && rows.get(1).is_some_and(|next| next.after_blank || rows[0].cells[0].starts_with("sep="))
}

pub(super) fn is_source_and_target(cells: &[String]) -> bool {
    ["source", "target"].iter().all(|name| cells.iter().any(|cell| cell.eq_ignore_ascii_case(name)))
}

pub(super) fn has_usual_names(rows: &[SampleRow], subject: Subject<'_>) -> bool {
    let (header, below) = (&rows[0].cells, &rows[1..]);
    match subject {
        // Records nearly always have a header, so the first row is one unless it is like those below.
        Subject::Records(is_node) => {
            let is_value = |(at, name): (usize, &String)| {
                let mut column = below.iter().filter(|row| row.cells != *header).map(|row| row.cell(at));
                let has_digits = stem(name) != *name;
                (looks_numeric(name) && !is_missing(name))
                    || (!name.is_empty()
                        && column.any(|cell| cell == name || (has_digits && stem(cell) == stem(name))))
            };
            let is_numbered = (0..)
                .zip(header.iter().filter(|name| !name.is_empty()))
                .all(|(at, name)| name.parse() == Ok(at));
            find_column(&header[..1], ID_NAMES).is_some()
                || (is_numbered && header.len() > 1)
                || !(is_node(&header[0]) || header.iter().enumerate().any(is_value))
        }
        Subject::Nodes(is_node) => {
            let describes = find_column(header, DESCRIPTION_NAMES).is_some_and(|at| at > 0)
                && below.iter().all(|row| stem(row.cell(0)) != stem(&header[0]));
            (describes || node_column(header).is_some_and(|at| header.len() >= 2 && !is_node(&header[at])))
                && (!is_node(&header[0]) || header[0] == "0")
        }
        Subject::Groups(graphs, has_node) => {
            let known = (0..graphs).filter(|&graph| has_node(graph, rows[0].cell(graph))).count();
            let is_numbered = (0..graphs).all(|graph| rows[0].cell(graph) == graph.to_string());
            known == 0
                || (is_numbered && known < graphs)
                || (header.len() == graphs + 1 && is_index(&header[0]))
        }
        Subject::Pairs(wanted)
            if !wanted.is_empty()
                && wanted.iter().all(|name| header.iter().any(|cell| plain(cell) == plain(name))) =>
        {
            true
        }
        Subject::Pairs(_) => {
            let [Some(source), Some(target)] = end_columns(header) else { return false };
            // `node1 node2` is an edge if `node7` follows, and `from to` is one in a graph of words.
            let stems = [stem(&header[source]), stem(&header[target])];
            let others = below.iter().filter(|row| row.cells != *header);
            let recurs = others.flat_map(|row| &row.cells).any(|cell| stems.contains(&stem(cell)));
            is_source_and_target(header) || (!recurs && !below.is_empty())
        }
    }
}

fn is_unusual_header(rows: &[SampleRow], subject: Subject<'_>) -> bool {
    let (header, below) = (&rows[0].cells, &rows[1..]);
    let column = |at: usize| below.iter().map(move |row| row.cell(at));
    if below.is_empty() {
        return false;
    }
    if is_index(&header[0]) && header[1..].iter().all(|name| !name.is_empty()) {
        return column(0).all(|cell| !cell.is_empty())
            && (header.len() > 2 || !matches!(subject, Subject::Pairs(_)));
    }
    let is_text = |cell: &str| !looks_numeric(cell) && !is_missing(cell);
    let all_text = header.iter().all(|cell| cell.is_empty() || is_text(cell));
    let holds_numbers = |at| column(at).any(looks_numeric) && !column(at).any(is_text);
    let above_numbers = all_text && (0..header.len()).any(|at| !header[at].is_empty() && holds_numbers(at));
    let recurs = |at: usize, among: usize| column(among).any(|cell| cell == header[at]);
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let alone_lacks_digits = |at: usize| {
        below.len() >= FEWEST_ROWS_OF_A_PATTERN && !has_digit(&header[at]) && column(at).all(has_digit)
    };
    match subject {
        Subject::Pairs(_) => {
            let is_alone = matches!(end_columns(header), [Some(_), None] | [None, Some(_)])
                && find_column(header, &["weight", "score", "similarity"]).is_some();
            // `a b #DIV/0!` and `a b about 3` are rows with a bad weight.
            let is_word = |name: &String| {
                name.chars().next().is_none_or(char::is_alphabetic) && !name.split(' ').any(looks_numeric)
            };
            let has_words = holds_numbers(0) || header[2.min(header.len())..].iter().take(1).all(is_word);
            let names_sorts = header[..2].iter().all(|name| sort_of(name).is_some());
            let breaks_pattern = (0..2).all(alone_lacks_digits);
            // pandas numbers the columns that have no names.
            let holds_fractions = header.len() > 2 && column(2).all(|cell| cell.contains('.'));
            let is_numbered = (0..).zip(header).all(|(number, cell): (u32, _)| *cell == number.to_string())
                && ((0..2).all(|at| column(at).all(is_text)) || holds_fractions);
            let is_apart = !(0..4).any(|pair| recurs(pair / 2, pair % 2));
            // `who relation whom` is no triple, unless one of its words comes again.
            let names_type = find_column(header, TYPE_NAMES).is_some_and(|at| at > 0 && !recurs(at, at))
                && header.len() > 2
                && !(0..3).any(|at| recurs(at, 2) || recurs(2, at));
            is_numbered
                || (is_apart
                    && ((has_words && (above_numbers || names_sorts || names_type || breaks_pattern))
                        || is_alone))
        }
        Subject::Groups(..) => false,
        Subject::Nodes(is_node) | Subject::Records(is_node) => {
            let counts_up =
                header.len() > 3 && (0..).zip(&header[1..]).all(|(n, cell)| cell.parse() == Ok(n));
            // Records without edges are not yet nodes, so their form must tell.
            let is_above_nodes = column(0).all(is_node) || alone_lacks_digits(0) || names_ids(&header[0]);
            let is_odd_one_out = all_text && is_above_nodes && (1..header.len()).all(|at| !recurs(at, at));
            // A node without edges may come first, named as the others are.
            let is_like_the_rest = column(0).any(|cell| stem(cell) == stem(&header[0]));
            !is_node(&header[0]) && (above_numbers || counts_up || (is_odd_one_out && !is_like_the_rest))
        }
    }
}

/// Whether a header, `written` so, leaves out the column of row names, as R's `write.table` does.
pub(super) fn lacks_corner(
    names: &[String],
    written: &str,
    data: &[SampleRow],
    subject: Subject<'_>,
) -> bool {
    let numbers: Option<Vec<u64>> = data.iter().map(|row| row.cell(0).parse().ok()).collect();
    let rise =
        numbers.as_ref().is_some_and(|all| all.len() > 2 && all[0] > 0 && all.is_sorted_by(|a, b| a < b));
    let is_likely = if matches!(subject, Subject::Pairs(_)) { rise } else { node_column(names).is_none() };
    let is_short = !data.is_empty() && data.iter().all(|row| row.cells.len() == names.len() + 1);
    is_short && (is_likely || (numbers.is_some() && written.starts_with('"')))
}
