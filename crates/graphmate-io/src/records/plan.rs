//! Settles what the columns of a table of nodes are for.

use crate::error::{Result, excerpt};
use crate::table::vocabulary::{ID_NAMES, find_column, has_word, is_index};
use crate::table::{Table, stem};
use crate::{HeldInput, ReadOptions, Role, Separator};

/// Why a table is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Features,
    /// Its rows may be of any length.
    Text,
    /// Its rows need no ids.
    Records,
    /// One word a node, from the column with one of these names or else the first beside the nodes.
    Word(&'static [&'static str]),
}

pub(super) struct RecordPlan {
    /// Without one, the rows go by their numbers.
    pub(super) id: Option<usize>,
    pub(super) columns: Vec<ValueColumn>,
    /// If the one column is all the cells after the node: whether they are words of one value.
    pub(super) joins_rest: Option<bool>,
}

pub(super) struct ValueColumn {
    pub(super) at: usize,
    pub(super) name: String,
    /// Whether its values are words, whatever they look like.
    pub(super) is_category: bool,
}

impl RecordPlan {
    pub(super) fn examine(
        table: &mut Table,
        purpose: Purpose,
        options: &ReadOptions,
        is_node: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let held = options.held.get(table.path());
        let chosen = options.id_column.iter().find_map(|choice| table.chosen(choice).ok());
        let id = match options.id_column.first() {
            _ if matches!(held, Some(HeldInput::Fields(held)) if held.node_columns == 1) => Some(0),
            _ if purpose != Purpose::Records => chosen.or(Some(table.name_column(is_node))),
            _ if chosen.is_some() || options.id_column.iter().any(|choice| choice == "none") => chosen,
            Some(absent) => Some(table.chosen(absent)?),
            None => usual_ids(table, is_node),
        };
        let (has_header, are_blanks) = (table.header.is_some(), table.separator == Separator::Space);
        let width = table.header.as_ref().map_or(table.column_count(), Vec::len);
        let is_open = id == Some(0) && table.grid().is_none() && (!has_header || (are_blanks && width <= 2));
        let joins_rest = (purpose == Purpose::Text && is_open).then_some(are_blanks);
        let places = match purpose {
            _ if joins_rest.is_some() => vec![1],
            Purpose::Word(names) => vec![table.column_beside(id.unwrap_or(0), names)],
            _ => (0..width)
                .filter(|&at| Some(at) != id && !(has_header && is_index(table.name_of(at))))
                .collect(),
        };
        let narrowest = table.widths().min().unwrap_or(0);
        table.width = match purpose {
            _ if joins_rest.is_some() => usize::MAX,
            Purpose::Word(_) if are_blanks && !has_header => narrowest.max(2),
            Purpose::Word(_) => table.width,
            _ => table.width.min(table.column_count()),
        };
        table.assign(places.iter().map(|&at| (Some(at), Role::Value)).chain([(id, Role::Id)]));
        if let Some(id) = id.filter(|_| purpose == Purpose::Records && held.is_none()) {
            table.note(format!("ids: {}", excerpt(&table.label_of(id))));
        }
        let column = |at: usize| {
            let nameless = if purpose == Purpose::Text { "text".into() } else { (at + 1).to_string() };
            let name: String = if has_header { table.name_of(at).into() } else { nameless };
            let is_meant = |given: &String| given.eq_ignore_ascii_case(&name) || given.parse() == Ok(at + 1);
            let is_category = matches!(purpose, Purpose::Word(_)) || options.categorical.iter().any(is_meant);
            ValueColumn { at, name, is_category }
        };
        Ok(Self { id, columns: places.into_iter().map(column).collect(), joins_rest })
    }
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
