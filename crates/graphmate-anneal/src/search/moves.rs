//! Weighing all of a node's moves at once, and drawing one.

use std::sync::LazyLock;

use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::random::{Rng, hash};
use rand::RngExt;

use super::matching::Matching;
use super::worth::Worth;
use crate::rules::NOBODY;

/// The targets that a node also weighs although no edge speaks for them.
const STRANGERS: usize = 2;
const NOISE_LEN: usize = 2048;

/// Quantiles of the Gumbel distribution, shuffled and given twice. If one is added to each move's gain over
/// the temperature, the largest sum is a draw from the Boltzmann distribution.
static NOISE: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let mut ranks: Vec<u64> = (0..NOISE_LEN as u64).collect();
    ranks.sort_by_key(|&rank| hash(0, rank));
    let quantile = |rank: &u64| -(-((*rank as f64 + 0.5) / NOISE_LEN as f64).ln()).ln() as f32;
    ranks.iter().chain(&ranks).map(quantile).collect()
});

/// A move that a node has drawn, and what it seemed to gain.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) node: u32,
    pub(super) to: u32,
    pub(super) gain: f32,
}

/// For each target, what the node would earn there plus what its owner would earn in the node's place.
pub(super) struct Tally<W> {
    sums: Vec<f32>,
    /// The targets with a sum come first.
    listed: Vec<u32>,
    len: usize,
    /// The edges from the node's own target.
    edges_from: Vec<Option<W>>,
    /// Of a longer row of neighbours, only a random stretch of this length is looked at.
    reach: usize,
}

impl<W: Worth> Tally<W> {
    pub(super) fn new(targets: usize, reach: usize) -> Self {
        Self { sums: vec![0.0; targets], listed: Vec::new(), len: 0, edges_from: vec![None; targets], reach }
    }

    /// Draws a move of a node, or its staying, with odds that grow exponentially with the gain. Staying loses
    /// the `handicap`.
    pub(super) fn draw(
        &mut self,
        matching: &Matching<'_, W>,
        node: u32,
        temperature: f32,
        handicap: f32,
        random: &mut Rng,
    ) -> Option<Move> {
        self.count(matching, node, random);
        let from = matching.images[node as usize];
        let (held, refund) = (matching.prices[from as usize].amount, matching.charges[from as usize]);
        let noise = &NOISE[random.random_range(0..NOISE_LEN)..][..NOISE_LEN];
        let (mut highest, mut best) = (held - handicap + temperature * noise[NOISE_LEN - 1], None);
        let (sums, prices) = (&mut self.sums[..], &matching.prices[..self.edges_from.len()]);
        for targets in self.listed[..self.len].chunks(NOISE_LEN) {
            for (&to, noise) in targets.iter().zip(noise) {
                let price = prices[to as usize];
                let net = std::mem::take(&mut sums[to as usize]) - price.amount + price.is_free * refund;
                if net + temperature * noise > highest {
                    std::hint::cold_path();
                    if to != from && matching.may_move(node, to) {
                        (highest, best) =
                            (net + temperature * noise, Some(Move { node, to, gain: net - held }));
                    }
                }
            }
        }
        self.len = 0;
        best
    }

    /// Follows the paths of two edges, one in each graph, from the node and from its target.
    #[inline(always)]
    fn count(&mut self, matching: &Matching<'_, W>, node: u32, random: &mut Rng) {
        let Matching { landscape, images, owners, rates, .. } = matching;
        let from = images[node as usize];
        landscape
            .around(Target, from)
            .iter()
            .for_each(|&(end, across)| self.edges_from[end as usize] = Some(across));
        for &(neighbor, edge) in landscape.around(Source, node) {
            let (image, edge) = (images[neighbor as usize], edge.reversed());
            let around = self.stretch(landscape.around(Target, image), random);
            self.add(around.iter().map(|&(to, across)| (to, rates.conserved * edge.on(across))));
            // Both prices hold the edge between two neighbours, though swapping them keeps it.
            if let Some(across) = self.edges_from[image as usize] {
                self.add(
                    [(image, rates.conserved * (edge.on(across) + edge.on(across.reversed())))].into_iter(),
                );
            }
        }
        for &(neighbor, across) in landscape.around(Target, from) {
            self.edges_from[neighbor as usize] = None;
            match owners[neighbor as usize] {
                NOBODY if landscape.charges_induced => {
                    self.add([(neighbor, rates.induced * across.count())].into_iter())
                }
                NOBODY => {}
                owner => {
                    let (around, across) =
                        (self.stretch(landscape.around(Source, owner), random), across.reversed());
                    self.add(
                        around.iter().map(|&(other, edge)| {
                            (images[other as usize], rates.conserved * edge.on(across))
                        }),
                    );
                }
            }
        }
        if let Some([of_sources, of_targets]) = &landscape.prior {
            self.add(
                of_sources
                    .row(node as usize)
                    .iter()
                    .map(|&(to, similarity)| (to, rates.similarity * similarity)),
            );
            let rivals = of_targets.row(from as usize).iter();
            self.add(
                rivals.map(|&(other, similarity)| (images[other as usize], rates.similarity * similarity)),
            );
        }
        self.add((0..STRANGERS).map(|_| (random.random_range(0..owners.len() as u32), 0.0)));
    }

    #[inline(always)]
    fn stretch<'r, T>(&self, row: &'r [T], random: &mut Rng) -> &'r [T] {
        if row.len() <= self.reach {
            row
        } else {
            &row[random.random_range(0..=row.len() - self.reach)..][..self.reach]
        }
    }

    #[inline(always)]
    fn add(&mut self, amounts: impl ExactSizeIterator<Item = (u32, f32)>) {
        if self.listed.len() < self.len + amounts.len() {
            self.listed.resize(2 * (self.len + amounts.len()), 0);
        }
        let (sums, listed, mut len) = (&mut self.sums[..], &mut self.listed[..], self.len);
        for (target, amount) in amounts {
            let sum = &mut sums[target as usize];
            listed[len] = target;
            len += usize::from(sum.to_bits() == 0);
            *sum += amount;
        }
        self.len = len;
    }
}
