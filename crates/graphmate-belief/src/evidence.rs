//! What a pair's neighbours say about it.
//!
//! If a source node is a target node, each of its neighbours is either the counterpart of one of the
//! target's neighbours or drawn at random in proportion to degree. That gives a likelihood ratio against
//! chance, and the target's neighbours give its mirror image.

use super::edge_classes::Class;
use super::gain::{Gain, Product};
use super::model::Model;
use super::node_map::NodeMap;
use super::voices::Voices;

/// The share of the higher of the two sides' ratios in the evidence. The lower one counts for the rest,
/// since many neighbours of one side can lean on a single neighbour of the other.
const HIGHER_SHARE: f32 = 0.2;
/// How much of a node's own support is taken out of its neighbours' beliefs before it hears them. All of
/// it would be too much: those beliefs hold only a damped part, and the node's hold their echo too.
const ECHO: f32 = 0.05;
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
    /// The class of its edge to the source node.
    class: Class,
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
pub(super) struct Listener<'a> {
    model: &'a Model<'a>,
    voices: &'a Voices<'a>,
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

impl<'a> Listener<'a> {
    pub(super) fn new(model: &'a Model<'a>, voices: &'a Voices<'a>, doubt: f32) -> Self {
        // Node 0 has the most neighbours. One place more lets a loop write before it knows whether to keep.
        let [most_voters, most_found] = model.graphs.map(|graph| graph.degree(0) + 1);
        Self {
            model,
            voices,
            crowding: model.edges.conserved.map(|conserved| doubt * (1.0 / conserved.min(0.9) - 1.0)),
            source: 0,
            against: 0.0,
            voters: Vec::new(),
            votes: vec![Vote::default()],
            first_vote: NodeMap::default(),
            found: vec![(0, 0); most_found],
            supporters: vec![0; most_voters],
        }
    }

    /// Gathers the beliefs of a source node's neighbours.
    #[inline(never)]
    pub(super) fn listen(&mut self, source: u32) {
        let (model, voices) = (self.model, self.voices);
        self.votes.truncate(1);
        self.voters.clear();
        (self.source, self.against) = (source, voices.against[0][source as usize]);
        let rows = model.graphs[0].neighbor_rows();
        let heard = rows.row(source as usize).iter().chain([&source]);
        self.first_vote
            .reset(heard.map(|&node| voices.beliefs.row(node as usize).len()).sum(), model.sizes[1]);
        let mut all_locked = true;
        for (edge, &neighbor) in rows.span(source as usize).zip(rows.row(source as usize)) {
            let beliefs = voices.beliefs.row(neighbor as usize);
            let Some(first) = beliefs.first() else { continue };
            all_locked &= first.1 == 1.0;
            self.add_votes(self.voters.len() as u32, beliefs);
            let class = model.edges.classes.as_ref().map_or(0, |classes| classes[0][edge]);
            let lift = voices.lift[0][neighbor as usize];
            self.voters.push(Voter { lift, support: 0.0, class, end: self.votes.len() as u32 });
        }
        if !all_locked && voices.mass[0][source as usize] > 0.0 {
            self.cancel_echo();
            self.add_votes(ITSELF, voices.beliefs.row(source as usize));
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
        let (model, voices) = (self.model, self.voices);
        for &(target, belief) in voices.beliefs.row(self.source as usize) {
            let found = self.find(target);
            self.found[..found].iter().for_each(|&(first, _)| self.votes[first as usize].echo += belief);
        }
        let (conserved, lift) = (model.edges.conserved[0], ECHO * voices.lift[0][self.source as usize]);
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
                        (1.0 + lift * echo / model.graphs[1].degree(target) as f32).sqrt();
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
        let around = self.model.graphs[1].neighbors(target);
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

    /// The log-likelihood ratio that the source node last listened to is `target`.
    #[inline(never)]
    pub(super) fn evidence(&mut self, target: u32) -> f32 {
        let mut ratios = [self.against, self.voices.against[1][target as usize]];
        let found = self.find(target);
        if found > 0 {
            let gains = self.gains(target, found);
            ratios = [ratios[0] + gains[0], ratios[1] + gains[1]];
        }
        ratios[0].min(ratios[1]) + HIGHER_SHARE * (ratios[0] - ratios[1]).abs()
    }

    #[inline(always)]
    fn gains(&mut self, target: u32, found: usize) -> [f32; 2] {
        let (model, pair) = (self.model, [self.source, target]);
        let per_edge = [0, 1].map(|side| 1.0 / model.graphs[side].degree(pair[side]) as f32);
        let mut gains = [0, 1].map(|side| {
            let crowding = self.crowding[side];
            let clustering =
                if crowding > 0.0 { model.clustering[1 - side][pair[1 - side] as usize] } else { 0.0 };
            Gain::new(crowding * clustering)
        });
        let edges = model.graphs[1].neighbor_rows().span(target as usize);
        let classes = model.edges.classes.as_ref().map(|classes| &classes[1][edges]);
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
            let class = classes.map(|classes| classes[place as usize]);
            let mut support = 0.0;
            for vote in chain(&self.votes, first) {
                if vote.voter == ITSELF {
                    (support, vacated) = (support + vote.belief * held, vacated + vote.belief);
                    continue;
                }
                let ratio = |class| model.edges.ratios.ratio(self.voters[vote.voter as usize].class, class);
                let belief = vote.belief * class.map_or(1.0, ratio);
                support_voter(&mut self.voters, vote.voter, belief);
                support += belief;
            }
            let neighbor = self.votes[first as usize].target;
            gains[1].add(self.voices.lift[1][neighbor as usize] * per_edge[0], support);
        }
        if vacated > 0.0 {
            holders.for_each(|vote| support_voter(&mut self.voters, vote.voter, vote.belief * vacated));
        }
        for &voter in &self.supporters[..supporters] {
            let voter = &mut self.voters[voter as usize];
            gains[0].add(voter.lift * per_edge[1], std::mem::take(&mut voter.support));
        }
        gains.map(Gain::ln)
    }
}

/// The votes for one target node, from the one at `first`.
#[inline(always)]
fn chain(votes: &[Vote], first: u32) -> impl Iterator<Item = &Vote> + Clone {
    let vote = |at: u32| (at != 0).then(|| &votes[at as usize]);
    std::iter::successors(vote(first), move |last| vote(last.next))
}
