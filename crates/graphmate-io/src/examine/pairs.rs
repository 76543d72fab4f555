//! Settles the columns of tables with several nodes a row: pairs, priors and groups.

use std::collections::HashMap;

use graphmate_graph::Graph;

use crate::error::{Result, listed};
use crate::plan::Shape;
use crate::table::vocabulary::{MEMBER_NAMES, has_word, names_members, plain};
use crate::table::{Table, is_index, looks_numeric};
use crate::{Hint, Measure, Plan, PriorColumns, Role};

/// BLAST's usual twelve columns end in the e-value and the bit score.
const BLAST_EVALUE: usize = 10;

/// Column names and what they measure, the most telling first.
#[rustfmt::skip]
const NAMED: &[(&[&str], Measure)] = &[
    (&["bitscore", "bits", "similarity", "sim", "score", "combinedscore", "confidence", "probability",
       "weight"], Measure::Similarity),
    (&["evalue", "eval", "expect", "pvalue", "pval", "qvalue", "qval", "padj", "fdr"], Measure::EValue),
    (&["distance", "dist", "cost", "dissimilarity", "divergence", "levenshtein", "loss", "error", "rmsd",
       "penalty"], Measure::Distance),
    (&["pident", "identity", "ppos", "positives", "nident", "identical", "qcovs", "strength", "value", "count",
       "w"], Measure::Similarity),
    (&["rank", "ranking"], Measure::Rank),
];

pub(super) fn plan(table: &Table, shape: Shape, [source, target]: [usize; 2], value: Option<usize>) -> Plan {
    let usual = if table.header.is_some() { table.value_column() } else { table.has_numbers(2).then_some(2) };
    let is_chance = |cell| table.notation.parse(cell).is_none_or(|score: f32| (0.0..=1.0).contains(&score));
    let scores = table.named(&["score"]).filter(|&at| table.sampled(at).all(is_chance));
    let columns = [value.or(usual), scores, table.named(&["rank"]), Some(source), Some(target)];
    let roles = [Role::Value, Role::Score, Role::Rank, Role::Source, Role::Target];
    Plan::new(table, shape, columns.into_iter().zip(roles))
}

pub(super) fn plan_of_prior(table: &mut Table, choice: &PriorColumns, graphs: [&Graph; 2]) -> Result<Plan> {
    let ends = end_columns(table, choice, graphs)?;
    let (column, measure) = value_column(table, choice, ends)?;
    if measure != Measure::Similarity && table.header.is_none() && choice.value.is_none() {
        let choice = format!("similarity={}", table.spell(column));
        table.report.hints.push(Hint::value("if higher is better", "prior_columns", choice));
    }
    table.limit_width();
    Ok(plan(table, Shape::Prior(measure), ends, Some(column)))
}

/// Rows of a member each, or a column of nodes for each graph after any row index.
pub(super) fn plan_of_groups(table: &Table, graphs: usize) -> Plan {
    let header = table.header.as_deref().unwrap_or_default();
    if names_members(header) {
        let columns = MEMBER_NAMES.into_iter().chain(["score"]).map(|name| table.named(&[name]));
        return Plan::new(table, Shape::Rows, columns.zip([Role::Group, Role::Graph, Role::Id, Role::Score]));
    }
    let first = usize::from(header.len() == graphs + 1 && is_index(&header[0]));
    Plan::new(table, Shape::Rows, (first..first + graphs).map(|at| (Some(at), Role::Id)))
}

/// The chosen or the usual columns or, in a table without names, those that hold the graphs' nodes.
fn end_columns(table: &Table, choice: &PriorColumns, graphs: [&Graph; 2]) -> Result<[usize; 2]> {
    let mut ends =
        if choice.source.is_some() && choice.target.is_some() { [0, 1] } else { table.end_columns()? };
    if !table.names_ends() {
        let known = |side: usize, at: usize| {
            table.sampled(at).filter(|name| !looks_numeric(name) && graphs[side].find(name).is_some()).count()
        };
        let first =
            |side: usize, from: usize| (from..table.column_count().min(64)).find(|&at| known(side, at) > 0);
        let found = first(0, ends[0]).and_then(|source| Some([source, first(1, source + 1)?]));
        let fits = |side: usize| table.sampled(ends[side]).any(|name| graphs[side].find(name).is_some());
        ends = found
            .filter(|_| !(fits(0) && fits(1)) || ends.iter().any(|&at| table.has_numbers(at)))
            .unwrap_or(ends);
    }
    for (end, choice) in ends.iter_mut().zip([&choice.source, &choice.target]) {
        *end = choice.as_ref().map_or(Ok(*end), |choice| table.chosen(choice))?;
    }
    Ok(ends)
}

