//! Which of two graphs' edge types are the same, going by a matching of their nodes.

use foldhash::HashMap;
use graphmate_graph::{Direction, EdgeLabel, Graph, Rows};
use graphmate_linalg::max_weight_matching;

/// Where more types than this join two nodes, each is tried with only so many, which keeps the memory linear.
const MOST_TRIED: usize = 32;

/// For each edge type of the source, the target's, and whether that is stated the other way round.
#[derive(Debug, Clone)]
pub(crate) struct Partners(Vec<Option<(u32, bool)>>);

impl Partners {
    /// The one-to-one pairing of types that conserves the most edges. `shared` has the source's and the
    /// target's labels for each two nodes that both graphs join.
    pub(crate) fn best<'a>(graphs: [&Graph; 2], shared: impl Iterator<Item = [&'a [EdgeLabel]; 2]>) -> Self {
        let [sources, targets] = graphs.map(|graph| graph.relations().map_or(1, |names| names.len()));
        let mut tallies: HashMap<(u32, u32), [usize; 2]> = HashMap::default();
        for [own, other] in shared {
            let others = Vec::from_iter(by_type(other));
            let near = |at: usize| {
                let first = at.saturating_sub(MOST_TRIED / 2).min(others.len().saturating_sub(MOST_TRIED));
                others[first..].iter().take(MOST_TRIED)
            };
            for (own, other) in
                by_type(own).enumerate().flat_map(|(at, own)| near(at).map(move |it| (own, it)))
            {
                let tally = tallies.entry((own[0].relation(), other[0].relation())).or_default();
                *tally = [tally[0] + agreeing(own, other, false), tally[1] + agreeing(own, other, true)];
            }
        }
        let gains =
            tallies.iter().map(|(&(own, other), tally)| (own, (other, tally[0].max(tally[1]) as f32)));
        let mut gains = Rows::group(sources, gains);
        gains.update(|_, row| row.sort_unstable_by_key(|gain| gain.0));
        let turned = |(own, other): (u32, Option<u32>)| {
            let [straight, reversed] = tallies[&(own, other?)];
            Some((other?, reversed > straight))
        };
        Self((0..).zip(max_weight_matching(&gains, targets)).map(turned).collect())
    }

    /// How many of the source's edges between two nodes are among the target's between their matches.
    pub(crate) fn conserved(&self, [own, other]: [&[EdgeLabel]; 2]) -> usize {
        let of_type = |own: &[EdgeLabel]| {
            let (relation, reversed) = self.0[own[0].relation() as usize]?;
            let first = other.partition_point(|label| label.relation() < relation);
            let other = by_type(&other[first..]).next().filter(|other| other[0].relation() == relation)?;
            Some(agreeing(own, other, reversed))
        };
        by_type(own).filter_map(of_type).sum()
    }
}

fn by_type(labels: &[EdgeLabel]) -> impl Iterator<Item = &[EdgeLabel]> {
    labels.chunk_by(|a, b| a.relation() == b.relation())
}

/// How many edges of one type pair off with those of another. One without a direction agrees with any.
fn agreeing(own: &[EdgeLabel], other: &[EdgeLabel], reversed: bool) -> usize {
    let has = |labels: &[EdgeLabel], direction| labels.iter().any(|label| label.direction() == direction);
    let directions = own.iter().map(|label| if reversed { label.reversed() } else { *label }.direction());
    let same =
        directions.filter(|&direction| direction != Direction::Undirected && has(other, direction)).count();
    let undirected = [own, other].into_iter().filter(|labels| has(labels, Direction::Undirected)).count();
    (same + undirected).min(own.len()).min(other.len())
}
