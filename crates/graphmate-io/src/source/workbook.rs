//! A sheet of an `.xlsx` workbook, as the tab-separated text that the table reader takes.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::unpack::Allowance;
use crate::Cause;
use crate::error::listed;
use crate::limits::{MAX_HELD_BYTES, within};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// `((row, column), text)`.
type Cell = ((u32, u32), String);

/// The name and the text of the first of the `wanted` sheets, or else of the only one that is not empty.
pub(super) fn read(bytes: &[u8], allowance: &Allowance, wanted: &[&str]) -> Result<(String, String), Cause> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(malformed)?;
    let sheets = workbook.sheets_metadata().to_vec();
    let named =
        wanted.iter().find_map(|name| sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(name)));
    let mut names: Vec<&str> = named.iter().map(|sheet| &*sheet.name).collect();
    let shown = sheets
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    for sheet in shown.filter(|_| named.is_none()) {
        if !cells(&mut workbook, &sheet.name, 1, allowance)?.is_empty() {
            names.push(&sheet.name);
        }
    }
    match names[..] {
        [] => Err(Cause::Empty("cells")),
        [name] => Ok((name.into(), join(cells(&mut workbook, name, usize::MAX, allowance)?, allowance)?)),
        _ => Err(Cause::SeveralSheets(listed(names))),
    }
}

/// The first cells that are not empty.
fn cells(
    workbook: &mut Workbook<'_>,
    sheet: &str,
    most: usize,
    allowance: &Allowance,
) -> Result<Vec<Cell>, Cause> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(malformed)?;
    let (mut cells, mut total) = (Vec::new(), 0);
    while cells.len() < most
        && let Some(cell) = reader.next_cell().map_err(malformed)?
    {
        let text = text_of(cell.get_value());
        // Many cells may share one long string.
        total += text.len() as u64;
        allowance.check(total)?;
        if !text.is_empty() {
            cells.push((cell.get_position(), text));
        }
    }
    Ok(cells)
}

fn text_of(value: &DataRef<'_>) -> String {
    let quoted = |text: &str| {
        let text = text.trim().replace('\t', " ");
        let needs_quotes = text.starts_with('"') || text.contains(['\n', '\r']);
        if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // An e-value keeps its exponent, and a whole number is a name without a decimal point.
        DataRef::Float(number) if *number != 0.0 && number.abs() < 1e-4 => format!("{number:e}"),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::SharedString(text) => quoted(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => quoted(text),
        DataRef::DateTime(time) if time.is_datetime() && (0.0..3e6).contains(&time.as_f64()) => {
            match time.to_ymd_hms_milli() {
                (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
                (year, month, day, hour, minute, second, _) => {
                    format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
                }
            }
        }
        DataRef::DateTime(time) => time.as_f64().to_string(),
        DataRef::Error(error) => error.to_string(),
    }
}

/// A line for each row, so that line numbers are row numbers, from the first column that holds anything.
fn join(mut cells: Vec<Cell>, allowance: &Allowance) -> Result<String, Cause> {
    cells.sort_by_key(|cell| cell.0);
    cells.dedup_by_key(|cell| cell.0);
    let columns = || cells.iter().map(|cell| cell.0.1);
    let (first, last) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    let rows = || cells.chunk_by(|a, b| a.0.0 == b.0.0);
    let blanks =
        rows().count() as u64 * u64::from(last - first) + cells.last().map_or(0, |cell| cell.0.0.into());
    allowance.check(blanks)?;
    within("cells", blanks, MAX_HELD_BYTES)?;
    let (mut text, mut line) = (String::new(), 0);
    for row in rows() {
        text.extend((std::mem::replace(&mut line, row[0].0.0)..line).map(|_| '\n'));
        let mut column = first;
        for ((_, next), cell) in row {
            text.extend((std::mem::replace(&mut column, *next)..column).map(|_| '\t'));
            text.push_str(cell);
        }
        text.extend((column..last).map(|_| '\t'));
    }
    Ok(text)
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::Malformed { format: ".xlsx", problem: problem.to_string() }
}
