//! What the likely pairs show of the plan itself: that one table's values are all off by the same amount, that it
//! has other codes for its categories, or that a column is useless.

use graphmate_graph::{Fields, Side};
use graphmate_problem::{AlignError, Problem};

use crate::cells::Cells;
use crate::column::Mark;
use crate::kinds::{CATEGORY, CODE, EQUAL, NAME, VECTOR, recoding};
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
    for (at, planned) in after.iter_mut().enumerate().filter(|(at, planned)| **planned == before[*at]) {
        if let Some(settings) = pairs.iter().find_map(|pairs| recoded(seekers, at, tables, pairs)) {
            (planned.kind, planned.settings, planned.is_muted) = (CATEGORY.name.into(), settings, false);
        }
    }
    for ((planned, before), shares) in after.iter_mut().zip(before).zip(&measures.shares) {
        planned.is_muted |= planned == before && shares.is_useless();
    }
    if after == *before {
        return Ok(None);
    }
    // A useless column must also leave the comparisons that pool all words.
    let earlier = |planned: &Planned| {
        after.iter().find(|other| (&other.columns, &other.name) == (&planned.columns, &planned.name))
    };
    let is_useless = |planned: &Planned| earlier(planned).is_some_and(|earlier| earlier.is_muted);
    let mut plan = plan::plan(tables, problem.field_rules(), &is_useless)?;
    plan.retain(|planned| planned.kind != VECTOR.name || earlier(planned).is_some());
    for planned in &mut plan {
        let Planned { kind, settings, .. } = earlier(planned).unwrap_or(planned).clone();
        (planned.kind, planned.settings) = (kind, settings);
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

/// The settings of a category that would make far more of the pairs equal in a comparison of two columns.
fn recoded(seekers: &Seekers, at: usize, tables: [&Fields; 2], pairs: &[[u32; 2]]) -> Option<Vec<f64>> {
    let (planned, column) = (&seekers.target.plan[at], &seekers.target.columns[at]);
    let is_spelled = [CATEGORY.name, NAME.name, CODE.name].contains(&&*planned.kind);
    if planned.must_be_equal || !is_spelled || planned.columns.iter().any(|columns| columns.len() > 1) {
        return None;
    }
    let is_unequal = |&&pair: &&[u32; 2]| ![EQUAL, Mark::BLANK.level].contains(&seekers.mark(at, pair).level);
    let unequal = pairs.iter().filter(is_unequal).count();
    // Among the pairs, a value must recur to show its code.
    let can_show = column.collision * unequal as f32 > 1.0 && 3 * unequal > pairs.len();
    if !can_show {
        return None;
    }
    let [Ok(sources), Ok(targets)] = Side::BOTH.map(|side| planned.items(side, tables[side])) else {
        return None;
    };
    let values = |&pair: &[u32; 2]| {
        let [source, target] = column.in_order(pair);
        Some([sources.first(source)?, targets.first(target)?])
    };
    recoding(&Vec::from_iter(pairs.iter().filter_map(values)))
}