fn value_column(table: &Table, choice: &PriorColumns, ends: [usize; 2]) -> Result<(usize, Measure)> {
    if let Some((measure, column)) = &choice.value {
        return Ok((table.chosen(column)?, *measure));
    }
    let others = || (0..table.column_count()).filter(|at| !ends.contains(at));
    let numeric: Vec<usize> =
        others().filter(|&at| at > ends[0].min(ends[1]) && table.has_numbers(at)).collect();
    // `distance_score` is a distance, whatever else it is called.
    let measured = |at: usize| {
        let mut others = NAMED.iter().filter(|named| named.1 != Measure::Similarity);
        others.rfind(|named| has_word(table.name_of(at), named.0)).map(|named| named.0)
    };
    let by_name = NAMED.iter().find_map(|&(names, measure)| {
        let exact = names.iter().find_map(|name| others().find(|&at| plain(table.name_of(at)) == *name));
        let is_loose =
            |name| has_word(name, names) || (measure == Measure::EValue && plain(name).ends_with("evalue"));
        let fits = |&at: &usize| measured(at).map_or(is_loose(table.name_of(at)), |found| found == names);
        exact.or_else(|| numeric.iter().copied().find(fits)).map(|at| (at, measure))
    });
    if let Some(found) = by_name {
        return Ok(found);
    }

    let numbers = |at: usize| -> Vec<f64> {
        table.sampled(at).map(|cell| table.notation.parse(cell).unwrap_or(0.0)).collect()
    };
    let is_usual_blast = table.header.is_none() && numeric.starts_with(&[2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    // A length, which is the same in all of a node's rows, says nothing of a pair.
    let is_of_one_node = |at: usize, end: usize| {
        let mut values = HashMap::new();
        table
            .sampled(end)
            .zip(table.sampled(at))
            .all(|(node, value)| *values.entry(node).or_insert(value) == value)
            && values.len() + 3 <= table.sample.len()
    };
    let of_pairs = Vec::from_iter(
        numeric.iter().copied().filter(|&at| !ends.iter().any(|&end| is_of_one_node(at, end))),
    );
    let numeric = if of_pairs.is_empty() { numeric } else { of_pairs };
    let evalues = numeric.iter().copied().find(|&at| holds_evalues(table, at, ends[0], numeric.len() > 1));
    let sign = |a: usize, b: usize| agreement(&numbers(a), &numbers(b));
    match (evalues, &numeric[..]) {
        (None | Some(BLAST_EVALUE), _) if is_usual_blast => Ok((BLAST_EVALUE + 1, Measure::Similarity)),
        // The bit score usually follows, and tells apart the hits whose e-values are all 0.
        (Some(at), _) if numeric.contains(&(at + 1)) && sign(at, at + 1) <= -0.8 => {
            Ok((at + 1, Measure::Similarity))
        }
        (Some(at), _) => Ok((at, Measure::EValue)),
        (None, []) => Ok((ends[0].max(ends[1]) + 1, Measure::Similarity)),
        (None, &[first, ref rest @ ..]) if rest.iter().take(64).all(|&other| sign(first, other) >= 0.0) => {
            Ok((first, Measure::Similarity))
        }
        (None, &[first, ..]) => {
            let labels = listed(numeric.iter().map(|&at| table.label_of(at)));
            let choice = format!("similarity={}", table.spell(first));
            let hint = Hint::value("to choose one (or a distance, evalue or rank)", "prior_columns", choice);
            Err(table
                .unclear(format!("it is not clear which holds the similarity: {labels}"))
                .with_hint(hint))
        }
    }
}

/// Whether a column without a telling name holds e-values. Search tools print them with few digits, and
/// list each query's hits from the lowest up, where lists of similarities start with the highest.
fn holds_evalues(table: &Table, column: usize, sources: usize, has_other_numbers: bool) -> bool {
    let value = |cell: &str| table.notation.parse::<f64>(cell).unwrap_or(1.0);
    let steps = table.sample.windows(2).filter(|rows| rows[0].cell(sources) == rows[1].cell(sources));
    let rise: i64 =
        steps.map(|rows| value(rows[1].cell(column)).total_cmp(&value(rows[0].cell(column))) as i64).sum();
    let is_tiny = |cell: &str| {
        let is_telling = |digits: &str| digits.len() <= 5 || rise > 0 || value(cell) < 1e-40;
        cell.split_once(['e', 'E']).is_some_and(|parts| is_telling(parts.0)) && value(cell) <= 1e-5
    };
    let tiny = table.sampled(column).filter(|cell| is_tiny(cell) || *cell == "0.0").count();
    table.sampled(column).any(is_tiny)
        && (has_other_numbers || rise >= 0)
        && (4 * tiny >= table.sample.len() || 4 * rise >= table.sample.len() as i64)
}

/// From -1 if two columns order all rows in opposite ways, to 1 if in the same way. Ties do not count.
fn agreement(a: &[f64], b: &[f64]) -> f64 {
    let pairs = (0..a.len())
        .flat_map(|i| (0..i).map(move |j| a[i].total_cmp(&a[j]) as i64 * b[i].total_cmp(&b[j]) as i64));
    let (sum, count) = pairs.fold((0, 0), |(sum, count), sign| (sum + sign, count + sign.abs()));
    sum as f64 / count.max(1) as f64
}
