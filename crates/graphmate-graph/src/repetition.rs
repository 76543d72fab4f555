//! What the way in which a list repeats its pairs says about it.

/// About this many edges are looked at, however long the list is.
const SAMPLE: usize = 1 << 12;
/// Under one pair in this many, a pattern is taken for chance.
const RARE: usize = 50;

/// How the edges of a [`GraphBuilder`](crate::GraphBuilder) repeat, as far as a sample of the pairs shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct Repetition {
    /// Whether some pairs are listed both ways, and others one way only or with another weight each way.
    /// An undirected graph lists all its pairs once, or all twice alike.
    pub looks_directed: bool,
    /// Whether some edges are listed again, the same way round.
    pub has_repeats: bool,
}

/// An edge as `(lower end, higher end, type, whether it starts at the higher, weight's bits)`.
pub(crate) type Listed = (u32, u32, u32, bool, u32);

impl Repetition {
    /// Tells of two ends whether their pair is in the sample of a list with this many edges. The order of
    /// the ends does not matter, so a pair's edges are all in it or all out.
    pub(crate) fn sampler(edges: usize) -> impl Fn(u32, u32) -> bool {
        let bound = u32::MAX / (edges / SAMPLE).clamp(1, u32::MAX as usize) as u32;
        move |a, b| (a.wrapping_add(b).wrapping_mul(0x9e37_79b1) ^ a ^ b).wrapping_mul(0x85eb_ca6b) <= bound
    }

    pub(crate) fn of(mut sample: Vec<Listed>) -> Self {
        sample.retain(|edge| edge.0 != edge.1);
        sample.sort_unstable();
        let (mut pairs, mut mutual, mut uneven, mut repeated) = (0, 0, 0, 0);
        for edges in sample.chunk_by(|a, b| (a.0, a.1, a.2) == (b.0, b.1, b.2)) {
            let (up, down) = edges.split_at(edges.partition_point(|edge| !edge.3));
            pairs += 1;
            mutual += usize::from(!up.is_empty() && !down.is_empty());
            uneven += usize::from(up.iter().map(|edge| edge.4).ne(down.iter().map(|edge| edge.4)));
            repeated += usize::from(up.len().max(down.len()) > 1);
        }
        let is_common = |count: usize| count * RARE > pairs;
        Self { looks_directed: is_common(mutual) && is_common(uneven), has_repeats: is_common(repeated) }
    }
}
