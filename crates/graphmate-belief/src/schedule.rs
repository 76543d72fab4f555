//! Which attempt comes next, and which one is the result.

use crate::search::pass::Style;
use crate::tuning::Tuning;

/// The kinds of attempt.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Plan {
    /// From the terms' seeds and the anchors.
    Seeded,
    /// From the seeds and the guesses, in case the seeds are only partly right. It ends early unless it catches on.
    Mixed,
    /// Like one of the next three, with the terms muted, in case their seeds kept the edges from speaking.
    /// It ends early unless it catches on.
    Unseeded(Style),
    /// A brief look at what the edges find without the terms, which what grew from seeds has to beat.
    Challenge,
    /// Goes on from a challenge that has found something else.
    Freed,
    /// From the anchors.
    Anchored,
    /// From the guesses.
    Cautious,
    /// From other guesses, with the hubs first.
    Bold,
    /// From what the two latest attempts agree on. Each bends the graphs in its own way, so those pairs are
    /// the likeliest to be true.
    Regrown,
}

/// How an attempt is made.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub(crate) style: Style,
    pub(crate) start: Start,
    pub(crate) trust: Trust,
    /// Whether it goes on after a first pass that has not caught on.
    pub(crate) is_patient: bool,
    /// Whether it ends with its first pass, and that once it has done a share of the work so far.
    pub(crate) is_brief: bool,
}

/// The beliefs that an attempt starts from, beside the anchors.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    Anchors,
    Seeds,
    /// The guesses from what nodes look like.
    Looks,
    SeedsAndLooks,
    Latest,
    /// The pairs that the latest attempt shares with the one that is [`held`].
    Agreement,
}

/// How far an attempt believes the evidence before it has learned.
#[derive(Clone, Copy)]
pub(crate) enum Trust {
    Full,
    /// As far as the edges bear its seeds out.
    AsConfirmed,
    None,
}

impl Plan {
    pub(crate) fn recipe(self) -> Recipe {
        let (style, start, trust, is_patient) = match self {
            // If the edges add nothing to the seeds, growing again would only give the seeds back.
            Self::Seeded => (Style::Trusting, Start::Seeds, Trust::AsConfirmed, false),
            Self::Mixed => (Style::Cautious, Start::SeedsAndLooks, Trust::AsConfirmed, false),
            Self::Unseeded(Style::Trusting) => (Style::Trusting, Start::Anchors, Trust::None, false),
            Self::Unseeded(style) => (style, Start::Looks, Trust::None, false),
            Self::Challenge => (Style::Cautious, Start::Looks, Trust::None, false),
            Self::Freed => (Style::Trusting, Start::Latest, Trust::None, false),
            Self::Anchored => (Style::Trusting, Start::Anchors, Trust::Full, true),
            Self::Cautious => (Style::Cautious, Start::SeedsAndLooks, Trust::Full, true),
            Self::Bold => (Style::Bold, Start::SeedsAndLooks, Trust::Full, true),
            Self::Regrown => (Style::Trusting, Start::Agreement, Trust::Full, true),
        };
        Recipe { style, start, trust, is_patient, is_brief: self == Self::Challenge }
    }
}

/// What is known before any attempt.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lead {
    /// How many anchors there are.
    pub(crate) anchors: f32,
    /// How many pairs those and the terms' seeds are worth together.
    pub(crate) with_seeds: f32,
    /// The number of nodes in the smaller graph.
    pub(crate) nodes: f32,
}

/// How an attempt went.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tried {
    pub(crate) plan: Plan,
    /// Whether its pairs conserve so few edges that those say nothing.
    pub(crate) is_silent: bool,
    /// Whether its pairs fit better than by chance.
    pub(crate) caught: bool,
    /// How many pairs it believes in.
    pub(crate) mass: f32,
    /// Their log odds against no pairs at all.
    pub(crate) surplus: f32,
    /// The share of the smaller graph's edges that they conserve.
    pub(crate) conserved: f32,
    /// The share of them that the attempts just before it lack.
    pub(crate) novelty: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Try(Plan),
    /// The attempt with this number, which is the latest or the one that is [`held`].
    Take(usize),
}

