//! Reads a table with a row a node, by its plan.

use graphmate_graph::{Field, Names};
use rayon::prelude::*;

use super::Records;
use super::spelled::Spelled;
use crate::error::{Locate, Result, excerpt};
use crate::examine::{About, Purpose, examine};
use crate::limits::{MAX_NODES, within};
use crate::plan::Shape;
use crate::source::Text;
use crate::{Cause, ReadOptions, Role};

const TOTALS: [&str; 3] = ["total", "totals", "grand total"];

impl Records {
    pub(crate) fn read(
        text: Text,
        about: About,
        options: &ReadOptions,
        is_node: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let (mut table, plan) = examine(text, Purpose::Nodes(about, is_node), options)?;
        let (id, has_header) = (plan.column(Role::Id), plan.has_header);
        let columns = Vec::from_iter(plan.roles.iter().copied().filter(|column| column.1 != Role::Id));
        let name_of = |at: usize| match (&table.header, about) {
            (Some(_), _) => table.name_of(at).into(),
            (None, About::Text) => "text".into(),
            (None, _) => (at + 1).to_string(),
        };
        let names: Vec<String> = columns.iter().map(|column| name_of(column.0)).collect();
        let typed = table.grid().filter(|grid| grid.has_header.is_some()).map(|grid| grid.fields.clone());
        table.only = typed.is_some().then_some(id.unwrap_or(0));
        let last = columns.last().filter(|_| about != About::Text);

        let (mut nodes, mut rows, mut totals) = (Names::default(), Vec::new(), 0);
        let mut spelled = vec![Spelled::default(); columns.len()];
        while table.advance()? {
            let row =
                within("rows", rows.len() as u64, MAX_NODES).map_err(|cause| table.fault(cause))? as u32;
            let name = match id {
                Some(id) => table.node(id, "node")?,
                // A typed table keeps the numbers of its rows, blank ones included.
                None => &if typed.is_some() { table.line } else { u64::from(row) + 1 }.to_string(),
            };
            let is_total = TOTALS.iter().any(|total| table.cell(id.unwrap_or(0)).eq_ignore_ascii_case(total));
            // Without ids, a row that is called so but has all its values may be a record.
            let has_gaps = || columns.iter().any(|column| table.cell(column.0).is_empty());
            if is_total && last.is_some() && if id.is_some() { !is_node(name) } else { has_gaps() } {
                totals += 1;
                continue;
            }
            if last.is_some_and(|last| !table.reaches(last.0)) {
                return Err(table.short_row(&format!("column {:?}", excerpt(&names[names.len() - 1]))));
            }
            rows.push((nodes.intern(name), table.line));
            let rest = (1..table.len()).map(|at| table.cell(at));
            match plan.shape {
                _ if typed.is_some() => {}
                Shape::Rest { are_words: true } => spelled[0].push(row, &Vec::from_iter(rest).join(" ")),
                Shape::Rest { .. } => rest.for_each(|cell| spelled[0].push(row, cell)),
                _ => spelled.iter_mut().zip(&columns).for_each(|(all, it)| all.push(row, table.cell(it.0))),
            }
        }

        let kept = Vec::from_iter(rows.iter().filter(|_| typed.is_some()).map(|row| row.1 as u32 - 1));
        let (notation, cells) =
            (table.notation, spelled.iter().map(|column| column.iter().len()).sum::<usize>());
        let field = |(spelled, &(at, role), name): (Spelled, &(usize, Role), String)| {
            let whole = typed.as_ref().and_then(|fields| fields.columns().get(at));
            match whole.map(|field| field.select(&kept)) {
                None => spelled.typed(&name, rows.len(), (role == Role::Value).then_some(notation)),
                Some(field) if role == Role::Value => Ok(field.renamed(name)),
                Some(field) => {
                    Field::text(name, rows.len(), field.entries().map(|it| (it.0, it.1.to_text())))
                }
            }
        };
        let path = table.path().to_owned();
        let fields: Result<Vec<Field>, _> = (spelled, &columns, names).into_par_iter().map(field).collect();
        let fields = fields.in_file(&path)?;
        let values: usize = fields.iter().map(|field| field.entries().count()).sum();
        if values == 0 {
            return Err(Cause::Empty(if rows.is_empty() { "rows" } else { "values" }).in_file(&path));
        }
        let format = match about {
            About::Records => "records",
            About::Features => "feature table",
            About::Text => "text table",
            About::Word(_) | About::Terms => "table",
        };
        let mut report = table.report(format);
        report.note_count(totals, "row", "of totals skipped");
        report.note_count(cells.saturating_sub(values), "value", "such as NA taken as missing");
        let are_categories = columns.iter().map(|column| column.1 == Role::Category).collect();
        Ok(Self { path, nodes, rows, columns: fields, are_categories, has_header, report })
    }
}
