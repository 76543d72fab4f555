//! What a pair's neighbours say about it.
//!
//! If a source node is a target node, each of its neighbours is either the counterpart of one of the
//! target's neighbours or drawn at random in proportion to degree. That gives a likelihood ratio against
//! chance, and the target's neighbours give its mirror image.

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::{prefetch, simd};

use super::EdgeModel;
use super::gain::Gains;
use super::lifts::Lifts;
use super::votes::{Backer, ITSELF, Votes, grow};
use crate::given::Given;
use crate::support::lanes::{LANES, Lanes};
use crate::support::look_ahead;

/// A nominee that backs some of the candidates in a batch.
#[derive(Clone, Copy, Default)]
struct Shared {
    nominee: u32,
    /// A bit for each of those candidates.
    lanes: u32,
    /// Its place among each one's neighbours.
    places: [u32; LANES],
}

/// Scores the candidates of one source node at a time. They share many neighbours, so each vote is counted
/// for all of them at once.
pub(crate) struct Likelihood<'a> {
    given: &'a Given<'a>,
    edges: &'a EdgeModel<'a>,
    lifts: &'a Lifts<'a>,
    /// For each side, the crowding at a clustering of 1.
    crowding: Option<[f32; 2]>,
    votes: Votes,
    /// The first is unused.
    shared: Vec<Shared>,
    /// For each nominee, its place in `shared`; 0 in between.
    shared_at: Vec<u32>,
    /// Each voter's belief in the neighbours of the candidates; 0 in between.
    support: Vec<Lanes>,
}

impl<'a> Likelihood<'a> {
    pub(crate) fn new(
        given: &'a Given<'a>,
        edges: &'a EdgeModel<'a>,
        lifts: &'a Lifts<'a>,
        doubt: f32,
    ) -> Self {
        let crowding = |conserved: f32| doubt * (1.0 / conserved.min(0.9) - 1.0);
        Self {
            given,
            edges,
            lifts,
            crowding: (doubt > 0.0).then(|| edges.conserved.map(crowding)),
            votes: Votes::default(),
            shared: Vec::new(),
            shared_at: Vec::new(),
            support: Vec::new(),
        }
    }

    /// Asks for the memory that the source nodes after this one, and their `candidates`, will need.
    #[inline(always)]
    pub(crate) fn look_ahead<C: Iterator<Item = u32>>(
        &self,
        source: usize,
        room: &[Vec<u32>; 2],
        candidates: impl Fn(usize) -> C,
    ) {
        let (graphs, lifts) = (self.given.graphs, self.lifts);
        let due = |later: usize| room[Source][later] > 0 && candidates(later).next().is_some();
        let lift = |side: Side| move |node: u32| prefetch::item(&lifts.lift[side], node as usize);
        look_ahead::neighbors_beliefs(
            (graphs[Source], lifts.beliefs),
            source,
            due,
            lift(Source),
            lift(Target),
        );
        look_ahead::candidates_neighbors(graphs, source, &candidates, |target| {
            prefetch::item(&lifts.against[Target], target as usize);
            prefetch::item(&room[Target], target as usize);
            self.edges.prefetch(graphs[Target], target);
        });
    }

    /// Adds to each candidate's score `weight` times the log-likelihood ratio that it is the source node. All that the
    /// node believes in must be among them.
    pub(crate) fn add_log_ratios(&mut self, source: usize, candidates: &mut [(u32, f32)], weight: f32) {
        self.votes.gather(self.given, self.edges, self.lifts, source, candidates);
        grow(&mut self.shared_at, self.votes.nominees.len());
        grow(&mut self.support, self.votes.voters.len());
        for (first, batch) in (0..).step_by(LANES).zip(candidates.chunks_mut(LANES)) {
            let shared = self.share(first..first + batch.len());
            let of_targets = simd::vectorized(
                #[inline(always)]
                || self.count_votes(source, batch, shared),
            );
            let of_source = simd::vectorized(
                #[inline(always)]
                || self.source_gains(batch),
            );
            for (lane, (target, score)) in batch.iter_mut().enumerate() {
                let own = self.votes.against + of_source.0[lane];
                let other = self.lifts.against[Target][*target as usize] + of_targets.0[lane];
                *score += weight * (own.min(other) + self.given.tuning.higher_share * (own - other).abs());
            }
        }
    }

