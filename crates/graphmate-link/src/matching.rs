//! From the scores of all candidates to the matching, and what there is to say of it.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Alignment, Cardinality, EdgeReason, Findings, GraphError, Match, Reasons, Rows};
use graphmate_linalg::random::hash;
use graphmate_linalg::{max_weight_matching, parallel};

use crate::balance::{self, Table};
use crate::column::Mark;
use crate::learn::shares::counts;
use crate::pairs::Pairs;
use crate::regression::sigmoid;
use crate::scoring::{SURE_LOG_ODDS, Scorer};

/// A less likely pair is a candidate, but no match.
const LEAST_MATCH: f32 = 0.02;

pub(crate) struct Matcher<'a> {
    pub(crate) scorer: Scorer<'a>,
    pub(crate) top_k: usize,
    pub(crate) seed: u64,
}

impl Matcher<'_> {
    /// Matches the rows. Those that are `compared` already are not searched again.
    pub(crate) fn alignment(&self, compared: Option<&Pairs>) -> Result<Alignment, GraphError> {
        let Scorer { seekers, known, model } = self.scorer;
        let (targets, open) =
            (known.sizes[Target], [Source, Target].map(|side| known.open_rows(side) as f32));
        let log_odds = self.scorer.log_odds(model.prior_log_odds(open, known.cardinality), compared);
        let mut beliefs = balance::beliefs(&log_odds, targets, known.cardinality);
        if known.cardinality == Cardinality::OneToOne {
            balance::share_with_swaps(&mut beliefs, &log_odds, targets);
        }
        let duplicates = duplicates(&log_odds, &beliefs);
        drop(log_odds);
        let mut ranked = self.ranked(beliefs);
        let mut matches = self.matches(&ranked);

        let marks =
            seekers.all_marks(&matches.iter().map(|found| [found.source, found.target]).collect::<Vec<_>>());
        for (found, marks) in matches.iter_mut().zip(marks.chunks(seekers.cells.len())) {
            // A contradiction takes a share of what a belief has above one half.
            if found.score > 0.5 && known.anchor(found.source).is_none() {
                let doubts = model.weights.columns.iter().zip(marks).map(|(worth, &mark)| worth.doubt(mark));
                let doubted = found.score - doubts.fold(0.0, f32::max) * (2.0 * found.score - 1.0);
                found.score = doubted.min(model.tempered(found.score));
                ranked.row_mut(found.source as usize)[0].1 = found.score;
            }
        }
        let mut findings = self.findings(&ranked, &matches, &marks)?;
        findings.duplicates = duplicates;
        let candidates =
            Rows::build(ranked.len(), |source, row| row.extend(ranked.row(source).iter().take(self.top_k)));
        Alignment::from_matching_as(known.cardinality, candidates, targets, matches)?
            .with_confidences()
            .with_findings(findings)
    }

    /// Each row's anchor or candidates, the likeliest first.
    fn ranked(&self, beliefs: Table) -> Table {
        Rows::build(beliefs.len(), |source, row: &mut Vec<(u32, f32)>| {
            row.extend(self.scorer.known.anchor(source as u32).map(|target| (target, 1.0)));
            row.extend(beliefs.row(source).iter().filter(|entry| entry.1 > 0.0));
            let draw = |entry: &(u32, f32)| hash(hash(self.seed, source as u64), entry.0.into());
            row.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| draw(a).cmp(&draw(b))));
        })
    }

    /// Every pair that is more likely than not, and the best matching of the others.
    fn matches(&self, ranked: &Table) -> Vec<Match> {
        let known = self.scorer.known;
        let likely = |source: usize| ranked.row(source).iter().take_while(|entry| entry.1 >= LEAST_MATCH);
        let found =
            |source: usize, &(target, score): &(u32, f32)| Match { source: source as u32, target, score };
        let firsts = (0..ranked.len()).filter_map(|source| Some(found(source, likely(source).next()?)));
        if known.cardinality == Cardinality::ManyToOne {
            return firsts.collect();
        }
        let (mut matches, mut open, mut is_taken) =
            (Vec::new(), Vec::new(), vec![false; known.sizes[Target]]);
        for first in firsts {
            match first.score > 0.5 && !std::mem::replace(&mut is_taken[first.target as usize], true) {
                true => matches.push(first),
                false => open.push(first.source as usize),
            }
        }
        // Of equal rows, a draw picks one.
        let weights = Rows::build(open.len(), |at, row| {
            let draw = 1.0 + 1e-7 * (hash(self.seed, open[at] as u64) % 1024) as f32;
            row.extend(
                likely(open[at])
                    .filter(|entry| !is_taken[entry.0 as usize])
                    .map(|entry| (entry.0, draw * entry.1)),
            );
        });
        for (&source, target) in open.iter().zip(max_weight_matching(&weights, known.sizes[Target])) {
            matches.extend(
                likely(source).find(|entry| Some(entry.0) == target).map(|entry| found(source, entry)),
            );
        }
        matches.sort_by_key(|found| found.source);
        matches
    }

    fn findings(&self, ranked: &Table, matches: &[Match], marks: &[Mark]) -> Result<Findings, GraphError> {
        let Scorer { seekers, known, model } = self.scorer;
        let mut findings = Findings::default();
        // A look-up must not take time for each row of the register.
        let mut of_targets = vec![0.0f32; if known.is_look_up() { 0 } else { known.sizes[Target] }];
        for &(target, score) in ranked.items() {
            of_targets
                .get_mut(target as usize)
                .into_iter()
                .for_each(|chance| *chance = (*chance + score).min(1.0));
        }
        let of_sources: Vec<f32> =
            ranked.iter().map(|row| row.iter().fold(0.0, |sum, entry| sum + entry.1).min(1.0)).collect();
        findings.overlap = Some(of_sources.iter().fold(0.0, |sum, &chance| sum + f64::from(chance)) as f32);
        findings.has_counterpart = [of_sources, of_targets];

        let describe = |at: usize| {
            let (planned, column, worth) =
                (&model.plan[at], &seekers.target.columns[at], &model.weights.columns[at]);
            let marks = || marks.iter().copied().skip(at).step_by(model.plan.len());
            let counts = counts(column, marks().zip(matches).map(|(mark, found)| (mark, found.score)));
            let parts = marks().map(|mark| worth.of(mark)).collect();
            (planned.described(&column.levels, &counts, &worth.levels), (planned.name.clone(), parts))
        };
        let comparisons = 0..model.plan.len();
        let described = if known.is_look_up() {
            comparisons.map(describe).collect()
        } else {
            parallel::map(comparisons, describe)
        };
        let parts;
        (findings.columns, parts) = described.into_iter().unzip();
        let without_edges = |found: &Match| EdgeReason {
            pair: [found.source, found.target],
            conserved: 0,
            missing: [0; 2],
            evidence: 0.0,
        };
        findings.reasons = Reasons::new(matches.iter().map(without_edges).collect(), parts)?;
        Ok(findings)
    }
}

/// How many rows would be sure of a partner, but that others claim it.
fn duplicates(log_odds: &Table, beliefs: &Table) -> usize {
    let of_row = |source: usize| {
        let (log_odds, beliefs) = (log_odds.row(source), beliefs.row(source));
        let lost = 1.0 - beliefs.iter().map(|entry| entry.1).sum::<f32>();
        let best = || log_odds.iter().map(|entry| entry.1).fold(f32::MIN, f32::max);
        if lost > 0.01 { f64::from(lost * sigmoid(best() - SURE_LOG_ODDS)) } else { 0.0 }
    };
    (0..beliefs.len()).map(of_row).sum::<f64>().round() as usize
}
