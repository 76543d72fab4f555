//! The audit, which turns the search's beliefs into scores that hold, and gives the verdict.
//!
//! A belief says how sure a pair is if the solution around it is right. A score also asks whether another
//! solution fits as well (`rivals`), whether chance would (`chance`), and whether the node has a counterpart
//! at all (`orphans`). Each is measured on the two graphs at hand.

mod anchors;
mod chance;
mod confidence;
mod findings;
mod orphans;
mod relations;
mod rivals;
mod solution;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Alignment, Match, Rows};
use graphmate_linalg::Best;
use graphmate_problem::AlignError;

use self::chance::Standing;
use self::orphans::Probing;
use self::rivals::Rivals;
use self::solution::Solution;
use crate::given::Partners;
use crate::guesses::symmetry::Symmetry;
use crate::search::attempt::{Lists, Outcome};
use crate::search::clock::Clock;
use crate::support::table::{NOBODY, Table, best, leading, per_node};
use crate::tuning::Tuning;

/// Keeps a rival's pair behind the found one that it ties with.
const JUST_UNDER: f32 = 0.999;

/// All that was measured of a solution.
struct Audit<'a> {
    outcome: Outcome<'a>,
    /// How many nodes the search expected to match.
    mass: f32,
    found: Solution<'a>,
    rivals: Rivals<'a>,
    standing: Standing,
    /// For each source node, the chance that it has a counterpart, given its match.
    has_counterpart: Vec<f32>,
}

/// The alignment that an outcome supports, with `top_k` candidates a node.
pub(crate) fn alignment(
    mut outcome: Outcome<'_>,
    symmetry: &Symmetry,
    guesses: &Table,
    clock: &Clock<'_>,
    top_k: usize,
) -> Result<Alignment, AlignError> {
    let (given, tuning) = (outcome.model.given, outcome.model.given.tuning);
    let rivals = Rivals::find(&mut outcome, symmetry, guesses, clock)?;
    let length = top_k.max(tuning.least_candidates).min(given.sizes[Target]);
    let (probing, mass) = (Probing::new(&outcome), outcome.last.state.mass());
    let Lists { log_odds, unweighed } =
        outcome.fill_lists(symmetry, guesses, length, |source| probing.group(source).is_some());
    let ranked = leading(&confidence::shared_among_equals(symmetry, outcome.beliefs.clone()), length);
    let matches = confidence::matching(&ranked, symmetry, given.sizes[Target], tuning.least_match);
    let partners = Partners::new(given.sizes, matches.iter().map(|found| (found.source, found.target)));
    let found = Solution::new(given.graphs, partners, &outcome.beliefs);
    let has_counterpart = if symmetry.identical {
        vec![1.0; given.sizes[Source]]
    } else {
        orphans::has_counterpart(&outcome.model, &found, &log_odds, &outcome.beliefs, probing)
    };
    drop(log_odds);
    let clock = &clock.next_stage("measuring chance", tuning.decoy_effort);
    let standing = Standing::new(&outcome, &found, &rivals.taken, guesses, clock)?;

    let audit = Audit { outcome, mass, found, rivals, standing, has_counterpart };
    let scores = audit.scores(&ranked);
    drop(ranked);
    let score = |found: Match| {
        let score = scores
            .row(found.source as usize)
            .iter()
            .find(|entry| entry.0 == found.target)
            .map_or(0.0, |entry| entry.1);
        Match { score, ..found }
    };
    let matches: Vec<Match> = matches.into_iter().map(score).collect();
    let findings = audit.findings(symmetry, &matches)?;
    let stop_reason = audit.outcome.stop_reason;
    drop(audit);
    let alignment =
        Alignment::from_matching(filled(&scores, &unweighed, top_k, tuning), given.sizes[Target], matches)?;
    Ok(alignment.with_confidences().with_stop_reason(stop_reason).with_findings(findings)?)
}

/// Each node's `count` best `scores`. A shorter list is filled up with the `unweighed` pairs, under the most that
/// they could score.
fn filled(scores: &Table, unweighed: &Rows<u32>, count: usize, tuning: &Tuning) -> Table {
    let fill = |kept: &mut Best, source: usize, row: &mut Vec<(u32, f32)>| {
        let scored = scores.row(source);
        kept.clear();
        scored.iter().for_each(|&(target, score)| kept.offer(target, score));
        row.extend_from_slice(kept.items());
        let most = row.last().map_or(0.0, |last| last.1).min(best(row).1 * (-tuning.proposal_margin).exp());
        let rest = unweighed.row(source).iter().filter(|&&target| scored.iter().all(|own| own.0 != target));
        // Falling scores keep their order.
        let falling = std::iter::successors(Some(most), |score| Some(score / 2.0)).skip(1);
        row.extend(rest.copied().zip(falling).take(count - row.len()));
    };
    Rows::build_with(scores.len(), || Best::new(count), fill)
}

impl Audit<'_> {
    /// Each node's `ranked` beliefs as scores in the same order, and its partners in the rival solutions.
    fn scores(&self, ranked: &Table) -> Table {
        let given = self.outcome.model.given;
        let shares = self.rivals.shares();
        let trust = per_node(shares.len(), |source| {
            if given.anchors.has(Source, source) {
                return 1.0;
            }
            shares[source] * self.standing.of_region[source] * self.has_counterpart[source]
        });
        Rows::build(ranked.len(), |source, row: &mut Vec<(u32, f32)>| {
            row.extend(ranked.row(source).iter().map(|&(target, belief)| (target, trust[source] * belief)));
            let most = row.first().map_or(0.0, |first| first.1);
            for rival in self.rivals.all.iter().filter(|rival| rival.odds[source] > 0.0) {
                let target = rival.solution.partner(source);
                let score = (trust[source] * rival.odds[source] * rival.solution.beliefs[source])
                    .min(JUST_UNDER * most);
                match row.iter_mut().find(|entry| entry.0 == target) {
                    Some(entry) => entry.1 = entry.1.max(score),
                    None => row.extend((target != NOBODY).then_some((target, score))),
                }
            }
        })
    }
}
