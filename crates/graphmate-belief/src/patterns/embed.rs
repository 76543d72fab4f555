//! The search for one fit: place the most constrained node, narrow its neighbours' choices, and take it back
//! if they cannot all have an image of their own. A search that drags on starts afresh, with the nodes that failed.

use std::cell::Cell;
use std::ops::Range;

use graphmate_graph::Cancelled;
use graphmate_linalg::random::hash;

use super::claims::Claims;
use super::domains::Domains;
use super::rules::{Effort, Rules, edges_of};
use crate::support::table::NOBODY;

/// The wrong choices that end the first try. Each later one is allowed an eighth more.
const FIRST_PATIENCE: usize = 32;

pub(super) enum Outcome {
    /// Each slot's image.
    Found(Vec<u32>),
    /// There is no fit.
    Impossible,
    RanOut,
}

pub(super) struct Embedder<'a> {
    rules: &'a Rules<'a>,
    pub(super) domains: Domains,
    pub(super) effort: Effort<'a>,
    /// Each slot's image, or `NOBODY`.
    images: Vec<u32>,
    is_taken: Vec<bool>,
    /// For each slot next to a placed one, where its choices lie in `listed`.
    choices: Vec<Option<Range<usize>>>,
    listed: Vec<u32>,
    /// One more than how often each slot has been at fault.
    faults: Vec<usize>,
    claims: Claims,
    /// The wrong choices that this try may still make.
    patience: usize,
    preferred: Vec<u32>,
    random: u64,
}

impl<'a> Embedder<'a> {
    pub(super) fn new(rules: &'a Rules<'a>, domains: Domains, effort: Effort<'a>) -> Self {
        let slots = domains.open.len();
        Self {
            rules,
            domains,
            effort,
            images: vec![NOBODY; slots],
            is_taken: vec![false; rules.host.node_count()],
            choices: vec![None; slots],
            listed: Vec::new(),
            faults: vec![1; slots],
            claims: Claims::default(),
            patience: 0,
            preferred: Vec::new(),
            random: 0,
        }
    }

    /// A random fit in which one slot may be `barred` from an image. Each slot tries its `preferred` image first.
    pub(super) fn search(
        &mut self,
        preferred: &[u32],
        barred: Option<(usize, u32)>,
    ) -> Result<Outcome, Cancelled> {
        self.preferred = preferred.to_vec();
        let mut patience = FIRST_PATIENCE;
        loop {
            self.patience = patience;
            self.listed.clear();
            self.choices.fill(None);
            if let Some((slot, image)) = barred {
                self.list_domain(slot, image);
            }
            match self.extend()? {
                Outcome::RanOut if !self.effort.has_run_out()? => patience += patience / 8,
                outcome => return Ok(outcome),
            }
        }
    }

    /// Completes the images that are placed, and leaves them as they were.
    fn extend(&mut self) -> Result<Outcome, Cancelled> {
        let waiting: Vec<usize> = (0..self.images.len())
            .filter(|&slot| self.images[slot] == NOBODY && self.choices[slot].is_some())
            .collect();
        if let Err(at) = self.serve(&waiting) {
            self.faults[waiting[at]] += 1;
            return Ok(Outcome::Impossible);
        }
        let Some(slot) = self.most_constrained() else {
            let mut images = self.images.clone();
            waiting.iter().enumerate().for_each(|(at, &slot)| images[slot] = self.claims.of(at));
            return Ok(Outcome::Found(images));
        };
        let (before, listed_before) = (self.choices.clone(), self.listed.len());
        if self.choices[slot].is_none() {
            self.list_domain(slot, NOBODY);
        }
        let (mut outcome, listed) = (Outcome::Impossible, self.listed.len());
        for at in self.choices[slot].clone().unwrap_or_default() {
            let image = self.listed[at];
            if std::mem::replace(&mut self.is_taken[image as usize], true) {
                continue;
            }
            self.images[slot] = image;
            outcome = if self.narrow(slot) { self.extend()? } else { Outcome::Impossible };
            (self.images[slot], self.is_taken[image as usize]) = (NOBODY, false);
            self.listed.truncate(listed);
            self.domains.around[slot].iter().for_each(|&(_, next)| self.choices[next] = before[next].clone());
            if !matches!(outcome, Outcome::Impossible) {
                break;
            }
            if self.patience == 0 || self.effort.has_run_out()? {
                outcome = Outcome::RanOut;
                break;
            }
            self.patience -= 1;
        }
        self.listed.truncate(listed_before);
        self.choices[slot] = before[slot].clone();
        Ok(outcome)
    }

