//! Reads a table with a row a node, by its plan.

use graphmate_graph::{Field, Names};
use rayon::prelude::*;

use super::Records;
use super::plan::{Purpose, RecordPlan, ValueColumn};
use super::spelled::Spelled;
use crate::error::{Locate, Result, excerpt};
use crate::limits::{MAX_NODES, within};
use crate::source::{Grid, Text};
use crate::table::{Subject, Table};
use crate::{Cause, Hint, ReadOptions};

const TOTALS: [&str; 3] = ["total", "totals", "grand total"];

impl Records {
    pub(crate) fn read(
        text: Text,
        purpose: Purpose,
        options: &ReadOptions,
        is_node: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let (subject, format) = match purpose {
            Purpose::Records => (Subject::Records(is_node), "records"),
            Purpose::Features => (Subject::Nodes(is_node), "feature table"),
            Purpose::Text => (Subject::Nodes(is_node), "text table"),
            Purpose::Word(_) => (Subject::Nodes(is_node), "table"),
        };
        let mut table = Table::new(text, options, Some(subject))?;
        let RecordPlan { id, columns, joins_rest } =
            RecordPlan::examine(&mut table, purpose, options, is_node)?;
        let typed =
            if let Some(Grid::Typed { fields, .. }) = table.grid() { Some(fields.clone()) } else { None };
        let last = columns.last().filter(|_| purpose != Purpose::Text);

        let (mut nodes, mut rows, mut totals) = (Names::default(), Vec::new(), 0);
        let mut spelled = vec![Spelled::default(); columns.len()];
        while table.advance()? {
            let row =
                within("rows", rows.len() as u64, MAX_NODES).map_err(|cause| table.fault(cause))? as u32;
            let name = match id {
                Some(id) => table.node(id, "node")?,
                // A typed table keeps the numbers of its rows, blank ones included.
                None => &if typed.is_some() { table.line() } else { u64::from(row) + 1 }.to_string(),
            };
            let is_total = TOTALS.iter().any(|total| table.cell(id.unwrap_or(0)).eq_ignore_ascii_case(total));
            // Without ids, a row that is called so but has all its values may be a record.
            let has_gaps = || columns.iter().any(|column| table.cell(column.at).is_empty());
            if is_total && last.is_some() && if id.is_some() { !is_node(name) } else { has_gaps() } {
                totals += 1;
                continue;
            }
            if let Some(last) = last.filter(|last| !table.reaches(last.at)) {
                return Err(table.short_row(&format!("column {:?}", excerpt(&last.name))));
            }
            rows.push((nodes.intern(name), table.line()));
            let rest = (1..table.len()).map(|at| table.cell(at));
            match joins_rest {
                _ if typed.is_some() => {}
                Some(true) => spelled[0].push(row, &Vec::from_iter(rest).join(" ")),
                Some(false) => rest.for_each(|cell| spelled[0].push(row, cell)),
                None => {
                    spelled.iter_mut().zip(&columns).for_each(|(all, it)| all.push(row, table.cell(it.at)))
                }
            }
        }

        let kept = Vec::from_iter(rows.iter().filter(|_| typed.is_some()).map(|row| row.1 as u32 - 1));
        let (notation, cells) =
            (table.notation, spelled.iter().map(|column| column.iter().len()).sum::<usize>());
        let field = |(spelled, ValueColumn { at, name, is_category }): (Spelled, &ValueColumn)| match typed
            .as_ref()
            .and_then(|fields| fields.columns().get(*at))
            .map(|field| field.select(&kept))
        {
            None => spelled.typed(name, rows.len(), (!is_category).then_some(notation)),
            Some(field) if !is_category => Ok(field.renamed(name)),
            Some(field) => Field::text(name, rows.len(), field.entries().map(|it| (it.0, it.1.to_string()))),
        };
        let (path, has_header) = (table.path().to_owned(), table.header.is_some());
        let fields: Result<Vec<Field>, _> = spelled.into_par_iter().zip(&columns).map(field).collect();
        let fields = fields.in_file(&path)?;
        let values: usize = fields.iter().map(|field| field.entries().count()).sum();
        if values == 0 {
            return Err(Cause::Empty(if rows.is_empty() { "rows" } else { "values" }).in_file(&path));
        }
        let mut report = table.report(format);
        report.note_count(totals, "row", "of totals skipped");
        report.note_count(cells.saturating_sub(values), "value", "such as NA taken as missing");
        let hint = Hint::value(
            "the rows go by their numbers from 1: if a column holds their ids",
            "id_column",
            "NAME",
        );
        report.hints.extend((id.is_none() && options.id_column.is_empty()).then_some(hint));
        let are_categories = columns.iter().map(|column| column.is_category).collect();
        Ok(Self { path, nodes, rows, columns: fields, are_categories, has_header, report })
    }
}
