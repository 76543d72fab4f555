//! Turns the typed columns of several tables into the same features.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use graphmate_graph::{Column, Field, Fields, Graph, Names, SparseMatrix, Storage, Value};

use super::Values;
use crate::error::{Result, listed};
use crate::records::Records;
use crate::table::is_missing;
use crate::{Cause, counted, lookalike};

/// Fewer values than this are categories even if no two are alike, as in any very small table.
const FEWEST_TEXTS: usize = 10;

/// What becomes of a column of mostly distinct text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prose {
    SetApart,
    Categories,
}

/// The features that a column gives: one for each of its categories, or for each number in a list.
struct Slot {
    features: Range<u32>,
    categories: Option<Names>,
}

/// Each table's values, and the names of the features.
pub(super) fn encode(tables: &[(&Records, &Graph)], prose: Prose) -> Result<(Vec<Values>, Vec<Column>)> {
    let Some(&(first, _)) = tables.first() else { return Ok(Default::default()) };
    let by_name = tables.iter().all(|table| table.0.has_header);
    let matched = |&(table, graph): &(&Records, &Graph)| {
        if let Some((column, value, line)) = table.spoilt_numbers().next() {
            return Err(Cause::BadFeature { value, column }.at(&table.path, line));
        }
        table.check_agreement("given different features")?;
        let order = order(&first.columns, &table.columns, by_name).map_err(|difference| {
            Cause::DifferentFeatures { other: first.report.file.clone(), difference }.in_file(&table.path)
        })?;
        let columns = table.in_graph(graph)?;
        let columns = order.into_iter().map(|at| columns[at].clone()).collect();
        Ok(Fields::new(graph.node_count(), columns).expect("each column has the graph's nodes"))
    };
    let sides = tables.iter().map(matched).collect::<Result<Vec<Fields>>>()?;

    let (mut names, mut slots) = (Vec::new(), Vec::new());
    for (index, &is_told) in first.are_categories.iter().enumerate() {
        let (columns, start) = (|| sides.iter().map(|side| &side.columns()[index]), names.len() as u32);
        let name = sides[0].columns()[index].name();
        let values = || columns().flat_map(Field::entries).map(|entry| entry.1);
        let has_words = |it: &Field| {
            it.storage() != Storage::Number && it.entries().any(|entry| number(entry.1).is_none())
        };
        let mut categories = None;
        if is_told || columns().any(has_words) {
            let is_numeric = |column: &Field| column.entries().next().is_some() && !has_words(column);
            if let Some(at) = columns().position(is_numeric).filter(|_| !is_told) {
                return Err(Cause::MixedColumn(name.into()).in_file(&tables[at].0.path));
            }
            let distinct =
                |column: &Field| Names::from_iter(column.entries().map(|entry| entry.1.to_text())).len();
            let distinct: usize = columns().map(distinct).sum();
            let is_prose = 2 * distinct > values().count() && distinct >= FEWEST_TEXTS * sides.len();
            if is_prose && prose == Prose::SetApart && !is_told {
                slots.push(None);
                continue;
            }
            let words: Names = BTreeSet::from_iter(values().map(Value::to_text)).iter().collect();
            names.extend(words.iter().map(|word| Column { name: name.into(), category: Some(word.into()) }));
            categories = Some(words);
        } else {
            // The further numbers of a list, such as a position, are `name[1]`, `name[2]` and so on.
            let longest = |it: &Field| (0..it.node_count() as u32).map(|node| it.values(node).len()).max();
            let name = |place| if place == 0 { name.into() } else { format!("{name}[{place}]") };
            let places = 0..columns().filter_map(longest).max().unwrap_or(0);
            names.extend(places.map(|place| Column { name: name(place), category: None }));
        }
        slots.push(Some(Slot { features: start..names.len() as u32, categories }));
    }
    Ok((sides.iter().map(|side| values(side, &slots, names.len())).collect(), names))
}

fn values(fields: &Fields, slots: &[Option<Slot>], width: usize) -> Values {
    let columns = || fields.columns().iter().zip(slots);
    let encoded = || columns().filter_map(|(column, slot)| Some((column, slot.as_ref()?)));
    let matrix = SparseMatrix::build(fields.node_count(), width, |node, row| {
        for (column, Slot { features, categories }) in encoded() {
            let cells = (0..).zip(column.values(node as u32)).filter_map(|(place, value)| match categories {
                Some(categories) => Some((categories.find(&value.to_text())?, 1.0)),
                None => Some((place, number(value).filter(|number| number.abs() > 0.0)?)),
            });
            row.extend(cells.map(|(place, value)| (features.start + place, value)));
        }
    });
    let mut unknown = Vec::new();
    for (column, Slot { features, categories }) in encoded() {
        for node in 0..fields.node_count() as u32 {
            let known = match categories {
                Some(_) => column.first(node).map_or(0, |_| features.len()),
                None => column.values(node).filter_map(number).filter(|number| !number.is_nan()).count(),
            };
            let gap = features.start + known as u32..features.end;
            unknown.extend((!gap.is_empty()).then_some((node, gap)));
        }
    }
    let text = columns().filter(|column| column.1.is_none()).map(|column| column.0.clone()).collect();
    let words = encoded().filter_map(|(_, slot)| slot.categories.as_ref());
    let notes = words.filter_map(|words| lookalike::note(words, "category value")).collect();
    Values { matrix, unknown, text, notes }
}

/// A value as a feature, which is NaN if it is missing. Digits with leading zeros count too.
fn number(value: Value<'_>) -> Option<f32> {
    match value {
        Value::Text(cell) if is_missing(cell) => Some(f32::NAN),
        Value::Text(cell) => cell.parse().ok().filter(|number: &f32| number.is_finite()),
        value => value.as_number().map(|number| number as f32),
    }
}

/// Where each of the first table's columns stands in another table.
fn order(first: &[Field], other: &[Field], by_name: bool) -> Result<Vec<usize>, String> {
    if !by_name {
        let differs = || format!("it has {}, not {}", counted(other.len(), "column"), first.len());
        return (first.len() == other.len()).then(|| (0..first.len()).collect()).ok_or_else(differs);
    }
    // Case counts only where it tells two columns apart.
    let folds =
        Names::from_iter(first.iter().map(|column| column.name().to_lowercase())).len() == first.len();
    let key = |column: &Field| if folds { column.name().to_lowercase() } else { column.name().into() };
    let mut unmatched: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, column) in other.iter().enumerate().rev() {
        unmatched.entry(key(column)).or_default().push(at);
    }
    let found: Vec<Option<usize>> =
        first.iter().map(|column| unmatched.get_mut(&key(column))?.pop()).collect();
    let lacking = first.iter().zip(&found).filter(|pair| pair.1.is_none()).map(|pair| pair.0.name());
    let extra: BTreeSet<usize> = unmatched.into_values().flatten().collect();
    match (listed(lacking).as_str(), listed(extra.iter().map(|&at| other[at].name())).as_str()) {
        ("", "") => Ok(found.into_iter().flatten().collect()),
        (lacking, "") => Err(format!("it lacks the columns {lacking}")),
        ("", extra) => Err(format!("only it has the columns {extra}")),
        (lacking, extra) => Err(format!("it lacks the columns {lacking}, and only it has {extra}")),
    }
}
