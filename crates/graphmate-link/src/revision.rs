//! What the likely pairs show of the plan itself: that one table's values are all off by the same amount, or that a
//! column is useless.

use graphmate_graph::Fields;
use graphmate_problem::{AlignError, Problem};

use crate::cells::Cells;
use crate::kinds::VECTOR;
use crate::learn::measures::Measures;
use crate::plan::{self, Planned};
use crate::target::Seekers;

/// About so many pairs show a shift.
const PAIRS: usize = 1_000;

/// A better plan than the one with which the `measures` were learned, if there is any. A shift is looked for in
/// each of some lists of `pairs`, until one shows it.
pub(crate) fn revised(
    problem: &Problem<'_>,
    tables: [&Fields; 2],
    (seekers, measures): (&Seekers, &Measures),
    pairs: &[&[[u32; 2]]],
) -> Result<Option<Vec<Planned>>, AlignError> {
    let (before, mut after) = (&seekers.target.plan, with_shifts(seekers, pairs));
    for ((planned, before), shares) in after.iter_mut().zip(before).zip(&measures.shares) {
        planned.is_muted |= planned == before && shares.is_useless();
    }
    if after == *before {
        return Ok(None);
    }
    // A useless column must also leave the comparisons that pool all words.
    let earlier = |planned: &Planned| {
        after.iter().find(|other| (&other.columns, &other.kind) == (&planned.columns, &planned.kind))
    };
    let is_useless = |planned: &Planned| earlier(planned).is_some_and(|earlier| earlier.is_muted);
    let mut plan = plan::plan(tables, problem.field_rules(), &is_useless)?;
    plan.retain(|planned| planned.kind != VECTOR.name || earlier(planned).is_some());
    for planned in &mut plan {
        planned.settings = earlier(planned).unwrap_or(planned).settings.clone();
    }
    Ok((plan != *before).then_some(plan))
}

/// The plan, with the shifts that some lists of pairs show. A column that is shifted is heard again.
pub(crate) fn with_shifts(seekers: &Seekers, pairs: &[&[[u32; 2]]]) -> Vec<Planned> {
    let mut plan = seekers.target.plan.clone();
    for (at, planned) in plan.iter_mut().enumerate().filter(|(_, planned)| !planned.must_be_equal) {
        if let Some(settings) = pairs.iter().find_map(|pairs| shifted(seekers, at, pairs)) {
            (planned.settings, planned.is_muted) = (settings, false);
        }
    }
    plan
}

/// The settings of a comparison that would bring the pairs' values much closer.
fn shifted<'a>(seekers: &'a Seekers, at: usize, pairs: &[[u32; 2]]) -> Option<Vec<f64>> {
    let column = &seekers.target.columns[at];
    let forms = |pair: &[u32; 2]| {
        let form = |cells: &'a Cells, row| Some(column.form(cells, *cells.values(row).first()?));
        Some(column.in_order([form(&seekers.cells[at], pair[0])?, form(&column.cells, pair[1])?]))
    };
    let some = pairs.iter().step_by(pairs.len().div_ceil(PAIRS).max(1));
    column.comparison.shifted(&some.filter_map(forms).collect::<Vec<_>>())
}
