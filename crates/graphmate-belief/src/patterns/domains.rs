//! Where each node of the pattern can lie, as far as its neighbours' places tell.

use std::cell::Cell;

use graphmate_graph::Cancelled;

use super::claims::Claims;
use super::rules::{Effort, Rules, edges_of};
use crate::given::Partners;
use crate::support::table::NOBODY;

/// The most nodes that are placed. Each takes a bit for every node of the host.
const MOST_OPEN: usize = 512;

/// The images that are left for each open node, which goes by its *slot* among those.
pub(super) struct Domains {
    /// The pattern's nodes that have edges and no fixed partner.
    pub(super) open: Vec<u32>,
    /// Each slot's `(entry, slot)` of the open neighbours.
    pub(super) around: Vec<Vec<(usize, usize)>>,
    /// A bit for each slot and image.
    bits: Vec<Vec<u64>>,
    pub(super) sizes: Vec<usize>,
}

impl Domains {
    /// `None` if the pattern cannot fit around the `fixed` pairs, or if finding out takes too long.
    pub(super) fn new(
        rules: &Rules<'_>,
        fixed: &Partners,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Self>, Cancelled> {
        let Rules { pattern, host, side, .. } = *rules;
        let images = fixed.of(side);
        let is_open = |&node: &u32| pattern.degree(node) > 0 && images[node as usize] == NOBODY;
        let open: Vec<u32> = pattern.nodes().filter(is_open).take(MOST_OPEN + 1).collect();
        let placed_around = |node: u32| {
            let placed = edges_of(pattern, node).map(|(entry, next)| (entry, images[next as usize]));
            placed.filter(|edge| edge.1 != NOBODY)
        };
        let keeps_edges =
            |node, image| placed_around(node).all(|(entry, end)| rules.joins(entry, [image, end]));
        let mut placed = (0..).zip(images).filter(|pair| *pair.1 != NOBODY);
        if open.len() > MOST_OPEN || !placed.all(|(node, &image)| keeps_edges(node, image)) {
            return Ok(None);
        }
        let open_around = |&node: &u32| {
            edges_of(pattern, node)
                .filter_map(|(entry, next)| Some((entry, open.binary_search(&next).ok()?)))
                .collect()
        };
        let (around, sizes) = (open.iter().map(open_around).collect(), vec![0; open.len()]);
        let mut domains = Self { around, sizes, bits: Vec::new(), open };
        for (slot, &node) in domains.open.iter().enumerate() {
            let mut bits = vec![0; host.node_count().div_ceil(64)];
            let mut offer = |image: u32| {
                effort.spent += 1;
                if !fixed.has(side.other(), image as usize)
                    && rules.node_fits(node, image)
                    && keeps_edges(node, image)
                {
                    bits[image as usize / 64] |= 1 << (image % 64);
                    domains.sizes[slot] += 1;
                }
            };
            // Later nodes have fewer neighbours.
            match placed_around(node).map(|edge| edge.1).max() {
                Some(end) => host.neighbors(end).iter().copied().for_each(offer),
                None => host
                    .nodes()
                    .take_while(|&image| host.degree(image) >= pattern.degree(node))
                    .for_each(&mut offer),
            }
            domains.bits.push(bits);
            if domains.sizes[slot] == 0 || effort.has_run_out()? {
                return Ok(None);
            }
        }
        // Pruning only saves work, so it leaves some.
        effort.allow_share(2);
        let is_possible = domains.prune(rules, effort)?;
        effort.allow_share(1);
        Ok(is_possible.then_some(domains))
    }

    #[inline]
    pub(super) fn has(&self, slot: usize, image: u32) -> bool {
        self.bits[slot][image as usize / 64] & 1 << (image % 64) != 0
    }

    /// A slot's images, in rising order.
    pub(super) fn images(&self, slot: usize) -> impl Iterator<Item = u32> {
        (0..).step_by(64).zip(&self.bits[slot]).flat_map(|(first, &word): (u32, _)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| first + rest.trailing_zeros())
        })
    }

    /// Leaves a slot one image.
    pub(super) fn fix(&mut self, slot: usize, image: u32) {
        self.bits[slot].fill(0);
        (self.bits[slot][image as usize / 64], self.sizes[slot]) = (1 << (image % 64), 1);
    }

    /// Drops each image whose neighbours cannot give all of the node's neighbours a place of their own, until
    /// there is no such image. Says whether every slot has one left.
    fn prune(&mut self, rules: &Rules<'_>, effort: &mut Effort<'_>) -> Result<bool, Cancelled> {
        let (mut is_due, mut claims) = (vec![true; self.open.len()], Claims::default());
        // The smallest domains cost least, and shrink their neighbours' most.
        while let Some(slot) =
            (0..is_due.len()).filter(|&slot| is_due[slot]).min_by_key(|&slot| self.sizes[slot])
        {
            is_due[slot] = false;
            let (images, around): (Vec<u32>, _) = (self.images(slot).collect(), &self.around[slot]);
            effort.spent += is_due.len() + self.bits[slot].len();
            for &image in &images {
                let (steps, this) = (Cell::new(1), &*self);
                let wants = |neighbor: usize| {
                    let ((entry, next), steps) = (around[neighbor], &steps);
                    edges_of(rules.host, image).filter_map(move |(across, end)| {
                        steps.update(|steps| steps + 1);
                        (this.has(next, end) && rules.edge_fits(entry, across)).then_some(end)
                    })
                };
                if claims.serve([around.len(), rules.host.node_count()], &wants).is_err() {
                    self.bits[slot][image as usize / 64] &= !(1 << (image % 64));
                    self.sizes[slot] -= 1;
                }
                effort.spent += steps.get();
                if self.sizes[slot] == 0 || effort.has_run_out()? {
                    return Ok(self.sizes[slot] > 0);
                }
            }
            if self.sizes[slot] < images.len() {
                around.iter().for_each(|&(_, next)| is_due[next] = true);
            }
        }
        Ok(true)
    }
}
