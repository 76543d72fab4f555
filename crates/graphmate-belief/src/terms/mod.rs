//! What two nodes say about their being the same, apart from their neighbours.

mod columns;
mod degrees;
mod forbidden;
mod kinds;
mod listed;
mod loops;
mod roles;
mod traits;
mod vectors;
mod weights;

use std::sync::Arc;

use graphmate_graph::{Observer, Side};
use graphmate_link::ColumnEvidence;
use graphmate_problem::AlignError;

pub(crate) use self::columns::shifted;
pub(crate) use self::traits::{Constraint, Doubt, Evidence, Example, Identity, Seeds};
use crate::given::Given;
use crate::learned::Learned;

/// Each adds its constraints, evidence and seeds, if the problem has the inputs for them. The cheapest come first.
const TERMS: &[for<'a> fn(&'a Given<'a>, &mut Terms<'a>)] = &[
    kinds::add,
    degrees::add,
    loops::add,
    roles::add,
    forbidden::add,
    listed::add_names,
    listed::add_prior,
    weights::add_near_equals,
    weights::add_profiles,
    vectors::add,
];

/// All that is known of the nodes. A clone shares the constraints and seeds, and its evidence learns on its own.
#[derive(Clone, Default)]
pub(crate) struct Terms<'a> {
    pub(crate) constraints: Vec<Arc<dyn Constraint + 'a>>,
    pub(crate) evidence: Vec<Box<dyn Evidence<'a> + 'a>>,
    pub(crate) seeds: Vec<Arc<dyn Seeds + 'a>>,
    /// The columns as they were first read, while a search may still show that they are [`shifted`].
    columns: Option<ColumnEvidence>,
}

impl<'a> Terms<'a> {
    pub(crate) fn new(
        given: &'a Given<'a>,
        learned: &Learned,
        observer: &dyn Observer,
    ) -> Result<Self, AlignError> {
        let mut terms = Self::default();
        TERMS.iter().for_each(|add| add(given, &mut terms));
        columns::add(given, &mut terms, learned, observer)?;
        terms.evidence.iter_mut().for_each(|evidence| evidence.recall(learned));
        Ok(terms)
    }

    /// Rules out some more pairs, which come in rising order.
    pub(crate) fn bar(&mut self, sizes: [usize; 2], pairs: impl Iterator<Item = (u32, u32)> + Clone) {
        self.constraints.push(Arc::new(forbidden::Forbidden::new(sizes, pairs)));
    }

    pub(crate) fn doubt(&mut self, doubt: Doubt) {
        self.evidence.iter_mut().for_each(|evidence| evidence.doubt(doubt));
    }

    /// The constraints and the evidence, as far as they tell nodes apart.
    pub(crate) fn identities(&self) -> impl Iterator<Item = &dyn Identity> + Clone {
        let constraints = self.constraints.iter().map(|constraint| &**constraint as &dyn Identity);
        constraints.chain(self.evidence.iter().map(|evidence| &**evidence as &dyn Identity))
    }

    /// The evidence that users gave.
    pub(crate) fn named(&self) -> impl Iterator<Item = &(dyn Evidence<'a> + 'a)> + Clone {
        self.evidence.iter().map(|evidence| &**evidence).filter(|evidence| !evidence.parts().is_empty())
    }

    /// Whether no constraint rules a pair out.
    #[inline]
    pub(crate) fn allow(&self, source: u32, target: u32) -> bool {
        self.constraints.iter().all(|constraint| constraint.allows(source, target))
    }

    /// The sum of the evidence.
    #[inline]
    pub(crate) fn score(&self, source: u32, target: u32) -> f32 {
        self.evidence.iter().map(|evidence| evidence.score(source, target, f32::MIN)).sum()
    }

    /// The part of a pair's score that comes from what users gave.
    pub(crate) fn named_score(&self, source: u32, target: u32) -> f32 {
        self.named().map(|evidence| evidence.score(source, target, f32::MIN)).sum()
    }

    /// Sets `bounds[n]` to the most that the evidence from `n` on can add to a pair with this node.
    pub(crate) fn bounds(&self, side: Side, node: u32, bounds: &mut Vec<f32>) {
        bounds.clear();
        bounds.resize(self.evidence.len() + 1, 0.0);
        for (at, evidence) in self.evidence.iter().enumerate().rev() {
            bounds[at] = bounds[at + 1] + evidence.bound(side, node);
        }
    }

    /// A pair's score if it is allowed and exceeds `bar`, given the [`bounds`](Self::bounds) of one of its nodes.
    #[inline]
    pub(crate) fn score_above(&self, [source, target]: [u32; 2], bar: f32, bounds: &[f32]) -> Option<f32> {
        if !self.allow(source, target) {
            return None;
        }
        let mut sum = 0.0;
        for (evidence, rest) in self.evidence.iter().zip(&bounds[1..]) {
            sum += evidence.score(source, target, bar - sum - rest);
            if sum + rest <= bar {
                return None;
            }
        }
        Some(sum)
    }
}
