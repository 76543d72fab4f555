//! A complete matching, with what each of its pairs is worth.

use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::{Rows, max_weight_matching, parallel};

use super::landscape::Landscape;
use super::worth::Worth;
use crate::rules::NOBODY;

/// No edge that is lighter than this share of the mean sets the last temperature.
const LIGHTEST: f32 = 1e-3;
/// A step in the prior, as a share of a node's mean best similarity.
const PRIOR_STEP: f32 = 0.05;
/// The most targets that are dealt out at once.
const MOST_REDEALT: usize = 256;

/// What the parts of the objective are worth near the current matching, where it is close to linear. With
/// no prior, a conserved edge earns 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Rates {
    pub(super) conserved: f32,
    /// The charge for a target edge between matched nodes.
    pub(super) induced: f32,
    pub(super) similarity: f32,
}

/// What a node gives up for the matching by moving to a target.
#[derive(Clone, Copy, Default)]
pub(super) struct Price {
    /// What the target's pair earns or, if it has none, the charge for the edges that would be induced.
    pub(super) amount: f32,
    /// 1 if the target is unmatched, and else 0.
    pub(super) is_free: f32,
}

pub(super) struct Matching<'a, W> {
    pub(super) landscape: &'a Landscape<'a, W>,
    /// Each source node's target.
    pub(super) images: Vec<u32>,
    /// Each target's source node, or `NOBODY`.
    pub(super) owners: Vec<u32>,
    pub(super) prices: Vec<Price>,
    /// For each target, the charge for its edges to matched nodes.
    pub(super) charges: Vec<f32>,
    pub(super) rates: Rates,
    /// The objective when the matching was last [appraised](Self::appraise).
    pub(super) value: f64,
    /// While a move is weighed: the edges from the target that is left, and from the one that is taken.
    edges_from: [Vec<Option<W>>; 2],
}

impl<'a, W: Worth> Matching<'a, W> {
    pub(super) fn new(landscape: &'a Landscape<'a, W>, images: &[u32]) -> Self {
        let targets = landscape.edges[Target].len();
        let mut owners = vec![NOBODY; targets];
        (0..).zip(images).for_each(|(node, &image)| owners[image as usize] = node);
        let mut matching = Self {
            landscape,
            images: images.to_vec(),
            owners,
            prices: Vec::new(),
            charges: Vec::new(),
            rates: Rates::default(),
            value: 0.0,
            edges_from: [vec![None; targets], vec![None; targets]],
        };
        matching.appraise(1.0);
        matching
    }

    /// Works out the value, the rates and the prices afresh, with a share of the charge for induced edges.
    pub(super) fn appraise(&mut self, charged: f64) {
        let (landscape, images, owners) = (self.landscape, &self.images, &self.owners);
        let parts = parallel::tabulate(owners.len(), |target| {
            let (owner, target) = (owners[target], target as u32);
            let to_matched =
                landscape.around(Target, target).iter().filter(|end| owners[end.0 as usize] != NOBODY);
            let induced: f32 =
                if landscape.charges_induced { to_matched.map(|end| end.1.count()).sum() } else { 0.0 };
            if owner == NOBODY {
                return [0.0, induced, 0.0];
            }
            let worth = |&(other, edge): &(u32, W)| {
                Some(edge.on(landscape.target_edge(target, images[other as usize])?))
            };
            [
                landscape.around(Source, owner).iter().filter_map(worth).sum(),
                induced,
                landscape.similarity(owner, target),
            ]
        });
        let total =
            |part: usize| images.iter().map(|&image| f64::from(parts[image as usize][part])).sum::<f64>();
        let (conserved, induced, similarity) = (total(0) / 2.0, total(1) / 2.0, total(2));

        let excess = if landscape.charges_induced { induced - conserved } else { 0.0 };
        let whole = (landscape.full_worth + excess).max(1.0);
        let (score, weight) = (conserved / whole, f64::from(landscape.prior_weight));
        self.value = (1.0 - weight) * score + weight * similarity;
        // The slopes of the value, times a factor that they share.
        let in_union = if landscape.charges_induced { score } else { 0.0 };
        let rates = Rates {
            conserved: (1.0 - weight) as f32,
            induced: (charged * (1.0 - weight) * in_union / (1.0 + in_union)) as f32,
            similarity: (weight * whole / (1.0 + in_union)) as f32,
        };
        self.charges = parts.iter().map(|parts| rates.induced * parts[1]).collect();
        let price = |(&owner, &[conserved, induced, similarity]): (&u32, &[f32; 3])| match owner {
            NOBODY => Price { amount: rates.induced * induced, is_free: 1.0 },
            _ => Price { amount: rates.conserved * conserved + rates.similarity * similarity, is_free: 0.0 },
        };
        self.prices = owners.iter().zip(&parts).map(price).collect();
        landscape
            .rules
            .anchors
            .iter()
            .for_each(|anchor| self.prices[anchor.1 as usize].amount = f32::INFINITY);
        self.rates = rates;
    }

