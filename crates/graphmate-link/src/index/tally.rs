//! Adding up votes for a few of many rows, in a table that stays in the cache.

const SLOTS: usize = 1 << 13;
const EMPTY: u32 = u32::MAX;

pub(super) struct Tally {
    slots: Vec<(u32, f32)>,
    used: Vec<u16>,
}

impl Default for Tally {
    fn default() -> Self {
        Self { slots: vec![(EMPTY, 0.0); SLOTS], used: Vec::new() }
    }
}

impl Tally {
    /// The most rows that may get votes before the next [`drain`](Self::drain).
    pub(super) const ROOM: usize = SLOTS / 2;

    #[inline]
    pub(super) fn add(&mut self, row: u32, vote: f32) {
        let mut slot = (row.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOTS.ilog2())) as usize;
        while ![row, EMPTY].contains(&self.slots[slot].0) {
            slot = (slot + 1) % SLOTS;
        }
        if self.slots[slot].0 == EMPTY {
            self.used.push(slot as u16);
        }
        self.slots[slot] = (row, self.slots[slot].1 + vote);
    }

    /// Takes out each row with its sum.
    #[inline]
    pub(super) fn drain(&mut self) -> impl Iterator<Item = (u32, f32)> {
        self.used.drain(..).map(|slot| std::mem::replace(&mut self.slots[usize::from(slot)], (EMPTY, 0.0)))
    }
}
