//! Tables with a row a node.

use graphmate_graph::{Field, GraphBuilder, Names};
use rayon::prelude::*;

use super::Records;
use super::spelled::Spelled;
use crate::error::{Result, excerpt};
use crate::limits::{MAX_NODES, within};
use crate::source::{Grid, Text};
use crate::table::vocabulary::{ID_NAMES, find_column, has_word, is_index};
use crate::table::{Subject, Table, stem};
use crate::{Cause, HeldInput, Hint, ReadOptions, Role, Separator};

/// Why a table is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Features,
    /// Its rows may be of any length.
    Text,
    /// Its rows need no ids.
    Records,
}

impl Records {
    /// Reads a table, and adds to the graph the nodes that only the table names.
    pub(crate) fn read(
        text: Text,
        purpose: Purpose,
        options: &ReadOptions,
        graph: &mut GraphBuilder,
    ) -> Result<Self> {
        let is_node = |name: &str| graph.contains(name);
        let subject =
            if purpose == Purpose::Records { Subject::Records(&is_node) } else { Subject::Nodes(&is_node) };
        let mut table = Table::new(text, options, Some(subject))?;
        let (id, places) = examine(&mut table, purpose, options, &is_node)?;
        let width = table.header.as_ref().map_or(table.column_count(), Vec::len);
        // Between blanks, the words after the node are one piece of text.
        let is_one_piece = purpose == Purpose::Text
            && table.separator == Separator::Space
            && id == Some(0)
            && (table.header.is_none() || width <= 2);
        let is_open = purpose == Purpose::Text && table.header.is_none() && table.grid().is_none();
        table.width =
            if is_one_piece || is_open { usize::MAX } else { table.width.min(table.column_count()) };
        let places = if is_one_piece || is_open { vec![1] } else { places };
        let typed =
            if let Some(Grid::Typed { fields, .. }) = table.grid() { Some(fields.clone()) } else { None };

        let (mut nodes, mut rows, mut totals) = (Names::default(), Vec::new(), 0);
        let mut spelled = vec![Spelled::default(); places.len()];
        while table.advance()? {
            let (row, number) = (rows.len() as u32, id.is_none().then(|| (rows.len() + 1).to_string()));
            let name = match (id, &number) {
                (Some(id), _) => table.node(id, "node")?,
                // A typed table keeps the numbers of its rows, blank ones included.
                _ if typed.is_some() => &table.line().to_string(),
                (None, number) => number.as_deref().unwrap_or_default(),
            };
            let is_total =
                ["total", "totals", "grand total"].iter().any(|total| name.eq_ignore_ascii_case(total));
            if is_total && purpose != Purpose::Text && !is_node(name) {
                totals += 1;
                continue;
            }
            rows.push((nodes.intern(name), table.line()));
            within("rows", rows.len() as u64, MAX_NODES).map_err(|cause| table.fault(cause))?;
            let further = || (1..table.len()).map(|at| table.cell(at));
            match places.last() {
                _ if typed.is_some() => {}
                _ if is_one_piece => spelled[0].push(row, &Vec::from_iter(further()).join(" ")),
                _ if is_open => further().for_each(|cell| spelled[0].push(row, cell)),
                Some(&last) if purpose != Purpose::Text && !table.reaches(last) => {
                    return Err(table.short_row(&format!("column {:?}", excerpt(&table.label_of(last)))));
                }
                _ => {
                    spelled.iter_mut().zip(&places).for_each(|(column, &at)| column.push(row, table.cell(at)))
                }
            }
        }

        let name = |at: usize| match purpose {
            _ if table.header.is_some() => table.name_of(at).to_owned(),
            Purpose::Text => "text".into(),
            _ => (at + 1).to_string(),
        };
        let is_category = |&at: &usize| {
            options
                .categorical
                .iter()
                .any(|given| given.eq_ignore_ascii_case(&name(at)) || given.parse() == Ok(at + 1))
        };
        let are_categories: Vec<bool> = places.iter().map(is_category).collect();
        let kept = Vec::from_iter(rows.iter().filter(|_| typed.is_some()).map(|row| row.1 as u32 - 1));
        let (names, notation) = (Vec::from_iter(places.iter().map(|&at| name(at))), table.notation);
        let column = |(index, spelled): (usize, Spelled)| {
            let (name, is_text) = (&names[index], are_categories[index]);
            let Some(fields) = &typed else {
                return spelled.typed(name, rows.len(), (!is_text).then_some(notation));
            };
            let column = fields.columns()[places[index]].select(&kept).renamed(name);
            let words = column.entries().map(|(row, value)| (row, value.to_string()));
            if is_text { Field::text(name, rows.len(), words) } else { Ok(column.clone()) }
        };
        let columns: Result<Vec<Field>, _> = spelled.into_par_iter().enumerate().map(column).collect();
        let (path, has_header) = (table.path().to_owned(), table.header.is_some());
        let columns = columns.map_err(|error| Cause::Graph(error).in_file(&path))?;
        if !rows.is_empty() && columns.iter().all(|column| column.entries().next().is_none()) {
            return Err(Cause::Empty("values beside the nodes' names").in_file(&path));
        }
        let mut report = table.report(["feature table", "text table", "records"][purpose as usize]);
        report.note_count(totals, "row", "of totals skipped");
        if id.is_none()
            && options.id_column.is_empty()
            && matches!(table.grid(), None | Some(Grid::Sheet { .. }))
        {
            let purpose = "the rows go by their numbers from 1: if a column holds their ids";
            report.hints.push(Hint::value(purpose, "id_column", "NAME"));
        }
        Self { path, nodes, rows, columns, are_categories, has_header, report }.added_to(graph)
    }
}

