//! How a rival solution compares with the found one, region by region.

use graphmate_graph::Side::{Source, Target};

use crate::given::Given;
use crate::search::model::Model;
use crate::solution::Solution;
use crate::support::table::{NOBODY, per_node};

/// Source nodes that hang together in a rival solution.
pub(super) struct Region {
    nodes: Vec<u32>,
    /// The share of their and their partners' edges that the found solution conserves, and the rival's. Each node
    /// counts by its conserved edges, so that stand-ins among the true pairs do not drag those down.
    fits: [f32; 2],
    /// How many of their edges to anchors the found solution conserves, and the rival.
    at_anchors: [usize; 2],
    /// By how many nats a node the terms prefer the found solution.
    lead: f32,
}

impl Region {
    /// The rival's regions that are large, and rest on edges which the found pairs do not offer. The beliefs
    /// have already weighed any other change, such as a shuffle within a clique.
    pub(super) fn all(model: &Model<'_>, found: &Solution<'_>, rival: &Solution<'_>) -> Vec<Self> {
        let given = model.given;
        let is_open = |source: usize| rival.beliefs[source] > 0.5 && !given.anchors.has(Source, source);
        let open = per_node(given.sizes[Source], is_open);
        let is_new = |&&source: &&u32| {
            let pair = [source, rival.partner(source as usize)];
            2 * found.kept_by(pair).count() < rival.kept.row(source as usize).len()
        };
        let least = given.tuning.least_region.min(given.joined[Source] / 4).max(2);
        let is_large = |nodes: &Vec<u32>| {
            nodes.len() >= least && nodes.iter().filter(is_new).count() >= least.max(nodes.len() / 4)
        };
        rival.pieces(open).filter(is_large).map(|nodes| Self::new(model, nodes, [found, rival])).collect()
    }

    fn new(model: &Model<'_>, nodes: Vec<u32>, solutions: [&Solution<'_>; 2]) -> Self {
        let given = model.given;
        let lead = |&source: &u32| {
            let [found, rival] = solutions.map(|solution| solution.partner(source as usize));
            if found == NOBODY {
                0.0
            } else {
                model.terms.named_score(source, found) - model.terms.named_score(source, rival)
            }
        };
        let lead = nodes.iter().map(lead).sum::<f32>() / nodes.len() as f32;
        let fits = solutions.map(|solution| {
            let tallies = nodes.iter().map(|&source| tally(solution, source as usize));
            let weighed: f32 = tallies.clone().map(|[kept, all]| kept * kept / all.max(1.0)).sum();
            weighed / tallies.map(|[kept, _]| kept).sum::<f32>().max(1.0)
        });
        let at_anchors = solutions.map(|solution| {
            let kept = nodes.iter().flat_map(|&source| solution.kept.row(source as usize));
            kept.filter(|&&next| given.anchors.has(Source, next as usize)).count()
        });
        Self { nodes, fits, at_anchors, lead }
    }

    /// The rival's fit as a share of the found one's.
    pub(super) fn strength(&self) -> f32 {
        self.fits[1] / self.fits[0].max(1e-3)
    }

    /// Whether anchors or the terms decide for the found solution, and whether for the rival.
    pub(super) fn is_decided(&self, given: &Given<'_>) -> [bool; 2] {
        let (tuning, [found, rival]) = (given.tuning, self.at_anchors.map(|count| count as f32));
        let decides = |own: f32, other: f32, lead: f32| {
            own > tuning.deciding_ratio * (other + 1.0)
                || lead * (self.nodes.len() as f32).sqrt() > tuning.deciding_lead
        };
        [decides(found, rival, self.lead), decides(rival, found, -self.lead)]
    }

    /// From 0 to 1, how far the rival ties with the found solution.
    fn tie(&self, given: &Given<'_>) -> f32 {
        let tuning = given.tuning;
        let ramp = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
        // Real graphs differ by more than noise, so a close rival loses only if it misses several times as many edges.
        let misses = self.fits.map(|fit| 1.0 - fit + tuning.least_missed);
        let by_misses = ramp(misses[1] / misses[0], tuning.lost_ratio, tuning.tied_ratio);
        if self.is_decided(given)[0] {
            0.0
        } else {
            by_misses.min(ramp(self.strength(), tuning.lost_strength, tuning.tied_strength))
        }
    }
}

/// What a rival does to the found solution at each source node.
pub(super) struct Contest {
    /// From 0 to 1, how far it ties.
    pub(super) ties: Vec<f32>,
    pub(super) is_better: Vec<bool>,
}

impl Contest {
    pub(super) fn new(model: &Model<'_>, found: &Solution<'_>, rival: &Solution<'_>) -> Self {
        let given = model.given;
        let (sources, tuning) = (given.sizes[Source], given.tuning);
        let (mut ties, mut is_better) = (vec![0.0; sources], vec![false; sources]);
        for region in Region::all(model, found, rival) {
            let (tie, is_decided) = (region.tie(given), region.is_decided(given)[1]);
            region.nodes.iter().for_each(|&source| {
                (ties[source as usize], is_better[source as usize]) = (tie, is_decided && tie > 0.0)
            });
        }
        let inside: Vec<bool> = ties.iter().map(|&tie| tie > 0.0).collect();
        let [of_found, of_rival] = [found, rival].map(|solution| local_fits(given, solution, &inside));
        (0..sources)
            .for_each(|source| is_better[source] |= of_rival[source] > tuning.better_fit * of_found[source]);
        // What the rival did not reach hangs on its surroundings, unless it holds an anchor or outweighs them.
        let contested = inside.iter().filter(|&&inside| inside).count();
        for piece in found.pieces(inside.iter().map(|inside| !inside).collect()) {
            if piece.len() < contested
                && !piece.iter().any(|&source| given.anchors.has(Source, source as usize))
            {
                let around = piece.iter().flat_map(|&source| found.kept.row(source as usize));
                let border = around.filter(|&&next| inside[next as usize]).map(|&next| ties[next as usize]);
                let tie = border.clone().sum::<f32>() / border.count().max(1) as f32;
                piece.iter().for_each(|&source| ties[source as usize] = tie);
            }
        }
        Self { ties, is_better }
    }
}

/// How many edges a source node conserves, and how many it and its partner have between them.
fn tally(solution: &Solution<'_>, source: usize) -> [f32; 2] {
    let (own, kept) = (solution.graphs[Source].degree(source as u32), solution.kept.row(source).len());
    let other = if solution.partner(source) == NOBODY {
        own
    } else {
        solution.graphs[Target].degree(solution.partner(source))
    };
    [kept as f32, (own + other - kept) as f32]
}

/// The share of edges that a solution conserves in each node's surroundings `inside` the regions.
fn local_fits(given: &Given<'_>, solution: &Solution<'_>, inside: &[bool]) -> Vec<f32> {
    let mut tallies =
        per_node(inside.len(), |source| if inside[source] { tally(solution, source) } else { [0.0; 2] });
    for _ in 0..given.tuning.contest_smoothing {
        tallies = per_node(inside.len(), |source| {
            let around = if inside[source] { given.graphs[Source].neighbors(source as u32) } else { &[] };
            let mean = |part: usize| {
                around.iter().map(|&next| tallies[next as usize][part]).sum::<f32>()
                    / around.len().max(1) as f32
            };
            [0, 1].map(|part| tallies[source][part] + mean(part))
        });
    }
    tallies.iter().map(|[kept, all]| kept / all.max(1.0)).collect()
}
