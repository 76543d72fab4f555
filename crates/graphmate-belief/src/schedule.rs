//! Which attempts are made, and how the best one becomes the result.

use graphmate_graph::{Alignment, Cancelled, Observer, StopReason};

use super::attempt::Outcome;
use super::confidence::{Trust, confidences, matching};
use super::model::Model;
use super::pass::{Solver, Style};
use super::round::Round;
use super::start::{Start, near_copies};
use super::state::State;
use super::table::{Table, agreement, blend, leading};
use graphmate_problem::{AlignError, Problem};

/// Anchors and prior lead the first attempt if they cover this many nodes and this share of a graph.
const LEADING: (f32, f32) = (150.0, 0.01);
/// The share of the last round, in which every pair meets its rivals again, in the confidences:
/// after several passes, and after one that left little in doubt or found that the edges say nothing.
const LAST_ROUND_SHARE: (f32, f32) = (0.2, 0.96);
/// The last round's weight falls with this power of the conserved share. Where many edges are lost, some
/// that are kept will be flukes, and a pair is sure only if it can do without part of its evidence.
const WARINESS: f32 = 1.5;
/// Growing from what two attempts agree on is repeated while it multiplies the surplus by this much.
const WORTH_REGROWING: f32 = 1.2;
const MOST_REGROWTHS: usize = 4;
/// The share of a lattice's edges that must be conserved for its pairs to be trusted.
const SEAMLESS: f32 = 0.985;
/// The matching chooses among at least this many candidates a node.
const LEAST_CANDIDATES: usize = 10;

pub(super) fn run(
    problem: &Problem<'_>,
    top_k: usize,
    observer: &dyn Observer,
) -> Result<Alignment, AlignError> {
    let mut solver = Solver::new(Model::new(problem), observer);
    let (outcome, mut trust) = escalate(&mut solver)?;
    // In a lattice, a shifted or turned region fits as well as the right one. Only its seams give it away.
    let may_have_slipped =
        solver.symmetry.regular && !solver.symmetry.identical && outcome.last.fit.conserved < SEAMLESS;
    if may_have_slipped && matches!(trust, Trust::Full) {
        trust = Trust::Unproven { second_opinion: None };
    }
    let stop_reason = if outcome.converged { StopReason::Converged } else { StopReason::StepLimit };
    let length = top_k.max(LEAST_CANDIDATES).min(problem.sizes()[1]);
    let beliefs = with_full_lists(&mut solver, outcome, length);
    let Solver { model, symmetry, .. } = solver;
    let ranked = leading(&confidences(&model, &symmetry, beliefs, &trust), length);
    drop(model);

    let targets = problem.sizes()[1];
    let matches = matching(&ranked, &symmetry, targets);
    let ranked = if top_k < length { leading(&ranked, top_k) } else { ranked };
    let alignment = Alignment::from_matching(ranked, targets, matches)?;
    Ok(alignment.with_confidences().with_stop_reason(stop_reason))
}

/// Makes attempts until one stands. If none does, grows the best guess from what they agree on.
fn escalate(solver: &mut Solver<'_>) -> Result<(Outcome, Trust), Cancelled> {
    if let Some(led) = follow_given(solver)? {
        return Ok(led);
    }
    let cautious = solver.attempt(Style::Cautious, true)?;
    if cautious.stands() {
        return Ok((cautious, Trust::Full));
    }
    let first = std::mem::replace(&mut solver.start, Start::second(&solver.model, &solver.symmetry));
    let bold = solver.attempt(Style::Bold, true)?;
    if bold.stands() {
        return Ok((bold, Trust::Full));
    }
    solver.start = first;
    if let Some(copies) = near_copies(&solver.model) {
        solver.start = Start { given: copies.clone(), guessed: copies };
        return Ok((solver.attempt(Style::Led, false)?, Trust::Unproven { second_opinion: None }));
    }
    let is_cautious_better = cautious.last.fit.surplus >= bold.last.fit.surplus;
    regrow(solver, if is_cautious_better { [cautious, bold] } else { [bold, cautious] })
}

/// Each attempt bends the graphs in its own way, so the pairs that two of them found are the likeliest to
/// be true. Growing freely from those fits unrelated graphs too, so the result cannot prove itself.
fn regrow(
    solver: &mut Solver<'_>,
    [mut latest, mut earlier]: [Outcome; 2],
) -> Result<(Outcome, Trust), Cancelled> {
    for _ in 0..MOST_REGROWTHS {
        solver.start.given = agreement(&latest.beliefs, &earlier.beliefs);
        earlier = std::mem::replace(&mut latest, solver.attempt(Style::Led, true)?);
        if latest.last.fit.surplus <= WORTH_REGROWING * earlier.last.fit.surplus.abs() {
            break;
        }
    }
    Ok((latest, Trust::Unproven { second_opinion: Some(earlier.beliefs) }))
}

/// What grows from the anchors and the prior alone, if they cover enough and nothing better is likely.
fn follow_given(solver: &mut Solver<'_>) -> Result<Option<(Outcome, Trust)>, Cancelled> {
    let given = State::new(&solver.model, &solver.start.given).mass();
    let smaller = solver.model.smaller_size();
    if solver.symmetry.identical || given < LEADING.0.min(smaller / 4.0).max(LEADING.1 * smaller) {
        return Ok(None);
    }
    // If the edges add nothing to a prior, growing again would only give the prior back.
    let has_prior = solver.model.prior.is_some();
    let led = solver.attempt(Style::Led, !has_prior)?;
    if led.stands() {
        return Ok(Some((led, Trust::Full)));
    }
    if !has_prior {
        // What grew from many anchors has their support.
        let has_grown = led.last.state.mass() > (2.0 * given).min(smaller / 2.0);
        return Ok(has_grown.then_some((led, Trust::Full)));
    }
    // The prior may be what kept the edges from speaking.
    let unled = solver.attempt(Style::Cautious, false)?;
    if unled.stands() {
        return Ok(Some((unled, Trust::Full)));
    }
    let mut from_prior = solver.start.given.clone();
    from_prior.items_mut().iter_mut().for_each(|entry| entry.1 *= 2.0);
    Ok(Some((led, Trust::AsFarAs(from_prior))))
}

/// The outcome's beliefs after one more round, which finds `length` candidates for every node.
fn with_full_lists(solver: &mut Solver<'_>, outcome: Outcome, length: usize) -> Table {
    let Outcome { beliefs, last, clear_at_once, .. } = outcome;
    let (weight, share) = if clear_at_once {
        (1.0, LAST_ROUND_SHARE.1)
    } else {
        let [source, target] = solver.model.edges.conserved;
        let share = if solver.model.edges.is_silent() { LAST_ROUND_SHARE.1 } else { LAST_ROUND_SHARE.0 };
        (last.round.weight * source.max(target).powf(WARINESS), share)
    };
    let (mut state, round) =
        (last.state, Round { weight, searching: 0, list_length: Some(length), is_easy: false, ..last.round });
    state.unlock(&solver.model);
    let fresh = round.play(&mut solver.model, &mut state, &solver.start.guessed);
    drop(state);
    blend(&beliefs, &fresh, share)
}
