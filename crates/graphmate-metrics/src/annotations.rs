use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Alignment, Rows, Side};
use graphmate_linalg::parallel;
use graphmate_linalg::random::hash;

use crate::share;

/// Chance is measured on about this many pairs, or on all if there are no more.
const CHANCE_PAIRS: usize = 1 << 21;

/// How often matched nodes share an annotation, such as a term of the Gene Ontology, against chance.
///
/// Chance is the same nodes paired at random, so a matching gains nothing by preferring well-studied ones.
///
/// ```
/// use graphmate_graph::{Alignment, Rows};
/// use graphmate_metrics::AnnotationScores;
///
/// let same = Alignment::from_candidates(Rows::build(4, |node, row| row.push((node as u32, 1.0))), 4)?;
/// let terms = [(0, 7), (1, 7), (2, 8), (3, 8)];
/// let scores = AnnotationScores::new(&same, &terms, &terms);
/// assert_eq!((scores.term_sharing, scores.term_sharing_by_chance), (1.0, 0.5));
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct AnnotationScores {
    /// The matches whose nodes both have a term. The other scores are about these.
    pub annotated_matches: usize,
    /// The share of them whose nodes have a term in common.
    pub term_sharing: f64,
    /// That share for random pairs.
    pub term_sharing_by_chance: f64,
    /// The mean Jaccard similarity of the two nodes' terms, which a few broad terms sway less.
    pub term_similarity: f64,
    /// That mean for random pairs.
    pub term_similarity_by_chance: f64,
}

impl AnnotationScores {
    /// Scores the matching by each side's `(node, term)` rows, whose terms are numbered alike. Chance is
    /// exact for up to 1,448 annotated matches, and estimated from two million pairs beyond that.
    pub fn new(alignment: &Alignment, source: &[(u32, u32)], target: &[(u32, u32)]) -> Self {
        let terms = Side::BOTH.map(|side| {
            let nodes = [alignment.source_count(), alignment.target_count()][side];
            let mut rows: Vec<_> =
                [source, target][side].iter().filter(|row| (row.0 as usize) < nodes).collect();
            rows.sort_unstable();
            rows.dedup();
            Rows::group(nodes, rows.into_iter().copied())
        });
        let of_match = |pair: [u32; 2]| Side::BOTH.map(|side| terms[side].row(pair[side] as usize));
        let mut pairs: Vec<[u32; 2]> =
            alignment.matches().map(|found| [found.source, found.target]).collect();
        pairs.sort_by_key(|pair| hash(0, pair[Source].into()));
        let pairs: Vec<_> =
            pairs.into_iter().map(of_match).filter(|[a, b]| !a.is_empty() && !b.is_empty()).collect();
        let count = pairs.len();

        // Each source meets the target of the match that lies `shift` places on in a random order.
        let sums = |shift: usize| {
            let targets = pairs.iter().cycle().skip(shift);
            pairs.iter().zip(targets).fold([0.0; 2], |[sharing, similarity], (own, other)| {
                let jaccard = jaccard(own[Source], other[Target]);
                [sharing + f64::from(jaccard > 0.0), similarity + jaccard]
            })
        };
        let others = (CHANCE_PAIRS / count.max(1)).max(1).min(count.saturating_sub(1));
        let shifted = parallel::map(0..=others, sums);
        let by_chance = |score: usize| {
            let mean = share(shifted[1..].iter().map(|sums| sums[score]).sum(), others);
            share(shifted[0][score] + mean * count.saturating_sub(1) as f64, count * count)
        };
        Self {
            annotated_matches: count,
            term_sharing: share(shifted[0][0], count),
            term_sharing_by_chance: by_chance(0),
            term_similarity: share(shifted[0][1], count),
            term_similarity_by_chance: by_chance(1),
        }
    }
}

fn jaccard(a: &[u32], b: &[u32]) -> f64 {
    let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let shared = few.iter().filter(|term| many.binary_search(term).is_ok()).count();
    share(shared as f64, a.len() + b.len() - shared)
}
