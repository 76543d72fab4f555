//! The whole method: search, look for rivals, decode, score.

use graphmate_graph::{Alignment, Observer};
use graphmate_problem::{AlignError, Problem};

use crate::attempts;
use crate::audit::{Audit, Measured, Probing};
use crate::consistent::Consistency;
use crate::decode::Decoded;
use crate::given::Given;
use crate::guesses::Guesses;
use crate::guesses::symmetry::Symmetry;
use crate::learned::Learned;
use crate::rivals::Rivals;
use crate::search::clock::Clock;
use crate::search::model::Model;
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
    let blank = Model::new(&given, learned);
    let mut consistency = Consistency::new(&given, &blank.terms, observer);
    if let Some(copy) = consistency.exact_copy(top_k)? {
        return Ok(copy);
    }
    let symmetry = Symmetry::new(&given, &blank.terms);
    let guesses = Guesses::new(&given, &blank.terms, &symmetry);
    let mut outcome = attempts::search(blank, &symmetry, &guesses, &clock)?;

    let guesses = guesses.blended();
    let rivals = Rivals::find(&mut outcome, &symmetry, &guesses, &clock)?;
    *learned = outcome.model.learned();

    let probing = Probing::new(&outcome, &symmetry);
    let lists = outcome.fill_lists(&symmetry, &guesses, top_k, |source| probing.group(source).is_some());
    let decoded = Decoded::new(&outcome, &symmetry, &rivals, consistency)?;

    let audit = Audit { outcome, symmetry: &symmetry, rivals, decoded };
    audit.alignment(lists, probing, &guesses, &clock, top_k, measured)
}
