//! Which nodes to ask about.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use graphmate_align::Problem;
use graphmate_graph::{Alignment, Cardinality, Graph, Side, Verdict};
use graphmate_linalg::random::hash;

/// The most candidates that a question offers.
const MOST_CANDIDATES: usize = 4;
/// What is left of a node's doubt once a rival for its best candidate has been asked about, and once a neighbour has.
const LEFT_BY_RIVAL: f32 = 0.5;
const LEFT_BY_NEIGHBOR: f32 = 0.9;
/// How much an answer settles among a usual number of doubtful neighbours, beside the node itself. Once
/// something has caught on, the neighbours have other matches to go by.
const REACH: f32 = 0.15;
const REACH_AT_FIRST: f32 = 2.0;
/// A node with less to settle than this is not worth anyone's time.
const LEAST_WORTH: f32 = 1e-3;

/// Which target node is this source node, if any?
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// The source node.
    pub source: u32,
    /// A few `(target, score)` that no answer rules out: its match first, and then the runners-up. There may be none.
    pub candidates: Vec<(u32, f32)>,
}

/// Up to `count` questions, the most telling first, about nodes that no anchor or answer has settled.
///
/// An answer settles the node's own doubt, and part of each doubtful neighbour's. So records are asked about
/// where the odds are even, and where nothing has caught on, the hubs are. Nodes that decide between rival
/// solutions come first. It takes O((nodes + edges) × log nodes).
///
/// # Panics
/// If the alignment is of graphs of other sizes.
pub fn questions(problem: &Problem<'_>, alignment: &Alignment, count: usize) -> Vec<Question> {
    assert_eq!(problem.sizes(), [alignment.source_count(), alignment.target_count()], "the sizes differ");
    let (graph, open) = (problem.graphs()[Side::Source], Open::new(problem, alignment));
    let doubts = graph.nodes().map(|source| open.doubt(source)).collect();
    let reach = if alignment.findings().verdict == Verdict::Unrelated { REACH_AT_FIRST } else { REACH };
    let reach = reach * graph.node_count() as f32 / (2 * graph.edge_count()).max(1) as f32;
    let mut ledger = Ledger { graph, doubts, reach, heard: vec![1.0; graph.node_count()] };
    let mut asked_of = vec![1.0; alignment.target_count()];
    let worth = |ledger: &Ledger<'_>, asked_of: &[f32], source| {
        let rivalry = open.candidates(source).next().map_or(1.0, |best| asked_of[best.0 as usize]);
        rivalry * ledger.worth(source)
    };
    // Positive floats are ordered as their bits are. The hash keeps ties from following the names.
    let entry = |worth: f32, source: u32| (worth.to_bits(), hash(0, source.into()), Reverse(source));
    let mut is_open = open.sources.clone();
    let mut heap: BinaryHeap<_> = (graph.nodes().filter(|&source| is_open[source as usize]))
        .map(|source| entry(worth(&ledger, &asked_of, source), source))
        .collect();
    let forks = alignment.findings().forks.iter();
    let mut forks = forks.map(|fork| fork.side.pair(fork.node, fork.partners[0])[Side::Source]);

    let mut questions = Vec::new();
    while questions.len() < count {
        let source = match forks.next() {
            Some(fork) => fork,
            None => {
                let Some((was, _, Reverse(source))) = heap.pop() else { break };
                // Worth only falls, so a node whose worth is up to date is the best.
                let now = worth(&ledger, &asked_of, source);
                if now < f32::from_bits(was) {
                    heap.push(entry(now, source));
                    continue;
                }
                if now < LEAST_WORTH {
                    break;
                }
                source
            }
        };
        if std::mem::take(&mut is_open[source as usize]) {
            let candidates: Vec<_> = open.candidates(source).take(MOST_CANDIDATES).collect();
            if let Some(best) = candidates.first().filter(|_| problem.cardinality() == Cardinality::OneToOne)
            {
                asked_of[best.0 as usize] *= LEFT_BY_RIVAL;
            }
            ledger.settle(source);
            questions.push(Question { source, candidates });
        }
    }
    questions
}

