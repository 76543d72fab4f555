//! Nodes of several graphs, gathered into entities.

use graphmate_linalg::Rows;

use crate::{Alignment, Match};

const NO_GROUP: u32 = u32::MAX;

/// A node in a group.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Member {
    /// The place of its graph among the graphs, from 0.
    pub graph: u32,
    /// The node of that graph.
    pub node: u32,
    /// The probability that it is the same entity as the group's surest members, or 0 if it is alone.
    pub score: f32,
}

impl Member {
    /// A member that is known to belong.
    pub fn known(graph: u32, node: u32) -> Self {
        Self { graph, node, score: 1.0 }
    }

    /// The score of two members of a group being the same: the lesser of their own.
    pub fn score_with(&self, other: &Self) -> f32 {
        self.score.min(other.score)
    }
}

/// Why members do not make [`Groups`]. Graphs count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GroupError {
    /// There is no such graph, or no such node in it.
    #[error("there is no node {} in graph {}", .0.node, .0.graph)]
    UnknownNode(Member),
    /// A node is listed twice.
    #[error("node {} of graph {} is in two groups", .0.node, .0.graph)]
    InTwoGroups(Member),
    /// A group holds two nodes of one graph.
    #[error("node {} of graph {} is in a group with another node of that graph", .0.node, .0.graph)]
    TwoOfOneGraph(Member),
    /// A score is NaN or infinite.
    #[error("the score {} of node {} in graph {} is not a finite number", .0.score, .0.node, .0.graph)]
    BadScore(Member),
}

/// Entities across several graphs. A group holds at most one node of each graph, and a node is in at most
/// one group.
///
/// ```
/// use graphmate_graph::{Groups, Member};
///
/// // Node 4 of the first graph is node 0 of the third. The second graph lacks that entity.
/// let groups = Groups::new(&[5, 5, 5], [[Member::known(0, 4), Member::known(2, 0)]])?;
/// assert_eq!((groups.group_of(2, 0), groups.node_in(0, 1)), (Some(0), None));
/// assert_eq!(groups.alignment(2, 0).match_of(0).map(|found| found.target), Some(4));
/// # Ok::<(), graphmate_graph::GroupError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Groups {
    members: Rows<Member>,
    /// For each graph and node.
    group_of: Vec<Vec<u32>>,
}

impl Groups {
    /// Groups of the nodes of graphs that have `sizes` nodes, in the order given. Empty ones are left out.
    pub fn new(
        sizes: &[usize],
        groups: impl IntoIterator<Item = impl IntoIterator<Item = Member>>,
    ) -> Result<Self, GroupError> {
        let mut group_of: Vec<Vec<u32>> = sizes.iter().map(|&size| vec![NO_GROUP; size]).collect();
        let (mut members, mut row) = (Rows::default(), Vec::new());
        for group in groups {
            row.extend(group);
            row.sort_by_key(|member: &Member| member.graph);
            if let Some(two) = row.windows(2).find(|two| two[0].graph == two[1].graph) {
                return Err(GroupError::TwoOfOneGraph(two[1]));
            }
            for &member in &row {
                let nodes = group_of.get_mut(member.graph as usize);
                let place = nodes.and_then(|nodes| nodes.get_mut(member.node as usize));
                let place = place.ok_or(GroupError::UnknownNode(member))?;
                if std::mem::replace(place, members.len() as u32) != NO_GROUP {
                    return Err(GroupError::InTwoGroups(member));
                }
                if !member.score.is_finite() {
                    return Err(GroupError::BadScore(member));
                }
            }
            if !row.is_empty() {
                members.push(row.drain(..));
            }
        }
        Ok(Self { members, group_of })
    }

    /// The number of groups.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there is no group.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Each graph's number of nodes.
    pub fn sizes(&self) -> Vec<usize> {
        self.group_of.iter().map(Vec::len).collect()
    }

    /// Each group's members, by graph.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Member]> + Clone {
        self.members.iter()
    }

    /// A group's members, by graph. An unknown group has none.
    pub fn members(&self, group: u32) -> &[Member] {
        if (group as usize) < self.len() { self.members.row(group as usize) } else { &[] }
    }

    /// The group of a graph's node, if it is in one.
    pub fn group_of(&self, graph: u32, node: u32) -> Option<u32> {
        self.group_of.get(graph as usize)?.get(node as usize).copied().filter(|&group| group != NO_GROUP)
    }

    /// A group's node in a graph, if it has one.
    pub fn node_in(&self, group: u32, graph: u32) -> Option<u32> {
        self.member(group, graph).map(|member| member.node)
    }

    fn member(&self, group: u32, graph: u32) -> Option<&Member> {
        let members = self.members(group);
        members.binary_search_by_key(&graph, |member| member.graph).ok().map(|at| &members[at])
    }

    /// What the groups say of two of the graphs. An unknown graph has no nodes.
    pub fn alignment(&self, source: u32, target: u32) -> Alignment {
        let size = |graph: u32| self.group_of.get(graph as usize).map_or(0, Vec::len);
        let candidates = Rows::build(size(source), |node, row| {
            let group = self.group_of[source as usize][node];
            let both = self.member(group, source).zip(self.member(group, target));
            row.extend(both.map(|(own, other)| (other.node, own.score_with(other))));
        });
        let matches = candidates.entries().map(|(source, (target, score))| Match { source, target, score });
        let alignment = Alignment::from_matching(candidates.clone(), size(target), matches);
        alignment.expect("groups are one to one").with_confidences()
    }

    /// The same groups, but each member that scores under `min_score` is alone in a group after all others.
    pub fn with_min_score(&self, min_score: f32) -> Self {
        let (mut kept, mut alone) = (Rows::default(), Vec::new());
        for members in self.iter() {
            let sure = members.iter().copied().filter(|member| member.score >= min_score);
            let stands = sure.clone().count() > 1;
            kept.push(sure.filter(|_| stands));
            alone.extend(members.iter().filter(|member| !stands || member.score < min_score));
        }
        alone.into_iter().for_each(|&member| kept.push([Member { score: 0.0, ..member }]));
        Self::new(&self.sizes(), kept.iter().map(|members| members.iter().copied()))
            .expect("they were groups")
    }
}
