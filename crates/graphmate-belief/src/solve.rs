//! The whole method: guess, search as the schedule says, audit.

use graphmate_graph::Side::Source;
use graphmate_graph::{Alignment, Cancelled, Observer, Rows};
use graphmate_problem::{AlignError, Problem};

use crate::audit;
use crate::consistent::Consistency;
use crate::given::Given;
use crate::guesses::Guesses;
use crate::guesses::symmetry::Symmetry;
use crate::schedule::{self, Lead, Plan, Step, Tried};
use crate::search::attempt::{Attempt, Outcome};
use crate::search::clock::Clock;
use crate::search::model::Model;
use crate::search::pass::Style;
use crate::search::state::State;
use crate::support::table::{Table, agreement, blend};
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
    let alignment = audit::alignment(outcome, &symmetry, &guesses.all, &clock, consistency.candidates())?;
    consistency.mend(&alignment, &symmetry)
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
            Step::TakeTheOneBefore => return Ok(held.swap_remove(0)),
        };
        let mut model = blank.clone();
        let usual = Attempt {
            style: Style::Cautious,
            patient: true,
            start: &guesses.all,
            guesses: &guesses.all,
            symmetry,
            clock,
        };
        let outcome = match plan {
            Plan::Seeded => {
                // If the edges add nothing to the seeds, growing again would only give the seeds back.
                model.is_seeded = true;
                Attempt { style: Style::Trusting, patient: false, start: &led, ..usual }.run(model)
            }
            Plan::Unseeded { anchored } => {
                model.terms.iter_mut().for_each(|term| term.mute());
                let (style, start) = if anchored {
                    (Style::Trusting, &nothing)
                } else {
                    (Style::Cautious, &guesses.from_looks)
                };
                Attempt { style, patient: false, start, guesses: &guesses.from_looks, ..usual }.run(model)
            }
            Plan::Anchored => Attempt { style: Style::Trusting, start: &led, ..usual }.run(model),
            Plan::Cautious => usual.run(model),
            Plan::Bold => {
                model.edges.add_detail(given.sizes);
                let guesses = &guesses.second(given, &blank.terms, symmetry);
                Attempt { style: Style::Bold, start: guesses, guesses, ..usual }.run(model)
            }
            Plan::Regrown => {
                model.edges.add_detail(given.sizes);
                Attempt {
                    style: Style::Trusting,
                    start: &agreement(&held[0].beliefs, &held[1].beliefs),
                    ..usual
                }
                .run(model)
            }
        }?;
        let (mass, surplus) = (outcome.last.state.mass(), outcome.last.fit.surplus);
        tried.push(Tried { plan, caught: outcome.last.caught, stands: outcome.stands(), mass, surplus });
        if let [earlier, later] = &held[..] {
            let follows_bold = tried[tried.len() - 2].plan == Plan::Bold;
            held.remove(usize::from(follows_bold && earlier.last.fit.surplus >= later.last.fit.surplus));
        }
        held.push(outcome);
    }
}
