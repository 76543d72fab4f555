//! Sparse matrices as `scipy.sparse.save_npz` writes them: a zip archive of `.npy` arrays.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::entries::Entries;
use crate::graph::contents::Contents;
use crate::limits::{MAX_EDGES, MAX_UNLISTED_NODES, within};
use crate::numpy::Array;
use crate::source::Source;
use crate::{Cause, FileReport, ReadOptions};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(crate) fn read(mut source: Source, options: &ReadOptions) -> Result<Contents, Cause> {
    let mut bytes = Vec::new();
    source.bytes.read_to_end(&mut bytes)?;
    let mut archive = ZipArchive::new(Cursor::new(&bytes[..])).map_err(malformed)?;
    let format = open(&mut archive, "format")?.word()?;
    let size =
        open(&mut archive, "shape").and_then(|mut shape| Ok([shape.next_index()?, shape.next_index()?]))?;
    let mut matrix = Entries::new(size, 0, options)?;

    // The three arrays are read side by side, each through its own handle on the archive.
    let [mut first, mut second] = [archive.clone(), archive.clone()];
    let mut data = open(&mut archive, "data")?;
    let entries = within("edges", data.len(), MAX_EDGES)? as u64;
    let unlisted = size[0].max(size[1]).saturating_sub(2 * entries);
    within("declared nodes without an edge", unlisted, MAX_UNLISTED_NODES)?;
    match format.as_str() {
        "csr" | "csc" => {
            let (mut offsets, mut others) = (open(&mut first, "indptr")?, open(&mut second, "indices")?);
            let mut start = offsets.next_index()?;
            for line in 0..size[usize::from(format == "csc")] {
                let end = offsets.next_index()?;
                if end < start {
                    return Err(malformed("its indptr does not rise"));
                }
                for _ in std::mem::replace(&mut start, end)..end {
                    let other = others.next_index()?;
                    let place = if format == "csc" { [other, line] } else { [line, other] };
                    matrix.add(place, Some(data.next()? as f32))?;
                }
            }
        }
        "coo" => {
            let (mut rows, mut columns) = (open(&mut first, "row")?, open(&mut second, "col")?);
            for _ in 0..entries {
                matrix.add([rows.next_index()?, columns.next_index()?], Some(data.next()? as f32))?;
            }
        }
        _ => {
            let found = "a SciPy matrix that is not CSR, CSC or COO";
            return Err(Cause::WrongFormat { found, advice: "save matrix.tocsr() instead" });
        }
    }
    let report =
        FileReport::new(source.path(), format!("SciPy {} matrix, nodes from 0", format.to_uppercase()));
    matrix.finish([None, None], None, report)
}

fn open<'a>(archive: &'a mut Archive<'_>, name: &str) -> Result<Array<impl Read + 'a>, Cause> {
    match archive.by_name(&format!("{name}.npy")) {
        Ok(member) => Array::open(member),
        Err(ZipError::FileNotFound) => Err(malformed(format!("it has no array {name:?}"))),
        Err(error) => Err(malformed(error)),
    }
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed("SciPy .npz", problem)
}