    /// Gives each of some slots one of its choices, or names the one that is left without.
    fn serve(&mut self, slots: &[usize]) -> Result<(), usize> {
        let steps = Cell::new(2 * self.images.len());
        let wants = |at: usize| {
            self.listed[self.choices[slots[at]].clone().unwrap_or_default()].iter().copied().filter(
                |&image| {
                    steps.update(|steps| steps + 1);
                    !self.is_taken[image as usize]
                },
            )
        };
        let served = self.claims.serve([slots.len(), self.is_taken.len()], &wants);
        self.effort.spent += steps.get();
        served
    }

    /// The slot with the fewest choices for its faults. One whose neighbours are all placed needs no trying.
    fn most_constrained(&self) -> Option<usize> {
        let is_open = |slot: usize| self.images[slot] == NOBODY;
        let needs_trying = |&slot: &usize| {
            is_open(slot)
                && (self.choices[slot].is_none()
                    || self.domains.around[slot].iter().any(|edge| is_open(edge.1)))
        };
        let freedom = |&slot: &usize| {
            let count = self.choices[slot].as_ref().map_or(self.domains.sizes[slot], Range::len);
            // The pattern grows in one piece, but for nodes that have no choice. Positive floats rise with their bits.
            (
                count > 1 && self.choices[slot].is_none(),
                ((count - 1) as f32 / self.faults[slot] as f32).to_bits(),
            )
        };
        (0..self.images.len()).filter(needs_trying).min_by_key(freedom)
    }

    /// Keeps the choices of a placed slot's neighbours that conserve their edge. Says whether each has one left.
    fn narrow(&mut self, slot: usize) -> bool {
        let (rules, image) = (self.rules, self.images[slot]);
        for at in 0..self.domains.around[slot].len() {
            let ((entry, next), first) = (self.domains.around[slot][at], self.listed.len());
            if self.images[next] != NOBODY {
                continue;
            }
            if let Some(former) = self.choices[next].clone() {
                self.effort.spent += 4 * former.len();
                for at in former {
                    let end = self.listed[at];
                    self.listed.extend(rules.joins(entry, [image, end]).then_some(end));
                }
            } else {
                self.effort.spent += rules.host.degree(image);
                let fits = |&(across, end): &(usize, u32)| {
                    self.domains.has(next, end) && rules.edge_fits(entry, across)
                };
                self.listed.extend(edges_of(rules.host, image).filter(fits).map(|edge| edge.1));
                self.shuffle(next, first);
            }
            self.choices[next] = Some(first..self.listed.len());
            if self.listed.len() == first {
                self.faults[slot] += 1;
                self.faults[next] += 1;
                return false;
            }
        }
        true
    }

    /// Makes all of a slot's images but one its choices.
    fn list_domain(&mut self, slot: usize, barred: u32) {
        let first = self.listed.len();
        self.listed.extend(self.domains.images(slot).filter(|&image| image != barred));
        self.effort.spent += self.domains.sizes[slot] + self.is_taken.len() / 64;
        self.shuffle(slot, first);
        self.choices[slot] = Some(first..self.listed.len());
    }

    /// Turns the last choices by a random amount, and puts the preferred one first.
    fn shuffle(&mut self, slot: usize, first: usize) {
        let choices = &mut self.listed[first..];
        self.random = hash(self.random, 1);
        choices.rotate_left(self.random as usize % choices.len().max(1));
        let preferred =
            self.preferred.get(slot).and_then(|own| choices.iter().position(|image| image == own));
        preferred.into_iter().for_each(|at| choices.swap(0, at));
    }
}
