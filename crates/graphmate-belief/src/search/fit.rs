//! How well the likely pairs fit the graphs, as a whole and region by region.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::prefetch;

use super::model::Model;
use super::state::likely_partner;
use crate::given::Given;
use crate::support::look_ahead;
use crate::support::table::{NOBODY, Table, best, per_node};
use crate::tuning::Tuning;

/// The pairs with a belief above one half.
pub(crate) struct Fit {
    /// Each source node's partner, or `NOBODY`.
    partners: Vec<u32>,
    /// How many of each source node's edges are conserved.
    kept_edges: Vec<u32>,
    /// How many edges of each source node and its partner lead to matched nodes, the conserved ones counted once.
    matched_edges: Vec<u32>,
    /// Each source node's part of the surplus.
    pub(crate) gains: Vec<f32>,
    /// The log-likelihood ratio of each source node's edges.
    pub(crate) edge_evidence: Vec<f32>,
    pub(crate) pairs: usize,
    /// The log odds of these pairs against no pairs at all.
    pub(crate) surplus: f32,
    /// The share of the smaller graph's edges that they conserve.
    pub(crate) conserved: f32,
}

impl Fit {
    pub(crate) fn new(model: &Model<'_>, beliefs: &Table) -> Self {
        Self::of_partners(model, per_node(beliefs.len(), |source| likely_partner(beliefs.row(source))))
    }

    pub(crate) fn of_partners(model: &Model<'_>, partners: Vec<u32>) -> Self {
        let given = model.given;
        let ([a, b], shares) = (given.graphs, model.edges.conserved);
        let mut taken = vec![false; b.node_count()];
        partners.iter().filter(|&&target| target != NOBODY).for_each(|&target| taken[target as usize] = true);
        let lifts = Side::BOTH
            .map(|side| shares[side] / (1.0 - shares[side]) * 2.0 * given.graphs[side].edge_count() as f32);
        let misses = shares.map(|share| (1.0 - share).ln());

        let judged = per_node(partners.len(), |node| {
            let partner_of =
                |later: usize| Some(partners[later]).filter(|&target| target != NOBODY).into_iter();
            look_ahead::candidates_neighbors(given.graphs, node, partner_of, |target| {
                model.edges.prefetch(b, target)
            });
            let (source, target) = (node as u32, partners[node]);
            if target == NOBODY {
                return (0, 0.0, 0, 0.0);
            }
            for &neighbor in a.neighbors(source) {
                prefetch::start(a.neighbor_rows(), neighbor);
                prefetch::start(b.neighbor_rows(), partners[neighbor as usize]);
            }
            let spans = [a.neighbor_rows().span(node), b.neighbor_rows().span(target as usize)];
            let (mut kept, mut matched, mut ratios) = (0, 0, [0.0; 2]);
            for (entry, _) in
                spans[Target].clone().zip(b.neighbors(target)).filter(|edge| taken[*edge.1 as usize])
            {
                matched += 1;
                ratios[Target] += misses[Target] * model.edges.severity(Target, entry);
            }
            for (entry, &neighbor) in spans[Source].clone().zip(a.neighbors(source)) {
                let partner = partners[neighbor as usize];
                if partner == NOBODY {
                    continue;
                }
                matched += 1;
                ratios[Source] += misses[Source] * model.edges.severity(Source, entry);
                if let Ok(place) = b.neighbors(target).binary_search(&partner) {
                    kept += 1;
                    let labels = model.edges.fit_ratios([entry, spans[Target].start + place]);
                    ratios[Source] += (1.0
                        + labels[Source] * lifts[Source] / (a.degree(neighbor) * b.degree(target)) as f32)
                        .ln();
                    ratios[Target] += (1.0
                        + labels[Target] * lifts[Target] / (a.degree(source) * b.degree(partner)) as f32)
                        .ln();
                }
            }
            // Each edge is shared with the pair at its other end, and an anchor was not chosen by chance.
            let chosen = if !given.anchors.has(Source, node) {
                model.terms.score(source, target) - given.log_size
            } else {
                0.0
            };
            let evidence = ratios[Source].min(ratios[Target]);
            (kept, evidence / 2.0 + chosen, matched - kept, evidence)
        });
        let kept_edges: Vec<u32> = judged.iter().map(|pair| pair.0).collect();
        let conserved = kept_edges.iter().map(|&kept| u64::from(kept)).sum::<u64>() / 2;
        Self {
            pairs: partners.iter().filter(|&&target| target != NOBODY).count(),
            surplus: judged.iter().map(|pair| f64::from(pair.1)).sum::<f64>() as f32,
            conserved: conserved as f32 / a.edge_count().min(b.edge_count()).max(1) as f32,
            matched_edges: judged.iter().map(|pair| pair.2).collect(),
            gains: judged.iter().map(|pair| pair.1).collect(),
            edge_evidence: judged.iter().map(|pair| pair.3).collect(),
            partners,
            kept_edges,
        }
    }

