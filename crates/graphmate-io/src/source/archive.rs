//! Zip archives: of one file, of NumPy arrays, or a workbook.

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow::{self, Break, Continue};

use zip::ZipArchive;

use super::unpack::{Allowance, Bytes};
#[cfg(feature = "excel")]
use super::workbook::read as read_sheet;
use super::{Origin, Sheets, Source};
use crate::Cause;
use crate::error::listed;
use crate::limits::{MAX_HELD_BYTES, within};

/// What an archive holds. A single file may be packed in turn, so unpacking continues with it.
pub(super) fn open(
    origin: Origin,
    bytes: Bytes,
    allowance: &Allowance,
    sheets: Sheets<'_>,
) -> Result<ControlFlow<Source, Source>, Cause> {
    let bytes = hold(bytes)?;
    let mut zip = ZipArchive::new(Cursor::new(&bytes[..])).map_err(malformed)?;
    let mut members = Vec::new();
    for index in 0..zip.len() {
        let member = zip.by_index_raw(index).map_err(malformed)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if !member.is_dir() && !is_clutter(&name) {
            members.push((index, name));
        }
    }
    let has = |ending: &str| members.iter().any(|member| member.1.ends_with(ending));
    let refuse = |found, advice| Err(Cause::WrongFormat { found, advice });
    match &members[..] {
        _ if has("xl/workbook.xml") => {
            // The library unpacks what it needs with no limit, so the whole is measured first.
            let (mut total, mut left) = (0, allowance.clone());
            for index in 0..zip.len() {
                let member = allowance.spent_by(zip.by_index(index).map_err(malformed)?);
                let size = io::copy(&mut member.take(MAX_HELD_BYTES as u64 + 1), &mut io::sink())?;
                left.spend(size as usize)?;
                total += size;
                within("unpacked bytes", total, MAX_HELD_BYTES)?;
            }
            Ok(Break(Source::of_grid(origin, read_sheet(&bytes, allowance, sheets)?)))
        }
        _ if has("xl/workbook.bin") || has("content.xml") => {
            refuse("a spreadsheet, but not .xlsx", "save it as .xlsx or CSV")
        }
        _ if has("data.pkl") => refuse("a PyTorch pickle", "save the edge_index with numpy.save"),
        [(index, name)] => {
            let member = zip.by_index(*index).map_err(malformed)?;
            Ok(Continue(Source::of_bytes(
                Origin { name: name.into(), ..origin },
                hold(allowance.spent_by(member))?,
            )))
        }
        _ if has("format.npy") => {
            drop(zip);
            Ok(Break(Source::of_bytes(origin, bytes)))
        }
        [] => Err(Cause::Empty("files")),
        _ => Err(Cause::SeveralMembers(listed(members.iter().map(|member| &member.1)))),
    }
}

#[cfg(not(feature = "excel"))]
fn read_sheet(_: &[u8], _: &Allowance, _: Sheets<'_>) -> Result<super::Grid, Cause> {
    Err(Cause::NotBuilt { found: "an Excel workbook", feature: "excel" })
}

/// What systems and publishers put beside the data.
fn is_clutter(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    let first_word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or("");
    path.starts_with("__MACOSX/")
        || name.starts_with('.')
        || ["readme", "license", "licence", "thumbs"].contains(&first_word)
}

pub(super) fn hold(bytes: impl Read) -> Result<Vec<u8>, Cause> {
    let mut held = Vec::new();
    bytes.take(MAX_HELD_BYTES as u64 + 1).read_to_end(&mut held)?;
    within("bytes of a file that is held whole", held.len() as u64, MAX_HELD_BYTES).map(|_| held)
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed("zip", problem)
}
