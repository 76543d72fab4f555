//! Other solutions that fit about as well. A region takes the one that fits it best, and equals share its score.

mod contest;
mod scout;

use graphmate_graph::Side::Source;
use graphmate_graph::{Cancelled, Fork, Rows};

use self::contest::{Contest, Region};
use self::scout::Scout;
use crate::guesses::relaxed;
use crate::guesses::symmetry::Symmetry;
use crate::search::attempt::{Attempt, Outcome};
use crate::search::clock::Clock;
use crate::search::pass::Style;
use crate::solution::Solution;
use crate::support::table::{NOBODY, Table, per_node, union};

/// How many nodes are named whose anchoring would decide between the solutions.
const FORKS: usize = 5;

/// A solution that contests some of the found pairs.
pub(crate) struct Rival<'a> {
    pub(crate) solution: Solution<'a>,
    /// Its odds against the found pair at each source node.
    pub(crate) odds: Vec<f32>,
}

pub(crate) struct Rivals<'a> {
    pub(crate) all: Vec<Rival<'a>>,
    /// The pairs of the found solution and of the rivals.
    pub(crate) taken: Table,
}

impl<'a> Rivals<'a> {
    /// Looks for rivals of an outcome, and moves it to one wherever that fits better.
    pub(crate) fn find(
        outcome: &mut Outcome<'a>,
        symmetry: &Symmetry,
        guesses: &Table,
        clock: &Clock<'_>,
    ) -> Result<Self, Cancelled> {
        let (given, tuning) = (outcome.model.given, outcome.model.given.tuning);
        let held = |beliefs: &Table| {
            Rows::build(beliefs.len(), |source, row| {
                let is_open = !given.anchors.has(Source, source);
                row.extend(
                    beliefs.row(source).iter().filter(|entry| is_open && entry.1 > tuning.barred_belief),
                );
            })
        };
        let mut rivals = Self { all: Vec::new(), taken: held(&outcome.beliefs) };
        // Colours have found the symmetries of identical graphs, and any two bent fits are rivals. In complete
        // graphs all fits conserve the same edges, and the audit compares their weights.
        if symmetry.identical || !outcome.last.caught || relaxed::fullness(given) == 1.0 {
            return Ok(rivals);
        }
        let (mut found, mut may_move) = (None, true);
        while rivals.all.len() < tuning.most_rivals {
            let mut scout = Scout::new(outcome, &rivals.taken, guesses);
            let regions = scout.explore(&clock.next_stage("looking for rivals", tuning.scout_effort))?;
            if regions.items().len() <= given.problem.anchors().len() {
                break;
            }
            let first = found.get_or_insert_with(|| Solution::likeliest(given, &outcome.beliefs));
            if Region::all(&outcome.model, first, &Solution::likeliest(given, &regions))
                .iter()
                .all(|region| region.strength() < tuning.lost_strength || region.is_decided(given)[0])
            {
                break;
            }
            let clock = &clock.next_stage("following a rival", f32::INFINITY);
            let beliefs = scout.complete(&regions, clock)?;
            let solution = Solution::likeliest(given, &beliefs);
            let Contest { ties, is_better } = Contest::new(&outcome.model, first, &solution);
            let enough = tuning.least_region.max((tuning.worth_moving * outcome.last.mass) as usize);
            if std::mem::take(&mut may_move)
                && is_better.iter().filter(|&&is_better| is_better).count() >= enough
            {
                let start = &better_of(first, &solution, &is_better);
                let moved = Attempt {
                    style: Style::Trusting,
                    is_patient: true,
                    is_brief: false,
                    start,
                    guesses,
                    symmetry,
                    clock,
                }
                .run(outcome.model.clone())?;
                if moved.last.fit.surplus > outcome.last.fit.surplus {
                    (rivals.taken, found) = (held(&moved.beliefs), None);
                    *outcome = moved;
                    continue;
                }
            }
            if ties.iter().all(|&tie| tie == 0.0) {
                break;
            }
            let contested = Rows::build(beliefs.len(), |source, row| {
                row.extend(beliefs.row(source).iter().filter(|_| ties[source] > 0.0))
            });
            rivals.taken = union(&rivals.taken, &held(&contested));
            let is_minor = 2.0 * ties.iter().sum::<f32>() < outcome.last.mass;
            rivals.all.push(Rival { solution, odds: ties });
            if is_minor {
                break;
            }
        }
        Ok(rivals)
    }

    /// The share of each source node's score that the found solution keeps.
    pub(crate) fn shares(&self) -> Vec<f32> {
        per_node(self.taken.len(), |source| {
            (1.0 + self.all.iter().map(|rival| rival.odds[source]).sum::<f32>()).recip()
        })
    }

    /// The contested nodes whose found pair would lose the most edges among the first rival's pairs.
    pub(crate) fn forks(&self, found: &Solution<'_>) -> Vec<Fork> {
        let Some(Rival { solution: rival, odds }) = self.all.first() else { return Vec::new() };
        let fork = |source: usize| {
            let (node, partners) = (source as u32, [found, rival].map(|solution| solution.partner(source)));
            let is_sure = [found, rival].iter().all(|solution| solution.beliefs[source] > 0.5);
            (odds[source] > 0.5 && is_sure && !partners.contains(&NOBODY)).then(|| {
                let lost = found.kept.row(source).len() as f32
                    / (1.0 + rival.kept_by([node, partners[0]]).count() as f32);
                (lost, Fork { side: Source, node, partners })
            })
        };
        let mut forks: Vec<_> = (0..odds.len()).filter_map(fork).collect();
        forks.sort_by(|a, b| b.0.total_cmp(&a.0));
        forks.into_iter().take(FORKS).map(|(_, fork)| fork).collect()
    }
}

/// The rival's pairs where it is better, and the found ones that leave those their targets.
fn better_of(found: &Solution<'_>, rival: &Solution<'_>, is_better: &[bool]) -> Table {
    let holders = rival.partners.of(Source.other());
    Rows::build(found.beliefs.len(), |source, row| {
        let solution = if is_better[source] { rival } else { found };
        let target = solution.partner(source);
        let is_lost = || holders[target as usize] != NOBODY && is_better[holders[target as usize] as usize];
        if target != NOBODY && (is_better[source] || !is_lost()) {
            row.push((target, solution.beliefs[source]));
        }
    })
}
