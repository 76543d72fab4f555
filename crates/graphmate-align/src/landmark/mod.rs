//! REGAL and MU3S, which match nodes by their similarities to a few landmarks.

mod search;

use std::cmp::Reverse;

use graphmate_embed::XNetMf;
pub use graphmate_embed::{Kernel, Landmarks};
use graphmate_graph::generate::disjoint_union;
use graphmate_graph::{Alignment, Features, GraphError, Match, Observer, ParameterError, Rows, SparseMatrix};
use graphmate_linalg::random::hash;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Renumbered;
use crate::{AlignError, Aligner, InputKind, Inputs, Problem};

/// REGAL (Heimann and others, 2018) and, as [`Regal::mu3s`], MU3S (Ren and Wang).
///
/// Both graphs are embedded together by [`XNetMf`], and a source node's candidates are the nearest
/// target nodes, with the score `exp(−distance)`. Memory is O(nodes × log(nodes) + edges).
///
/// ```
/// use graphmate_align::landmark::Regal;
/// use graphmate_align::{Aligner, Problem};
/// use graphmate_graph::Graph;
///
/// let source = Graph::from_edges(5, [(0, 1), (1, 2), (2, 3), (2, 4), (3, 4)])?;
/// let target = Graph::from_edges(5, [(4, 3), (3, 2), (2, 1), (2, 0), (1, 0)])?;
/// let alignment = Regal::default().align(&Problem::new(&source, &target))?;
/// assert_eq!(alignment.match_of(0).map(|found| found.target), Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Regal {
    /// The embedding, whose `multi_scale` and `landmarks` are MU3S's two changes. Its seed is mixed
    /// with `seed`.
    pub embedding: XNetMf,
    /// Candidates to keep for each source node.
    pub top_k: usize,
    /// The seed of the landmarks and of ties.
    pub seed: u64,
}

impl Default for Regal {
    fn default() -> Self {
        Self { embedding: XNetMf::default(), top_k: 10, seed: 0 }
    }
}

impl Regal {
    /// MU3S: REGAL with two more measures of a node, and landmarks that node2vec picks.
    pub fn mu3s() -> Self {
        let embedding = XNetMf { multi_scale: true, landmarks: Landmarks::Longest, ..XNetMf::default() };
        Self { embedding, ..Self::default() }
    }
}

impl Aligner for Regal {
    fn name(&self) -> &str {
        match (self.embedding.multi_scale, self.embedding.landmarks) {
            (false, Landmarks::Random) => "regal",
            (true, Landmarks::Random) => "mu3s-feature",
            (false, Landmarks::Longest) => "mu3s-sample",
            (true, Landmarks::Longest) => "mu3s",
        }
    }

    fn inputs(&self) -> Inputs {
        Inputs::of(&[InputKind::Features])
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        ParameterError::check_count("top_k", self.top_k)?;
        let shuffled = Renumbered::shuffled(problem, self.seed)?;
        let [sources, targets] = problem.sizes();
        let embedding = {
            let problem = shuffled.problem();
            let features = problem.features().map(stacked).transpose()?;
            let embedder = XNetMf { seed: hash(self.seed, self.embedding.seed), ..self.embedding.clone() };
            embedder.embed_with_features(&disjoint_union(&problem.graphs())?, features.as_ref(), observer)?
        };
        let mut candidates = search::nearest_targets(embedding, sources, self.top_k, observer)?;
        candidates.items_mut().iter_mut().for_each(|(_, distance)| *distance = (-*distance).exp());
        let matches = nearest_first(&candidates, targets);
        shuffled.restore(&Alignment::from_matching(candidates, targets, matches)?)
    }
}

/// Matches the closest free pair, again and again. All scores are near 1, so the matching with the
/// largest total would break up close pairs to fit in one more node, by long searches.
fn nearest_first(candidates: &Rows<(u32, f32)>, targets: usize) -> Vec<Match> {
    let ranked = (0..).zip(candidates.iter()).flat_map(|(source, row)| {
        (0u32..).zip(row).map(move |(rank, &(target, score))| (rank, Match { source, target, score }))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.par_sort_unstable_by_key(|(rank, pair)| (Reverse(pair.score.to_bits()), *rank, pair.source));
    let (mut is_matched, mut is_taken) = (vec![false; candidates.len()], vec![false; targets]);
    let claim = |pair: &Match| {
        let (source, target) = (pair.source as usize, pair.target as usize);
        let is_free = !is_matched[source] && !is_taken[target];
        is_matched[source] |= is_free;
        is_taken[target] |= is_free;
        is_free
    };
    ranked.into_iter().map(|ranked| ranked.1).filter(claim).collect()
}

/// The source's rows above the target's.
fn stacked(features: [&Features; 2]) -> Result<Features, GraphError> {
    let [source, target] = features.map(Features::to_sparse);
    Features::sparse(SparseMatrix::build(source.rows() + target.rows(), source.cols(), |node, row| {
        row.extend(node.checked_sub(source.rows()).map_or_else(|| source.row(node), |node| target.row(node)));
    }))
}

#[cfg(test)]
mod tests {
    use graphmate_graph::{Matrix, generate};

    use super::*;

    #[test]
    fn a_close_pair_is_not_broken_up_to_match_one_more_node() {
        let mut candidates = Rows::default();
        candidates.push([(0, 0.97)]);
        candidates.push([(0, 0.99), (1, 0.96)]);
        assert_eq!(nearest_first(&candidates, 2), [Match { source: 1, target: 0, score: 0.99 }]);
    }

    #[test]
    fn more_equal_nodes_than_candidates_are_all_matched() {
        let star = generate::star(100).unwrap();
        let alignment = Regal::default().align(&Problem::new(&star, &star)).unwrap();
        assert_eq!(alignment.matches().count(), 100);
    }

    #[test]
    fn features_tell_equal_nodes_apart() {
        let ring = generate::cycle(40).unwrap();
        let source = Features::dense(Matrix::from_fn(40, 1, |node, _| node as f32)).unwrap();
        let target = source.select(&ring.nodes().rev().collect::<Vec<_>>());
        let problem = Problem::new(&ring, &ring).with_features(&source, &target).unwrap();
        let alignment = Regal::default().align(&problem).unwrap();
        assert_eq!(alignment.matches().filter(|found| found.source + found.target == 39).count(), 40);
    }
}
