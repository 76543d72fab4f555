//! The result of aligning two graphs.

mod findings;
mod reasons;
mod stored;
mod transform;

pub use findings::{ComparedColumns, Findings, Fork, LevelWorth, RelationMatch, Verdict};
use graphmate_linalg::{Rows, max_weight_matching};
pub use reasons::{EdgeReason, Reasons};
use serde::{Deserialize, Serialize};

use crate::error::{check_finite, check_node};
use crate::{GraphError, Side, StopReason};

/// A source node, a target node and the score of their being the same.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Match<S = u32, T = u32> {
    /// The node of the source graph.
    pub source: S,
    /// The node of the target graph.
    pub target: T,
    /// Higher is better. It is a probability if [`Alignment::has_confidences`].
    pub score: f32,
}

/// How many source nodes may have one target. A source node never has more than one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cardinality {
    /// One.
    #[default]
    OneToOne,
    /// Any number, as when orders are linked to a register of customers.
    ManyToOne,
}

/// Each source node's ranked candidates, and a matching, by default one-to-one, in which nodes may stay unmatched.
///
/// serde stores it whole, with a format version, and checks it when it is read back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "stored::Stored", try_from = "stored::Stored")]
pub struct Alignment {
    candidates: Rows<(u32, f32)>,
    matching: Vec<Option<(u32, f32)>>,
    targets: usize,
    cardinality: Cardinality,
    confidences: bool,
    stop_reason: StopReason,
    findings: Findings,
}

impl Alignment {
    /// Ranks each source node's distinct `(target, score)` candidates, equals in the order given, and
    /// finds the matching with the largest total score. A score of 0 or less is ranked but not matched.
    pub fn from_candidates(candidates: Rows<(u32, f32)>, targets: usize) -> Result<Self, GraphError> {
        let mut alignment = Self::from_matching(candidates, targets, [])?;
        let chosen = max_weight_matching(&alignment.candidates, targets);
        let rows = alignment.candidates.iter().zip(chosen);
        alignment.matching =
            rows.map(|(row, chosen)| row.iter().copied().find(|c| Some(c.0) == chosen)).collect();
        Ok(alignment)
    }

    /// Ranks the candidates likewise, and takes the matching as given.
    pub fn from_matching(
        candidates: Rows<(u32, f32)>,
        targets: usize,
        matches: impl IntoIterator<Item = Match>,
    ) -> Result<Self, GraphError> {
        Self::from_matching_as(Cardinality::OneToOne, candidates, targets, matches)
    }

    /// As [`from_matching`](Self::from_matching), for a matching that may be many-to-one.
    pub fn from_matching_as(
        cardinality: Cardinality,
        mut candidates: Rows<(u32, f32)>,
        targets: usize,
        matches: impl IntoIterator<Item = Match>,
    ) -> Result<Self, GraphError> {
        candidates.items().iter().try_for_each(|candidate| check_node(candidate.0, targets))?;
        check_finite("score", candidates.entries().map(|(source, (target, score))| (source, target, score)))?;
        candidates.update(|_, row| row.sort_by(|a, b| b.1.total_cmp(&a.1)));
        let (stop_reason, findings) = (StopReason::Finished, Findings::default());
        let matching = Vec::new();
        Self { candidates, matching, targets, cardinality, confidences: false, stop_reason, findings }
            .with_matches(matches)
    }

    /// The same candidates and findings, with each source node matched to its best candidate, whoever else has it.
    /// A score of 0 or less is ranked but not matched.
    pub fn many_to_one(self) -> Self {
        let best = |row: &[(u32, f32)]| row.first().copied().filter(|best| best.1 > 0.0);
        Self {
            matching: self.candidates.iter().map(best).collect(),
            cardinality: Cardinality::ManyToOne,
            ..self
        }
    }

    /// The same candidates and findings with another matching of the same [cardinality](Self::cardinality).
    pub fn with_matches(self, matches: impl IntoIterator<Item = Match>) -> Result<Self, GraphError> {
        let (sources, targets) = (self.source_count(), self.targets);
        let (mut matching, mut taken) = (vec![None; sources], vec![false; targets]);
        for Match { source, target, score } in matches {
            check_node(source, sources)?;
            check_node(target, targets)?;
            check_finite("score", [(source, target, score)].into_iter())?;
            if matching[source as usize].replace((target, score)).is_some() {
                return Err(GraphError::MatchedTwice { side: Side::Source, node: source });
            }
            if std::mem::replace(&mut taken[target as usize], true)
                && self.cardinality == Cardinality::OneToOne
            {
                return Err(GraphError::MatchedTwice { side: Side::Target, node: target });
            }
        }
        Ok(Self { matching, ..self })
    }

    /// States that each score is the probability that its pair is right.
    pub fn with_confidences(self) -> Self {
        Self { confidences: true, ..self }
    }

    /// States why the method stopped.
    pub fn with_stop_reason(self, stop_reason: StopReason) -> Self {
        Self { stop_reason, ..self }
    }

    /// States what the method found out beyond the pairs.
    pub fn with_findings(self, findings: Findings) -> Result<Self, GraphError> {
        findings.check([self.source_count(), self.targets])?;
        Ok(Self { findings, ..self })
    }

    /// The same alignment without the candidates and matches that score under `min_score`.
    pub fn with_min_score(mut self, min_score: f32) -> Self {
        self.candidates = Rows::build(self.source_count(), |source, row| {
            row.extend(self.candidates.row(source).iter().filter(|candidate| candidate.1 >= min_score));
        });
        self.matching.iter_mut().for_each(|chosen| *chosen = chosen.filter(|chosen| chosen.1 >= min_score));
        self
    }

    /// The number of nodes in the source graph.
    pub fn source_count(&self) -> usize {
        self.candidates.len()
    }

    /// The number of nodes in the target graph.
    pub fn target_count(&self) -> usize {
        self.targets
    }

    /// A source node's `(target, score)` candidates, best first. An unknown node has none.
    pub fn candidates(&self, source: u32) -> &[(u32, f32)] {
        if (source as usize) < self.source_count() { self.candidates.row(source as usize) } else { &[] }
    }

    /// A source node's match, if it has one.
    pub fn match_of(&self, source: u32) -> Option<Match> {
        let (target, score) = (*self.matching.get(source as usize)?)?;
        Some(Match { source, target, score })
    }

    /// Whether several source nodes may be matched to one target.
    pub fn cardinality(&self) -> Cardinality {
        self.cardinality
    }

    /// The matching, by source node.
    pub fn matches(&self) -> impl Iterator<Item = Match> + Clone {
        (0..self.source_count() as u32).filter_map(|source| self.match_of(source))
    }

    /// Whether the scores are probabilities, rather than similarities on the method's own scale.
    pub fn has_confidences(&self) -> bool {
        self.confidences
    }

    /// Why the method stopped.
    pub fn stop_reason(&self) -> StopReason {
        self.stop_reason
    }

    /// What the method found out beyond the pairs, such as whether the graphs correspond at all.
    pub fn findings(&self) -> &Findings {
        &self.findings
    }
}