/// The number of the earlier attempt that may still be needed beside the latest.
pub(crate) fn held(tried: &[Tried]) -> usize {
    match tried {
        [seeded, second, _, ..] if seeded.plan == Plan::Seeded => {
            usize::from(second.plan == Plan::Mixed && second.caught)
        }
        [.., cautious, bold, _] if bold.plan == Plan::Bold && cautious.surplus >= bold.surplus => {
            tried.len() - 3
        }
        _ => tried.len().saturating_sub(2),
    }
}

/// The next step after the attempts so far.
pub(crate) fn next(lead: Lead, tried: &[Tried], tuning: &Tuning) -> Step {
    let enough = tuning.leading_pairs.min(lead.nodes / 4.0);
    let Some((latest, earlier)) = tried.split_last() else {
        return Step::Try(match lead.with_seeds {
            mass if mass < enough => Plan::Cautious,
            mass if mass > lead.anchors => Plan::Seeded,
            _ => Plan::Anchored,
        });
    };
    let (take_latest, take_held) = (Step::Take(earlier.len()), Step::Take(held(tried)));
    // A search by the edges alone conserves some more of them than the truth does.
    let to_beat = |tried: &Tried| tuning.challenge_margin * tried.conserved;
    let challenged = |number: usize| {
        if to_beat(&tried[number]) < 1.0 { Step::Try(Plan::Challenge) } else { Step::Take(number) }
    };
    let agrees = 1.0 - latest.novelty >= tuning.least_agreement;
    match latest.plan {
        Plan::Seeded if latest.caught => challenged(0),
        Plan::Seeded if !latest.is_silent => Step::Try(Plan::Mixed),
        Plan::Seeded => {
            Step::Try(Plan::Unseeded(if lead.anchors >= enough { Style::Trusting } else { Style::Cautious }))
        }
        Plan::Mixed => challenged(usize::from(latest.caught)),
        Plan::Challenge if latest.caught && latest.novelty > tuning.challenge_novelty => {
            Step::Try(Plan::Freed)
        }
        // A glance that already conserves more edges than the seeds deserves a whole attempt.
        Plan::Challenge
            if latest.conserved > to_beat(&tried[held(tried)])
                && latest.novelty > tuning.challenge_novelty =>
        {
            Step::Try(Plan::Unseeded(Style::Cautious))
        }
        Plan::Freed if latest.caught && latest.conserved > to_beat(&tried[held(tried)]) => take_latest,
        Plan::Challenge | Plan::Freed => take_held,
        Plan::Unseeded(_) if latest.caught => take_latest,
        Plan::Unseeded(Style::Cautious) if !tried[0].caught => Step::Try(Plan::Unseeded(Style::Bold)),
        Plan::Unseeded(_) => take_held,
        _ if latest.caught => take_latest,
        // What grew from many anchors has their support.
        Plan::Anchored if latest.mass > (2.0 * lead.anchors).min(lead.nodes / 2.0) => take_latest,
        Plan::Anchored => Step::Try(Plan::Cautious),
        Plan::Cautious => Step::Try(Plan::Bold),
        Plan::Bold if agrees => Step::Try(Plan::Regrown),
        Plan::Bold => take_latest,
        Plan::Regrown => {
            let regrowths = tried.iter().filter(|tried| tried.plan == Plan::Regrown).count();
            let before = earlier.iter().rev().take(2).map(|tried| tried.surplus).fold(f32::MIN, f32::max);
            let pays = latest.surplus > tuning.worth_regrowing * before.abs();
            // Not to a cautious attempt, which keeps only its luckiest corners and would flatter the audit.
            let gives_way =
                earlier.last().is_some_and(|last| last.surplus >= before) && before > latest.surplus.max(0.0);
            if pays && regrowths < tuning.most_regrowths {
                Step::Try(Plan::Regrown)
            } else if gives_way {
                take_held
            } else {
                take_latest
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BARE: Lead = Lead { anchors: 0.0, with_seeds: 0.0, nodes: 1000.0 };
    const SEEDED: Lead = Lead { with_seeds: 400.0, ..BARE };
    const ANCHORED: Lead = Lead { anchors: 200.0, with_seeds: 200.0, ..BARE };
    const UNSEEDED: Plan = Plan::Unseeded(Style::Cautious);

    /// Follows the schedule, where the attempt with each number goes as `outcome` says.
    fn follow(lead: Lead, outcome: impl Fn(usize, Tried) -> Tried) -> (Vec<Plan>, Step) {
        let mut tried = Vec::new();
        loop {
            match next(lead, &tried, &Tuning::default()) {
                Step::Try(plan) => tried.push(outcome(
                    tried.len(),
                    Tried {
                        plan,
                        is_silent: true,
                        caught: false,
                        mass: 200.0,
                        surplus: 10.0,
                        conserved: 0.9,
                        novelty: 0.0,
                    },
                )),
                end => return (tried.iter().map(|tried| tried.plan).collect(), end),
            }
        }
    }

    #[test]
    fn an_attempt_that_catches_on_is_taken() {
        for (lead, plan) in [(BARE, Plan::Cautious), (SEEDED, Plan::Seeded), (ANCHORED, Plan::Anchored)] {
            assert_eq!(follow(lead, |_, tried| Tried { caught: true, ..tried }), (vec![plan], Step::Take(0)));
        }
    }

    #[test]
    fn seeds_are_kept_if_the_edges_find_nothing_without_them() {
        let plans = vec![Plan::Seeded, UNSEEDED, Plan::Unseeded(Style::Bold)];
        assert_eq!(follow(SEEDED, |_, tried| tried), (plans, Step::Take(0)));
    }

    #[test]
    fn seeds_give_way_if_the_edges_catch_on_only_without_them() {
        let without = follow(SEEDED, |number, tried| Tried { caught: number == 1, ..tried });
        assert_eq!(without, (vec![Plan::Seeded, UNSEEDED], Step::Take(1)));
        assert_eq!(follow(SEEDED, |_, tried| Tried { caught: true, ..tried }).1, Step::Take(0));
    }

    #[test]
    fn seeds_that_the_edges_partly_bear_out_are_mixed_with_the_guesses() {
        for (caught, end) in [(true, Step::Take(1)), (false, Step::Take(0))] {
            let outcome = |number, tried| Tried { is_silent: false, caught: caught && number == 1, ..tried };
            assert_eq!(follow(SEEDED, outcome), (vec![Plan::Seeded, Plan::Mixed], end));
        }
    }

    #[test]
    fn seeds_that_caught_on_give_way_to_a_solution_that_conserves_far_more_edges_without_them() {
        let against = |conserved: f32, novelty: f32| {
            follow(SEEDED, |number, tried| {
                let conserved = if number == 0 { 0.4 } else { conserved };
                Tried { caught: true, conserved, novelty, ..tried }
            })
        };
        let plans = vec![Plan::Seeded, Plan::Challenge, Plan::Freed];
        assert_eq!(against(0.9, 0.05), (plans[..2].to_vec(), Step::Take(0)));
        assert_eq!(against(0.42, 0.8), (plans.clone(), Step::Take(0)));
        assert_eq!(against(0.9, 0.8), (plans, Step::Take(2)));
    }

    #[test]
    fn what_grew_from_many_anchors_is_taken() {
        assert_eq!(
            follow(ANCHORED, |_, tried| Tried { mass: 450.0, ..tried }),
            (vec![Plan::Anchored], Step::Take(0))
        );
    }

    #[test]
    fn regrowing_ends_when_it_stops_paying() {
        let plans = vec![Plan::Anchored, Plan::Cautious, Plan::Bold, Plan::Regrown];
        assert_eq!(follow(ANCHORED, |_, tried| tried), (plans, Step::Take(3)));
    }

    #[test]
    fn nothing_regrows_from_attempts_that_hardly_agree() {
        let outcome = |_, tried| Tried { novelty: 0.99, ..tried };
        assert_eq!(follow(BARE, outcome), (vec![Plan::Cautious, Plan::Bold], Step::Take(1)));
    }

    #[test]
    fn a_regrowth_that_fits_worse_gives_way() {
        let outcome = |number, tried| Tried { surplus: [-5.0, 10.0, -20.0][number], ..tried };
        assert_eq!(follow(BARE, outcome), (vec![Plan::Cautious, Plan::Bold, Plan::Regrown], Step::Take(1)));
    }

    #[test]
    fn regrowing_ends_at_its_limit() {
        let (plans, end) = follow(BARE, |number, tried| Tried { surplus: 2f32.powi(number as i32), ..tried });
        assert_eq!((plans.len(), end), (2 + Tuning::default().most_regrowths, Step::Take(plans.len() - 1)));
    }
}
