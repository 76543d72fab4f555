//! From scores to an [`Alignment`] that keeps the anchors.

use graphmate_graph::{Alignment, Matrix, Rows, Side};
use graphmate_linalg::{Best, simd, top_k_products};

use crate::Renumbered;
use crate::{AlignError, Problem};

/// Each source node's `(target, score)` candidates.
pub(super) type Candidates = Rows<(u32, f32)>;

/// Runs `rank` on a renumbered copy of the problem, and matches its candidates. `rank` leaves out
/// anchored targets, and its rows for anchored sources are replaced by the anchors, with the score 1.
pub(super) fn align_renumbered(
    problem: &Problem<'_>,
    seed: u64,
    rank: impl FnOnce(&Problem<'_>) -> Result<Candidates, AlignError>,
) -> Result<Alignment, AlignError> {
    // Sparse products run faster when rows of one length follow each other.
    let renumbered = Renumbered::by_key(problem, seed, |graph, node| graph.degree(node) as u64)?;
    let inner = renumbered.problem();
    let [sources, targets] = inner.sizes();
    let ranked = if sources == 0 || targets == 0 { Rows::empty(sources) } else { rank(inner)? };
    let partners = Partners::of(inner);
    let candidates = Rows::build(sources, |source, row| match partners.of_source[source] {
        Some(target) => row.push((target, 1.0)),
        // A score of 0 says nothing for a pair, and would rank its targets by chance.
        None => row.extend(ranked.row(source).iter().filter(|candidate| candidate.1 > 0.0)),
    });
    renumbered.restore(&Alignment::from_candidates(candidates, targets)?)
}

/// The node that each node is anchored to.
pub(super) struct Partners {
    pub(super) of_source: Vec<Option<u32>>,
    pub(super) of_target: Vec<Option<u32>>,
}

impl Partners {
    pub(super) fn of(problem: &Problem<'_>) -> Self {
        let [mut of_source, mut of_target] = problem.sizes().map(|size| vec![None; size]);
        for &(source, target) in problem.anchors() {
            of_source[source as usize] = Some(target);
            of_target[target as usize] = Some(source);
        }
        Self { of_source, of_target }
    }

    /// The sources and the targets that are not anchored.
    pub(super) fn free(&self) -> [Vec<u32>; 2] {
        [&self.of_source, &self.of_target]
            .map(|partners| (0..).zip(partners).filter(|node| node.1.is_none()).map(|node| node.0).collect())
    }
}

/// The best free targets in each row of a table of source by target nodes.
pub(super) fn best_in_table(problem: &Problem<'_>, mut table: Matrix, top_k: usize) -> Candidates {
    table.update_rows(|_, row| {
        problem.anchors().iter().for_each(|anchor| row[anchor.1 as usize] = f32::NEG_INFINITY);
    });
    let rank = |best: &mut Best, source, row: &mut Vec<_>| {
        best.clear();
        simd::vectorized(
            #[inline(always)]
            || best.offer_all(0, table.row(source)),
        );
        row.extend_from_slice(best.items());
    };
    Rows::build_with(table.rows(), || Best::new(top_k), rank)
}

/// The candidates of all source nodes, from the rows of the free ones in order.
pub(super) fn with_anchored_rows(partners: &Partners, free_rows: &Candidates) -> Candidates {
    let (mut all, mut free_rows) = (Rows::default(), free_rows.iter());
    for partner in &partners.of_source {
        let row = if partner.is_none() { free_rows.next() } else { None };
        all.push(row.unwrap_or_default().iter().copied());
    }
    all
}

/// For each free source node, the free targets whose embeddings have the largest product with its own.
pub(super) fn best_products(problem: &Problem<'_>, embeddings: [&Matrix; 2], top_k: usize) -> Candidates {
    let partners = Partners::of(problem);
    let [sources, targets] = partners.free();
    let mut found = top_k_products(
        &embeddings[Side::Source].select_rows(&sources),
        &embeddings[Side::Target].select_rows(&targets),
        top_k,
    );
    found.items_mut().iter_mut().for_each(|candidate| candidate.0 = targets[candidate.0 as usize]);
    with_anchored_rows(&partners, &found)
}
