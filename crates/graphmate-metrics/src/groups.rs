use graphmate_graph::{Groups, Member};

use crate::{Reliability, share};

/// The groups that are known to be right, against which those of several graphs are scored.
///
/// A true member that the scored groups lack is a miss. Two nodes that the truth says nothing about are not
/// judged, unless it is declared [`complete`](Self::complete).
///
/// ```
/// use graphmate_graph::{Groups, Member};
/// use graphmate_metrics::GroupTruth;
///
/// let group = |nodes: [u32; 3]| [0, 1, 2].map(|graph| Member::known(graph, nodes[graph as usize]));
/// let truth = GroupTruth::new(Groups::new(&[2; 3], [group([0, 0, 0]), group([1, 1, 1])])?);
/// let scores = truth.scores(&Groups::new(&[2; 3], [group([0, 0, 1]), group([1, 1, 0])])?);
/// assert_eq!((scores.right_groups, scores.right_pairs, scores.true_pairs), (0, 2, 6));
/// # Ok::<(), graphmate_graph::GroupError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct GroupTruth {
    groups: Groups,
    anchors: Option<Groups>,
    is_complete: bool,
}

/// How groups compare with the truth, as wholes and by the pairs within them.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct GroupScores {
    /// The true groups of two or more nodes.
    pub true_groups: usize,
    /// Those that were found with every member and with no wrong one.
    pub right_groups: usize,
    /// Their share of the true groups.
    pub wholly_right: f64,
    /// The pairs within the true groups.
    pub true_pairs: usize,
    /// The pairs within the found groups that are true.
    pub right_pairs: usize,
    /// Those that the truth contradicts.
    pub wrong_pairs: usize,
    /// The share of the judged pairs that is right.
    pub precision: f64,
    /// The share of the true pairs that was found.
    pub recall: f64,
}

impl GroupTruth {
    /// The truth of these groups.
    pub fn new(groups: Groups) -> Self {
        Self { groups, anchors: None, is_complete: false }
    }

    /// Declares that no other two nodes are the same.
    pub fn complete(self) -> Self {
        Self { is_complete: true, ..self }
    }

    /// Whether it was declared [`complete`](Self::complete).
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Leaves out of every score the pairs, and the whole groups, that the aligner was told.
    pub fn without_anchors(self, anchors: &Groups) -> Self {
        Self { anchors: Some(anchors.clone()), ..self }
    }

    /// The true groups.
    pub fn groups(&self) -> &Groups {
        &self.groups
    }

    /// The scores of `found`, in time proportional to the pairs within groups.
    pub fn scores(&self, found: &Groups) -> GroupScores {
        let mut scores = GroupScores::default();
        for members in self.groups.iter() {
            let open = pairs(members).filter(|&(a, b)| !self.is_given(a, b)).count();
            scores.true_pairs += open;
            scores.true_groups += usize::from(open > 0);
            scores.right_groups += usize::from(open > 0 && self.is_found(members, found));
        }
        for (_, is_right) in self.judge(found) {
            *if is_right { &mut scores.right_pairs } else { &mut scores.wrong_pairs } += 1;
        }
        GroupScores {
            wholly_right: share(scores.right_groups as f64, scores.true_groups),
            precision: share(scores.right_pairs as f64, scores.right_pairs + scores.wrong_pairs),
            recall: share(scores.right_pairs as f64, scores.true_pairs),
            ..scores
        }
    }

    /// The score of each pair within a group that can be judged, and whether it is right.
    pub fn judge(&self, found: &Groups) -> impl Iterator<Item = (f32, bool)> {
        let open = found.iter().flat_map(pairs).filter(|&(a, b)| !self.is_given(a, b));
        open.filter_map(|(a, b)| Some((a.score_with(b), self.are_same(a, b)?)))
    }

    /// Those scores against whether they are right.
    pub fn reliability(&self, found: &Groups) -> Reliability {
        Reliability::new(self.judge(found))
    }

    fn are_same(&self, a: &Member, b: &Member) -> Option<bool> {
        let names = |own: &Member, other: &Member| {
            let counterpart = self.groups.node_in(self.groups.group_of(own.graph, own.node)?, other.graph)?;
            Some(counterpart == other.node)
        };
        names(a, b).or_else(|| names(b, a)).or(self.is_complete.then_some(false))
    }

    fn is_given(&self, a: &Member, b: &Member) -> bool {
        self.anchors.as_ref().is_some_and(|anchors| are_together(anchors, a, b))
    }

    fn is_found(&self, members: &[Member], found: &Groups) -> bool {
        let first = &members[0];
        let others = found.group_of(first.graph, first.node).map_or(&[][..], |group| found.members(group));
        members.iter().all(|member| are_together(found, first, member))
            && pairs(others).all(|(a, b)| self.are_same(a, b) != Some(false))
    }
}

fn are_together(groups: &Groups, a: &Member, b: &Member) -> bool {
    groups.group_of(a.graph, a.node).is_some_and(|group| groups.group_of(b.graph, b.node) == Some(group))
}

fn pairs(members: &[Member]) -> impl Iterator<Item = (&Member, &Member)> {
    members
        .iter()
        .enumerate()
        .flat_map(|(at, later)| members[..at].iter().map(move |earlier| (earlier, later)))
}
