//! A bipartite matching that is made anew many times, over few claimants and many things.

/// Gives each of some claimants a thing of its own, by augmenting paths.
#[derive(Default)]
pub(super) struct Claims {
    /// For each thing, 1 + its claimant, or 0.
    holders: Vec<u32>,
    /// For each claimant, its thing, and the last claimant that asked it to move.
    held: Vec<(u32, usize)>,
}

impl Claims {
    /// Serves the claimants `0..count` from the things `0..things` that each `wants`. Gives the first that
    /// cannot be served.
    pub(super) fn serve<W: Iterator<Item = u32>>(
        &mut self,
        [count, things]: [usize; 2],
        wants: &impl Fn(usize) -> W,
    ) -> Result<(), usize> {
        self.held.drain(..).for_each(|(thing, _)| self.holders[thing as usize] = 0);
        self.holders.resize(things.max(self.holders.len()), 0);
        (0..count).try_for_each(|claimant| {
            self.held.push((0, claimant));
            if self.augment(claimant, claimant, wants) { Ok(()) } else { Err(claimant) }
        })
    }

    /// The thing that a claimant got.
    pub(super) fn of(&self, claimant: usize) -> u32 {
        self.held[claimant].0
    }

    fn augment<W: Iterator<Item = u32>>(
        &mut self,
        claimant: usize,
        asker: usize,
        wants: &impl Fn(usize) -> W,
    ) -> bool {
        let free = wants(claimant).find(|&thing| self.holders[thing as usize] == 0);
        let freed = || {
            wants(claimant).find(|&thing| {
                let holder = self.holders[thing as usize] as usize - 1;
                std::mem::replace(&mut self.held[holder].1, asker) != asker
                    && self.augment(holder, asker, wants)
            })
        };
        let Some(thing) = free.or_else(freed) else { return false };
        (self.holders[thing as usize], self.held[claimant].0) = (claimant as u32 + 1, thing);
        true
    }
}
