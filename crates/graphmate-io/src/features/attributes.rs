//! Features from the node attributes of a graph file.

use std::path::Path;

use graphmate_graph::{Names, Rows};

use super::{Column, Columns, FeatureFile, FeatureRows, Kind, Value};
use crate::error::excerpt;
use crate::limits::{MAX_ATTRIBUTE_CELLS, within};
use crate::nodes::NodeValues;
use crate::table::{is_missing, is_missing_word};
use crate::{Cause, FileReport, ReadOptions};

/// A column for each attribute. The further values of one that is a list, such as a position or an
/// embedding, get the columns `name[1]`, `name[2]` and so on.
pub(super) fn features(
    values: &NodeValues,
    path: &Path,
    options: &ReadOptions,
) -> Result<FeatureFile, Cause> {
    let by_node =
        Rows::group(values.nodes.len(), values.iter().map(|(node, field, value)| (node, (field, value))));
    let (mut names, mut seen) = (Names::default(), vec![(u32::MAX, 0); values.fields.len()]);
    let mut cells = Vec::new();
    for (node, (field, value)) in by_node.entries().filter(|entry| !is_missing_word(entry.1.1)) {
        let (last_node, count) = &mut seen[field as usize];
        *count = if std::mem::replace(last_node, node) == node { *count + 1 } else { 0 };
        let column = match *count {
            0 => names.intern(values.fields.get(field)),
            place => names.intern(&format!("{}[{place}]", values.fields.get(field))),
        };
        cells.push((node, column, value));
    }
    let (height, width) = (values.nodes.len(), names.len());
    within("cells of node attributes", height as u64 * width as u64, MAX_ATTRIBUTE_CELLS)?;

    let number = |value: &str| value.parse::<f32>().ok().filter(|number| number.is_finite());
    let mut lead = vec![0i64; width];
    for &(_, column, value) in cells.iter().filter(|cell| !is_missing(cell.2)) {
        lead[column as usize] += if number(value).is_some() { 1 } else { -1 };
    }
    let column = |(name, lead): (&str, i64)| {
        let is_categorical = options.categorical.iter().any(|given| given.eq_ignore_ascii_case(name));
        let kind =
            if lead < 0 || is_categorical { Kind::Categories(Names::default()) } else { Kind::Numbers };
        Column { name: name.into(), kind, is_categorical }
    };
    let mut columns: Vec<Column> = names.iter().zip(lead).map(column).collect();

    let mut rows = FeatureRows::default();
    for given in cells.chunk_by(|a, b| a.0 == b.0) {
        let mut row = vec![Value::Unknown; width];
        for &(_, at, value) in given {
            let Column { name, kind, .. } = &mut columns[at as usize];
            row[at as usize] = match (kind, number(value)) {
                (Kind::Categories(categories), _) => Value::Category(categories.intern(value)),
                (_, Some(number)) => Value::Number(number),
                _ if is_missing(value) => Value::Unknown,
                _ => return Err(Cause::BadFeature { value: excerpt(value), column: excerpt(name) }),
            };
        }
        rows.names.intern(values.nodes.get(given[0].0));
        rows.cells.push((0..).zip(row).filter(|cell| cell.1 != Value::Number(0.0)));
    }
    let (columns, report) =
        (Columns::Table { columns, has_header: true }, FileReport::new(path, "node attributes"));
    Ok(FeatureFile { path: path.into(), rows, columns, report })
}