    /// This matching if its value is above the other's, and else the other.
    pub(super) fn if_above(self, other: Self) -> Self {
        if self.value > other.value { self } else { other }
    }

    /// Gives nodes their targets of the start back where that loses nothing. The start may know what the
    /// objective does not, such as which of two twins has which features.
    pub(super) fn nearest_to(self, start: &[u32]) -> Self {
        let mut nearer = Self::new(self.landscape, &self.images);
        for &node in &self.landscape.movable {
            nearer.try_move(node, start[node as usize], -1e-5);
        }
        nearer.appraise(1.0);
        self.if_above(nearer)
    }

    /// Deals some nodes' targets and the free ones out again, as if all other nodes stayed, if that gains. It finds the
    /// long cycles of moves that annealing misses. It takes quadratic time, and so does nothing with many.
    pub(super) fn redealt(mut self, nodes: &[u32]) -> Self {
        let free = (0..self.owners.len() as u32).filter(|&target| self.owners[target as usize] == NOBODY);
        let targets = Vec::from_iter(
            nodes.iter().map(|&node| self.images[node as usize]).chain(free).take(MOST_REDEALT),
        );
        if nodes.len() > targets.len() {
            return self;
        }
        let mut earned = vec![Vec::new(); nodes.len()];
        for (place, &target) in (0..).zip(&targets) {
            self.mark_edges([target; 2], Some);
            for (row, &node) in
                earned.iter_mut().zip(nodes).filter(|(_, node)| self.landscape.rules.allows(**node, target))
            {
                row.push((place, self.earnings(node, target, 0)));
            }
            self.mark_edges([target; 2], |_| None);
        }
        // Every pair must be worth more than none.
        let least = earned.iter().flatten().fold(0.0, |least: f32, entry| least.min(entry.1)) - 1.0;
        let worths = Rows::build(nodes.len(), |at, row| {
            row.extend(earned[at].iter().map(|entry| (entry.0, entry.1 - least)))
        });
        let mut images = self.images.clone();
        for (&node, place) in nodes.iter().zip(max_weight_matching(&worths, targets.len())) {
            let Some(place) = place else { return self };
            images[node as usize] = targets[place as usize];
        }
        Self::new(self.landscape, &images).if_above(self)
    }

    /// Whether no matching can have a higher value.
    pub(super) fn is_perfect(&self) -> bool {
        let Landscape { prior_weight, most_worth, full_worth, .. } = *self.landscape;
        let weight = f64::from(prior_weight);
        self.value >= ((1.0 - weight) * most_worth / full_worth.max(1.0) + weight) * (1.0 - 1e-9)
    }

    /// About how much each source node could earn.
    pub(super) fn stakes(&self) -> Vec<f32> {
        let stake = |node: u32| {
            let edges: f32 = self.landscape.around(Source, node).iter().map(|&(_, edge)| edge.on(edge)).sum();
            self.rates.conserved * edges + self.rates.similarity * self.landscape.best_similarity(node)
        };
        (0..self.images.len() as u32).map(stake).collect()
    }

    /// The sizes of a small and of a typical step in the value: what a light and an average edge earn.
    pub(super) fn steps(&self) -> [f32; 2] {
        let edges = self.landscape.edges[Source].items().iter().map(|&(_, edge)| edge.on(edge));
        let mut worths: Vec<f32> = edges.filter(|&worth| worth > 0.0).collect();
        worths.sort_unstable_by(f32::total_cmp);
        let mean =
            (worths.iter().map(|&worth| f64::from(worth)).sum::<f64>() / worths.len().max(1) as f64) as f32;
        let light = worths.get(worths.len() / 4).map_or(0.0, |worth| worth.clamp(LIGHTEST * mean, mean));
        let from_prior = if self.landscape.prior.is_some() {
            self.rates.similarity / self.images.len() as f32
        } else {
            0.0
        };
        [light, mean]
            .map(|worth| (self.rates.conserved * worth).max(PRIOR_STEP * from_prior).max(f32::MIN_POSITIVE))
    }

