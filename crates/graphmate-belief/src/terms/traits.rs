//! The three things that an input can be: a constraint, evidence, and a source of seeds.

use graphmate_graph::{Findings, Matrix, Side};

use crate::learned::Learned;
use crate::support::table::Table;

/// What an input knows of single nodes. Symmetries and exact copies are found by it.
pub(crate) trait Identity: Send + Sync {
    /// A hash of all that it knows of a node. Two nodes of a graph with equal hashes are treated alike.
    fn identity(&self, side: Side, node: u32) -> u64;

    /// Whether it speaks of pairs rather than of nodes, so that the hashes of the two graphs cannot be compared.
    fn is_pairwise(&self) -> bool {
        false
    }
}

/// A rule that no match may break.
pub(crate) trait Constraint: Identity {
    fn allows(&self, source: u32, target: u32) -> bool;
}

/// What speaks for or against a pair, by degrees. A clone is cheap, and learns on its own.
pub(crate) trait Evidence<'a>: Identity + BoxedClone<'a> + 'a {
    /// The log-likelihood ratio of a pair against chance, or any value up to `bar` if it does not exceed
    /// that. With a bar, which only proposals set, a rough value will do.
    fn score(&self, source: u32, target: u32, bar: f32) -> f32;

    /// The highest score of any pair with this node.
    fn bound(&self, side: Side, node: u32) -> f32;

    /// What the reasons for a match call the parts of its score. Evidence that users did not give has none.
    fn parts(&self) -> &[String] {
        &[]
    }

    /// One of the [`parts`](Self::parts) of a pair's score.
    fn part(&self, _part: usize, source: u32, target: u32) -> f32 {
        self.score(source, target, f32::MIN)
    }

    /// Fits it to a round's likely pairs.
    fn learn(&mut self, _examples: &[Example]) {}

    /// Learns what takes too long for every round, from the pairs of a pass that has caught on.
    fn refine(&mut self, _pairs: &[(u32, u32)]) {}

    /// Writes down what it has learned that holds for other graphs too.
    fn record(&self, _learned: &mut Learned) {}

    /// Starts from what was written down.
    fn recall(&mut self, _learned: &Learned) {}

    /// Takes back some or all of what it believes before it has learned.
    fn doubt(&mut self, _doubt: Doubt) {}

    /// Adds what users should know of it.
    fn report(&self, _findings: &mut Findings) {}
}

/// Where a search can start, before any neighbour is matched.
pub(crate) trait Seeds: Send + Sync {
    /// The pairs that this input alone speaks for, with their log-likelihood ratios.
    fn pairs(&self) -> Option<Table> {
        None
    }

    /// A vector for each node that lies near its counterpart's. It is mixed with the neighbours' vectors.
    fn vectors(&self, _side: Side) -> Option<&Matrix> {
        None
    }

    /// Numbers for a node that its counterpart shares, to stand beside its signature as they are.
    fn marks(&self, _side: Side, _node: u32, _marks: &mut Vec<f32>) {}
}

/// Seeds that are already known.
impl Seeds for Table {
    fn pairs(&self) -> Option<Table> {
        Some(self.clone())
    }
}

/// A pair that evidence learns from.
#[derive(Clone, Copy)]
pub(crate) struct Example {
    pub(crate) source: u32,
    pub(crate) target: u32,
    /// How many pairs it stands for, if it is right, times how sure that is.
    pub(crate) weight: f32,
    /// From 0 to 1: how far the edges would have chosen this pair whatever the evidence says.
    pub(crate) backing: f32,
}

/// Why evidence should not be taken at its word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Doubt {
    /// The edges show that no more than this share of its seeds is right.
    RightAtMost(f32),
    /// It may mislead. It says nothing until pairs that the edges back have taught it.
    Muted,
}

/// Lets a list of evidence be cloned.
pub(crate) trait BoxedClone<'a> {
    fn boxed_clone(&self) -> Box<dyn Evidence<'a> + 'a>;
}

impl<'a, T: Evidence<'a> + Clone> BoxedClone<'a> for T {
    fn boxed_clone(&self) -> Box<dyn Evidence<'a> + 'a> {
        Box::new(self.clone())
    }
}

impl<'a> Clone for Box<dyn Evidence<'a> + 'a> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}
