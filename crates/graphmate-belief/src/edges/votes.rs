//! What a source node's neighbours believe, and which of that bears on each of its candidates.

use std::hint::select_unpredictable;

use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::NodeMap;

use super::EdgeModel;
use super::gain::Products;
use super::lifts::Lifts;
use crate::given::Given;
use crate::support::table::Table;

/// The voter of the source node's own beliefs.
pub(super) const ITSELF: u32 = u32::MAX;
/// From this many neighbours a nominee, it is quicker to look the nominees up than to walk the neighbours.
const LOOKUP_FROM: usize = 12;

/// A neighbour of the source node that has beliefs.
#[derive(Clone, Copy)]
pub(super) struct Voter {
    pub(super) lift: f32,
    /// The entry of its edge in the source node's row.
    pub(super) entry: usize,
    /// That edge's [`look`](EdgeModel::look).
    pub(super) look: u64,
    node: u32,
    /// How many votes it has.
    count: u32,
}

/// One voter's belief in one nominee.
#[derive(Clone, Copy, Default)]
pub(super) struct Vote {
    pub(super) voter: u32,
    nominee: u32,
    pub(super) belief: f32,
    /// The next vote for the same nominee, or 0.
    next: u32,
}

/// A target node that has votes.
#[derive(Clone, Copy, Default)]
pub(super) struct Nominee {
    pub(super) target: u32,
    first_vote: u32,
    /// The source node's belief in its neighbours.
    echo: f32,
}

/// A nominee that is a neighbour of a candidate.
#[derive(Clone, Copy, Default)]
pub(super) struct Backer {
    pub(super) nominee: u32,
    /// Its place among the candidate's neighbours.
    pub(super) place: u32,
}

/// The votes on one source node at a time. Vote 0 and nominee 0 are unused, so that 0 can mean none.
#[derive(Default)]
pub(super) struct Votes {
    /// The source node's log-likelihood ratio if none of its edges is conserved.
    pub(super) against: f32,
    pub(super) voters: Vec<Voter>,
    votes: Vec<Vote>,
    pub(super) nominees: Vec<Nominee>,
    nominee_of: NodeMap<u32>,
    backers: Vec<Backer>,
    /// Where each candidate's backers start, and where the last one's end.
    starts: Vec<usize>,
    /// What the echo multiplies each nominee's votes by.
    dampings: Vec<f32>,
}

impl Votes {
    /// Gathers the beliefs of a source node's neighbours, and the backers of its candidates.
    #[inline(never)]
    pub(super) fn gather(
        &mut self,
        given: &Given<'_>,
        edges: &EdgeModel<'_>,
        lifts: &Lifts<'_>,
        source: usize,
        candidates: &[(u32, f32)],
    ) {
        self.against = lifts.against[Source][source];
        self.voters.clear();
        let (rows, mut count, mut all_locked) = (given.graphs[Source].neighbor_rows(), 0, true);
        for (entry, &node) in rows.span(source).zip(rows.row(source)) {
            let beliefs = lifts.beliefs.row(node as usize);
            let Some(first) = beliefs.first() else { continue };
            (count, all_locked) = (count + beliefs.len(), all_locked & (first.1 == 1.0));
            let (lift, look) = (lifts.lift[Source][node as usize], edges.look(entry));
            self.voters.push(Voter { lift, entry, look, node, count: beliefs.len() as u32 });
        }
        // Votes in a row with one look share their ratios. Voters that are sure seldom vote for the same node.
        if count > 2 * self.voters.len() {
            self.voters.sort_unstable_by_key(|voter| voter.look);
        }
        let own = if all_locked { &[] } else { lifts.beliefs.row(source) };
        self.list(lifts.beliefs, own, count + own.len(), given.sizes[Target]);
        self.find_backers(given, candidates);
        if !all_locked && !lifts.open.row(source).is_empty() {
            self.cancel_echo(given, edges.conserved[Source], lifts, source, candidates);
        }
    }

    /// The backers of the candidate with this place in the list.
    #[inline(always)]
    pub(super) fn backers(&self, candidate: usize) -> &[Backer] {
        &self.backers[self.starts[candidate]..self.starts[candidate + 1]]
    }

    /// The votes for a target node. The source node's own comes first.
    #[inline(always)]
    pub(super) fn for_target(&self, target: u32) -> impl Iterator<Item = &Vote> {
        self.for_nominee(self.nominee_of.get(target))
    }

    /// The same, by the node's place among the nominees.
    #[inline(always)]
    pub(super) fn for_nominee(&self, nominee: u32) -> impl Iterator<Item = &Vote> {
        let vote = |at: u32| (at != 0).then(|| &self.votes[at as usize]);
        std::iter::successors(vote(self.nominees[nominee as usize].first_vote), move |last| vote(last.next))
    }

