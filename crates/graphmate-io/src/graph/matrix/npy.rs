//! A NumPy array: a square adjacency matrix, or the edges' ends in two rows or two columns.

use graphmate_graph::GraphBuilder;

use super::entries::{Entries, Symmetry};
use crate::graph::contents::{Contents, check_size};
use crate::graph::list::{LEFT, RIGHT};
use crate::limits::{MAX_EDGES, within};
use crate::numpy::Array;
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
    if rows == columns || rows.min(columns) != 2 {
        let mut entries = Entries::new([rows, columns], 0, options)?;
        for at in 0..array.len() {
            entries.add(place(at, array.is_column_major), Some(array.next()? as f32))?;
        }
        return entries.finish(
            [None, None],
            Symmetry::Unknown,
            FileReport::new(&path, "NumPy matrix, nodes from 0"),
        );
    }

    let edges = within("edges", rows.max(columns), MAX_EDGES)?;
    let ends = (0..array.len()).map(|_| array.next_index()).collect::<Result<Vec<u64>, _>>()?;
    let are_adjacent = (columns == 2) != array.is_column_major;
    let (mut builder, sides) =
        (GraphBuilder::default(), if options.bipartite { [LEFT, RIGHT] } else { ["", ""] });
    for edge in 0..edges {
        let [a, b] = if are_adjacent { [2 * edge, 2 * edge + 1] } else { [edge, edges + edge] };
        builder.add_edge(&format!("{}{}", sides[0], ends[a]), &format!("{}{}", sides[1], ends[b]));
    }
    check_size(&builder)?;
    Ok(Contents::new(builder, FileReport::new(&path, "NumPy array of the edges' ends"), false))
}