/// What is still to be decided.
struct Open<'a> {
    problem: &'a Problem<'a>,
    alignment: &'a Alignment,
    sources: Vec<bool>,
    targets: Vec<bool>,
}

impl<'a> Open<'a> {
    fn new(problem: &'a Problem<'a>, alignment: &'a Alignment) -> Self {
        let alone =
            problem.without_counterpart().unwrap_or_else(|| problem.sizes().map(|size| vec![false; size]));
        let mut is_open = alone.map(|alone| Vec::from_iter(alone.iter().map(|is_alone| !is_alone)));
        for &(source, target) in problem.anchors() {
            is_open[Side::Source][source as usize] = false;
            is_open[Side::Target][target as usize] = problem.cardinality() == Cardinality::ManyToOne;
        }
        let [sources, targets] = is_open;
        Self { problem, alignment, sources, targets }
    }

    fn candidates(&self, source: u32) -> impl Iterator<Item = (u32, f32)> {
        let matched = self.alignment.match_of(source).map(|found| (found.target, found.score));
        let others = self.alignment.candidates(source).iter().copied();
        let others = others.filter(move |other| matched.is_none_or(|matched| matched.0 != other.0));
        matched.into_iter().chain(others).filter(move |&(target, _)| {
            self.targets[target as usize]
                && self.problem.forbidden().binary_search(&(source, target)).is_err()
        })
    }

    fn doubt(&self, source: u32) -> Doubt {
        if !self.sources[source as usize] {
            return Doubt::default();
        }
        let mut scores = self.candidates(source).map(|candidate| candidate.1.max(0.0));
        let (first, second) = (scores.next().unwrap_or(0.0), scores.next().unwrap_or(0.0));
        let right = match self.alignment.has_confidences() {
            true => first.min(1.0),
            // Other scores only show how far the best stands out.
            false => first / (first + second).max(f32::MIN_POSITIVE),
        };
        let findings = self.alignment.findings();
        let has_counterpart = findings.has_counterpart[Side::Source].get(source as usize);
        let has_counterpart = has_counterpart.filter(|_| findings.verdict == Verdict::Found);
        let elsewhere = has_counterpart.map_or(1.0, |chance| chance.clamp(right, 1.0)) - right;
        let wrong = right.min(1.0 - right);
        Doubt { wrong, unplaced: elsewhere.max(wrong) }
    }
}

#[derive(Clone, Copy, Default)]
struct Doubt {
    /// The chance that taking or leaving the best candidate, whichever is likelier, is a mistake.
    wrong: f32,
    /// The chance that its true partner would be news.
    unplaced: f32,
}

struct Ledger<'a> {
    graph: &'a Graph,
    doubts: Vec<Doubt>,
    /// The share of each node's doubt that the questions so far leave.
    heard: Vec<f32>,
    /// What one neighbour's doubt counts for.
    reach: f32,
}

impl Ledger<'_> {
    fn worth(&self, source: u32) -> f32 {
        let left = |node: u32| self.heard[node as usize] * self.doubts[node as usize].unplaced;
        let around: f32 = self.graph.neighbors(source).iter().map(|&neighbor| left(neighbor)).sum();
        let own = self.doubts[source as usize];
        // Without edges to go by, people can only judge the pair that they are shown.
        let settled = if self.graph.degree(source) == 0 { own.wrong } else { own.unplaced };
        settled * (self.heard[source as usize] + self.reach * around)
    }

    fn settle(&mut self, source: u32) {
        self.heard[source as usize] = 0.0;
        self.graph
            .neighbors(source)
            .iter()
            .for_each(|&neighbor| self.heard[neighbor as usize] *= LEFT_BY_NEIGHBOR);
    }
}
