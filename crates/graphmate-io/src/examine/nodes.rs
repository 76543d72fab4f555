//! Settles what the columns of a table of nodes are for.

use crate::error::{Result, excerpt};
use crate::plan::Shape;
use crate::source::Text;
use crate::table::vocabulary::{ID_NAMES, find_column, has_word, is_index, names_ids, node_column, plain};
use crate::table::{Table, is_whole, stem};
use crate::{HeldInput, Hint, Plan, ReadOptions, Role, Separator};

/// The last two are UniProt's and BioMart's.
#[rustfmt::skip]
const TERM_NAMES: &[&str] = &[
    "term", "terms", "annotation", "annotations", "go", "goid", "goterm", "geneontologyids", "gotermaccession",
];

/// What a table says of its nodes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum About {
    Features,
    /// Its rows may be of any length.
    Text,
    /// Its rows need no ids.
    Records,
    /// One word a node, from the column with one of these names or else the first beside the nodes.
    Word(&'static [&'static str]),
    /// Any number of terms a node.
    Terms,
}

pub(super) fn plan(
    table: &mut Table,
    about: About,
    options: &ReadOptions,
    is_node: &dyn Fn(&str) -> bool,
) -> Result<Plan> {
    let held = options.held.get(table.path());
    let chosen = options.id_column.iter().find_map(|choice| table.chosen(choice).ok());
    let id = match options.id_column.first() {
        _ if matches!(held, Some(HeldInput::Fields(held)) if held.node_columns == 1) => Some(0),
        _ if about != About::Records => chosen.or(Some(name_column(table, is_node))),
        _ if chosen.is_some() || options.id_column.iter().any(|choice| choice == "none") => chosen,
        Some(absent) => Some(table.chosen(absent)?),
        None => usual_ids(table, is_node),
    };
    let (has_header, are_words) = (table.header.is_some(), table.separator == Separator::Space);
    let width = table.header.as_ref().map_or(table.column_count(), Vec::len);
    let is_open = id == Some(0) && table.grid().is_none() && (!has_header || (are_words && width <= 2));
    let takes_rest = about == About::Text && is_open;
    let places = match about {
        _ if takes_rest => vec![1],
        About::Word(names) => vec![column_beside(table, id.unwrap_or(0), names)],
        About::Terms => vec![column_beside(table, id.unwrap_or(0), TERM_NAMES)],
        _ => {
            (0..width).filter(|&at| Some(at) != id && !(has_header && is_index(table.name_of(at)))).collect()
        }
    };
    table.width = match about {
        _ if takes_rest => usize::MAX,
        About::Word(_) if are_words && !has_header => table.widths().min().unwrap_or(0).max(2),
        About::Word(_) | About::Terms => table.width,
        _ => table.width.min(table.column_count()),
    };
    let role = |at: usize| {
        let is_meant =
            |given: &String| given.eq_ignore_ascii_case(table.name_of(at)) || given.parse() == Ok(at + 1);
        let is_category = about != About::Terms && options.categorical.iter().any(is_meant);
        (Some(at), if is_category || matches!(about, About::Word(_)) { Role::Category } else { Role::Value })
    };
    let roles = Vec::from_iter(places.into_iter().map(role).chain([(id, Role::Id)]));
    if let Some(id) = id.filter(|_| about == About::Records && held.is_none()) {
        table.report.note_list("ids", excerpt(&table.label_of(id)));
    }
    if id.is_none() && options.id_column.is_empty() {
        let purpose = "the rows go by their numbers from 1: if a column holds their ids";
        table.report.hints.push(Hint::value(purpose, "id_column", "NAME"));
    }
    Ok(Plan::new(table, if takes_rest { Shape::Rest { are_words } } else { Shape::Rows }, roles))
}

/// Whether it is a GO annotation file, whose heading is then passed.
pub(super) fn skip_heading_of_gaf(text: &mut Text) -> Result<bool> {
    let is_gaf = text.rest().starts_with("!gaf-version") || text.origin.extension() == "gaf";
    while is_gaf && (!text.rest().is_empty() || text.extend()?) && text.rest().starts_with('!') {
        text.skip_line();
    }
    Ok(is_gaf)
}

