//! Finding pairs that are worth scoring: the neighbours of a neighbour's likely partners.

use graphmate_graph::Rows;
use graphmate_linalg::{Best, elementwise, prefetch};

use super::look_ahead;
use super::model::Model;
use super::node_map::NodeMap;
use super::round::Round;
use super::state::State;
use super::table::{Table, best, per_node};
use super::voices::Voices;

/// A node with a stronger belief stops looking.
const SETTLED: f32 = 0.7;
/// A node proposes this many partners, if they are within this many nats of its best.
const PROPOSALS: (usize, f32) = (8, 8.0);
/// A lead that lifts its neighbours by less is not followed.
const LEAST_LIFT: f32 = 0.3;
/// The most that one node visits, and what a settled node visits to fill its list.
const MOST_VISITS: usize = 2_000;
const SETTLED_VISITS: usize = 24;
/// Each lead that is followed may offer this many candidates, whatever its share.
const LEAST_WINDOW: usize = 24;

/// A step of the search for a window cuts a list into this many parts.
const PROBES: usize = 4;

struct Effort {
    /// A round visits this many candidates for each edge, shared among the nodes that are still looking.
    visits_per_edge: usize,
    /// A pair with a lower rough score is not proposed.
    least_score: f32,
}

/// Finds all pairs that would not be forgotten at once.
const THOROUGH: Effort = Effort { visits_per_edge: 24, least_score: -6.0 };
/// While clear pairs are plenty, the others can wait until more of their neighbours are matched.
const LEAN: Effort = Effort { visits_per_edge: 8, least_score: -2.0 };

/// A search for the best partners of the searching side's nodes.
pub(super) struct Search<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) voices: &'a Voices<'a>,
    pub(super) round: &'a Round,
    pub(super) state: &'a State,
    /// The beliefs, by the searching side's nodes.
    pub(super) beliefs: &'a Table,
}

/// What all nodes' searches share about the other graph.
struct Market<'a> {
    /// The unlocked neighbours of each node that someone believes in.
    open: &'a Rows<u32>,
    terms: Vec<Terms>,
}

/// What a candidate adds to the score of any pair, in one place in memory.
#[derive(Clone, Copy)]
struct Terms {
    /// Its weighted evidence if none of its edges is conserved.
    against: f32,
    price: f32,
    degree_bin: u8,
}

struct Scratch<'a> {
    /// A sum for each lead, and then for each candidate.
    sums: NodeMap<f32>,
    /// The candidates of each lead. A lead is a node of the other graph that a neighbour believes in, and
    /// its unlocked neighbours are candidates.
    leads: Vec<&'a [u32]>,
    gains: Vec<f32>,
    best: Best,
}

