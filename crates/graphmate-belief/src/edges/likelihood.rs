//! What a pair's neighbours say about it.
//!
//! If a source node is a target node, each of its neighbours is either the counterpart of one of the
//! target's neighbours or drawn at random in proportion to degree. That gives a likelihood ratio against
//! chance, and the target's neighbours give its mirror image.

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::prefetch;

use super::EdgeModel;
use super::gain::{Gain, Product};
use super::lifts::Lifts;
use crate::given::Given;
use crate::support::look_ahead;
use crate::support::node_map::NodeMap;

/// The voter of the source node's own beliefs.
const ITSELF: u32 = u32::MAX;
/// From this many neighbours a vote, it is quicker to look the votes up than to walk the neighbours.
const LOOKUP_FROM: usize = 12;

/// A neighbour of the source node that has beliefs.
#[derive(Clone, Copy)]
struct Voter {
    lift: f32,
    /// Its belief in the neighbours of the target being scored; 0 in between.
    support: f32,
    /// The entry of its edge in the source node's row.
    entry: usize,
    /// Where its votes end.
    end: u32,
}

/// One voter's belief in one target node.
#[derive(Clone, Copy, Default)]
struct Vote {
    voter: u32,
    target: u32,
    belief: f32,
    /// The next vote for the same target node, or 0.
    next: u32,
    /// In a first vote, the source node's belief in the neighbours of the target node.
    echo: f32,
}

/// Scores the candidates of one source node at a time.
pub(crate) struct Likelihood<'a> {
    given: &'a Given<'a>,
    edges: &'a EdgeModel<'a>,
    lifts: &'a Lifts<'a>,
    /// For each side, the crowding at a clustering of 1.
    crowding: [f32; 2],
    source: u32,
    against: f32,
    voters: Vec<Voter>,
    /// Vote 0 is unused, so that 0 can mean none.
    votes: Vec<Vote>,
    first_vote: NodeMap<u32>,
    /// The first vote for, and the place among its neighbours of, each neighbour of a target.
    found: Vec<(u32, u32)>,
    supporters: Vec<u32>,
}

impl<'a> Likelihood<'a> {
    pub(crate) fn new(
        given: &'a Given<'a>,
        edges: &'a EdgeModel<'a>,
        lifts: &'a Lifts<'a>,
        doubt: f32,
    ) -> Self {
        // Node 0 has the most neighbours. One place more lets a loop write before it knows whether to keep.
        let [most_voters, most_found] = given.graphs.map(|graph| graph.degree(0) + 1);
        Self {
            given,
            edges,
            lifts,
            crowding: edges.conserved.map(|conserved| doubt * (1.0 / conserved.min(0.9) - 1.0)),
            source: 0,
            against: 0.0,
            voters: Vec::new(),
            votes: vec![Vote::default()],
            first_vote: NodeMap::default(),
            found: vec![(0, 0); most_found],
            supporters: vec![0; most_voters],
        }
    }