/// The column of ids, if there is one, and the columns of values.
fn examine(
    table: &mut Table,
    purpose: Purpose,
    options: &ReadOptions,
    is_node: &dyn Fn(&str) -> bool,
) -> Result<(Option<usize>, Vec<usize>)> {
    let is_first =
        matches!(options.held.get(table.path()), Some(HeldInput::Fields(held)) if held.node_columns == 1);
    let chosen = options.id_column.iter().find_map(|choice| table.chosen(choice).ok());
    let id = match (chosen, options.id_column.first()) {
        _ if is_first => Some(0),
        (Some(chosen), _) => Some(chosen),
        _ if purpose != Purpose::Records => Some(table.name_column(is_node)),
        _ if options.id_column.iter().any(|choice| choice == "none") => None,
        (None, Some(absent)) => Some(table.chosen(absent)?),
        (None, None) => usual_ids(table, is_node),
    };
    let width = table.header.as_ref().map_or(table.column_count(), Vec::len);
    let is_value = |&at: &usize| Some(at) != id && !(table.header.is_some() && is_index(table.name_of(at)));
    let places: Vec<usize> = (0..width).filter(is_value).collect();
    table.assign(places.iter().map(|&at| (Some(at), Role::Value)).chain([(id, Role::Id)]));
    if let Some(id) = id.filter(|_| purpose == Purpose::Records && !is_first) {
        table.note(format!("ids: {}", excerpt(&table.label_of(id))));
    }
    Ok((id, places))
}

/// The column of records that holds the edges' ends, is called as ids are, or only counts the rows.
fn usual_ids(table: &Table, is_node: &dyn Fn(&str) -> bool) -> Option<usize> {
    let header = table.header.as_deref().unwrap_or_default();
    let has_index = header.first().is_some_and(|name| is_index(name));
    let (first, rows) = (usize::from(has_index), table.sample.len());
    let holds_nodes = |&at: &usize| table.sampled(at).any(is_node);
    let are_ids = |at: usize| has_word(table.name_of(at), &["id", "key", "uuid", "record"]);
    let counts = || {
        let (prefix, cells) = (stem(table.sampled(first).next()?), table.sampled(first));
        let numbers: Vec<u64> =
            cells.map(|cell| cell.strip_prefix(&prefix)?.parse().ok()).collect::<Option<_>>()?;
        let counts_up = rows > 2 && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        Some(
            (counts_up && (numbers[0] <= 1 || !prefix.is_empty()))
                || (header.is_empty() && !prefix.is_empty()),
        )
    };
    let is_key = table.column_count() > first + 1
        && table.distinct(first) == rows
        && (are_ids(first) || counts() == Some(true));
    let usual = find_column(header, ID_NAMES).or(is_key.then_some(first));
    let others = (0..header.len()).filter(|&at| are_ids(at)).chain([table.name_column(is_node)]);
    usual.into_iter().chain(others).find(holds_nodes).or(usual).or(has_index.then_some(0))
}
