//! The whole method: search, look for rivals, decode, score.

use graphmate_graph::Side::Target;
use graphmate_graph::{Alignment, Findings, Observer, Rows};
use graphmate_problem::{AlignError, Problem};

use crate::attempts;
use crate::audit::{Audit, Measured, Probing, lists};
use crate::consistent::Consistency;
use crate::contrast;
use crate::decode::Decoded;
use crate::given::Given;
use crate::guesses::Guesses;
use crate::guesses::relaxed::{self, Views};
use crate::guesses::symmetry::Symmetry;
use crate::learned::Learned;
use crate::rivals::Rivals;
use crate::search::clock::Clock;
use crate::search::model::Model;
use crate::support::table::leading;
use crate::terms::{self, Terms};
use crate::tuning::Tuning;

/// Aligns a problem whose nodes are numbered by falling degree. What the scores rest on is added to `measured`.
pub(crate) fn solve(
    problem: &Problem<'_>,
    top_k: usize,
    tuning: &Tuning,
    observer: &dyn Observer,
    learned: &mut Learned,
    measured: Option<&mut Vec<Measured>>,
) -> Result<Alignment, AlignError> {
    let (given, clock) = (Given::new(problem, tuning), Clock::new(observer, "aligning"));
    let mut terms = Terms::new(&given, learned, observer)?;
    let (consistency, symmetry, guesses, mut outcome) = loop {
        let mut consistency = Consistency::new(&given, &terms, observer);
        if let Some(copy) = consistency.exact_fit(top_k)? {
            return Ok(copy);
        }
        let symmetry = Symmetry::new(&given, &terms);
        let guesses = Guesses::new(&given, &terms, &symmetry);
        let outcome = attempts::search(
            Model::new(&given, terms.clone(), &symmetry, learned),
            &symmetry,
            &guesses,
            &clock,
        )?;
        match terms::shifted(&given, terms, outcome.last.fit.pairs(), observer)? {
            Some(shifted) => terms = shifted,
            None => break (consistency, symmetry, guesses, outcome),
        }
    };

    // Rivals and the decoy need as good a start as the solution had.
    let guesses = match outcome.is_relaxed && relaxed::fullness(&given) < 1.0 {
        false => guesses.blended(),
        true => Views::new(&given).other_guesses(&outcome, observer)?,
    };
    let rivals = Rivals::find(&mut outcome, &symmetry, &guesses, &clock)?;
    *learned = outcome.model.learned();

    let probing = Probing::new(&outcome, &symmetry);
    let mut lists = outcome.fill_lists(&symmetry, &guesses, top_k, |source| probing.group(source).is_some());
    let origin = contrast::settle(&mut outcome, &symmetry.fixed, &mut lists.last_round, observer)?;
    let decoded = Decoded::new(&outcome, &symmetry, &rivals, consistency)?;

    let audit = Audit { outcome, symmetry: &symmetry, rivals, decoded, origin };
    audit.alignment(lists, probing, &guesses, &clock, top_k, measured)
}

/// The search alone: its beliefs as an alignment, and whether its first pass left little in doubt.
pub(crate) fn search(
    problem: &Problem<'_>,
    top_k: usize,
    observer: &dyn Observer,
) -> Result<(Alignment, bool), AlignError> {
    let tuning = Tuning::default();
    let given = Given::new(problem, &tuning);
    let nothing = Learned::default();
    let terms = Terms::new(&given, &nothing, observer)?;
    if let Some(copy) = Consistency::new(&given, &terms, observer).exact_fit(top_k)? {
        return Ok((copy, false));
    }
    let symmetry = Symmetry::new(&given, &terms);
    let guesses = Guesses::new(&given, &terms, &symmetry);
    let blank = Model::new(&given, terms, &symmetry, &nothing);
    let mut outcome = attempts::search(blank, &symmetry, &guesses, &Clock::new(observer, "aligning"))?;
    let (beliefs, is_clear) = (leading(&outcome.beliefs, top_k), outcome.clear_at_once);
    let further = outcome.fill_lists(&symmetry, &guesses.blended(), top_k, |_| false).further;
    let candidates = Rows::build(beliefs.len(), |source, row: &mut Vec<(u32, f32)>| {
        row.extend_from_slice(beliefs.row(source));
        row.sort_by(|a, b| b.1.total_cmp(&a.1));
        lists::fill(further.row(source), top_k, tuning.proposal_margin, row);
    });
    let mut findings = Findings::default();
    outcome.model.terms.evidence.iter().for_each(|evidence| evidence.report(&mut findings));
    let alignment = Alignment::from_candidates(beliefs, given.sizes[Target])?;
    let alignment = Alignment::from_matching(candidates, given.sizes[Target], alignment.matches())?;
    Ok((alignment.with_findings(findings)?, is_clear))
}
