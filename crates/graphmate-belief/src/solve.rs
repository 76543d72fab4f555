//! The whole method: guess, search as the schedule says, audit.

use graphmate_graph::Side::Source;
use graphmate_graph::{Alignment, Cancelled, Observer, Rows};
use graphmate_problem::{AlignError, Problem};

use crate::audit;
use crate::consistent::Consistency;
use crate::given::Given;
use crate::guesses::confirmed::Confirmed;
use crate::guesses::symmetry::Symmetry;
use crate::guesses::{self, Guesses};
use crate::schedule::{self, Lead, Plan, Step, Tried};
use crate::search::attempt::{Attempt, Outcome};
use crate::search::clock::Clock;
use crate::search::model::Model;
use crate::search::pass::Style;
use crate::search::state::State;
use crate::support::table::{Table, agreement, blend};
use crate::terms::Doubt;
use crate::tuning::Tuning;

/// Aligns a problem whose nodes are numbered by falling degree.
pub(crate) fn solve(
    problem: &Problem<'_>,
    top_k: usize,
    tuning: &Tuning,
    observer: &dyn Observer,
) -> Result<Alignment, AlignError> {
    let (given, clock) = (Given::new(problem, tuning), Clock::new(observer, "aligning"));
    let blank = Model::new(&given);
    let mut consistency = Consistency::new(&given, &blank.terms, observer, top_k);
    if let Some(copy) = consistency.exact_copy()? {
        return Ok(copy);
    }
    let symmetry = Symmetry::new(&given, &blank.terms);
    let guesses = Guesses::new(&given, &blank.terms, &symmetry);
    let outcome = search(blank, &symmetry, &guesses, &clock)?;
    let guesses = guesses.blended();
    let alignment = audit::alignment(outcome, &symmetry, &guesses, &clock, consistency.candidates())?;
    consistency.mend(alignment, &symmetry)
}

/// Makes the attempts that the schedule asks for, and gives the one that it takes.
fn search<'a>(
    blank: Model<'a>,
    symmetry: &Symmetry,
    guesses: &Guesses,
    clock: &Clock<'_>,
) -> Result<Outcome<'a>, Cancelled> {
    let given = blank.given;
    let nothing = Rows::empty(given.sizes[Source]);
    let led = blend(&guesses.seeded, &nothing, 0.5);
    let mass = |start: &Table| {
        if symmetry.identical { 0.0 } else { State::new(given, &symmetry.fixed, start).mass() }
    };
    let lead = Lead { anchors: mass(&nothing), with_seeds: mass(&led), nodes: given.smaller_size() };
    let (mut tried, mut held) = (Vec::new(), Vec::<Outcome<'a>>::new());
    loop {
        let plan = match schedule::next(lead, &tried, given.tuning) {
            Step::Try(plan) => plan,
            Step::TakeLatest => return Ok(held.swap_remove(held.len() - 1)),
            Step::TakeEarlier => return Ok(held.swap_remove(0)),
        };
        let mut model = blank.clone();
        let (style, patient) = match plan {
            // If the edges add nothing to the seeds, growing again would only give the seeds back.
            Plan::Seeded => (Style::Trusting, false),
            Plan::Mixed => (Style::Cautious, false),
            Plan::Unseeded(style) => (style, false),
            Plan::Anchored | Plan::Regrown => (Style::Trusting, true),
            Plan::Cautious => (Style::Cautious, true),
            Plan::Bold => (Style::Bold, true),
        };
        model.is_seeded = plan == Plan::Seeded;
        if matches!(plan, Plan::Seeded | Plan::Mixed) {
            let Confirmed { conserved, right } = Confirmed::new(given, &guesses.seeded);
            model.edges.least_conserved = conserved
                .map(|share| (given.tuning.confirmed_share * share).max(given.tuning.least_conserved));
            model.terms.doubt(Doubt::RightAtMost(right));
        }
        if let Plan::Unseeded(_) = plan {
            model.terms.doubt(Doubt::Muted);
        }
        if style == Style::Bold || plan == Plan::Regrown {
            model.edges.add_detail(given.sizes);
        }
        let second = (style == Style::Bold).then(|| guesses::second(given, &model.terms, symmetry));
        let agreed = (plan == Plan::Regrown).then(|| {
            // An attempt that found nothing has no say.
            let first = usize::from(held[0].last.fit.is_empty());
            agreement(&held[first].beliefs, &held[1].beliefs)
        });
        let looks = second.as_ref().unwrap_or(&guesses.from_looks);
        let (guesses, unseeded) = (
            &blend(&guesses.seeded, looks, 0.5),
            matches!(plan, Plan::Unseeded(_)).then(|| blend(&nothing, looks, 0.5)),
        );
        let start = match plan {
            Plan::Seeded | Plan::Anchored => &led,
            Plan::Unseeded(Style::Trusting) => &nothing,
            _ => agreed.as_ref().or(unseeded.as_ref()).unwrap_or(guesses),
        };
        let outcome = Attempt { style, patient, start, guesses, symmetry, clock }.run(model)?;
        let (mass, surplus) = (outcome.last.state.mass(), outcome.last.fit.surplus);
        tried.push(Tried {
            plan,
            is_silent: outcome.model.edges.is_silent(),
            caught: outcome.last.caught,
            stands: outcome.stands(),
            is_futile: outcome.last.fit.is_futile(given.tuning.futile_in_attempt, given.tuning),
            mass,
            surplus,
        });
        // Two attempts are held: the seeded one to fall back on, or the two to regrow from next.
        if let [earlier, later] = &held[..] {
            let keeps_earlier = match tried[tried.len() - 2].plan {
                Plan::Unseeded(_) => true,
                Plan::Bold => earlier.last.fit.surplus >= later.last.fit.surplus,
                _ => false,
            };
            held.remove(usize::from(keeps_earlier));
        }
        held.push(outcome);
    }
}
