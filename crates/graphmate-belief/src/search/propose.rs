//! Finding pairs that are worth scoring: the neighbours of a neighbour's likely partners.

use graphmate_graph::{Rows, Side};
use graphmate_linalg::{Best, NodeMap, elementwise, prefetch};

use super::model::Model;
use super::state::State;
use super::weighing::Weighing;
use crate::edges::lifts::Lifts;
use crate::support::look_ahead;
use crate::support::table::{Table, best, per_node};

/// A step of the search for a window cuts a list into this many parts.
const PROBES: usize = 4;

/// How far nodes look for partners.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Breadth {
    /// While clear pairs are plenty, the others can wait until more of their neighbours are matched.
    Lean,
    /// For all pairs that would not be forgotten at once.
    Thorough,
    /// Every node, even a settled one, looks for this many partners, however unlikely.
    Lists(usize),
}

/// A search for the best partners of one side's nodes.
pub(super) struct Search<'a, 'g> {
    pub(super) model: &'a Model<'g>,
    pub(super) lifts: &'a Lifts<'a>,
    pub(super) weighing: Weighing,
    pub(super) side: Side,
    pub(super) breadth: Breadth,
    pub(super) state: &'a State,
    /// The beliefs, by that side's nodes.
    pub(super) beliefs: &'a Table,
}

/// What all nodes' searches share about the other graph.
struct Candidates<'a> {
    /// The unlocked neighbours of each node that someone believes in.
    open: &'a Rows<u32>,
    costs: Vec<Cost>,
}

/// What a candidate takes from the score of any pair, in one place in memory.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// Its weighted evidence if none of its edges is conserved.
    against: f32,
    price: f32,
}

struct Scratch<'a> {
    /// A sum for each lead, and then for each candidate.
    sums: NodeMap<f32>,
    /// The candidates of each lead. A lead is a node of the other graph that a neighbour believes in, and
    /// its unlocked neighbours are candidates.
    leads: Vec<&'a [u32]>,
    gains: Vec<f32>,
    /// The most that the terms can add to a pair with the searching node.
    bounds: Vec<f32>,
    best: Best,
}

impl Search<'_, '_> {
    /// Each node's most promising partners, best first, with how many nats each lags behind the best.
    pub(super) fn run(&self) -> Table {
        let (given, tuning, side) = (self.model.given, self.model.given.tuning, self.side);
        let own = given.graphs[side];
        let unlocked = self.unlocked_neighbors();
        let room = &self.state.room;
        let cost = |node| Cost {
            against: self.weighing.weight * self.lifts.against[side.other()][node],
            price: self.state.prices[side.other()][node],
        };
        let candidates = Candidates {
            open: unlocked.as_ref().unwrap_or(given.graphs[side.other()].neighbor_rows()),
            costs: per_node(given.sizes[side.other()], cost),
        };
        let settled = per_node(own.node_count(), |node| {
            room[side][node] == 0 || best(self.beliefs.row(node)).1 > tuning.settled_belief
        });
        let (per_edge, least_score, length) = match self.breadth {
            Breadth::Lean => (tuning.lean_visits, tuning.lean_score, None),
            Breadth::Thorough => (tuning.thorough_visits, tuning.thorough_score, None),
            Breadth::Lists(length) => (tuning.lean_visits, f32::MIN, Some(length)),
        };
        let looking = settled.iter().filter(|&&settled| !settled).count().max(1);
        let (against, most_against) =
            (&self.lifts.against[side], if length.is_some() { 0.0 } else { self.frontier(&settled) });
        let is_due = |node: usize| against[node] < most_against && (length.is_some() || !settled[node]);
        let edges: usize = given.graphs.iter().map(|graph| graph.edge_count()).sum();
        let equal_share = (per_edge * edges / looking).max(tuning.least_visits);

        let scratch = || Scratch {
            sums: NodeMap::default(),
            leads: Vec::new(),
            gains: Vec::new(),
            bounds: Vec::new(),
            best: Best::new(length.unwrap_or(tuning.proposals)),
        };
        Rows::build_with(own.node_count(), scratch, |scratch, node, row| {
            self.look_ahead(node, &candidates, is_due);
            if !is_due(node) {
                return;
            }
            let visits = match settled[node] {
                false => equal_share.max(per_edge * own.degree(node as u32)).min(tuning.most_visits),
                true => tuning.least_visits,
            };
            let visits = visits.max(length.unwrap_or(0).saturating_mul(2));
            let least = least_score - self.weighing.prior_odds(given, node);
            self.find_leads(scratch, node as u32, &candidates, visits);
            self.model.terms.bounds(side, node as u32, &mut scratch.bounds);
            if self.weighing.weight * scratch.gains.iter().sum::<f32>() + scratch.bounds[0] >= least {
                let reached = self.follow_leads(scratch, node as u32, visits);
                self.rank(scratch, node as u32, &candidates, reached, least, row);
            }
        })
    }