    /// Asks for the memory that the source nodes after this one, and their `candidates`, will need.
    #[inline(always)]
    pub(crate) fn look_ahead<C: Iterator<Item = u32>>(
        &self,
        source: usize,
        locked: &[Vec<bool>; 2],
        candidates: impl Fn(usize) -> C,
    ) {
        let (graphs, lifts) = (self.given.graphs, self.lifts);
        let due = |later: usize| !locked[Source][later] && candidates(later).next().is_some();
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
            prefetch::item(&locked[Target], target as usize);
            self.edges.prefetch(graphs[Target], target);
        });
    }

    /// Gathers the beliefs of a source node's neighbours.
    #[inline(never)]
    pub(crate) fn set_source(&mut self, source: u32) {
        let (given, lifts) = (self.given, self.lifts);
        self.votes.truncate(1);
        self.voters.clear();
        (self.source, self.against) = (source, lifts.against[Source][source as usize]);
        let rows = given.graphs[Source].neighbor_rows();
        let heard = rows.row(source as usize).iter().chain([&source]);
        self.first_vote
            .reset(heard.map(|&node| lifts.beliefs.row(node as usize).len()).sum(), given.sizes[Target]);
        let mut all_locked = true;
        for (entry, &neighbor) in rows.span(source as usize).zip(rows.row(source as usize)) {
            let beliefs = lifts.beliefs.row(neighbor as usize);
            let Some(first) = beliefs.first() else { continue };
            all_locked &= first.1 == 1.0;
            self.add_votes(self.voters.len() as u32, beliefs);
            let lift = lifts.lift[Source][neighbor as usize];
            self.voters.push(Voter { lift, support: 0.0, entry, end: self.votes.len() as u32 });
        }
        if !all_locked && lifts.mass[Source][source as usize] > 0.0 {
            self.cancel_echo();
            self.add_votes(ITSELF, lifts.beliefs.row(source as usize));
        }
    }

    #[inline(always)]
    fn add_votes(&mut self, voter: u32, beliefs: &[(u32, f32)]) {
        self.first_vote.update(beliefs.iter().map(|&entry| (entry.0, entry)), |(target, belief), first| {
            let next = std::mem::replace(first, self.votes.len() as u32);
            self.votes.push(Vote { voter, target, belief, next, echo: 0.0 });
        });
    }

    /// Weakens the votes that the source node itself has raised. Otherwise two neighbours would talk
    /// each other into any two adjacent partners.
    #[inline(never)]
    fn cancel_echo(&mut self) {
        let (given, lifts) = (self.given, self.lifts);
        for &(target, belief) in lifts.beliefs.row(self.source as usize) {
            let found = self.find(target);
            self.found[..found].iter().for_each(|&(first, _)| self.votes[first as usize].echo += belief);
        }
        let (conserved, lift) =
            (self.edges.conserved[Source], given.tuning.echo * lifts.lift[Source][self.source as usize]);
        let (mut start, mut relief) = (1, Product::ONE);
        for voter in &mut self.voters {
            let span = std::mem::replace(&mut start, voter.end as usize)..voter.end as usize;
            if self.votes[span.start].belief == 1.0 {
                continue;
            }
            let (mut before, mut after) = (0.0, 0.0);
            for at in span.clone() {
                let Vote { target, belief, .. } = self.votes[at];
                let echo = self.votes[self.first_vote.get(target) as usize].echo;
                if echo > 0.0 {
                    self.votes[at].belief /=
                        (1.0 + lift * echo / given.graphs[Target].degree(target) as f32).sqrt();
                }
                (before, after) = (before + belief, after + self.votes[at].belief);
            }
            if after < before {
                let scale = 1.0 / (after + (1.0 - before).max(1e-6));
                self.votes[span].iter_mut().for_each(|vote| vote.belief *= scale);
                // A voter that is less sure of having a counterpart objects less when it is missed.
                let milder = (1.0 - conserved * after * scale) / (1.0 - conserved * before.min(1.0));
                relief.times(milder);
                voter.lift /= milder;
            }
        }
        self.against += relief.ln();
    }

    /// Fills `found` with the neighbours of `target` that have votes, and returns how many there are.
    #[inline(always)]
    fn find(&mut self, target: u32) -> usize {
        let around = self.given.graphs[Target].neighbors(target);
        let mut found = 0;
        if around.len() >= LOOKUP_FROM * (self.votes.len() - 1) {
            for (at, vote) in (1..).zip(&self.votes[1..]) {
                if self.first_vote.get(vote.target) == at
                    && let Ok(place) = around.binary_search(&vote.target)
                {
                    self.found[found] = (at, place as u32);
                    found += 1;
                }
            }
        } else {
            for (place, &neighbor) in (0..).zip(around) {
                let first = self.first_vote.get(neighbor);
                self.found[found] = (first, place);
                found += usize::from(first != 0);
            }
        }
        found
    }

    /// The log-likelihood ratio that the source node is `target`.
    #[inline(never)]
    pub(crate) fn log_ratio(&mut self, target: u32) -> f32 {
        let mut ratios = [self.against, self.lifts.against[Target][target as usize]];
        let found = self.find(target);
        if found > 0 {
            let gains = self.gains(target, found);
            ratios = [ratios[Source] + gains[Source], ratios[Target] + gains[Target]];
        }
        ratios[Source].min(ratios[Target])
            + self.given.tuning.higher_share * (ratios[Source] - ratios[Target]).abs()
    }

    #[inline(always)]
    fn gains(&mut self, target: u32, found: usize) -> [f32; 2] {
        let (given, pair) = (self.given, [self.source, target]);
        // An array's `map` is not inlined here.
        let per_edge = [
            1.0 / given.graphs[Source].degree(self.source) as f32,
            1.0 / given.graphs[Target].degree(target) as f32,
        ];
        let gain = |side: Side| match self.crowding[side] {
            0.0 => Gain::new(0.0),
            crowding => Gain::new(crowding * given.clustering[side.other()][pair[side.other()] as usize]),
        };
        let mut gains = [gain(Source), gain(Target)];
        let first_entry = given.graphs[Target].neighbor_rows().span(target as usize).start;
        let mut supporters = 0;
        let mut support_voter = |voters: &mut [Voter], voter: u32, belief: f32| {
            let support = &mut voters[voter as usize].support;
            self.supporters[supporters] = voter;
            supporters += usize::from(*support == 0.0);
            *support += belief;
        };
        // A neighbour that holds the target would trade places with the source node, and keep its edge to
        // it. Without that, adjacent look-alikes would stay wherever they landed first.
        let holders = chain(&self.votes, self.first_vote.get(target)).filter(|vote| vote.voter != ITSELF);
        let (held, mut vacated) = (holders.clone().map(|vote| vote.belief).sum::<f32>(), 0.0);
        for &(first, place) in &self.found[..found] {
            let mut support = 0.0;
            for vote in chain(&self.votes, first) {
                if vote.voter == ITSELF {
                    (support, vacated) = (support + vote.belief * held, vacated + vote.belief);
                    continue;
                }
                let entries = [self.voters[vote.voter as usize].entry, first_entry + place as usize];
                let ratios = self.edges.ratios(entries);
                support_voter(&mut self.voters, vote.voter, vote.belief * ratios[Source]);
                support += vote.belief * ratios[Target];
            }
            let neighbor = self.votes[first as usize].target;
            gains[Target].add(self.lifts.lift[Target][neighbor as usize] * per_edge[Source], support);
        }
        if vacated > 0.0 {
            holders.for_each(|vote| support_voter(&mut self.voters, vote.voter, vote.belief * vacated));
        }
        for &voter in &self.supporters[..supporters] {
            let voter = &mut self.voters[voter as usize];
            gains[Source].add(voter.lift * per_edge[Target], std::mem::take(&mut voter.support));
        }
        let [source, target] = gains;
        [source.ln(), target.ln()]
    }
}