    /// Lists the voters' votes and then the source node's `own`, which are `count` in all.
    #[inline(always)]
    fn list(&mut self, beliefs: &Table, own: &[(u32, f32)], count: usize, targets: usize) {
        self.nominee_of.reset(count, targets);
        self.votes.clear();
        self.votes.push(Vote::default());
        self.nominees.clear();
        self.nominees.resize(count + 1, Nominee::default());
        let mut nominees = 0;
        let rows = (0..).zip(&self.voters).map(|(number, voter)| (number, beliefs.row(voter.node as usize)));
        for (voter, row) in rows.chain([(ITSELF, own)]) {
            self.nominee_of.update(row.iter().map(|&entry| (entry.0, entry)), |(target, belief), nominee| {
                nominees += u32::from(*nominee == 0);
                *nominee = select_unpredictable(*nominee == 0, nominees, *nominee);
                let listed = &mut self.nominees[*nominee as usize];
                let next = std::mem::replace(&mut listed.first_vote, self.votes.len() as u32);
                listed.target = target;
                self.votes.push(Vote { voter, nominee: *nominee, belief, next });
            });
        }
        self.nominees.truncate(nominees as usize + 1);
    }

    #[inline(never)]
    fn find_backers(&mut self, given: &Given<'_>, candidates: &[(u32, f32)]) {
        let (nominees, mut found) = (&self.nominees[1..], 0);
        self.starts.clear();
        self.starts.push(0);
        for &(target, _) in candidates {
            let around = given.graphs[Target].neighbors(target);
            // One place more lets a loop write before it knows whether to keep.
            grow(&mut self.backers, found + around.len().min(nominees.len()) + 1);
            let backers = &mut self.backers[..];
            if around.len() >= LOOKUP_FROM * nominees.len() {
                for (nominee, listed) in (1..).zip(nominees) {
                    if let Ok(place) = around.binary_search(&listed.target) {
                        backers[found] = Backer { nominee, place: place as u32 };
                        found += 1;
                    }
                }
            } else {
                for (place, nominee) in (0..).zip(self.nominee_of.get_all(around)) {
                    backers[found] = Backer { nominee, place };
                    found += usize::from(nominee != 0);
                }
            }
            self.starts.push(found);
        }
    }

    /// Weakens the votes that the source node itself has raised. Otherwise two neighbours would talk
    /// each other into any two adjacent partners.
    #[inline(never)]
    fn cancel_echo(
        &mut self,
        given: &Given<'_>,
        conserved: f32,
        lifts: &Lifts<'_>,
        source: usize,
        candidates: &[(u32, f32)],
    ) {
        let mut own = lifts.open.row(source).iter().peekable();
        for (&(target, _), span) in candidates.iter().zip(self.starts.windows(2)) {
            while own.next_if(|entry| entry.0 < target).is_some() {}
            let Some(&(_, belief)) = own.next_if(|entry| entry.0 == target) else { continue };
            for backer in &self.backers[span[0]..span[1]] {
                self.nominees[backer.nominee as usize].echo += belief;
            }
        }
        let lift = given.tuning.echo * lifts.lift[Source][source];
        self.dampings.clear();
        self.dampings.extend(self.nominees.iter().map(|nominee| {
            // Without an echo any degree will do, and node 0's is in the cache.
            let degree =
                given.graphs[Target].degree(select_unpredictable(nominee.echo > 0.0, nominee.target, 0));
            lift * nominee.echo / degree as f32
        }));
        self.dampings.iter_mut().for_each(|damping| *damping = (1.0 + *damping).sqrt().recip());

        let (mut rest, mut relief) = (&mut self.votes[1..], Products::ONE);
        for voter in &mut self.voters {
            let votes;
            (votes, rest) = rest.split_at_mut(voter.count as usize);
            if votes[0].belief == 1.0 {
                continue;
            }
            let (mut before, mut after) = (0.0, 0.0);
            for vote in votes.iter_mut() {
                before += vote.belief;
                vote.belief *= self.dampings[vote.nominee as usize];
                after += vote.belief;
            }
            if after < before {
                let scale = 1.0 / (after + (1.0 - before).max(1e-6));
                votes.iter_mut().for_each(|vote| vote.belief *= scale);
                // A voter that is less sure of having a counterpart objects less when it is missed.
                let milder = (1.0 - conserved * after * scale) / (1.0 - conserved * before.min(1.0));
                relief.times([milder]);
                voter.lift /= milder;
            }
        }
        self.against += relief.ln(0);
    }
}

/// Makes a scratch list at least this long.
#[inline(always)]
pub(super) fn grow<T: Clone + Default>(items: &mut Vec<T>, least: usize) {
    if items.len() < least {
        items.resize(least, T::default());
    }
}
