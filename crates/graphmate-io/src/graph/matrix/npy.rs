//! A NumPy array: a square adjacency matrix, or the edges' ends in two rows or columns, with perhaps a
//! third column of weights.

use graphmate_graph::GraphBuilder;

use super::entries::Entries;
use crate::graph::contents::{Contents, SIDES, check_size};
use crate::limits::{MAX_EDGES, within};
use crate::numpy::{Array, Number};
use crate::source::Source;
use crate::{Cause, FileReport, ReadOptions};

pub(crate) fn read(source: Source, options: &ReadOptions) -> Result<Contents, Cause> {
    let path = source.path().to_owned();
    let mut array = Array::open(source.bytes)?;
    let [rows, columns] = array.shape[..] else {
        let advice = "save an adjacency matrix, or the edges' ends in two rows";
        return Err(Cause::WrongFormat { found: "a NumPy array without two dimensions", advice });
    };
    let place = |at: u64, by_columns: bool| {
        if by_columns { [at % rows, at / rows] } else { [at / columns, at % columns] }
    };
    let has_weights = columns == 3 && rows > 3 && !options.bipartite;
    if rows == columns || !(rows.min(columns) == 2 || has_weights) {
        let mut entries = Entries::new([rows, columns], 0, options)?;
        for at in 0..array.len() {
            entries.add(place(at, array.is_column_major), Some(array.next()? as f32))?;
        }
        let report = FileReport::new(&path, "NumPy matrix, nodes from 0");
        return entries.finish([None, None], None, report);
    }

    let edges = within("edges", rows.max(columns), MAX_EDGES)?;
    let values = (0..array.len()).map(|_| array.next_number()).collect::<Result<Vec<Number>, _>>()?;
    let (width, are_adjacent) = (rows.min(columns) as usize, (columns < rows) != array.is_column_major);
    let (mut builder, sides) = (GraphBuilder::default(), if options.bipartite { SIDES } else { ["", ""] });
    for edge in 0..edges {
        let value = |at: usize| values[if are_adjacent { width * edge + at } else { at * edges + edge }];
        let end = |at: usize| value(at).whole().map(|id| format!("{}{id}", sides[at]));
        let weight = (has_weights && !options.unweighted).then(|| value(2).float() as f32);
        builder.add_typed_edge(&end(0)?, &end(1)?, false, None, weight)?;
    }
    // Rows of three bits are a matrix of two sides.
    if has_weights && builder.node_count() <= 2 {
        return Err(Cause::NotSquare { rows, columns });
    }
    check_size(&builder)?;
    Ok(Contents::new(builder, FileReport::new(&path, "NumPy array of the edges' ends"), false))
}
