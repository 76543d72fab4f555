//! What spoke for and against each match.

use serde::{Deserialize, Serialize};

use crate::Side::{Source, Target};
use crate::{GraphError, Side};

/// What the edges say of one pair.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct EdgeReason {
    /// The source and the target node.
    pub pair: [u32; 2],
    /// How many of the source node's neighbours are matched to neighbours of the target node.
    pub conserved: u32,
    /// For each side, how many of its node's other neighbours are matched.
    pub missing: [u32; 2],
    /// The log-likelihood ratio of those edges against chance. Above 0 it speaks for the pair.
    pub evidence: f32,
}

/// The evidence on some pairs, at most one for each source node.
///
/// ```
/// use graphmate_graph::{EdgeReason, Reasons};
///
/// let edges = EdgeReason { pair: [4, 7], conserved: 3, missing: [0, 1], evidence: 9.5 };
/// let reasons = Reasons::new(vec![edges], vec![("text".into(), vec![-2.0])])?;
/// let (found, terms) = reasons.of(4, 7).unwrap();
/// assert_eq!((found.conserved, terms.collect::<Vec<_>>()), (3, vec![("text", -2.0)]));
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reasons {
    /// By rising source node.
    edges: Vec<EdgeReason>,
    terms: Vec<(String, Vec<f32>)>,
}

impl Reasons {
    /// What the edges say of each pair, and the name of each other kind of evidence with its
    /// log-likelihood ratios in the same order.
    pub fn new(edges: Vec<EdgeReason>, terms: Vec<(String, Vec<f32>)>) -> Result<Self, GraphError> {
        let reasons = Self { edges, terms };
        reasons.check()?;
        let is_sorted = reasons.edges.is_sorted_by_key(|reason| reason.pair);
        Ok(if is_sorted { reasons } else { reasons.changed(&|reason| reason) })
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    /// The names of the kinds of evidence besides the edges, such as `text`, `features` or `prior`.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = &str> {
        self.terms.iter().map(|(name, _)| name.as_str())
    }

    /// What the edges say of a pair, and each other kind's name and log-likelihood ratio, in O(log pairs).
    pub fn of(&self, source: u32, target: u32) -> Option<(EdgeReason, impl Iterator<Item = (&str, f32)>)> {
        let at = self.edges.binary_search_by_key(&[source, target], |reason| reason.pair).ok()?;
        Some((self.edges[at], self.terms.iter().map(move |(name, ratios)| (name.as_str(), ratios[at]))))
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.edges.iter().map(|reason| reason.pair)
    }

    pub(super) fn check(&self) -> Result<(), GraphError> {
        let nodes = self.edges.len();
        match self.terms.iter().map(|(_, ratios)| ratios.len()).find(|&found| found != nodes) {
            Some(found) => Err(GraphError::Count { what: "ratios of one kind of evidence", found, nodes }),
            None => Ok(()),
        }
    }

    pub(super) fn inverted(&self) -> Self {
        let swap = |values: [u32; 2]| [values[Target], values[Source]];
        self.changed(&|reason| EdgeReason {
            pair: swap(reason.pair),
            missing: swap(reason.missing),
            ..reason
        })
    }

    pub(super) fn renumbered(&self, numbers: [&[u32]; 2]) -> Self {
        self.changed(&|reason| EdgeReason {
            pair: Side::BOTH.map(|side| numbers[side][reason.pair[side] as usize]),
            ..reason
        })
    }

    fn changed(&self, change: &dyn Fn(EdgeReason) -> EdgeReason) -> Self {
        let sources = self.edges.iter().map(|&reason| u64::from(change(reason).pair[Source]));
        let mut keyed: Vec<u64> = sources.zip(0..).map(|(source, at)| source << 32 | at).collect();
        keyed.sort_unstable();
        let order = || keyed.iter().map(|&key| key as u32 as usize);
        let term =
            |(name, ratios): &(String, Vec<f32>)| (name.clone(), order().map(|at| ratios[at]).collect());
        Self {
            edges: order().map(|at| change(self.edges[at])).collect(),
            terms: self.terms.iter().map(term).collect(),
        }
    }
}