    /// Lists the backers of these candidates in `shared`, each once, and returns how many there are.
    #[inline(never)]
    fn share(&mut self, candidates: std::ops::Range<usize>) -> usize {
        let mut count = 0;
        for (lane, candidate) in candidates.enumerate() {
            let backers = self.votes.backers(candidate);
            grow(&mut self.shared, count as usize + backers.len() + 1);
            for &Backer { nominee, place } in backers {
                let at = &mut self.shared_at[nominee as usize];
                count += u32::from(*at == 0);
                *at = std::hint::select_unpredictable(*at == 0, count, *at);
                let shared = &mut self.shared[*at as usize];
                (shared.nominee, shared.places[lane % LANES]) = (nominee, place);
                shared.lanes |= 1 << lane;
            }
        }
        count as usize
    }

    /// Fills `support` for a batch of candidates, and gives what their conserved edges add to their log-likelihood ratios.
    #[inline(always)]
    fn count_votes(&mut self, source: usize, batch: &[(u32, f32)], shared: usize) -> Lanes {
        let Self { given, edges, lifts, ref votes, .. } = *self;
        let (by_voter, voters) = (&mut self.support[..], &votes.voters[..]);
        // A neighbour that holds a candidate would trade places with the source node, and keep its edge to
        // it. Without that, adjacent look-alikes would stay wherever they landed first.
        let holders = |target: u32| votes.for_target(target).filter(|vote| vote.voter != ITSELF);
        let (mut starts, mut held, mut vacated) = ([0; LANES], Lanes::default(), Lanes::default());
        for (lane, &(target, _)) in batch.iter().enumerate() {
            starts[lane] = given.graphs[Target].neighbor_rows().span(target as usize).start;
            held.0[lane] = holders(target).map(|vote| vote.belief).sum();
        }

        let mut gains = Gains::new(
            self.crowding.map(|crowding| Lanes::all(crowding[Target] * given.clustering[Source][source])),
        );
        let per_edge = 1.0 / given.graphs[Source].degree(source as u32) as f32;
        for shared in self.shared.iter_mut().skip(1).take(shared) {
            self.shared_at[shared.nominee as usize] = 0;
            let bits = std::mem::take(&mut shared.lanes);
            let is_next = Lanes::from_fn(|lane| if bits & 1 << lane == 0 { 0.0 } else { 1.0 });
            let (mut support, mut ratios, mut look) = (Lanes::default(), [is_next; 2], EdgeModel::NO_LOOK);
            for vote in votes.for_nominee(shared.nominee) {
                if vote.voter == ITSELF {
                    vacated += vote.belief * is_next;
                    support += vote.belief * is_next * held;
                    continue;
                }
                let voter = &voters[vote.voter as usize];
                if std::mem::replace(&mut look, voter.look) != voter.look {
                    let mut rest = bits;
                    while rest != 0 {
                        let lane = rest.trailing_zeros() as usize % LANES;
                        [ratios[Source].0[lane], ratios[Target].0[lane]] =
                            edges.ratios([voter.entry, starts[lane] + shared.places[lane] as usize]);
                        rest &= rest - 1;
                    }
                }
                by_voter[vote.voter as usize] += vote.belief * ratios[Source];
                support += vote.belief * ratios[Target];
            }
            let nominee = votes.nominees[shared.nominee as usize].target;
            gains.add(Lanes::all(lifts.lift[Target][nominee as usize] * per_edge), support);
        }
        for (lane, &(target, _)) in
            batch.iter().enumerate().filter(|&(lane, _)| vacated.0[lane] * held.0[lane] > 0.0)
        {
            holders(target)
                .for_each(|vote| by_voter[vote.voter as usize].0[lane] += vote.belief * vacated.0[lane]);
        }
        gains.ln()
    }

    /// What the source node's conserved edges add for each of a batch of candidates. That uses up the `support`.
    #[inline(always)]
    fn source_gains(&mut self, batch: &[(u32, f32)]) -> Lanes {
        let given = self.given;
        let (mut degrees, mut clustering) = (Lanes::all(1.0), Lanes::default());
        for (lane, &(target, _)) in batch.iter().enumerate() {
            degrees.0[lane] = given.graphs[Target].degree(target).max(1) as f32;
            if self.crowding.is_some() {
                clustering.0[lane] = given.clustering[Target][target as usize];
            }
        }
        let (mut gains, per_edge) =
            (Gains::new(self.crowding.map(|crowding| crowding[Source] * clustering)), 1.0 / degrees);
        for (voter, support) in self.votes.voters.iter().zip(&mut self.support) {
            gains.add(voter.lift * per_edge, std::mem::take(support));
        }
        gains.ln()
    }
}

