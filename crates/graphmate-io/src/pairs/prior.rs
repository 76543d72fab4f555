//! Priors: pairs with a similarity, or with a value that falls as similarity rises.

use std::collections::HashSet;
use std::path::Path;

use graphmate_graph::{Graph, Rows, SparseMatrix};

use super::{CONFIDENT, GUESSES, PairTable};
use crate::error::{Result, printable};
use crate::examine::{self, Purpose};
use crate::plan::Shape;
use crate::table::{Table, is_missing};
use crate::{Cause, Hint, Measure, Reader, Role, counted};

/// What an e-value of 0 counts as: less than any that BLAST prints.
const LEAST_EVALUE: f64 = 1e-300;

/// Scores that were set by hand take few values.
const FEWEST_SCORES_OF_A_RESULT: usize = 12;

impl Reader {
    /// Reads rows of source, target and similarity into a matrix with a row for each source node.
    /// A column of e-values, distances, costs or ranks is turned round, so that more is better.
    /// A repeated pair keeps its largest similarity. Rows with an unknown name are skipped and reported.
    pub fn prior(&self, path: impl AsRef<Path>, source: &Graph, target: &Graph) -> Result<SparseMatrix> {
        let held = self.options.held.get(path.as_ref());
        if let Some(matrix) = held.and_then(|held| held.as_prior_matrix([source, target])) {
            return self.held_prior(&matrix, path.as_ref(), [source, target]);
        }
        let choice = &self.options.prior_columns;
        let (table, plan) = examine::open(path.as_ref(), Purpose::Prior([source, target]), &self.options)?;
        let (column, measure) = (
            plan.the(Role::Value),
            if let Shape::Prior(measure) = plan.shape { measure } else { Measure::Similarity },
        );
        let mut pairs = PairTable::new((table, plan), [source, target]);
        let (mut entries, mut valueless) = (Vec::new(), 0);
        while let Some(nodes) = pairs.next()? {
            match (parse_value(&pairs.table, column, measure)?, nodes) {
                (None, _) => valueless += 1,
                (Some(value), [Some(source), Some(target)]) => entries.push((source, (target, value))),
                _ => {}
            }
        }
        if entries.is_empty() {
            let without_values = (valueless > 0).then(|| Cause::Empty("similarities").in_file(path.as_ref()));
            return Err(without_values.unwrap_or_else(|| pairs.nothing_usable()));
        }
        // The edges that led to a guess would count a second time, and make it sure.
        let (read, is_ours) = (entries.len(), choice.value.is_none() && is_a_result(&pairs, &entries));
        entries.retain(|entry| !is_ours || entry.1.1 > CONFIDENT);
        turn_round(&mut entries, measure);
        let grouped = Rows::group(source.node_count(), entries.iter().copied());
        let prior = SparseMatrix::build(source.node_count(), target.node_count(), |node, row| {
            row.extend_from_slice(grouped.row(node));
            row.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            row.dedup_by_key(|entry| entry.0);
        });

        let (mut report, distinct) = (pairs.table.report("scored pairs"), prior.entries().items().len());
        report.content = counted(distinct, "prior pair");
        let taken_as = match measure {
            Measure::Similarity => None,
            Measure::Distance => Some("distances"),
            Measure::EValue => Some("e-values"),
            Measure::Rank => Some("ranks"),
        };
        let label = printable(&pairs.table.label_of(column));
        report.notes.extend(taken_as.map(|values| format!("{label} taken as {values}: lower is better")));
        let hint = || Hint::value("if the scores are no aligner's", "prior_columns", "similarity=score");
        report.hints.extend((read > entries.len()).then(hint));
        report.note_count(entries.len() - distinct, "repeated pair", "merged");
        report.note_count(read - entries.len(), "pair", GUESSES);
        report.note_count(valueless, "row", "without a value skipped");
        let rest = format!("with an unknown name skipped{}", pairs.swap_hint());
        report.note_count(pairs.rows - read - valueless, "row", &rest);
        self.record(report);
        Ok(prior)
    }
}

/// Whether it is a table that we wrote: our header, chances, and ranks or else one row a source.
fn is_a_result(pairs: &PairTable<'_>, entries: &[(u32, (u32, f32))]) -> bool {
    let is_ours = |(at, name): (usize, &str)| pairs.table.name_of(pairs.columns[0] + at) == name;
    let distinct =
        |key: fn(&(u32, (u32, f32))) -> u32| HashSet::<u32>::from_iter(entries.iter().map(key)).len();
    ["source", "target", "score"].into_iter().enumerate().all(is_ours)
        && entries.iter().all(|entry| entry.1.1 <= 1.0)
        && (pairs.ranks.is_some() || distinct(|entry| entry.0) == entries.len())
        && distinct(|entry| entry.1.1.to_bits()) >= FEWEST_SCORES_OF_A_RESULT
}

/// The row's value, if it has one. An e-value is turned round at once, since it is too small for 32 bits.
#[inline]
fn parse_value(table: &Table, column: usize, measure: Measure) -> Result<Option<f32>> {
    let cell = table.cell(column);
    if !table.reaches(column) {
        return Err(table.short_row("similarity"));
    }
    let (least, expected) = match measure {
        Measure::Distance => (f64::MIN, "a finite number"),
        _ => (0.0, "a finite number of at least 0"),
    };
    match table.notation.parse::<f64>(cell).filter(|&value| (value as f32).is_finite() && value >= least) {
        Some(value) if measure == Measure::EValue => Ok(Some(value.max(LEAST_EVALUE).recip().ln_1p() as f32)),
        Some(value) => Ok(Some(value as f32)),
        None if is_missing(cell) => Ok(None),
        None => Err(table.bad_value("similarity", cell, expected)),
    }
}

/// Turns distances and ranks into similarities of 1 for the best, and of a half for the mean distance or
/// the second rank.
fn turn_round(entries: &mut [(u32, (u32, f32))], measure: Measure) {
    let values = entries.iter().map(|entry| f64::from(entry.1.1));
    let least = values.clone().fold(f64::MAX, f64::min);
    let mean = values.map(|value| value - least).sum::<f64>() / entries.len() as f64;
    let scale = if measure == Measure::Rank { 1.0 } else { mean.max(f64::MIN_POSITIVE) };
    for (_, (_, value)) in entries.iter_mut().filter(|_| matches!(measure, Measure::Rank | Measure::Distance))
    {
        *value = (scale / (scale + (f64::from(*value) - least))) as f32;
    }
}
