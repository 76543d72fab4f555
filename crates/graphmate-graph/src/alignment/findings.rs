//! What an aligner found out about two graphs as a whole.

use serde::{Deserialize, Serialize};

use super::Reasons;
use crate::Side::{Source, Target};
use crate::error::check_node;
use crate::{GraphError, Side};

/// Whether two graphs correspond, judged without the truth.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The matching fits clearly better than chance allows.
    Found,
    /// There are signs of a correspondence, but few matches can be relied on.
    Weak,
    /// The graphs fit together, but in several ways that are about as good.
    Ambiguous,
    /// The matching fits no better than chance allows.
    #[serde(rename = "none")]
    Unrelated,
    /// The method does not judge its result.
    #[default]
    Unjudged,
}

/// What an aligner found out beyond the pairs. The default is nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Findings {
    /// Whether the graphs correspond.
    pub verdict: Verdict,
    /// How many nodes are expected to have a counterpart, found or not.
    pub overlap: Option<f32>,
    /// For each side, each node's chance of having a counterpart. Empty if that was not estimated.
    pub has_counterpart: [Vec<f32>; 2],
    /// How many matches share their score with a rival solution, such as a mirror image.
    pub contested: usize,
    /// A few nodes whose anchoring would decide between the rival solutions.
    pub forks: Vec<Fork>,
    /// The anchors that the edges speak against, as `(source, target)`. They are still matched.
    pub contradicted_anchors: Vec<(u32, u32)>,
    /// Which types and directions of edges correspond, the most often conserved first.
    pub relations: Vec<RelationMatch>,
    /// How many of the nodes' own names counted as evidence because both graphs have them.
    pub equal_names: usize,
    /// Whether the graphs look like copies of each other, but the search for a matching that conserves
    /// every edge reached its limit.
    pub copy_search_ran_out: bool,
    /// Which columns were compared, how, and what each level of agreement is worth.
    pub columns: Vec<ComparedColumns>,
    /// How many source nodes went without a likely match only because another has their target. Many of them
    /// call for [`Cardinality::ManyToOne`](crate::Cardinality::ManyToOne).
    pub duplicates: usize,
    /// What spoke for and against each match.
    pub reasons: Reasons,
}

/// A node that has another partner in each of two rival solutions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fork {
    /// The graph that the node is in.
    pub side: Side,
    /// The node.
    pub node: u32,
    /// Its partners in the other graph: that of the matching, and that of the rival.
    pub partners: [u32; 2],
}

/// A type of edge in each graph, which meet in conserved edges more often than by chance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RelationMatch {
    /// For each side, the type's name, or `None` if that graph's edges have no types.
    pub names: [Option<String>; 2],
    /// Whether both are directed, and point opposite ways.
    pub reversed: bool,
    /// How many conserved edges have both.
    pub edges: usize,
    /// For each side, the share of the type's conserved edges that those are.
    pub shares: [f32; 2],
}

/// Columns of the two tables that were compared with each other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ComparedColumns {
    /// What the [reasons](Reasons) call them.
    pub name: String,
    /// The names of the source's and of the target's columns. A point or a vector may have several.
    pub columns: [Vec<String>; 2],
    /// How they were compared, such as `name` or `date`.
    pub kind: String,
    /// The levels of agreement that occur, the closest first.
    pub levels: Vec<LevelWorth>,
}

/// One level of agreement between two columns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LevelWorth {
    /// The level in words, such as `equal` or `one letter apart`.
    pub name: String,
    /// The share of the matches that are at it, of those with both values.
    pub share: f32,
    /// What it adds to a pair's log odds. A rare value adds more, and a common one less.
    pub worth: f32,
}

impl Findings {
    /// Checks that the findings are about graphs of these sizes.
    pub(super) fn check(&self, sizes: [usize; 2]) -> Result<(), GraphError> {
        for (chances, nodes) in self.has_counterpart.iter().zip(sizes) {
            if !chances.is_empty() && chances.len() != nodes {
                return Err(GraphError::Count {
                    what: "chances of a counterpart",
                    found: chances.len(),
                    nodes,
                });
            }
        }
        let forked = self.forks.iter().flat_map(|fork| fork.partners.map(|to| fork.side.pair(fork.node, to)));
        let anchors = self.contradicted_anchors.iter().map(|&pair| pair.into());
        for pair in forked.chain(anchors).chain(self.reasons.pairs()) {
            Side::BOTH.into_iter().try_for_each(|side| check_node(pair[side], sizes[side]))?;
        }
        self.reasons.check()
    }

    /// The findings with the two graphs swapped.
    pub(super) fn inverted(&self) -> Self {
        let mut inverted = Self { reasons: self.reasons.inverted(), ..self.without_reasons() };
        inverted.has_counterpart.reverse();
        inverted.forks.iter_mut().for_each(|fork| fork.side = fork.side.other());
        inverted.contradicted_anchors.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
        inverted.columns.iter_mut().for_each(|compared| compared.columns.reverse());
        for relation in &mut inverted.relations {
            relation.names.reverse();
            relation.shares.reverse();
        }
        inverted
    }

    /// The findings with other node numbers.
    pub(super) fn renumbered(&self, numbers: [&[u32]; 2]) -> Self {
        let number = |side: Side, node: u32| numbers[side][node as usize];
        let mut renumbered = Self { reasons: self.reasons.renumbered(numbers), ..self.without_reasons() };
        for side in Side::BOTH {
            for (&chance, &node) in self.has_counterpart[side].iter().zip(numbers[side]) {
                renumbered.has_counterpart[side][node as usize] = chance;
            }
        }
        for Fork { side, node, partners } in &mut renumbered.forks {
            (*node, *partners) = (number(*side, *node), partners.map(|node| number(side.other(), node)));
        }
        for pair in &mut renumbered.contradicted_anchors {
            *pair = (number(Source, pair.0), number(Target, pair.1));
        }
        renumbered
    }

    fn without_reasons(&self) -> Self {
        Self {
            has_counterpart: self.has_counterpart.clone(),
            forks: self.forks.clone(),
            contradicted_anchors: self.contradicted_anchors.clone(),
            relations: self.relations.clone(),
            columns: self.columns.clone(),
            reasons: Reasons::default(),
            ..*self
        }
    }
}
