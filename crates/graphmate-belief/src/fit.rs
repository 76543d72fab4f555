//! How well the likely pairs fit the graphs, as a whole and region by region.

use graphmate_graph::Rows;
use graphmate_linalg::prefetch;

use super::look_ahead;
use super::model::Model;
use super::state::likely_partner;
use super::table::{NOBODY, Table, best, per_node};

/// A search that bends any two graphs into agreement gains up to about 2.5 nats a pair.
const CLEAR_SURPLUS: f32 = 4.0;
/// Nor does it conserve this share of the smaller graph's edges, unless the surplus turns negative.
const CLEAR_CONSERVED: f32 = 0.3;
/// A surplus counts as spread over at least this many pairs, so that one small clique proves nothing.
const LEAST_PAIRS: usize = 100;
/// The share of the likely pairs that the next pass starts from.
const KEPT: f32 = 0.45;
/// How often a pair's fit is averaged with its neighbours' before the best are kept.
const SMOOTHING: usize = 2;

/// The pairs with a belief above one half.
pub(super) struct Fit {
    /// Each source node's partner, or `NOBODY`.
    partners: Vec<u32>,
    /// How many of each source node's edges are conserved.
    kept_edges: Vec<u32>,
    pairs: usize,
    /// The log odds of these pairs against no pairs at all.
    pub(super) surplus: f32,
    /// The share of the smaller graph's edges that they conserve.
    pub(super) conserved: f32,
}

impl Fit {
    pub(super) fn new(model: &Model<'_>, beliefs: &Table) -> Self {
        let ([a, b], shares) = (model.graphs, model.edges.conserved);
        let partners = per_node(beliefs.len(), |node| likely_partner(beliefs.row(node)));
        let mut taken = vec![false; b.node_count()];
        partners.iter().filter(|&&target| target != NOBODY).for_each(|&target| taken[target as usize] = true);
        let lifts = [0, 1]
            .map(|side| shares[side] / (1.0 - shares[side]) * 2.0 * model.graphs[side].edge_count() as f32);
        let misses = shares.map(|share| (1.0 - share).ln());

        let judged = per_node(beliefs.len(), |node| {
            let partner_of =
                |later: usize| Some(partners[later]).filter(|&target| target != NOBODY).into_iter();
            look_ahead::candidates_neighbors(model.graphs, node, partner_of, |_| ());
            let (source, target) = (node as u32, partners[node]);
            if target == NOBODY {
                return (0, 0.0);
            }
            for &neighbor in a.neighbors(source) {
                prefetch::start(a.neighbor_rows(), neighbor);
                prefetch::start(b.neighbor_rows(), partners[neighbor as usize]);
            }
            let matched = b.neighbors(target).iter().filter(|&&neighbor| taken[neighbor as usize]).count();
            let (mut kept, mut ratios) = (0, [0.0, matched as f32 * misses[1]]);
            for &neighbor in
                a.neighbors(source).iter().filter(|&&neighbor| partners[neighbor as usize] != NOBODY)
            {
                let partner = partners[neighbor as usize];
                ratios[0] += misses[0];
                if b.has_edge(target, partner) {
                    kept += 1;
                    ratios[0] += (1.0 + lifts[0] / (a.degree(neighbor) * b.degree(target)) as f32).ln();
                    ratios[1] += (1.0 + lifts[1] / (a.degree(source) * b.degree(partner)) as f32).ln();
                }
            }
            // Each edge is shared with the pair at its other end, and an anchor was not chosen by chance.
            let chosen = if model.anchors[0][node] == NOBODY {
                model.own_evidence(source, target) - model.log_size
            } else {
                0.0
            };
            (kept, ratios[0].min(ratios[1]) / 2.0 + chosen)
        });
        let kept_edges: Vec<u32> = judged.iter().map(|pair| pair.0).collect();
        let conserved = kept_edges.iter().map(|&kept| u64::from(kept)).sum::<u64>() / 2;
        Self {
            pairs: taken.iter().filter(|&&taken| taken).count(),
            surplus: judged.iter().map(|pair| f64::from(pair.1)).sum::<f64>() as f32,
            conserved: conserved as f32 / a.edge_count().min(b.edge_count()).max(1) as f32,
            partners,
            kept_edges,
        }
    }

    /// Whether the pairs fit better than a search can make unrelated graphs fit.
    pub(super) fn beats_chance(&self) -> bool {
        self.has_clear_surplus() || (self.surplus > 0.0 && self.conserved > CLEAR_CONSERVED)
    }

    pub(super) fn has_clear_surplus(&self) -> bool {
        self.surplus > CLEAR_SURPLUS * self.pairs.max(LEAST_PAIRS) as f32
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.partners.iter().copied()).filter(|pair| pair.1 != NOBODY)
    }

    /// The share of these pairs that an earlier fit lacks.
    pub(super) fn change_from(&self, earlier: &Self) -> f32 {
        let new = self.pairs().filter(|&(source, target)| earlier.partners[source as usize] != target);
        new.count() as f32 / self.pairs.max(1) as f32
    }

    /// The beliefs of the pairs in the regions that fit best. Growing again from these alone undoes the
    /// regions that locked in wrongly. What was kept `before` comes last, so that it is tested too.
    pub(super) fn best_regions(&self, model: &Model<'_>, beliefs: &Table, before: &Table) -> Table {
        let [a, b] = model.graphs;
        let mut fits = per_node(beliefs.len(), |node| match self.partners[node] {
            NOBODY => 0.0,
            target => {
                let degree = (a.degree(node as u32) + b.degree(target)) as f32 / 2.0;
                best(beliefs.row(node)).1 * self.kept_edges[node] as f32 / (1.0 + degree)
            }
        });
        for _ in 0..SMOOTHING {
            fits = per_node(fits.len(), |node| {
                let around = a.neighbors(node as u32);
                let sum: f32 = around.iter().map(|&neighbor| fits[neighbor as usize]).sum();
                (fits[node] + sum / around.len().max(1) as f32) / 2.0
            });
        }
        fits.iter_mut().zip(before.iter()).filter(|pair| !pair.1.is_empty()).for_each(|(fit, _)| *fit = 0.0);
        let mut of_pairs: Vec<f32> = self.pairs().map(|(source, _)| fits[source as usize]).collect();
        let last = (of_pairs.len() as f32 * KEPT) as usize;
        let bar = if of_pairs.is_empty() {
            0.0
        } else {
            *of_pairs.select_nth_unstable_by(last, |x, y| y.total_cmp(x)).1
        };
        Rows::build(fits.len(), |node, row| {
            if self.partners[node] != NOBODY && fits[node] >= bar {
                row.extend_from_slice(beliefs.row(node));
            }
        })
    }
}