    /// A bar that lets the nodes with the most matched neighbours look: their pairs have more `against` them
    /// if no edge is conserved. The matching grows only so fast, and the other nodes would look in vain.
    fn frontier(&self, settled: &[bool]) -> f32 {
        let tuning = self.model.given.tuning;
        let places = tuning.least_frontier.max((tuning.frontier * self.state.mass()) as usize);
        if places >= settled.len() {
            return 0.0;
        }
        let open = self.lifts.against[self.side].iter().zip(settled).filter(|node| *node.0 < 0.0 && !node.1);
        let mut open: Vec<f32> = open.map(|node| *node.0).collect();
        if open.len() > places {
            open.select_nth_unstable_by(places, f32::total_cmp).1.next_up()
        } else {
            0.0
        }
    }

    /// For each node of the other graph that someone believes in, its neighbours that have room, unless all have.
    fn unlocked_neighbors(&self) -> Option<Rows<u32>> {
        let other = self.side.other();
        let (graph, room) = (self.model.given.graphs[other], &self.state.room[other]);
        let fill = |node: usize, row: &mut Vec<u32>| {
            if self.lifts.mass[other][node] > 0.0 {
                row.extend(graph.neighbors(node as u32).iter().filter(|&&next| room[next as usize] > 0));
            }
        };
        room.contains(&0).then(|| Rows::build(graph.node_count(), fill))
    }

    /// Asks for the memory that the nodes after this one will need, if they are `due`.
    #[inline(always)]
    fn look_ahead(&self, node: usize, candidates: &Candidates<'_>, due: impl Fn(usize) -> bool) {
        let about_lead = |lead: u32| {
            prefetch::start(candidates.open, lead);
            prefetch::item(&self.lifts.lift[self.side.other()], lead as usize);
        };
        look_ahead::neighbors_beliefs(
            (self.model.given.graphs[self.side], self.beliefs),
            node,
            due,
            |_| (),
            about_lead,
        );
    }

