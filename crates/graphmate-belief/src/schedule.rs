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
    /// Whether later passes also found them again.
    pub(crate) stands: bool,
    /// Whether they are many, and explain far too little.
    pub(crate) is_futile: bool,
    /// How many pairs it believes in.
    pub(crate) mass: f32,
    /// Their log odds against no pairs at all.
    pub(crate) surplus: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Try(Plan),
    TakeLatest,
    /// The seeded attempt, or the better of the two that the latest grew from.
    TakeEarlier,
}

/// The next step after the attempts so far.
pub(crate) fn next(lead: Lead, tried: &[Tried], tuning: &Tuning) -> Step {
    let enough = tuning.leading_pairs.min(lead.nodes / 4.0).max(tuning.leading_share * lead.nodes);
    let Some((latest, earlier)) = tried.split_last() else {
        return Step::Try(match lead.with_seeds {
            mass if mass < enough => Plan::Cautious,
            mass if mass > lead.anchors => Plan::Seeded,
            _ => Plan::Anchored,
        });
    };
    match latest.plan {
        _ if latest.stands => Step::TakeLatest,
        Plan::Seeded if !latest.is_silent => Step::Try(Plan::Mixed),
        Plan::Seeded => {
            Step::Try(Plan::Unseeded(if lead.anchors >= enough { Style::Trusting } else { Style::Cautious }))
        }
        Plan::Mixed | Plan::Unseeded(_) if earlier.iter().any(|tried| tried.caught) => Step::TakeEarlier,
        Plan::Mixed | Plan::Unseeded(_) if latest.caught => Step::TakeLatest,
        Plan::Unseeded(Style::Cautious) => Step::Try(Plan::Unseeded(Style::Bold)),
        Plan::Mixed | Plan::Unseeded(_) => Step::TakeEarlier,
        // What grew from many anchors has their support.
        Plan::Anchored if latest.mass > (2.0 * lead.anchors).min(lead.nodes / 2.0) => Step::TakeLatest,
        Plan::Anchored => Step::Try(Plan::Cautious),
        Plan::Cautious => Step::Try(Plan::Bold),
        Plan::Bold if latest.is_futile && earlier.iter().all(|tried| tried.surplus <= 0.0) => {
            Step::TakeLatest
        }
        Plan::Bold => Step::Try(Plan::Regrown),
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
                Step::TakeEarlier
            } else {
                Step::TakeLatest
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
                        stands: false,
                        is_futile: false,
                        mass: 200.0,
                        surplus: 10.0,
                    },
                )),
                end => return (tried.iter().map(|tried| tried.plan).collect(), end),
            }
        }
    }

    #[test]
    fn an_attempt_that_stands_is_taken() {
        for (lead, plan) in [(BARE, Plan::Cautious), (SEEDED, Plan::Seeded), (ANCHORED, Plan::Anchored)] {
            assert_eq!(
                follow(lead, |_, tried| Tried { stands: true, ..tried }),
                (vec![plan], Step::TakeLatest)
            );
        }
    }

    #[test]
    fn seeds_are_kept_if_the_edges_find_nothing_without_them() {
        let plans = vec![Plan::Seeded, UNSEEDED, Plan::Unseeded(Style::Bold)];
        assert_eq!(follow(SEEDED, |_, tried| tried), (plans, Step::TakeEarlier));
    }

    #[test]
    fn seeds_give_way_if_the_edges_catch_on_only_without_them() {
        let without = follow(SEEDED, |number, tried| Tried { caught: number == 1, ..tried });
        assert_eq!(without, (vec![Plan::Seeded, UNSEEDED], Step::TakeLatest));
        assert_eq!(follow(SEEDED, |_, tried| Tried { caught: true, ..tried }).1, Step::TakeEarlier);
    }

    #[test]
    fn seeds_that_the_edges_partly_bear_out_are_mixed_with_the_guesses() {
        for (caught, end) in [(true, Step::TakeLatest), (false, Step::TakeEarlier)] {
            let outcome = |number, tried| Tried { is_silent: false, caught: caught && number == 1, ..tried };
            assert_eq!(follow(SEEDED, outcome), (vec![Plan::Seeded, Plan::Mixed], end));
        }
    }

    #[test]
    fn what_grew_from_many_anchors_is_taken() {
        assert_eq!(
            follow(ANCHORED, |_, tried| Tried { mass: 450.0, ..tried }),
            (vec![Plan::Anchored], Step::TakeLatest)
        );
    }

    #[test]
    fn regrowing_ends_when_it_stops_paying() {
        let plans = vec![Plan::Anchored, Plan::Cautious, Plan::Bold, Plan::Regrown];
        assert_eq!(follow(ANCHORED, |_, tried| tried), (plans, Step::TakeLatest));
    }

    #[test]
    fn nothing_regrows_from_futile_attempts() {
        let outcome = |_, tried| Tried { is_futile: true, surplus: -900.0, ..tried };
        assert_eq!(follow(BARE, outcome), (vec![Plan::Cautious, Plan::Bold], Step::TakeLatest));
    }

    #[test]
    fn a_regrowth_that_fits_worse_gives_way() {
        let outcome = |number, tried| Tried { surplus: [-5.0, 10.0, -20.0][number], ..tried };
        assert_eq!(
            follow(BARE, outcome),
            (vec![Plan::Cautious, Plan::Bold, Plan::Regrown], Step::TakeEarlier)
        );
    }

    #[test]
    fn regrowing_ends_at_its_limit() {
        let (plans, end) = follow(BARE, |number, tried| Tried { surplus: 2f32.powi(number as i32), ..tried });
        assert_eq!((plans.len(), end), (2 + Tuning::default().most_regrowths, Step::TakeLatest));
    }
}