impl Search<'_> {
    /// Each node's most promising partners.
    pub(super) fn run(&self) -> Rows<u32> {
        let (side, round, locked) = (self.round.searching, self.round, &self.state.locked);
        let (own, other) = (self.model.graphs[side], self.model.graphs[1 - side]);
        let unlocked = locked[1 - side].contains(&true).then(|| {
            Rows::build(other.node_count(), |node, row: &mut Vec<u32>| {
                if self.voices.mass[1 - side][node] > 0.0 {
                    row.extend(
                        other.neighbors(node as u32).iter().filter(|&&next| !locked[1 - side][next as usize]),
                    );
                }
            })
        });
        let terms = |node| Terms {
            against: round.weight * self.voices.against[1 - side][node],
            price: self.state.prices[1 - side][node],
            degree_bin: self.model.degrees.bin(1 - side, node as u32),
        };
        let market = Market {
            open: unlocked.as_ref().unwrap_or(other.neighbor_rows()),
            terms: per_node(other.node_count(), terms),
        };
        let settled = per_node(own.node_count(), |node| best(self.beliefs.row(node)).1 > SETTLED);
        let looking = settled.iter().filter(|&&settled| !settled).count().max(1);
        let effort = if round.is_easy { LEAN } else { THOROUGH };
        let visits = (effort.visits_per_edge * (own.edge_count() + other.edge_count()) / looking)
            .clamp(LEAST_WINDOW, MOST_VISITS);

        let scratch = || Scratch {
            sums: NodeMap::default(),
            leads: Vec::new(),
            gains: Vec::new(),
            best: Best::new(round.list_length.unwrap_or(PROPOSALS.0)),
        };
        Rows::build_with(own.node_count(), scratch, |scratch, node, row| {
            look_ahead::neighbors_beliefs(
                (own, self.beliefs),
                node,
                |later| round.list_length.is_some() || !settled[later],
                |_| (),
                |lead| {
                    prefetch::start(market.open, lead);
                    prefetch::item(&self.voices.lift[1 - side], lead as usize);
                },
            );
            let visits = match (settled[node], round.list_length) {
                (false, length) => {
                    let own_share = (effort.visits_per_edge * own.degree(node as u32)).min(MOST_VISITS);
                    visits.max(own_share).max(length.unwrap_or(0))
                }
                (true, Some(length)) if !locked[side][node] => SETTLED_VISITS.max(length.saturating_mul(2)),
                (true, _) => return,
            };
            let least = if round.list_length.is_some() {
                f32::MIN
            } else {
                effort.least_score - round.prior_odds(self.model, node)
            };
            self.find_leads(scratch, node as u32, &market, visits);
            // Without features, the leads are nearly all that can speak for a pair.
            if self.model.features.is_some() || round.weight * scratch.gains.iter().sum::<f32>() >= least {
                let reached = self.follow_leads(scratch, node as u32, visits);
                self.rank(scratch, node as u32, &market, reached, least, row);
            }
        })
    }

    /// Lists at most `most` leads with what each adds to the score of its neighbours.
    #[inline(never)]
    fn find_leads<'m>(&self, scratch: &mut Scratch<'m>, node: u32, market: &Market<'m>, most: usize) {
        let Scratch { sums, leads, gains, .. } = scratch;
        let side = self.round.searching;
        let around = self.model.graphs[side].neighbors(node);
        // Rare neighbours come first: they say the most, at the least cost.
        let rows = around.iter().rev().map(|&voter| self.beliefs.row(voter as usize));
        sums.reset(rows.clone().map(<[_]>::len).sum(), market.terms.len());
        leads.clear();
        for row in rows {
            sums.update(row.iter().map(|&entry| (entry.0, entry)), |(partner, belief), sum| {
                if *sum == 0.0 {
                    leads.push(market.open.row(partner as usize));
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
            let lift = sums.next().map_or(0.0, |(lead, sum)| sum * self.voices.lift[1 - side][lead as usize])
                * per_edge;
            let useful = lift > LEAST_LIFT && !lead.is_empty();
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
        sums.reset(visits.min(offered), self.model.sizes[1 - self.round.searching]);
        let mut covered = 0.0;
        for (done, (&all, gain)) in leads.iter().zip(&*gains).enumerate() {
            let window = (visits / (leads.len() - done)).saturating_mul(2).max(LEAST_WINDOW).min(visits);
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
        let [own, other] = [0, 1].map(|side| self.model.joined[side ^ self.round.searching] as u64);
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
        market: &Market<'_>,
        reached: f32,
        mut bar: f32,
        row: &mut Vec<u32>,
    ) {
        let Scratch { sums, best, .. } = scratch;
        let margin = if self.round.list_length.is_some() { f32::INFINITY } else { PROPOSALS.1 };
        // An edge that the search did not reach must not count in full as one that is missing.
        let strictness = 0.3 + 0.7 * reached * reached;
        // The most that a score can exceed its gain by. Most candidates fail on that, unseen.
        let hope = if self.model.features.is_some() {
            f32::INFINITY
        } else {
            self.model.degrees.at_most(self.round.searching, node)
        };
        let (searching, own_bin) = (self.round.searching, self.model.degrees.bin(self.round.searching, node));
        if market.terms.len() >= look_ahead::LEAST_NODES {
            for (candidate, sum) in sums.iter() {
                let is_hopeful = self.round.weight * sum + hope > bar;
                prefetch::item(&market.terms, candidate as usize * usize::from(is_hopeful));
            }
        }
        best.clear();
        for (candidate, sum) in sums.iter() {
            let gain = self.round.weight * sum;
            if gain + hope <= bar {
                continue;
            }
            let Terms { against, price, degree_bin } = market.terms[candidate as usize];
            let ([source, target], bins) = match searching {
                0 => ([node, candidate], [own_bin, degree_bin]),
                _ => ([candidate, node], [degree_bin, own_bin]),
            };
            let mut score = gain + strictness * against - price + self.model.degrees.score_of_bins(bins);
            if let Some(features) = &self.model.features {
                score += features.score(source, target, bar - score);
            }
            if score > bar {
                best.offer(candidate, score);
                bar = bar.max(best.bar()).max(score - margin);
            }
        }
        row.extend(best.items().iter().filter(|entry| entry.1 >= bar).map(|entry| entry.0));
    }
}