/// The votes for one target node, from the one at `first`.
#[inline(always)]
fn chain(votes: &[Vote], first: u32) -> impl Iterator<Item = &Vote> + Clone {
    let vote = |at: u32| (at != 0).then(|| &votes[at as usize]);
    std::iter::successors(vote(first), move |last| vote(last.next))
}

#[cfg(test)]
mod tests {
    use graphmate_graph::{Rows, generate};
    use graphmate_linalg::random::hash;
    use graphmate_problem::Problem;

    use super::*;
    use crate::support::table::{sum, value};
    use crate::tuning::Tuning;

    #[test]
    fn it_agrees_with_the_dense_formula() {
        // Node 0 must have the most neighbours, and a hub takes the other way of finding votes.
        let graphs = [(1, 50), (2, 60)].map(|(seed, nodes)| {
            let rest = generate::erdos_renyi(nodes, 3.0, seed).unwrap();
            graphmate_graph::Graph::from_edges(
                nodes,
                rest.edges().chain((1..nodes as u32).map(|node| (0, node))),
            )
            .unwrap()
        });
        let (problem, tuning) = (Problem::new(&graphs[0], &graphs[1]), Tuning::default());
        let given = Given::new(&problem, &tuning);
        let mut edges = EdgeModel::new(&given.levels, &tuning);
        edges.conserved = [0.8, 0.6];
        // The nodes that are scored have no beliefs, so that there is no echo to cancel.
        let beliefs = Rows::build(50, |source, row| {
            let drawn =
                (0..60).filter(|&target| source % 2 == 1 && hash(source as u64, target).is_multiple_of(25));
            row.extend(drawn.map(|target| (target as u32, 0.1 + 0.001 * target as f32)));
        });
        let by_side = [beliefs.clone(), beliefs.transposed(60)];
        let mass = by_side.each_ref().map(|beliefs| beliefs.iter().map(sum).collect::<Vec<_>>());
        let lifts =
            Lifts::new(given.graphs, &edges, &beliefs, mass.clone(), &[vec![false; 50], vec![false; 60]]);
        let mut likelihood = Likelihood::new(&given, &edges, &lifts, 0.0);
        for source in (0..50).step_by(2) {
            likelihood.set_source(source);
            for target in 0..60 {
                let [a, b] = Side::BOTH.map(|side| {
                    let (own, other, share) = (&graphs[side], &graphs[side.other()], edges.conserved[side]);
                    let [node, partner] = side.pair(source, target);
                    let of_neighbor = |&next: &u32| {
                        let support: f32 = other
                            .neighbors(partner)
                            .iter()
                            .map(|&theirs| value(by_side[side].row(next as usize), theirs))
                            .sum();
                        let lift =
                            2.0 * own.edge_count() as f32 / (own.degree(next) * other.degree(partner)) as f32;
                        (1.0 - share * mass[side][next as usize] + share * support * lift).ln()
                    };
                    own.neighbors(node).iter().map(of_neighbor).sum::<f32>()
                });
                let expected = a.min(b) + tuning.higher_share * (a - b).abs();
                assert!((likelihood.log_ratio(target) - expected).abs() < 1e-3, "{source} and {target}");
            }
        }
    }
}
