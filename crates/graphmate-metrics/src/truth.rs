use graphmate_graph::{Alignment, Cardinality, Match};

/// The pairs that are known to be right, against which an alignment is scored.
///
/// Each distinct pair is one question. A node may be in several pairs or in none. A pair with a node
/// that the alignment does not have is a miss.
///
/// A truth is often partial, so a match of two nodes that are in no pair is not judged, unless the truth
/// is declared [`complete`](Self::complete).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Truth {
    /// Sorted and distinct.
    pairs: Vec<(u32, u32)>,
    unknown: usize,
    /// Sorted.
    anchored_sources: Vec<u32>,
    is_complete: bool,
}

impl Truth {
    /// The truth of `(source, target)` pairs, in any order.
    pub fn new(pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self { pairs, ..Self::default() }
    }

    /// Adds `count` pairs with a name that is not in its graph. Each is a miss.
    pub fn with_unknown(self, count: usize) -> Self {
        Self { unknown: self.unknown.saturating_add(count), ..self }
    }

    /// Declares that there are no other true pairs, so that every match outside it is wrong. An empty
    /// truth then says that the graphs have no node in common.
    ///
    /// ```
    /// use graphmate_graph::{Alignment, Rows};
    /// use graphmate_metrics::Truth;
    ///
    /// let alignment = Alignment::from_candidates(Rows::build(2, |node, row| row.push((node as u32, 1.0))), 2)?;
    /// let truth = Truth::new([(0, 0)]);
    /// assert_eq!(truth.matching(&alignment).precision, 1.0);
    /// assert_eq!(truth.complete().matching(&alignment).precision, 0.5);
    /// # Ok::<(), graphmate_graph::GraphError>(())
    /// ```
    pub fn complete(self) -> Self {
        Self { is_complete: true, ..self }
    }

    /// Whether it was declared [`complete`](Self::complete).
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Leaves the anchored source nodes out of every score, since the aligner was told their answers.
    pub fn without_anchors(mut self, anchors: &[(u32, u32)]) -> Self {
        self.anchored_sources.extend(anchors.iter().map(|anchor| anchor.0));
        self.anchored_sources.sort_unstable();
        self.pairs.retain(|pair| self.anchored_sources.binary_search(&pair.0).is_err());
        self
    }

    /// Whether anchors were [left out](Self::without_anchors).
    pub fn leaves_out_anchors(&self) -> bool {
        !self.anchored_sources.is_empty()
    }

    /// The pairs of known nodes, by source node.
    pub fn pairs(&self) -> &[(u32, u32)] {
        &self.pairs
    }

    /// The number of pairs, those with unknown names included.
    pub fn len(&self) -> usize {
        self.pairs.len().saturating_add(self.unknown)
    }

    /// Whether there is no pair.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it has a pair or is complete. Otherwise it says nothing of any match.
    pub fn can_judge(&self) -> bool {
        self.is_complete || !self.is_empty()
    }

    /// Each match but the anchors, and whether it is right. That is `None` if the truth is partial and
    /// neither node is in a pair or, where sources may share a target, the source is in none.
    pub fn judge(&self, alignment: &Alignment) -> impl Iterator<Item = (Match, Option<bool>)> {
        let mut verdicts = vec![self.is_complete.then_some(false); alignment.source_count()];
        let mut known_targets = vec![false; alignment.target_count()];
        for &(source, target) in &self.pairs {
            if let Some(known) = known_targets.get_mut(target as usize) {
                *known = alignment.cardinality() == Cardinality::OneToOne;
            }
            if let Some(found) = alignment.match_of(source) {
                *verdicts[source as usize].get_or_insert(false) |= found.target == target;
            }
        }
        let open =
            alignment.matches().filter(|found| self.anchored_sources.binary_search(&found.source).is_err());
        open.map(move |found| {
            let taken_from_another = known_targets[found.target as usize].then_some(false);
            (found, verdicts[found.source as usize].or(taken_from_another))
        })
    }
}
