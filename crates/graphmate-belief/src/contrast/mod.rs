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

/// The least mean degree of a graph with this clustering, and of any other, such as one with two sorts of nodes. In
/// sparser graphs, edges are as independent as the search takes them to be, and it does better.
const DEGREES: [f32; 2] = [8.0, 32.0];
const LEAST_CLUSTERING: f32 = 0.2;
/// Graphs that conserve this share of their edges are near copies.
const COPY_CONSERVED: f32 = 0.9;
/// The fewest anchors that can teach on their own.
const LEAST_ANCHORS: usize = 8;
/// The search's result stands if the anchors, taken for unknown, get this much belief from it.
const CONFIRMED: f32 = 0.9;
/// Beliefs that teach themselves drift, so they get few rounds. Growing from the anchors takes more.
const POLISHING_ROUNDS: usize = 3;
const GROWING_ROUNDS: usize = 16;

/// Where a matching's beliefs come from.
pub(crate) enum Origin {
    Search,
    /// These rounds, which started from the search's.
    Polished,
    /// These rounds, which grew from the anchors alone. With it come the search's, which are then a second opinion.
    Grown(Table),
}

/// Replaces an outcome's beliefs and its `last` round, if the graphs are dense and weighted.
pub(crate) fn settle(
    outcome: &mut Outcome<'_>,
    fixed: &Partners,
    last: &mut LastRound,
    observer: &dyn Observer,
) -> Result<Origin, Cancelled> {
    let (model, given) = (&outcome.model, outcome.model.given);
    let is_anchored = given.problem.anchors().len() >= LEAST_ANCHORS;
    if !is_needed(outcome) || !(is_anchored || outcome.last.caught) {
        return Ok(Origin::Search);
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
    let (settled, origin) = match grown.filter(|grown| grown.taught > of_search) {
        Some(grown) => (grown, Origin::Grown(outcome.beliefs.clone())),
        None => (from(&outcome.beliefs, Teachers::All, POLISHING_ROUNDS)?, Origin::Polished),
    };
    (outcome.beliefs, *last) = settled.finish();
    Ok(origin)
}

/// Whether the graphs are weighted and close-knit, and no near copies, which the search has matched as well as can be.
fn is_needed(outcome: &Outcome<'_>) -> bool {
    let given = outcome.model.given;
    let is_close_knit = |side: Side| {
        let nodes = given.joined[side] as f32;
        let degree = 2.0 * given.graphs[side].edge_count() as f32 / nodes;
        let is_clustered = || given.clustering[side].iter().sum::<f32>() >= LEAST_CLUSTERING * nodes;
        degree >= DEGREES[1] || (degree >= DEGREES[0] && is_clustered())
    };
    let is_copy =
        outcome.clear_at_once && outcome.model.edges.conserved.iter().all(|&share| share > COPY_CONSERVED);
    !given.levels.of_weights().is_empty()
        && given.is_one_to_one()
        && !is_copy
        && Side::BOTH.into_iter().all(is_close_knit)
}
