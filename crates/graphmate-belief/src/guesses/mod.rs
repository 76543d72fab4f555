//! The beliefs that an attempt starts from.

mod colors;
pub(crate) mod confirmed;
pub(crate) mod relaxed;
mod signatures;
pub(crate) mod symmetry;
pub(crate) mod twins;

use graphmate_graph::Rows;
use graphmate_graph::Side::{Source, Target};

use self::signatures::Scale;
use self::symmetry::Symmetry;
use crate::given::Given;
use crate::support::table::{NOBODY, Table, blend, merge, strongest, sum, union};
use crate::terms::Terms;

pub(crate) struct Guesses {
    /// What the terms' seeds give alone, if anything.
    pub(crate) seeded: Table,
    /// From what nodes look like within their own graphs.
    pub(crate) from_looks: Table,
}

impl Guesses {
    pub(crate) fn new(given: &Given<'_>, terms: &Terms<'_>, symmetry: &Symmetry) -> Self {
        let seeded = from_terms(given, terms);
        let scores = signatures::scores(given, &symmetry.fixed, terms, true, Scale::Own);
        let from_looks = with_colors(given, terms, symmetry, &balanced(given, terms, &scores));
        Self { seeded, from_looks }
    }

    pub(crate) fn blended(self) -> Table {
        blend(&self.seeded, &self.from_looks, 0.5)
    }
}

/// Other guesses from looks, in case the terms misled the first ones, or one graph is only a part of the other.
pub(crate) fn second(given: &Given<'_>, terms: &Terms<'_>, symmetry: &Symmetry) -> Table {
    let [own, shared] = [Scale::Own, Scale::Shared]
        .map(|scale| signatures::scores(given, &symmetry.fixed, terms, false, scale));
    with_colors(given, terms, symmetry, &balanced(given, terms, &union(&own, &shared)))
}

fn from_terms(given: &Given<'_>, terms: &Terms<'_>) -> Table {
    let Some(mut scores) = terms.seeds.iter().filter_map(|seeds| seeds.pairs()).reduce(|a, b| union(&a, &b))
    else {
        return Rows::empty(given.sizes[Source]);
    };
    scores.items_mut().iter_mut().for_each(|(_, score)| *score += given.tuning.seed_slack - given.log_size);
    strongest(&balanced(given, terms, &scores), given.tuning.seeds_per_node)
}

/// The probabilities of the pairs that are not ruled out.
fn balanced(given: &Given<'_>, terms: &Terms<'_>, scores: &Table) -> Table {
    let mut allowed = Rows::build(scores.len(), |source, row| {
        row.extend(scores.row(source).iter().filter(|&&(target, _)| terms.allow(source as u32, target)));
    });
    given.balance(&mut allowed, None, 0.0, &mut vec![0.0; given.sizes[Target]]);
    allowed
}

fn with_colors(given: &Given<'_>, terms: &Terms<'_>, symmetry: &Symmetry, similar: &Table) -> Table {
    Rows::build(given.sizes[Source], |source, row| {
        let alike = Some(symmetry.alike[source])
            .filter(|&target| target != NOBODY && terms.allow(source as u32, target));
        let alike =
            alike.map(|target| (target, given.tuning.same_color / symmetry.equals(source, target) as f32));
        let rest = 1.0 - sum(alike.as_slice());
        merge(similar.row(source), alike.as_slice(), |target, similar, alike| {
            row.push((target, rest * similar + alike))
        });
    })
}