    /// Whether the rules let a node move to a target, whose owner takes its place.
    #[inline(always)]
    pub(super) fn may_move(&self, node: u32, target: u32) -> bool {
        let (rules, owner) = (self.landscape.rules, self.owners[target as usize]);
        rules.has_only_anchors()
            || rules.allows(node, target)
                && (owner == NOBODY || rules.allows(owner, self.images[node as usize]))
    }

    /// Moves a node to a target, whose owner takes its place, if that gains at least `least`.
    pub(super) fn try_move(&mut self, node: u32, to: u32, least: f32) {
        let (from, owner) = (self.images[node as usize], self.owners[to as usize]);
        if from == to || !self.may_move(node, to) {
            return;
        }
        self.mark_edges([from, to], Some);
        let between = self.edges_from[0][to as usize];
        // With the images swapped, an edge between the two nodes is counted like any other.
        self.place(node, owner, [to, from]);
        let earned =
            [self.earnings(node, to, 1), if owner == NOBODY { 0.0 } else { self.earnings(owner, from, 0) }];
        let held = [from, to].map(|target| self.prices[target as usize].amount);
        let overlap = match between {
            None => 0.0,
            Some(edge) if owner == NOBODY => self.rates.induced * edge.count(),
            Some(edge) => self
                .landscape
                .source_edge(node, owner)
                .map_or(0.0, |own| self.rates.conserved * (own.on(edge) - own.on(edge.reversed()))),
        };
        let refund = if owner == NOBODY { self.charges[from as usize] } else { 0.0 };
        if (earned[0] - held[0]) + (earned[1] - held[1]) + overlap + refund >= least {
            self.settle(node, owner, [from, to], earned);
        } else {
            self.place(node, owner, [from, to]);
        }
        self.mark_edges([from, to], |_| None);
    }

    #[inline(always)]
    fn mark_edges(&mut self, targets: [u32; 2], mark: impl Fn(W) -> Option<W>) {
        for (marks, target) in self.edges_from.iter_mut().zip(targets) {
            for &(other, edge) in self.landscape.around(Target, target) {
                marks[other as usize] = mark(edge);
            }
        }
    }

    #[inline(always)]
    fn place(&mut self, node: u32, other: u32, [own, others]: [u32; 2]) {
        (self.images[node as usize], self.owners[own as usize]) = (own, node);
        self.owners[others as usize] = other;
        if other != NOBODY {
            self.images[other as usize] = others;
        }
    }

    /// The worth of laying an edge on the marked one that ends at a target.
    #[inline(always)]
    fn marked_worth(&self, marks: usize, edge: W, end: u32) -> f32 {
        self.edges_from[marks][end as usize].map_or(0.0, |across| edge.on(across))
    }

    /// What a node earns at a target whose edges are marked.
    #[inline(always)]
    fn earnings(&self, node: u32, target: u32, marks: usize) -> f32 {
        let worth = |&(other, edge): &(u32, W)| self.marked_worth(marks, edge, self.images[other as usize]);
        self.rates.conserved * self.landscape.around(Source, node).iter().map(worth).sum::<f32>()
            + self.rates.similarity * self.landscape.similarity(node, target)
    }

    /// Brings the prices up to date after a move.
    #[inline(always)]
    fn settle(&mut self, node: u32, owner: u32, [from, to]: [u32; 2], earned: [f32; 2]) {
        let (landscape, rates) = (self.landscape, self.rates);
        for (mover, rate) in [(node, rates.conserved), (owner, -rates.conserved)] {
            for &(other, edge) in if mover == NOBODY { &[] } else { landscape.around(Source, mover) } {
                let end = self.images[other as usize];
                let change = self.marked_worth(1, edge, end) - self.marked_worth(0, edge, end);
                self.prices[end as usize].amount += rate * change;
            }
        }
        if owner == NOBODY && landscape.charges_induced {
            for (target, rate) in [(to, rates.induced), (from, -rates.induced)] {
                for &(other, edge) in landscape.around(Target, target) {
                    self.charges[other as usize] += rate * edge.count();
                    let price = &mut self.prices[other as usize];
                    price.amount += price.is_free * rate * edge.count();
                }
            }
        }
        self.prices[to as usize] = Price { amount: earned[0], is_free: 0.0 };
        self.prices[from as usize] = match owner {
            NOBODY => Price { amount: self.charges[from as usize], is_free: 1.0 },
            _ => Price { amount: earned[1], is_free: 0.0 },
        };
    }
}