#[cfg(test)]
mod tests {
    use graphmate_graph::{Graph, Rows, generate};
    use graphmate_linalg::random::hash;
    use graphmate_problem::Problem;

    use super::*;
    use crate::edges::Pairs;
    use crate::support::table::{Table, sum, value};
    use crate::tuning::Tuning;

    /// Scores every target for each even source node. Those have no beliefs, so that there is no echo to cancel.
    fn assert_agrees_with_the_dense_formula(given: &Given<'_>, edges: &EdgeModel<'_>, by_side: &[Table; 2]) {
        let (graphs, mass) = (given.graphs, masses(by_side));
        let lifts = Lifts::new(
            graphs,
            edges,
            [&by_side[Source]; 2],
            mass.clone(),
            &given.sizes.map(|size| vec![1; size]),
        );
        let mut likelihood = Likelihood::new(given, edges, &lifts, 0.0);
        let edges_of = |side: Side, node: u32| {
            graphs[side].neighbor_rows().span(node as usize).zip(graphs[side].neighbors(node))
        };
        for source in (0..given.sizes[Source] as u32).step_by(2) {
            let mut scores: Vec<_> = (0..given.sizes[Target] as u32).map(|target| (target, 0.0)).collect();
            likelihood.add_log_ratios(source as usize, &mut scores, 1.0);
            for (target, score) in scores {
                let [a, b] = Side::BOTH.map(|side| {
                    let (own, other, share) = (graphs[side], graphs[side.other()], edges.conserved[side]);
                    let [node, partner] = side.pair(source, target);
                    let of_edge = |(entry, &next): (usize, &u32)| {
                        let support = edges_of(side.other(), partner).map(|(their_entry, &theirs)| {
                            value(by_side[side].row(next as usize), theirs)
                                * edges.ratios(side.pair(entry, their_entry))[side]
                        });
                        let lift =
                            2.0 * own.edge_count() as f32 / (own.degree(next) * other.degree(partner)) as f32;
                        (1.0 - share * mass[side][next as usize] + share * support.sum::<f32>() * lift).ln()
                    };
                    edges_of(side, node).map(of_edge).sum::<f32>()
                });
                let expected = a.min(b) + given.tuning.higher_share * (a - b).abs();
                assert!((score - expected).abs() < 1e-3, "{source} and {target}: {score}, not {expected}");
            }
        }
    }

    fn masses(by_side: &[Table; 2]) -> [Vec<f32>; 2] {
        by_side.each_ref().map(|beliefs| beliefs.iter().map(sum).collect())
    }

    #[test]
    fn it_agrees_with_the_dense_formula_before_and_after_learning_about_weights() {
        // A hub takes the other way of finding its backers.
        let graphs = [(1, 50), (2, 60)].map(|(seed, nodes)| {
            let rest = generate::erdos_renyi(nodes, 6.0, seed).unwrap();
            let ends = rest.edges().chain((1..nodes as u32).map(|node| (0, node)));
            Graph::from_weighted_edges(nodes, ends.map(|(a, b)| (a, b, 1.0 + ((a + b) % 3) as f32))).unwrap()
        });
        let (problem, tuning) = (Problem::new(&graphs[0], &graphs[1]), Tuning::default());
        let given = Given::new(&problem, &tuning);
        let beliefs = Rows::build(50, |source, row| {
            let drawn =
                (0..60).filter(|&target| source % 2 == 1 && hash(source as u64, target).is_multiple_of(15));
            row.extend(drawn.map(|target| (target as u32, 0.05 + 0.001 * target as f32)));
        });
        let by_side = [beliefs.clone(), beliefs.transposed(60)];
        let mut edges = EdgeModel::new(&given.levels, &tuning);
        edges.conserved = [0.8, 0.6];
        assert_agrees_with_the_dense_formula(&given, &edges, &by_side);

        let sure = Rows::build(50, |source, row| row.push((source as u32, 1.0)));
        let mass = masses(&[sure.clone(), sure.transposed(60)]);
        edges.learn(Pairs { graphs: given.graphs, beliefs: &sure, mass: &mass }, &Vec::from_iter(0..50));
        assert!(
            (0..100).any(|entry| (edges.ratios([entry, 0])[Source] - 1.0).abs() > 0.1),
            "nothing was learned"
        );
        assert_agrees_with_the_dense_formula(&given, &edges, &by_side);
    }
}
