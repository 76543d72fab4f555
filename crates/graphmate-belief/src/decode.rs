//! From beliefs to ranked candidates and a matching. The scores change neither.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cardinality, Rows};
use graphmate_linalg::max_weight_matching;
use graphmate_problem::AlignError;

use crate::consistent::Consistency;
use crate::given::{Given, Partners};
use crate::guesses::symmetry::Symmetry;
use crate::rivals::Rivals;
use crate::search::attempt::Outcome;
use crate::solution::Solution;
use crate::support::table::{NOBODY, Table, leading, per_node, value};

/// The matching prefers the first of equal candidates by this share, the least that an `f32` can tell.
const FIRST_BONUS: f32 = 2.0 * f32::EPSILON;

pub(crate) struct Decoded<'a> {
    /// Each source node's candidates, best first. Targets that nothing tells apart have equal beliefs.
    pub(crate) ranked: Table,
    pub(crate) found: Solution<'a>,
    /// For each source node, the candidate that stands for its match, which may be an unlisted twin of it.
    pub(crate) listed: Vec<(u32, f32)>,
    pub(crate) copy_search_ran_out: bool,
}

impl<'a> Decoded<'a> {
    pub(crate) fn new(
        outcome: &Outcome<'a>,
        symmetry: &Symmetry,
        rivals: &Rivals<'_>,
        mut consistency: Consistency<'_>,
    ) -> Result<Self, AlignError> {
        let given = outcome.model.given;
        let ranked = leading(&shared_among_equals(symmetry, outcome.beliefs.clone()), given.list_length());
        let partners = match given.problem.cardinality() {
            Cardinality::OneToOne => {
                let chosen =
                    max_weight_matching(&worth_matching(given, symmetry, &ranked), given.sizes[Target]);
                let partners: Vec<u32> = chosen.into_iter().map(|target| target.unwrap_or(NOBODY)).collect();
                consistency.settled(&partners, &ranked, &rivals.shares(), symmetry)?
            }
            Cardinality::ManyToOne => {
                let first = |row: &[(u32, f32)]| row.first().map_or(NOBODY, |first| first.0);
                worth_matching(given, symmetry, &ranked).iter().map(first).collect()
            }
        };
        let listed = per_node(partners.len(), |source| {
            let (row, color) =
                (ranked.row(source), |target: u32| symmetry.colors[Target].get(target as usize));
            let equal = row.iter().find(|entry| color(entry.0) == color(partners[source]));
            equal.or(row.last()).copied().filter(|_| partners[source] != NOBODY).unwrap_or((NOBODY, 0.0))
        });
        let beliefs = per_node(listed.len(), |source| value(outcome.beliefs.row(source), listed[source].0));
        let partners = Partners::new(given.sizes, (0..).zip(partners).filter(|pair| pair.1 != NOBODY));
        let found = Solution::new(given.graphs, partners, beliefs);
        Ok(Self { ranked, found, listed, copy_search_ran_out: consistency.ran_out })
    }
}

/// Lowers the beliefs that symmetry does not bear out. The rows end up unsorted.
fn shared_among_equals(symmetry: &Symmetry, mut beliefs: Table) -> Table {
    let color = |entry: &(u32, f32)| symmetry.colors[Target][entry.0 as usize];
    beliefs.update(|source, row| {
        if symmetry.fixed.has(Source, source) {
            return row.iter_mut().for_each(|entry| entry.1 = 1.0);
        }
        // Whichever of some equal targets the rounds settled on, they all get the same confidence. That
        // one stays first, so that a matching picks among equals consistently. Next comes one that is this
        // node's alone, so that short lists still let many twins all be matched.
        let standing =
            |entry: &(u32, f32)| if entry.0 == symmetry.alike[source] { entry.1.max(0.5) } else { entry.1 };
        row.sort_unstable_by(|a, b| {
            color(a).cmp(&color(b)).then(standing(b).total_cmp(&standing(a))).then(a.0.cmp(&b.0))
        });
        for equals in row.chunk_by_mut(|a, b| color(a) == color(b)) {
            let mean = equals.iter().map(|entry| entry.1).sum::<f32>() / equals.len() as f32;
            let cap = 1.0 / symmetry.equals(source, equals[0].0) as f32;
            // The beliefs still order the pairs that the cap would make equal.
            let confidence = mean.min(cap * (0.999 + 0.001 * mean)).min(1.0);
            equals.iter_mut().for_each(|entry| entry.1 = confidence);
        }
    });
    beliefs
}

/// The candidates that are likely enough to be matched.
fn worth_matching(given: &Given<'_>, symmetry: &Symmetry, ranked: &Table) -> Table {
    Rows::build(ranked.len(), |source, row: &mut Vec<(u32, f32)>| {
        let worthy = |entry: &&(u32, f32)| {
            entry.1 * symmetry.equals(source, entry.0) as f32 >= given.tuning.least_match
        };
        row.extend(ranked.row(source).iter().filter(worthy));
        row.iter_mut().take(1).for_each(|first| first.1 *= 1.0 + FIRST_BONUS);
    })
}