/// Its second to fifth columns are the accession, the symbol, the relation and the term.
pub(super) fn plan_of_gaf(table: &Table, is_node: &dyn Fn(&str) -> bool) -> Plan {
    let nodes = (1..=2).find(|&at| table.sampled(at).any(is_node)).or(Some(1));
    Plan::new(table, Shape::Rows, [(nodes, Role::Id), (Some(3), Role::Type), (Some(4), Role::Value)])
}

/// The column of node names: the first, unless the header names another that holds as many nodes.
fn name_column(table: &Table, is_node: &dyn Fn(&str) -> bool) -> usize {
    let nodes = |at: usize| table.sample.iter().filter(|row| is_node(row.cell(at))).count();
    let Some(header) = &table.header else { return 0 };
    // Beside other columns, `name` is as often the nodes' text, so it must be seen to hold nodes.
    let named = node_column(header).filter(|&at| plain(&header[at]) != "name" || nodes(at) > 0);
    // Row numbers can pass for the names of numbered nodes, so ids after them come first.
    let has_ids_next = || {
        let is_key = header.len() > 2 && names_ids(&header[1]) && 2 * table.distinct(1) > table.sample.len();
        is_key && table.sampled(0).all(is_whole) && (nodes(1) > 0 || nodes(0) == 0)
    };
    // Ids from 1 beside row numbers from 0 are nodes about as often.
    let has_nodes_next = || {
        let is_key =
            header.len() > 2 && table.distinct(1) == table.sample.len() && nodes(0) < table.sample.len();
        nodes(1) > 0 && (nodes(0) == 0 || (is_key && 10 * nodes(1) >= 9 * nodes(0)))
    };
    match named {
        Some(named) if nodes(named) >= nodes(0) => named,
        Some(named) if is_index(&header[0]) && nodes(named) > 0 => named,
        _ if is_index(&header[0]) && (has_ids_next() || has_nodes_next()) => 1,
        _ => 0,
    }
}

/// The column that says something of the nodes: that with the earliest of some plain names, or else
/// the first other one.
fn column_beside(table: &Table, nodes: usize, names: &[&str]) -> usize {
    let named = |header: &Vec<String>| {
        let other = || (0..header.len()).find(|&at| at != nodes && !is_index(&header[at]));
        find_column(header, names).filter(|&at| at != nodes).or_else(other)
    };
    table.header.as_ref().and_then(named).unwrap_or(nodes + 1)
}

/// The column of records that holds the edges' ends, is called as ids are, or only counts the rows.
fn usual_ids(table: &Table, is_node: &dyn Fn(&str) -> bool) -> Option<usize> {
    let header = table.header.as_deref().unwrap_or_default();
    let has_index = header.first().is_some_and(|name| is_index(name));
    let (first, rows) = (usize::from(has_index), table.sample.len());
    let are_ids = |at: usize| has_word(table.name_of(at), &["id", "key", "uuid", "record"]);
    let (prefix, cells) = (stem(table.sampled(first).next()?), table.sampled(first));
    let numbers: Option<Vec<u64>> = cells.map(|cell| cell.strip_prefix(&prefix)?.parse().ok()).collect();
    let counts = numbers.is_some_and(|numbers| {
        let counts_up = rows > 2 && numbers.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
        if prefix.is_empty() { counts_up && numbers[0] <= 1 } else { counts_up || header.is_empty() }
    });
    let is_key = (are_ids(first) || counts) && table.column_count() > first + 1;
    let usual = find_column(header, ID_NAMES).or((is_key && table.distinct(first) == rows).then_some(first));
    // Edges may go by the rows' numbers, among which any small number is found.
    let others = (0..header.len()).filter(|&at| are_ids(at) || !table.has_numbers(at));
    let mut keys = usual.into_iter().chain(others.filter(|&at| table.distinct(at) == rows));
    keys.find(|&at| table.sampled(at).any(is_node)).or(usual).or(has_index.then_some(0))
}
