//! The last rounds on dense weighted graphs, which weigh edges by how well they tell a partner from its near rivals.
//!
//! The search measures an edge against chance over the whole graph. Within a close-knit group nearly every edge is
//! there, so that is no news, and the search can be sure of a matching that conserves more edges than the true one.

mod profiles;
mod rounds;

use graphmate_graph::Side::Source;
use graphmate_graph::{Cancelled, Observer, Rows, Side};

use self::profiles::Profiles;
use self::rounds::{Contrast, Teachers};
use crate::given::Partners;
use crate::search::attempt::Outcome;
use crate::search::last_round::LastRound;
use crate::support::table::Table;

/// With fewer neighbours a node, their rarity says more than their weights, and the search is left alone.
const LEAST_DEGREE: usize = 8;
/// The fewest anchors that can teach on their own.
const LEAST_ANCHORS: usize = 8;
/// The search's result stands if the anchors, taken for unknown, get this much belief from it.
const CONFIRMED: f32 = 0.9;
/// Beliefs that teach themselves drift, so they get few rounds. Growing from the anchors takes more.
const POLISHING_ROUNDS: usize = 3;
const GROWING_ROUNDS: usize = 16;

/// Replaces an outcome's beliefs and its `last` round, if the graphs are dense and weighted, and says whether it did.
pub(crate) fn settle(
    outcome: &mut Outcome<'_>,
    fixed: &Partners,
    last: &mut LastRound,
    observer: &dyn Observer,
) -> Result<bool, Cancelled> {
    let (model, given) = (&outcome.model, outcome.model.given);
    let is_dense = |side: Side| 2 * given.graphs[side].edge_count() >= LEAST_DEGREE * given.joined[side];
    let is_anchored = given.problem.anchors().len() >= LEAST_ANCHORS;
    let applies = !given.levels.of_weights().is_empty()
        && Side::BOTH.into_iter().all(is_dense)
        && given.is_one_to_one();
    if !applies || !(is_anchored || outcome.last.caught) {
        return Ok(false);
    }
    let profiles = Profiles::new(given.graphs);
    let from = |start: &Table, teachers, rounds| {
        Contrast::new(model, &profiles, fixed, &last.log_odds, start, teachers).play(rounds, observer)
    };
    let of_search = if is_anchored { from(&outcome.beliefs, Teachers::Anchors, 1)?.taught } else { 1.0 };
    let known =
        Rows::group(given.sizes[Source], fixed.pairs().map(|(source, target)| (source, (target, 1.0))));
    let grown =
        (of_search < CONFIRMED).then(|| from(&known, Teachers::Anchors, GROWING_ROUNDS)).transpose()?;
    let settled = match grown.filter(|grown| grown.taught > of_search) {
        Some(grown) => grown,
        None => from(&outcome.beliefs, Teachers::All, POLISHING_ROUNDS)?,
    };
    (outcome.beliefs, *last) = settled.finish();
    Ok(true)
}
