//! Priors: pairs with a similarity, or with a value that falls as similarity rises.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use graphmate_graph::{Graph, Rows, SparseMatrix};

use super::{CONFIDENT, GUESSES, PairTable};
use crate::error::{Result, listed, printable};
use crate::table::vocabulary::{has_word, plain};
use crate::table::{Subject, Table, is_missing, looks_numeric, wanted_names};
use crate::{Cause, Hint, Measure, PriorColumns, Reader, Role, counted};

/// BLAST's usual twelve columns end in the e-value and the bit score.
const BLAST_EVALUE: usize = 10;
/// What an e-value of 0 counts as: less than any that BLAST prints.
const LEAST_EVALUE: f64 = 1e-300;

/// Scores that were set by hand take few values.
const FEWEST_SCORES_OF_A_RESULT: usize = 12;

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
        let value = choice.value.as_ref().map(|value| &value.1);
        let wanted = wanted_names([choice.source.as_ref(), choice.target.as_ref(), value]);
        let table = Table::open(path.as_ref(), &self.options, Subject::Pairs(&wanted))?;
        let ends = end_columns(&table, choice, [source, target])?;
        let (column, measure) = value_column(&table, choice, ends)?;
        let mut pairs = PairTable::new(table, ends, [source, target]);
        let roles = [Role::Source, Role::Target, Role::Value];
        pairs.table.assign([ends[0], ends[1], column].map(Some).into_iter().zip(roles));
        pairs.table.limit_width();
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
        let hint =
            |purpose, column: &str| Hint::value(purpose, "prior_columns", format!("similarity={column}"));
        let is_guessed = taken_as.is_some() && pairs.table.header.is_none() && choice.value.is_none();
        report.hints.extend(is_guessed.then(|| hint("if higher is better", &pairs.table.spell(column))));
        report.hints.extend((read > entries.len()).then(|| hint("if the scores are no aligner's", "score")));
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
