//! Making the attempts that the schedule asks for.

use std::borrow::Cow;

use graphmate_graph::Side::Source;
use graphmate_graph::{Cancelled, Rows};

use crate::guesses::confirmed::Confirmed;
use crate::guesses::relaxed::{self, Views};
use crate::guesses::symmetry::Symmetry;
use crate::guesses::{self, Guesses};
use crate::schedule::{self, Lead, Plan, Recipe, Start, Step, Tried, Trust};
use crate::search::attempt::{Attempt, Outcome};
use crate::search::clock::Clock;
use crate::search::model::Model;
use crate::search::pass::Style;
use crate::search::state::State;
use crate::support::table::{Table, agreement, blend};
use crate::terms::Doubt;

struct Attempts<'a, 'g> {
    blank: Model<'g>,
    symmetry: &'a Symmetry,
    guesses: &'a Guesses,
    clock: &'a Clock<'a>,
    nothing: Table,
    /// The seeds, at the strength that they have among the guesses.
    seeds: Table,
    /// The attempt that the schedule holds on to, and the latest, with their numbers.
    held: Vec<(usize, Outcome<'g>)>,
}

/// The attempt that the schedule takes in the end.
pub(crate) fn search<'g>(
    blank: Model<'g>,
    symmetry: &Symmetry,
    guesses: &Guesses,
    clock: &Clock<'_>,
) -> Result<Outcome<'g>, Cancelled> {
    let given = blank.given;
    let nothing = Rows::empty(given.sizes[Source]);
    let seeds = blend(&guesses.seeded, &nothing, 0.5);
    let mass =
        |start| if symmetry.identical { 0.0 } else { State::new(&blank, &symmetry.fixed, start).mass() };
    let lead = Lead { anchors: mass(&nothing), with_seeds: mass(&seeds), nodes: given.smaller_size() };
    let mut attempts = Attempts { blank, symmetry, guesses, clock, nothing, seeds, held: Vec::new() };
    let mut tried = Vec::new();
    loop {
        match schedule::next(lead, &tried, given.tuning) {
            Step::Try(plan) => {
                let outcome = attempts.make(plan.recipe())?;
                tried.push(attempts.judge(plan, &outcome));
                attempts.held.retain(|held| held.0 == schedule::held(&tried));
                attempts.held.push((tried.len() - 1, outcome));
            }
            Step::Take(number) => {
                let place = usize::from(attempts.held[0].0 != number);
                let outcome = attempts.held.swap_remove(place).1;
                return attempts.or_relaxed(outcome);
            }
        }
    }
}

impl<'g> Attempts<'_, 'g> {
    /// If nothing has caught on in dense graphs, an attempt from the guesses for those may.
    fn or_relaxed(&self, outcome: Outcome<'g>) -> Result<Outcome<'g>, Cancelled> {
        let (Self { blank, symmetry, clock, .. }, given) = (self, self.blank.given);
        if outcome.last.caught || !relaxed::are_affordable(given) {
            return Ok(outcome);
        }
        let guesses =
            Views::new(given).guesses(&|source, target| blank.terms.allow(source, target), clock.observer)?;
        let (style, start) = (Style::Trusting, &guesses);
        let attempt =
            Attempt { style, is_patient: false, is_brief: false, start, guesses: start, symmetry, clock };
        let relaxed = Outcome { is_relaxed: true, ..attempt.run(blank.clone())? };
        Ok(match relaxed.last.caught {
            true => relaxed,
            // The search sorts weights into a few levels, and loses what the guesses have drawn from finer differences.
            false if relaxed::fullness(given) > 0.0 && !outcome.model.is_seeded => {
                Outcome { beliefs: guesses, ..relaxed }
            }
            false => outcome,
        })
    }

    fn make(
        &self,
        Recipe { style, start, trust, is_patient, is_brief }: Recipe,
    ) -> Result<Outcome<'g>, Cancelled> {
        let (given, mut model, symmetry) = (self.blank.given, self.blank.clone(), self.symmetry);
        model.is_seeded = start == Start::Seeds;
        match trust {
            Trust::Full => {}
            Trust::AsConfirmed => {
                let Confirmed { conserved, right } = Confirmed::new(given, &self.guesses.seeded);
                model.edges.least_conserved = conserved;
                model.terms.doubt(Doubt::RightAtMost(right));
            }
            Trust::None => model.terms.doubt(Doubt::Muted),
        }
        if style == Style::Bold || start == Start::Agreement {
            model.edges.add_detail(given.sizes);
        }
        let looks = match style {
            Style::Bold => Cow::Owned(guesses::second(given, &model.terms, symmetry)),
            _ => Cow::Borrowed(&self.guesses.from_looks),
        };
        let guesses = &blend(&self.guesses.seeded, &looks, 0.5);
        let start = &*match start {
            Start::Anchors => Cow::Borrowed(&self.nothing),
            Start::Seeds => Cow::Borrowed(&self.seeds),
            Start::Looks => Cow::Owned(blend(&self.nothing, &looks, 0.5)),
            Start::SeedsAndLooks => Cow::Borrowed(guesses),
            Start::Latest => Cow::Borrowed(&self.held[1].1.beliefs),
            Start::Agreement => Cow::Owned(agreement(&self.held[0].1.beliefs, &self.held[1].1.beliefs)),
        };
        let brief = self.clock.next_stage("aligning by the edges alone", given.tuning.challenge_effort);
        let clock = if is_brief { &brief } else { self.clock };
        Attempt { style, is_patient, is_brief, start, guesses, symmetry, clock }.run(model)
    }

    fn judge(&self, plan: Plan, outcome: &Outcome<'_>) -> Tried {
        let fit = &outcome.last.fit;
        let changes = self.held.iter().map(|held| fit.change_from(&held.1.last.fit));
        Tried {
            plan,
            is_silent: outcome.model.edges.is_silent(),
            caught: outcome.last.caught,
            mass: outcome.last.mass,
            surplus: fit.surplus,
            conserved: fit.conserved,
            novelty: changes.fold(1.0, f32::min),
        }
    }
}
