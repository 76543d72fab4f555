//! What two nodes say about their being the same, apart from their neighbours. Each kind of evidence is
//! one [`Term`].

mod degrees;
mod features;
mod forbidden;
mod kinds;
mod listed;
mod roles;
mod text;
mod weights;

use graphmate_graph::{Findings, Matrix, Side};

use crate::given::Given;
use crate::support::table::Table;

/// The score of a pair that is ruled out.
pub(crate) const IMPOSSIBLE: f32 = -1e6;

/// Each gives its term if the problem has the inputs for it. The cheapest come first.
const TERMS: &[for<'a> fn(&'a Given<'a>) -> Option<AnyTerm<'a>>] = &[
    kinds::term,
    degrees::term,
    roles::term,
    forbidden::term,
    listed::names,
    listed::prior,
    weights::near_equals,
    weights::profiles,
    features::term,
    text::term,
];

/// A pair that a term learns from.
#[derive(Clone, Copy)]
pub(crate) struct Example {
    pub(crate) source: u32,
    pub(crate) target: u32,
    /// How many pairs it stands for, if it is right, times how sure that is.
    pub(crate) weight: f32,
    /// From 0 to 1: how unlikely the source node is to have found a stand-in for a missing counterpart.
    pub(crate) credit: f32,
    /// From 0 to 1: how far the edges would have chosen this pair whatever the terms say.
    pub(crate) backing: f32,
}

/// One kind of evidence. A clone is cheap, and learns on its own.
pub(crate) trait Term<'a>: Send + Sync + BoxedClone<'a> + 'a {
    /// What the reasons for a match call it, if it is a matter of degree that users gave.
    fn name(&self) -> Option<&'static str> {
        None
    }

    /// The log-likelihood ratio of a pair against chance, or any value up to `bar` if it does not exceed
    /// that. With a bar, which only proposals set, a rough value will do.
    fn score(&self, source: u32, target: u32, bar: f32) -> f32;

    /// The highest score of any pair with this node.
    fn bound(&self, side: Side, node: u32) -> f32;

    /// Fits the term to a round's likely pairs.
    fn learn(&mut self, _examples: &[Example]) {}

    /// Learns what takes too long for every round, from the pairs of a pass that has caught on.
    fn refine(&mut self, _pairs: &[(u32, u32)]) {}

    /// The pairs that this term alone speaks for, with their scores.
    fn seeds(&self) -> Option<Table> {
        None
    }

    /// From 0 to 1, how far the term alone singles a pair out, if it is the sort that should.
    fn singles_out(&self, _source: u32, _target: u32) -> Option<f32> {
        None
    }

    /// Tells the term that no more than this share of its seeds is right, whatever it will learn.
    fn limit(&mut self, _right: f32) {}

    /// Takes back what the term believes before it has learned, in case that misleads.
    fn mute(&mut self) {}

    /// A hash of all that the term knows of a node. Two nodes of a graph with equal hashes score alike.
    fn identity(&self, side: Side, node: u32) -> u64;

    /// Whether the term speaks of pairs rather than of nodes, so that a node's [`identity`](Self::identity)
    /// cannot be compared with those of the other graph.
    fn is_pairwise(&self) -> bool {
        false
    }

    /// A vector for each node that lies near its counterpart's, for the first guesses.
    fn vectors(&self, _side: Side) -> Option<&Matrix> {
        None
    }

    /// Numbers for a node that its counterpart shares, to stand beside its signature as they are.
    fn marks(&self, _side: Side, _node: u32, _marks: &mut Vec<f32>) {}

    /// Adds what users should know of its part.
    fn report(&self, _findings: &mut Findings) {}
}

type AnyTerm<'a> = Box<dyn Term<'a> + 'a>;

/// Lets a list of terms be cloned.
pub(crate) trait BoxedClone<'a> {
    fn boxed_clone(&self) -> AnyTerm<'a>;
}

impl<'a, T: Term<'a> + Clone> BoxedClone<'a> for T {
    fn boxed_clone(&self) -> AnyTerm<'a> {
        Box::new(self.clone())
    }
}

/// The sum of some terms.
pub(crate) struct Terms<'a>(Vec<AnyTerm<'a>>);

impl Clone for Terms<'_> {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|term| term.boxed_clone()).collect())
    }
}

impl<'a> Terms<'a> {
    pub(crate) fn new(given: &'a Given<'a>) -> Self {
        Self(TERMS.iter().filter_map(|term| term(given)).collect())
    }

    /// Rules out some more pairs.
    pub(crate) fn bar(&mut self, sizes: [usize; 2], pairs: impl Iterator<Item = (u32, u32)> + Clone) {
        self.0.insert(0, forbidden::of_pairs(sizes, pairs));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &AnyTerm<'a>> + Clone {
        self.0.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut AnyTerm<'a>> {
        self.0.iter_mut()
    }

    #[inline]
    pub(crate) fn score(&self, source: u32, target: u32) -> f32 {
        self.0.iter().map(|term| term.score(source, target, f32::MIN)).sum()
    }

    /// The part of a pair's score that comes from what users gave.
    pub(crate) fn named_score(&self, source: u32, target: u32) -> f32 {
        self.0
            .iter()
            .filter(|term| term.name().is_some())
            .map(|term| term.score(source, target, f32::MIN))
            .sum()
    }

    /// Whether no term rules a pair out.
    pub(crate) fn allow(&self, source: u32, target: u32) -> bool {
        // The terms that are matters of degree rule nothing out, and are the slow ones.
        self.0.iter().all(|term| term.name().is_some() || term.score(source, target, f32::MIN) > IMPOSSIBLE)
    }

    /// Sets `bounds[n]` to the most that the terms from `n` on can add to a pair with this node.
    pub(crate) fn bounds(&self, side: Side, node: u32, bounds: &mut Vec<f32>) {
        bounds.clear();
        bounds.resize(self.0.len() + 1, 0.0);
        for (at, term) in self.0.iter().enumerate().rev() {
            bounds[at] = bounds[at + 1] + term.bound(side, node);
        }
    }

    /// A pair's score if it exceeds `bar`, given the [`bounds`](Self::bounds) of one of its nodes.
    #[inline]
    pub(crate) fn score_above(&self, [source, target]: [u32; 2], bar: f32, bounds: &[f32]) -> Option<f32> {
        let mut sum = 0.0;
        for (term, rest) in self.0.iter().zip(&bounds[1..]) {
            sum += term.score(source, target, bar - sum - rest);
            if sum + rest <= bar {
                return None;
            }
        }
        Some(sum)
    }
}
