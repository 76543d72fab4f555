//! A sheet of an `.xlsx` workbook, as cells.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use graphmate_graph::{Date, Field, Fields};

use super::Sheets;
use super::grid::{Grid, spell_float};
use super::unpack::Allowance;
use crate::error::{excerpt, listed, printable};
use crate::limits::{MAX_HELD_BYTES, within};
use crate::{Cause, FileReport};

/// Excel keeps 15 digits of a number.
const EXACT: f64 = 1e15;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The text of the cells that are not empty, by row and column.
type Cells = BTreeMap<(u32, u32), String>;

/// The sheet that is wanted, or else the only one that is not empty.
pub(super) fn read(bytes: &[u8], allowance: &Allowance, wanted: Sheets<'_>) -> Result<Grid, Cause> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(malformed)?;
    let sheets = workbook.sheets_metadata().to_vec();
    let find = |name: &str| sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(name));
    let named = match wanted {
        Sheets::Usual(names) => names.iter().find_map(|name| find(name)),
        Sheets::Chosen(name) => Some(find(name).ok_or_else(|| {
            let known = listed(sheets.iter().map(|sheet| &sheet.name));
            Cause::Unclear(format!("there is no sheet {:?}: it has {known}", excerpt(name)))
        })?),
    };
    let mut names: Vec<&str> = named.iter().map(|sheet| &*sheet.name).collect();
    for sheet in &sheets {
        let is_shown = sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible;
        if named.is_none() && is_shown && !cells(&mut workbook, &sheet.name, 1, allowance)?.0.is_empty() {
            names.push(&sheet.name);
        }
    }
    match names[..] {
        [] => Err(Cause::Empty("cells")),
        [name] => sheet(&mut workbook, name, allowance),
        _ => Err(Cause::SeveralSheets(listed(names))),
    }
}

fn sheet(workbook: &mut Workbook<'_>, name: &str, allowance: &Allowance) -> Result<Grid, Cause> {
    let (mut cells, errors) = cells(workbook, name, usize::MAX, allowance)?;
    let (mut unsaved, mut formulas) = (0, workbook.worksheet_cells_reader(name).map_err(malformed)?);
    while let Some(cell) = formulas.next_formula().map_err(malformed)? {
        unsaved += usize::from(!cell.get_value().is_empty() && !cells.contains_key(&cell.get_position()));
    }
    drop(formulas);
    // A cell that spans rows holds for each of them. One that spans columns is a title, and stays one cell.
    let (last_row, mut for_copies) = (cells.last_key_value().map_or(0, |cell| cell.0.0), allowance.clone());
    for merged in workbook.merge_cells_by_sheet_name(name).map_err(malformed)? {
        let Some(text) = cells.get(&merged.start).cloned() else { continue };
        for row in (merged.start.0..=merged.end.0.min(last_row)).skip(1) {
            for_copies.spend(text.len() + size_of::<(u64, String)>())?;
            cells.insert((row, merged.start.1), text.clone());
        }
    }

    let (mut columns, mut rows) = (BTreeMap::<u32, Vec<_>>::new(), 0);
    for ((row, column), text) in cells.into_iter().filter(|cell| !cell.1.is_empty()) {
        columns.entry(column).or_default().push((row, text));
        rows = row as usize + 1;
    }
    let span =
        columns.keys().next().zip(columns.keys().last()).map_or(0..0, |(&first, &last)| first..last + 1);
    allowance.clone().spend(within("cells", rows as u64 * span.len() as u64, MAX_HELD_BYTES)?)?;
    let columns = span.map(|at| Field::text(at.to_string(), rows, columns.remove(&at).unwrap_or_default()));
    let (fields, mut report) =
        (Fields::new(rows, columns.collect::<Result<_, _>>()?)?, FileReport::default());
    report.note_count(errors, "error cell", "such as #N/A taken as empty");
    let advice = "without a stored value taken as empty: save the workbook in a spreadsheet program";
    report.note_count(unsaved, "formula", advice);
    Ok(Grid {
        format: format!("Excel sheet {}", printable(name)),
        fields,
        has_header: None,
        notes: report.notes,
    })
}

/// The first cells that hold a value, and how many of them are errors, whose text is empty.
fn cells(
    workbook: &mut Workbook<'_>,
    sheet: &str,
    most: usize,
    allowance: &Allowance,
) -> Result<(Cells, usize), Cause> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(malformed)?;
    let (mut cells, mut errors, mut left) = (Cells::new(), 0, allowance.clone());
    while cells.len() < most
        && let Some(cell) = reader.next_cell().map_err(malformed)?
    {
        let mut text = String::new();
        match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::Error(_) => errors += 1,
            DataRef::Int(number) => text = number.to_string(),
            DataRef::Float(number) => spell_float(*number, EXACT, &mut text),
            DataRef::Bool(truth) => text = truth.to_string().to_uppercase(),
            DataRef::SharedString(string) => text = string.trim().into(),
            DataRef::String(string) | DataRef::DateTimeIso(string) | DataRef::DurationIso(string) => {
                text = string.trim().into();
            }
            DataRef::DateTime(time) if time.is_datetime() && (0.0..3e6).contains(&time.as_f64()) => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                let second = 3600 * u32::from(hour) + 60 * u32::from(minute) + u32::from(second);
                text = Date { year: year.into(), month, day, second }.to_string();
            }
            DataRef::DateTime(time) => text = time.as_f64().to_string(),
        }
        // Many cells may share one long string.
        left.spend(text.len())?;
        if most > 1 || !text.is_empty() {
            cells.insert(cell.get_position(), text);
        }
    }
    Ok((cells, errors))
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed(".xlsx", problem)
}
