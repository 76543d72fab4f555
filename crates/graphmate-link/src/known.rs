//! What is known of the pairs apart from the columns.

use std::borrow::Cow;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cardinality, Side};
use graphmate_problem::Problem;

/// A problem's anchors, forbidden pairs and kinds.
pub(crate) struct Known<'a> {
    pub(crate) sizes: [usize; 2],
    pub(crate) cardinality: Cardinality,
    problem: Option<&'a Problem<'a>>,
    /// Whether the problem's source stands as the target.
    is_swapped: bool,
    anchors: Cow<'a, [(u32, u32)]>,
    forbidden: Cow<'a, [(u32, u32)]>,
    /// Whether each node has an anchor or is known to have no partner. Empty if none is.
    is_taken: [Vec<bool>; 2],
}

impl<'a> Known<'a> {
    pub(crate) fn nothing(sizes: [usize; 2], cardinality: Cardinality) -> Self {
        let (anchors, forbidden, is_taken) = Default::default();
        Self { sizes, cardinality, problem: None, is_swapped: false, anchors, forbidden, is_taken }
    }

    pub(crate) fn new(problem: &'a Problem<'a>) -> Self {
        let mut known =
            Self { problem: Some(problem), ..Self::nothing(problem.sizes(), problem.cardinality()) };
        (known.anchors, known.forbidden) = (problem.anchors().into(), problem.forbidden().into());
        known.is_taken = problem.without_counterpart().unwrap_or_default();
        let targets = problem
            .anchors()
            .iter()
            .filter(|_| known.cardinality == Cardinality::OneToOne)
            .map(|anchor| (Target, anchor.1));
        let taken: Vec<_> =
            problem.anchors().iter().map(|anchor| (Source, anchor.0)).chain(targets).collect();
        for (side, node) in taken {
            known.is_taken[side].resize(known.sizes[side], false);
            known.is_taken[side][node as usize] = true;
        }
        known
    }

    /// The same with the sides swapped. The problem must be one-to-one.
    pub(crate) fn swapped(mut self) -> Self {
        for pairs in [self.anchors.to_mut(), self.forbidden.to_mut()] {
            pairs.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
            pairs.sort_unstable();
        }
        self.sizes.reverse();
        self.is_taken.reverse();
        Self { is_swapped: !self.is_swapped, ..self }
    }

    /// Whether there is no problem, only rows to look up in a register.
    pub(crate) fn is_look_up(&self) -> bool {
        self.problem.is_none()
    }

    /// By rising source row.
    pub(crate) fn anchors(&self) -> &[(u32, u32)] {
        &self.anchors
    }

    /// By rising source row.
    pub(crate) fn forbidden(&self) -> &[(u32, u32)] {
        &self.forbidden
    }

    #[inline]
    pub(crate) fn anchor(&self, source: u32) -> Option<u32> {
        let at = self
            .is_taken(Source, source)
            .then(|| self.anchors().binary_search_by_key(&source, |anchor| anchor.0).ok())??;
        Some(self.anchors()[at].1)
    }

    #[inline]
    pub(crate) fn is_taken(&self, side: Side, node: u32) -> bool {
        self.is_taken[side].get(node as usize) == Some(&true)
    }

    /// How many rows of a side are not spoken for.
    pub(crate) fn open_rows(&self, side: Side) -> usize {
        self.sizes[side] - self.is_taken[side].iter().filter(|&&is_taken| is_taken).count()
    }

    /// Whether two nodes of these sides could be of one kind.
    #[inline]
    pub(crate) fn are_akin(&self, sides: [Side; 2], nodes: [u32; 2]) -> bool {
        let Some(kinds) = self.problem.and_then(Problem::kinds) else { return true };
        let sides = if self.is_swapped { sides.map(Side::other) } else { sides };
        let [a, b] = [0, 1].map(|at| kinds[sides[at]].name(nodes[at]));
        a.zip(b).is_none_or(|(a, b)| a == b)
    }

    /// Whether a pair of one kind may yet become a match.
    #[inline]
    pub(crate) fn is_open(&self, [source, target]: [u32; 2]) -> bool {
        !self.is_taken(Source, source)
            && !self.is_taken(Target, target)
            && self.forbidden().binary_search(&(source, target)).is_err()
    }
}