    /// Lists at most `most` leads with what each adds to the score of its neighbours.
    #[inline(never)]
    fn find_leads<'m>(&self, scratch: &mut Scratch<'m>, node: u32, candidates: &Candidates<'m>, most: usize) {
        let Scratch { sums, leads, gains, .. } = scratch;
        let side = self.side;
        let around = self.model.given.graphs[side].neighbors(node);
        // Rare neighbours come first: they say the most, at the least cost.
        let rows = around.iter().rev().map(|&voter| self.beliefs.row(voter as usize));
        sums.reset(rows.clone().map(<[_]>::len).sum(), candidates.costs.len());
        leads.clear();
        for row in rows {
            sums.update(row.iter().map(|&entry| (entry.0, entry)), |(partner, belief), sum| {
                if *sum == 0.0 {
                    leads.push(candidates.open.row(partner as usize));
                }
                *sum += belief;
            });
            if leads.len() >= most {
                break;
            }
        }
        gains.clear();
        let (per_edge, mut sums) = (1.0 / around.len() as f32, sums.iter());
        leads.retain(|lead| {
            let lift =
                sums.next().map_or(0.0, |(lead, sum)| sum * self.lifts.lift[side.other()][lead as usize])
                    * per_edge;
            let useful = lift > self.model.given.tuning.least_lift && !lead.is_empty();
            if useful {
                gains.push(1.0 + lift);
                (0..PROBES).for_each(|probe| prefetch::item(lead, probe * (lead.len() / PROBES)));
            }
            useful
        });
        elementwise::ln(gains);
    }

    /// Adds each lead's gain to its neighbours, as far as the visits last. Gives the share of them reached.
    #[inline(never)]
    fn follow_leads(&self, scratch: &mut Scratch<'_>, node: u32, mut visits: usize) -> f32 {
        let Scratch { sums, leads, gains, .. } = scratch;
        let offered: usize = leads.iter().map(|lead| lead.len()).sum();
        sums.reset(visits.min(offered), self.model.given.sizes[self.side.other()]);
        let mut covered = 0.0;
        for (done, (&all, gain)) in leads.iter().zip(&*gains).enumerate() {
            let window = (visits / (leads.len() - done))
                .saturating_mul(2)
                .max(self.model.given.tuning.least_visits)
                .min(visits);
            let list = if all.len() > window { self.most_alike(node, all, window) } else { all };
            sums.update(list.iter().map(|&candidate| (candidate, *gain)), |gain, sum| *sum += gain);
            covered += list.len() as f32 / all.len() as f32;
            visits -= list.len();
            if visits == 0 {
                break;
            }
        }
        covered / leads.len().max(1) as f32
    }

    /// The part of a hub's `open` neighbours whose rank in degree is most like the node's.
    #[inline(always)]
    fn most_alike<'a>(&self, node: u32, open: &'a [u32], window: usize) -> &'a [u32] {
        let [own, other] = [self.side, self.side.other()].map(|side| self.model.given.joined[side] as u64);
        let alike = (u64::from(node) * other / own) as u32;
        // Probes that do not wait for each other find the place sooner than a binary search.
        let (mut first, mut step) = (0, open.len());
        while 2 * step > window.max(2 * PROBES) {
            step /= PROBES;
            let is_earlier = |probe: usize| usize::from(open[first + probe * step] < alike);
            first += step * (1..PROBES).map(is_earlier).sum::<usize>();
        }
        let center = first + step / 2;
        &open[center.saturating_sub(window / 2).min(open.len() - window)..][..window]
    }

    /// Appends the candidates with the best rough scores above `bar`.
    #[inline(never)]
    fn rank(
        &self,
        scratch: &mut Scratch<'_>,
        node: u32,
        candidates: &Candidates<'_>,
        reached: f32,
        mut bar: f32,
        row: &mut Vec<(u32, f32)>,
    ) {
        let Scratch { sums, best, bounds, .. } = scratch;
        let (tuning, weight) = (self.model.given.tuning, self.weighing.weight);
        let margin =
            if matches!(self.breadth, Breadth::Lists(_)) { f32::INFINITY } else { tuning.proposal_margin };
        // An edge that the search did not reach must not count in full as one that is missing.
        let strictness = tuning.least_strictness + (1.0 - tuning.least_strictness) * reached * reached;
        // Most candidates fail on their gain alone, unseen.
        let hope = bounds[0];
        if candidates.costs.len() >= look_ahead::LEAST_NODES {
            for (candidate, sum) in sums.iter() {
                prefetch::item(
                    &candidates.costs,
                    candidate as usize * usize::from(weight * sum + hope > bar),
                );
            }
        }
        best.clear();
        for (candidate, sum) in sums.iter() {
            if weight * sum + hope <= bar {
                continue;
            }
            let Cost { against, price } = candidates.costs[candidate as usize];
            let rough = weight * sum + strictness * against - price;
            if rough + hope > bar
                && let Some(own) =
                    self.model.terms.score_above(self.side.pair(node, candidate), bar - rough, bounds)
            {
                best.offer(candidate, rough + own);
                bar = bar.max(best.bar()).max(rough + own - margin);
            }
        }
        let kept = best.items().iter().filter(|&&(_, score)| score >= bar);
        row.extend(kept.map(|&(candidate, score)| (candidate, best.items()[0].1 - score)));
    }
}