    /// Whether the pairs fit better than a search can make unrelated graphs fit.
    pub(crate) fn beats_chance(&self, tuning: &Tuning) -> bool {
        self.has_clear_surplus(tuning) || (self.surplus > 0.0 && self.conserved > tuning.clear_conserved)
    }

    /// Whether there are over `least` pairs that cost far more to name than they explain, and not for want of edges.
    pub(crate) fn is_futile(&self, least: usize, tuning: &Tuning) -> bool {
        self.pairs > least
            && self.surplus_per_pair() < tuning.futile_surplus
            && self.kept_share() < tuning.futile_share
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pairs == 0
    }

    pub(crate) fn surplus_per_pair(&self) -> f32 {
        self.surplus / self.pairs.max(1) as f32
    }

    /// The share of the edges to matched nodes that are conserved.
    pub(crate) fn kept_share(&self) -> f32 {
        let total = |counts: &[u32]| counts.iter().map(|&count| u64::from(count)).sum::<u64>() as f32;
        total(&self.kept_edges) / total(&self.matched_edges).max(1.0)
    }

    pub(crate) fn has_clear_surplus(&self, tuning: &Tuning) -> bool {
        self.surplus > tuning.clear_surplus * self.pairs.max(tuning.least_pairs) as f32
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.partners.iter().copied()).filter(|pair| pair.1 != NOBODY)
    }

    /// The share of these pairs that an earlier fit lacks.
    pub(crate) fn change_from(&self, earlier: &Self) -> f32 {
        let new = self.pairs().filter(|&(source, target)| earlier.partners[source as usize] != target);
        new.count() as f32 / self.pairs.max(1) as f32
    }

    /// The beliefs in and next to the regions that conserve this `share` of their edges to matched nodes,
    /// and how many edges those conserve.
    pub(crate) fn regions_above(&self, given: &Given<'_>, beliefs: &Table, share: f32) -> (Table, usize) {
        let graph = given.graphs[Source];
        let excess = per_node(beliefs.len(), |node| {
            self.kept_edges[node] as f32 - share * self.matched_edges[node] as f32
        });
        let fits = per_node(beliefs.len(), |node| {
            let around = || {
                graph.neighbors(node as u32).iter().map(|&neighbor| excess[neighbor as usize]).sum::<f32>()
            };
            excess[node] > 0.0 && excess[node] + around() > 0.0
        });
        let kept = Rows::build(beliefs.len(), |node, row| {
            let borders = || graph.neighbors(node as u32).iter().any(|&neighbor| fits[neighbor as usize]);
            if fits[node] || (!beliefs.row(node).is_empty() && excess[node] >= 0.0 && borders()) {
                row.extend_from_slice(beliefs.row(node));
            }
        });
        let edges =
            self.kept_edges.iter().zip(fits).filter(|&(_, fits)| fits).map(|(&kept, _)| kept as usize);
        (kept, edges.sum())
    }

    /// The beliefs of the pairs in the regions that fit best. Growing again from these alone undoes the
    /// regions that locked in wrongly. What was kept `before` comes last, so that it is tested too.
    pub(crate) fn best_regions(&self, given: &Given<'_>, beliefs: &Table, before: &Table) -> Table {
        let [a, b] = given.graphs;
        let mut fits = per_node(beliefs.len(), |node| match self.partners[node] {
            NOBODY => 0.0,
            target => {
                let degree = (a.degree(node as u32) + b.degree(target)) as f32 / 2.0;
                best(beliefs.row(node)).1 * self.kept_edges[node] as f32 / (1.0 + degree)
            }
        });
        for _ in 0..given.tuning.smoothing {
            fits = per_node(fits.len(), |node| {
                let around = a.neighbors(node as u32);
                let sum: f32 = around.iter().map(|&neighbor| fits[neighbor as usize]).sum();
                (fits[node] + sum / around.len().max(1) as f32) / 2.0
            });
        }
        fits.iter_mut().zip(before.iter()).filter(|pair| !pair.1.is_empty()).for_each(|(fit, _)| *fit = 0.0);
        let mut of_pairs: Vec<f32> = self.pairs().map(|(source, _)| fits[source as usize]).collect();
        let last = (of_pairs.len() as f32 * given.tuning.kept_share) as usize;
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
