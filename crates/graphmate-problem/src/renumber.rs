//! Renumbering a problem, so that no method can learn from names or positions.

use graphmate_graph::{Alignment, Graph, Side, SparseMatrix};
use graphmate_linalg::random::hash;
use rayon::prelude::*;

use crate::{AlignError, Answer, Naming, Problem};

/// A problem's own copy with other node numbers, and the way back.
///
/// An [`Aligner`](crate::Aligner) that solves the copy cannot break ties by name or position. The copy
/// takes O((nodes + edges) × log) time and as much memory as the problem.
///
/// ```
/// use graphmate_graph::{Alignment, Rows, generate};
/// use graphmate_problem::{Problem, Renumbered};
///
/// let ring = generate::cycle(100)?;
/// let shuffled = Renumbered::shuffled(&Problem::new(&ring, &ring), 0)?;
/// // Matching by position would be perfect on the original, and is now no better than a guess.
/// let by_position = Alignment::from_candidates(Rows::build(100, |node, row| row.push((node as u32, 1.0))), 100)?;
/// let restored = shuffled.restore(&by_position)?;
/// assert!(restored.matches().filter(|found| found.source == found.target).count() < 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Renumbered {
    /// For each side, the caller's number of each node.
    original: [Vec<u32>; 2],
    problem: Problem<'static>,
}

impl Renumbered {
    /// Numbers nodes by a seeded hash that differs between the two graphs.
    pub fn shuffled(problem: &Problem<'_>, seed: u64) -> Result<Self, AlignError> {
        Self::by_key(problem, seed, |_, _| 0)
    }

    /// Numbers nodes by rising `key(graph, node)`, and equals by such a hash.
    pub fn by_key(
        problem: &Problem<'_>,
        seed: u64,
        key: impl Fn(&Graph, u32) -> u64 + Sync,
    ) -> Result<Self, AlignError> {
        let original = Side::BOTH.map(|side| {
            let (graph, seed) = (problem.graphs()[side], hash(seed, side as u64));
            let keyed = |node: u32| (key(graph, node), hash(seed, node.into()), node);
            let mut order: Vec<_> = graph.nodes().into_par_iter().map(keyed).collect();
            order.par_sort_unstable();
            order.iter().map(|&(_, _, node)| node).collect::<Vec<u32>>()
        });
        Ok(Self { problem: in_order(problem, &original)?, original })
    }

    /// The problem in the new numbers. Its graphs have names only if those [count](Problem::naming).
    pub fn problem(&self) -> &Problem<'static> {
        &self.problem
    }

    /// For each side, the caller's number of each node.
    pub fn original(&self) -> [&[u32]; 2] {
        self.original.each_ref().map(Vec::as_slice)
    }

    /// An alignment of [`problem`](Self::problem) in the caller's numbers.
    pub fn restore(self, alignment: &Alignment) -> Result<Alignment, AlignError> {
        drop(self.problem);
        Ok(alignment.renumbered(self.original.each_ref().map(Vec::as_slice))?)
    }
}

fn in_order(problem: &Problem<'_>, original: &[Vec<u32>; 2]) -> Result<Problem<'static>, AlignError> {
    let [source, target] = Side::BOTH.map(|side| {
        let (graph, order) = (problem.graphs()[side], &original[side]);
        match graph.names().filter(|_| problem.naming() != Naming::Ignored) {
            Some(names) => graph.subgraph(order)?.with_names(names.select(order)),
            None => graph.subgraph(order),
        }
    });
    let [of_source, of_target] = Side::BOTH.map(|side| problem.attributes()[side].select(&original[side]));
    let [source_place, target_place] = original.each_ref().map(|order| inverse(order));
    let pairs = |pairs: &[(u32, u32)]| -> Vec<_> {
        pairs.iter().map(|&(a, b)| (source_place[a as usize], target_place[b as usize])).collect()
    };
    let answers = problem.answers().iter().map(|&answer| match answer {
        Answer::Yes(a, b) => Answer::Yes(source_place[a as usize], target_place[b as usize]),
        Answer::No(a, b) => Answer::No(source_place[a as usize], target_place[b as usize]),
        Answer::None(side, node) => Answer::None(side, [&source_place, &target_place][side][node as usize]),
    });
    let renumbered = Problem::new(source?, target?)
        .with_naming(problem.naming())
        .with_cardinality(problem.cardinality())?
        .with_field_rules(problem.field_rules().to_vec())
        .with_attributes(of_source, of_target)?
        .with_anchors(&pairs(problem.anchors()))?
        .with_forbidden(&pairs(problem.forbidden()))?
        .with_answers(&Vec::from_iter(answers))?;
    let Some(prior) = problem.prior() else { return Ok(renumbered) };
    renumbered.with_prior(SparseMatrix::build(prior.rows(), prior.cols(), |source, row| {
        let entries = prior.row(original[Side::Source][source] as usize).iter();
        row.extend(entries.map(|&(target, similarity)| (target_place[target as usize], similarity)));
    }))
}

fn inverse(order: &[u32]) -> Vec<u32> {
    let mut place = vec![0; order.len()];
    (0..).zip(order).for_each(|(new, &old)| place[old as usize] = new);
    place
}
